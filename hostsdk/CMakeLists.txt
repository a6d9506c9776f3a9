add_library(flounce_headers INTERFACE)
target_include_directories(flounce_headers INTERFACE
                           $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)

add_library(flounce_loader STATIC loader/flounce_loader.c)
target_include_directories(flounce_loader PUBLIC
                           $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/loader>)
target_compile_definitions(flounce_loader PRIVATE FLOUNCE_LIBRARY_FOLDER="${FLOUNCE_LIBRARY_FOLDER}")
target_link_libraries(flounce_loader PUBLIC flounce_headers ${CMAKE_DL_LIBS})

# The plugin links this too.
add_library(flounce_png STATIC png/flounce_png.c)
target_include_directories(flounce_png PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/png)
target_link_libraries(flounce_png PRIVATE PkgConfig::ZLIB)

if(NOT FLOUNCE_HOST)
  return()
endif()

pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0>=2.68)
pkg_check_modules(MEDIA REQUIRED IMPORTED_TARGET cgif imagequant)
find_library(TINYEXR_LIBRARY tinyexr REQUIRED)
file(GLOB media_sources CONFIGURE_DEPENDS media/*.c)
flounce_keep_own_system(media_sources)
add_library(flounce_media STATIC ${media_sources})
target_include_directories(flounce_media PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(flounce_media PUBLIC flounce_headers PkgConfig::GLIB
                      PRIVATE flounce_png PkgConfig::MEDIA ${TINYEXR_LIBRARY} m)

find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS cli/*.c)
list(FILTER cli_sources EXCLUDE REGEX "/cli/program/main\\.c$")
flounce_keep_own_system(cli_sources)
add_library(flounce_commands STATIC ${cli_sources})
target_include_directories(flounce_commands SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(flounce_commands PUBLIC flounce_loader flounce_media PkgConfig::JANSSON m)
flounce_add_program(flounce cli/program/main.c)
target_link_libraries(flounce PRIVATE flounce_commands)

if(FLOUNCE_VIEWER)
  add_subdirectory(viewer)
endif()

file(GLOB examples CONFIGURE_DEPENDS examples/*.c)
foreach(source ${examples})
  get_filename_component(name ${source} NAME_WE)
  flounce_add_program(example_${name} ${source})
  set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name}
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
  target_link_libraries(example_${name} PRIVATE flounce_loader m)
endforeach()
