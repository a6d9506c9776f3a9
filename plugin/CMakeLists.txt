# These are used as headers only, so none becomes a dependency of the plugin at run time.
find_path(CGLM_INCLUDE_DIR cglm/cglm.h REQUIRED)
find_path(STB_INCLUDE_DIR stb/stb_image.h REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

add_library(flounce_internal INTERFACE)
target_include_directories(flounce_internal INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(flounce_internal SYSTEM INTERFACE ${CGLM_INCLUDE_DIR} ${STB_INCLUDE_DIR}
                           ${XXHASH_INCLUDE_DIR})
target_link_libraries(flounce_internal INTERFACE flounce_headers flounce_png PkgConfig::JANSSON
                      PkgConfig::UTF8PROC PkgConfig::ZLIB Threads::Threads m ${CMAKE_DL_LIBS})
if(WIN32 OR APPLE)
  find_library(ICONV_LIBRARY iconv REQUIRED)
  target_link_libraries(flounce_internal INTERFACE ${ICONV_LIBRARY})
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/plugin/(abi|importer/helper)/")
flounce_keep_own_system(sources)
set(kernels ${sources})
list(FILTER kernels INCLUDE REGEX "_kernel\\.c$")

# Everything below the ABI. The importer and the tests link it too. Its own build of each kernel is
# the scalar one.
add_library(flounce_core STATIC ${sources})
target_link_libraries(flounce_core PUBLIC flounce_internal)

# The shaders that come with animation textures, each as a C string named after its file.
file(GLOB shaders CONFIGURE_DEPENDS formats/outputs/shaders/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shaders})
foreach(shader ${shaders})
  get_filename_component(name ${shader} NAME)
  string(MAKE_C_IDENTIFIER ${name} name)
  file(READ ${shader} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes ${bytes})
  string(APPEND shader_texts "static const char ${name}[] = {${bytes}0};\n")
endforeach()
file(GENERATE OUTPUT shaders/shader_texts.h CONTENT "${shader_texts}")
set_source_files_properties(formats/outputs/texture_shaders.c PROPERTIES
                            INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}/shaders)

function(flounce_add_kernels isa)
  string(TOUPPER ${isa} name)
  add_library(flounce_${isa} OBJECT ${kernels})
  target_compile_definitions(flounce_${isa} PRIVATE KERNEL_${name})
  target_compile_options(flounce_${isa} PRIVATE ${ARGN})
  target_link_libraries(flounce_${isa} PRIVATE flounce_internal)
  set_target_properties(flounce_${isa} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_sources(flounce_core PRIVATE $<TARGET_OBJECTS:flounce_${isa}>)
endfunction()

if(NOT FLOUNCE_SIMD)
  target_compile_definitions(flounce_internal INTERFACE FLOUNCE_SCALAR_ONLY)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  flounce_add_kernels(sse2)
  # GCC otherwise copies structs of vectors in halves, and loading one whole then stalls.
  include(CheckCCompilerFlag)
  check_c_compiler_flag("-mmove-max=256" FLOUNCE_HAS_MOVE_MAX)
  flounce_add_kernels(avx2 -mavx2 "$<$<BOOL:${FLOUNCE_HAS_MOVE_MAX}>:-mmove-max=256;-mstore-max=256>")
  flounce_add_kernels(avx512 -mavx512f -mavx512dq -mavx512bw -mavx512vl
                      "$<$<BOOL:${FLOUNCE_HAS_MOVE_MAX}>:-mmove-max=512;-mstore-max=512>")
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  flounce_add_kernels(neon)
endif()

file(GLOB abi_sources CONFIGURE_DEPENDS abi/*.c)
add_library(flounce_abi OBJECT ${abi_sources})
target_link_libraries(flounce_abi PUBLIC flounce_core)
add_library(flounce_plugin SHARED)
set_target_properties(flounce_plugin PROPERTIES OUTPUT_NAME flounce)
target_link_libraries(flounce_plugin PRIVATE flounce_abi)
if(WIN32)
  set_target_properties(flounce_plugin PROPERTIES PREFIX ""
                        RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
  target_sources(flounce_plugin PRIVATE abi/exports.def)
elseif(NOT APPLE)
  target_link_options(flounce_plugin PRIVATE LINKER:--as-needed
                      LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/abi/exports.map)
  if(NOT FLOUNCE_SANITIZE)
    target_link_options(flounce_plugin PRIVATE LINKER:--no-undefined)
  endif()
endif()
if(FLOUNCE_HOST)
  add_dependencies(flounce flounce_plugin)
endif()

if(NOT FLOUNCE_IMPORTER)
  return()
endif()

pkg_check_modules(ASSIMP REQUIRED IMPORTED_TARGET assimp)
find_package(meshoptimizer CONFIG REQUIRED)
pkg_check_modules(LIBXML2 REQUIRED IMPORTED_TARGET libxml-2.0)
file(GLOB_RECURSE importer_sources CONFIGURE_DEPENDS importer/helper/*.c)
list(FILTER importer_sources EXCLUDE REGEX "/main\\.c$")
add_library(flounce_readers STATIC ${importer_sources})
target_link_libraries(flounce_readers PUBLIC flounce_core PkgConfig::ASSIMP PkgConfig::LIBXML2
                      meshoptimizer::meshoptimizer)
flounce_add_program(flounce-import importer/helper/main.c)
set_target_properties(flounce-import PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
target_link_libraries(flounce-import PRIVATE flounce_readers)
# Hosts put their own assimp and C++ library on LD_LIBRARY_PATH. Only the old kind of search path
# comes before that.
if(ASSIMP_LIBDIR AND NOT WIN32 AND NOT APPLE)
  target_link_options(flounce-import PRIVATE LINKER:--disable-new-dtags,-rpath,${ASSIMP_LIBDIR})
endif()
add_dependencies(flounce_plugin flounce-import)
