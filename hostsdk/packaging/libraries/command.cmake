# What the command needs: cgif, libimagequant, tinyexr and GLib. The C suites need Check.
add_archive(cgif ${SOURCES}/cgif src/*.c HEADERS inc/cgif.h inc/cgif_raw.h)
describe(cgif 0 -lcgif)
add_archive(imagequant ${SOURCES}/libimagequant *.c WITHOUT example HEADERS libimagequant.h)
target_compile_definitions(imagequant PRIVATE NDEBUG)
describe(imagequant 2 -limagequant)
add_archive(tinyexr ${SOURCES}/tinyexr tinyexr.cc HEADERS tinyexr.h)
# It is found by its file alone, so that is a linker script which names what it needs.
set_target_properties(tinyexr PROPERTIES OUTPUT_NAME tinyexr_code)
file(CONFIGURE OUTPUT ${prefix}/lib/libtinyexr.a CONTENT "INPUT(-ltinyexr_code -lz ${cxx_library})\n")

if(WIN32)
  add_project(check -DCHECK_ENABLE_TESTS=OFF -DBUILD_TESTING=OFF)
  # Debian's check.pc names the library so.
  file(CONFIGURE OUTPUT ${prefix}/lib/libcheck_pic.a CONTENT "INPUT(-lcheck)\n")
  add_archive(intl ${CMAKE_CURRENT_SOURCE_DIR}/windows libintl.c HEADERS libintl.h)
endif()

# GLib's build asks for these two, which only its regular expressions and GObject call.
file(COPY /usr/include/pcre2.h DESTINATION ${prefix}/include)
describe(libpcre2-8 10.32 "")
describe(libffi 3.0.0 "")

string(TOLOWER ${CMAKE_SYSTEM_NAME} meson_system)
file(CONFIGURE OUTPUT cross.ini CONTENT "[binaries]
c = '${CMAKE_C_COMPILER}'
cpp = '${CMAKE_CXX_COMPILER}'
ar = '${CMAKE_AR}'
windres = '${CMAKE_RC_COMPILER}'
pkgconfig = 'pkg-config'
[properties]
pkg_config_libdir = '${prefix}/lib/pkgconfig'
[built-in options]
c_args = ['-I${prefix}/include', '-ffunction-sections']
c_link_args = ['-L${prefix}/lib']
cpp_args = ['-I${prefix}/include']
cpp_link_args = ['-L${prefix}/lib']
[host_machine]
system = '${meson_system}'
cpu_family = '${CMAKE_SYSTEM_PROCESSOR}'
cpu = '${CMAKE_SYSTEM_PROCESSOR}'
endian = 'little'\n")
ExternalProject_Add(glib SOURCE_DIR ${SOURCES}/glib2.0 LOG_CONFIGURE ON LOG_OUTPUT_ON_FAILURE ON
  CONFIGURE_COMMAND meson setup <SOURCE_DIR> --cross-file ${CMAKE_CURRENT_BINARY_DIR}/cross.ini
                    --default-library static --wrap-mode nodownload -Doptimization=0 -Ddebug=false
                    -Dtests=false -Dnls=disabled -Dselinux=disabled -Dlibmount=disabled
                    -Dxattr=false -Dlibelf=disabled -Dglib_debug=disabled
  BUILD_COMMAND ninja -j1 glib/libglib-2.0.a
  INSTALL_COMMAND ${CMAKE_COMMAND} -E copy glib/libglib-2.0.a ${prefix}/lib
          COMMAND ${CMAKE_COMMAND} -E copy glib/glibconfig.h ${prefix}/include)
file(COPY ${SOURCES}/glib2.0/glib DESTINATION ${prefix}/include FILES_MATCHING PATTERN *.h)
file(COPY ${SOURCES}/glib2.0/glib/glib.h ${SOURCES}/glib2.0/glib/glib-unix.h
     DESTINATION ${prefix}/include)
file(STRINGS ${SOURCES}/glib2.0/meson.build version REGEX "^  version : " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9.]+" version "${version}")
add_dependencies(glib z)
if(WIN32)
  add_dependencies(glib intl)
  describe(glib-2.0 ${version} "-lglib-2.0 -lintl -lws2_32 -lole32 -lwinmm -lshlwapi -luuid")
else()
  describe(glib-2.0 ${version} "-lglib-2.0 -pthread")
endif()
