# Builds the libraries that a package carries, as static archives, from the sources that
# fetch_sources.sh unpacked into SOURCES. Of the large ones, only what Flounce calls is built.
cmake_minimum_required(VERSION 3.21)
project(FlounceLibraries C)
include(ExternalProject)

if(NOT APPLE)
  enable_language(CXX)
endif()
set(prefix ${CMAKE_INSTALL_PREFIX})
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_STANDARD 17)
set(c_flags "-O2 -w -ffp-contract=off -ffunction-sections -ffile-prefix-map=${SOURCES}/=")
string(APPEND CMAKE_C_FLAGS " ${c_flags}")
string(APPEND CMAKE_CXX_FLAGS " ${c_flags} -O1")

# describe(NAME VERSION LIBS [CFLAGS]) writes the file by which pkg-config finds a library.
function(describe name version libraries)
  file(CONFIGURE OUTPUT ${prefix}/lib/pkgconfig/${name}.pc @ONLY CONTENT
       "Name: ${name}\nDescription:\nVersion: ${version}\nLibs: -L${prefix}/lib ${libraries}
Cflags: -I${prefix}/include ${ARGN}\n")
endfunction()

# add_archive(NAME FOLDER SOURCE_GLOB... [HEADERS FILE...] [WITHOUT REGEX])
function(add_archive name folder)
  cmake_parse_arguments(PARSE_ARGV 2 given "" WITHOUT HEADERS)
  list(TRANSFORM given_UNPARSED_ARGUMENTS PREPEND ${folder}/)
  list(TRANSFORM given_HEADERS PREPEND ${folder}/)
  file(GLOB sources RELATIVE ${folder} ${given_UNPARSED_ARGUMENTS})
  if(given_WITHOUT)
    list(FILTER sources EXCLUDE REGEX ${given_WITHOUT})
  endif()
  list(TRANSFORM sources PREPEND ${folder}/)
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PRIVATE ${prefix}/include)
  file(COPY ${given_HEADERS} DESTINATION ${prefix}/include)
  set_target_properties(${name} PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${prefix}/lib)
endfunction()

# add_project(NAME CMAKE_OPTION...) builds a library by its own CMakeLists.txt.
function(add_project name)
  ExternalProject_Add(${name} SOURCE_DIR ${SOURCES}/${name} LOG_CONFIGURE ON LOG_INSTALL ON
                      LOG_OUTPUT_ON_FAILURE ON BUILD_COMMAND ${CMAKE_COMMAND} --build . --parallel 1
                      CMAKE_ARGS --toolchain ${CMAKE_TOOLCHAIN_FILE} --install-prefix ${prefix}
                      -DCMAKE_INSTALL_LIBDIR=lib -DCMAKE_POSITION_INDEPENDENT_CODE=ON
                      -DBUILD_SHARED_LIBS=OFF "-DCMAKE_C_FLAGS=${c_flags} ${${name}_flags}" ${ARGN})
endfunction()

# These are headers only, and the same on every system.
file(COPY /usr/include/cglm /usr/include/stb /usr/include/xxhash.h DESTINATION ${prefix}/include)

add_archive(z ${SOURCES}/zlib *.c WITHOUT ^gz HEADERS zlib.h zconf.h)
describe(zlib 1 -lz)
add_archive(utf8proc ${SOURCES}/utf8proc utf8proc.c HEADERS utf8proc.h)
target_compile_definitions(utf8proc PRIVATE UTF8PROC_STATIC)
describe(libutf8proc 2 -lutf8proc -DUTF8PROC_STATIC)
# MinGW's own printf and strtod are exact, and those of Windows' oldest C library are not.
set(jansson_flags -D__USE_MINGW_ANSI_STDIO)
add_project(jansson -DJANSSON_BUILD_DOCS=OFF -DJANSSON_EXAMPLES=OFF -DJANSSON_WITHOUT_TESTS=ON
            -DUSE_WINDOWS_CRYPTOAPI=OFF)
if(WIN32)
  # GLib's source holds win-iconv, which puts iconv over the system's code pages.
  add_archive(iconv ${SOURCES}/glib2.0/glib win_iconv.c)
  file(COPY windows/iconv.h DESTINATION ${prefix}/include)
  execute_process(COMMAND ${CMAKE_DLLTOOL} -d ${CMAKE_CURRENT_SOURCE_DIR}/windows/math.def
                          -l ${prefix}/lib/libm.a COMMAND_ERROR_IS_FATAL ANY)
elseif(APPLE)
  file(COPY macos/libiconv.tbd DESTINATION ${prefix}/lib)
endif()

# For macOS only the plugin is built.
if(NOT APPLE)
  set(cxx_library "-l:libstdc++.a")
  include(importer.cmake)
  include(command.cmake)
endif()
