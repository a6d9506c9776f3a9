# The editing state needs no GTK, so it is built and tested without it too.
file(GLOB_RECURSE state_sources CONFIGURE_DEPENDS state/*.c)
add_library(flounce_viewer_state STATIC ${state_sources})
# GLib aligns its blocks to 16 bytes, which is too little for cglm's matrices under AVX.
target_compile_definitions(flounce_viewer_state PUBLIC CGLM_ALL_UNALIGNED)
find_path(CGLM_INCLUDE_DIR cglm/cglm.h REQUIRED)
target_include_directories(flounce_viewer_state SYSTEM PUBLIC ${CGLM_INCLUDE_DIR})
target_link_libraries(flounce_viewer_state PUBLIC flounce_commands)

pkg_check_modules(GTK QUIET IMPORTED_TARGET gtk4>=4.6)
if(GTK_FOUND)
  file(GLOB_RECURSE widget_sources CONFIGURE_DEPENDS widgets/*.c)
  flounce_add_program(flounce-view main.c ${widget_sources})
  file(READ widgets/style.css style_sheet HEX)
  string(REGEX REPLACE ".." "0x\\0," style_sheet "${style_sheet}")
  file(CONFIGURE OUTPUT style_sheet.inc CONTENT "${style_sheet}\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS widgets/style.css)
  target_include_directories(flounce-view PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
  # Newer releases of GTK 4 then neither warn of what they deprecate nor offer what 4.6 lacks.
  target_compile_definitions(flounce-view PRIVATE GDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_6
                             GDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_6)
  target_link_libraries(flounce-view PRIVATE flounce_viewer_state PkgConfig::GTK)
  install(TARGETS flounce-view)
else()
  message(STATUS "GTK 4.6 or later was not found, so the viewer is left out")
endif()
