# Each bench_*.c is a program; the other C files here are shared between them. Peers are written as
# a user would build them, at -O2.
file(GLOB programs CONFIGURE_DEPENDS bench_*.c)
file(GLOB shared_sources CONFIGURE_DEPENDS *.c)
list(FILTER shared_sources EXCLUDE REGEX "/bench_[^/]*$")
add_compile_options(-O2)

add_library(bench_shared STATIC ${shared_sources})
target_compile_definitions(bench_shared PUBLIC SOURCE_FOLDER="${PROJECT_SOURCE_DIR}"
                           BUILD_FOLDER="${PROJECT_BINARY_DIR}")
target_link_libraries(bench_shared PUBLIC flounce_loader m)

foreach(source ${programs})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
  target_link_libraries(${name} PRIVATE bench_shared)
  add_dependencies(${name} flounce_plugin)
endforeach()

pkg_check_modules(OSMESA IMPORTED_TARGET osmesa)
if(OSMESA_FOUND)
  target_link_libraries(bench_llvmpipe PRIVATE PkgConfig::OSMESA)
else()
  set_target_properties(bench_llvmpipe PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

pkg_check_modules(ASSIMP REQUIRED IMPORTED_TARGET assimp)
target_link_libraries(bench_assimp_import PRIVATE PkgConfig::ASSIMP)

add_subdirectory(characters)
