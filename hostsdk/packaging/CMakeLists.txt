# What other projects link, what is installed, and the packages. Nothing installed names its own
# prefix, so an install can be moved.
include(CMakePackageConfigHelpers)

# The loader, with the plugin's folder on the program's search path.
add_library(flounce_sdk INTERFACE)
target_link_libraries(flounce_sdk INTERFACE flounce_loader flounce_plugin)

foreach(part headers loader plugin sdk)
  add_library(Flounce::${part} ALIAS flounce_${part})
  set_target_properties(flounce_${part} PROPERTIES EXPORT_NAME ${part})
  install(TARGETS flounce_${part} EXPORT Flounce RUNTIME DESTINATION ${CMAKE_INSTALL_LIBDIR}
          INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endforeach()
if(FLOUNCE_IMPORTER)
  install(TARGETS flounce-import DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()
install(DIRECTORY ../include/flounce TYPE INCLUDE)
install(FILES ../loader/flounce_loader.h TYPE INCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Flounce)
install(EXPORT Flounce NAMESPACE Flounce:: FILE FlounceConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(FlounceConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/FlounceConfigVersion.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH include_from_library ${CMAKE_INSTALL_FULL_LIBDIR}
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(flounce.pc.in flounce.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/flounce.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(documents ${CMAKE_INSTALL_DATADIR}/doc/flounce)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${documents})

install(DIRECTORY ../python DESTINATION ${CMAKE_INSTALL_DATADIR}/flounce
        REGEX "/(__pycache__|build|.*egg-info)$" EXCLUDE)

if(NOT FLOUNCE_HOST)
  return()
endif()

find_package(Python3 3.9 COMPONENTS Interpreter)
if(Python3_FOUND AND NOT CMAKE_CROSSCOMPILING)
  set(add_on ${PROJECT_BINARY_DIR}/flounce_blender.zip)
  file(GLOB_RECURSE add_on_sources CONFIGURE_DEPENDS ../blender/*.py ../blender/*.toml ../python/*.py)
  add_custom_command(OUTPUT ${add_on} DEPENDS flounce_plugin ${add_on_sources}
                     COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/hostsdk/blender/build_zip.py
                             --plugin $<TARGET_FILE:flounce_plugin> --output ${add_on})
  add_custom_target(flounce_blender ALL DEPENDS ${add_on})
  install(FILES ${add_on} DESTINATION ${CMAKE_INSTALL_DATADIR}/flounce)
endif()

install(TARGETS flounce)
if(NOT WIN32)
  add_executable(flounce_write_manual write_manual.c)
  set_target_properties(flounce_write_manual PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(flounce_write_manual PRIVATE flounce_commands)
  add_custom_command(OUTPUT flounce.1 COMMAND $<TARGET_FILE:flounce_write_manual> flounce.1
                     DEPENDS flounce_write_manual)
  add_custom_target(flounce_manual ALL DEPENDS flounce.1)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/flounce.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES flounce.bash RENAME flounce
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endif()
install(DIRECTORY ../examples ../farm ../loader DESTINATION ${CMAKE_INSTALL_DATADIR}/flounce
        USE_SOURCE_PERMISSIONS)
install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION ${documents})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${documents} PATTERN *.py EXCLUDE)

if(PROJECT_IS_TOP_LEVEL AND NOT WIN32)
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_PACKAGE_NAME flounce)
  set(CPACK_PACKAGE_CONTACT "The Flounce maintainers")
  set(CPACK_PACKAGE_FILE_NAME flounce-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_PACKAGE_DESCRIPTION "Bakes hair, skirts, tails and particles into finished animation.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "fontconfig, fonts-dejavu-core")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "ffmpeg, fonts-noto-cjk")
  include(CPack)
endif()
