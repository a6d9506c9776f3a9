cmake_minimum_required(VERSION 3.21)
project(Flounce VERSION 1.0.0 LANGUAGES C
        DESCRIPTION "Jiggle bones and particles for animation pipelines")

option(FLOUNCE_HOST "Build the flounce command" ${PROJECT_IS_TOP_LEVEL})
option(FLOUNCE_IMPORTER "Build flounce-import, without which no file can be loaded" ON)
option(FLOUNCE_SIMD "Build the kernels for each instruction set, and not only as scalar code" ON)
option(FLOUNCE_TESTS "Build the tests and benchmarks" ${FLOUNCE_HOST})
option(FLOUNCE_VIEWER "Build the viewer, if GTK 4 is found" ON)
option(FLOUNCE_WERROR "Treat compiler warnings as errors" OFF)
set(FLOUNCE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_INSTALL_LIBDIR lib CACHE STRING "Where the plugin goes, under the install prefix")
endif()
include(GNUInstallDirs)
# The build tree has the shape of an install, so the host finds the plugin the same way in both.
file(RELATIVE_PATH FLOUNCE_LIBRARY_FOLDER ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
cmake_path(SET CMAKE_LIBRARY_OUTPUT_DIRECTORY NORMALIZE
           ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${FLOUNCE_LIBRARY_FOLDER})

add_compile_definitions(_GNU_SOURCE FLOUNCE_VERSION="${PROJECT_VERSION}")
# Without fused multiply-adds, every instruction set gives the same bits.
add_compile_options(-ffp-contract=off -fno-math-errno)
# A parent project that sets no build type still gets a fast plugin.
add_compile_options($<$<CONFIG:>:-O2>)
add_compile_options(-Wall -Wextra -Wshadow -Wvla -Wformat=2 -Wundef -Wno-missing-field-initializers
                    $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes>
                    $<$<C_COMPILER_ID:GNU>:-Wno-format-truncation>
                    $<$<BOOL:${FLOUNCE_WERROR}>:-Werror>)
if(WIN32)
  set(FLOUNCE_OTHER_SYSTEM posix)
  # GCC checks formats against Windows' oldest printf, which is not the one that is called. It also
  # cannot align the stack for AVX there.
  add_compile_options(-Wformat=0 $<$<C_COMPILER_ID:GNU>:-Wa,-muse-unaligned-vector-move>)
  add_link_options(LINKER:--stack,0x800000)
  enable_language(RC)
else()
  set(FLOUNCE_OTHER_SYSTEM windows)
endif()
if(FLOUNCE_SANITIZE)
  add_compile_definitions(FLOUNCE_SANITIZE)
  add_compile_options(-fsanitize=${FLOUNCE_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${FLOUNCE_SANITIZE})
endif()
if(FLOUNCE_SANITIZE MATCHES address AND CMAKE_C_COMPILER_ID STREQUAL Clang)
  set(FLOUNCE_FUZZER ON)
  add_compile_options(-fsanitize=fuzzer-no-link
                      -fsanitize-coverage-ignorelist=${PROJECT_SOURCE_DIR}/tests/fuzz/unguided.txt)
endif()

# Leaves out the files of the other kind of system: those in its folder, or named after it.
function(flounce_keep_own_system list)
  set(other ${FLOUNCE_OTHER_SYSTEM})
  list(FILTER ${list} EXCLUDE REGEX "(/platform/${other}/[^/]+|_${other}\\.c)$")
  set(${list} ${${list}} PARENT_SCOPE)
endfunction()

# On Windows, a manifest gives the program its arguments in UTF-8.
function(flounce_add_program name)
  add_executable(${name} ${ARGN})
  if(WIN32)
    target_sources(${name} PRIVATE ${Flounce_SOURCE_DIR}/hostsdk/packaging/windows/program.rc)
  endif()
endfunction()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET zlib)

add_subdirectory(hostsdk)
add_subdirectory(plugin)
add_subdirectory(hostsdk/packaging)
if(FLOUNCE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
