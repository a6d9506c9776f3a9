# Each folder is an area: a room of the plugin, a host, or a check of the whole project. The C files
# beside its tests make one program, in which each test_*.c is a Check suite; each test_*.py is a
# unittest file. Files named slow_* run only in `./run test --full`.
pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
flounce_keep_own_system(support_sources)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(test_support PUBLIC SOURCE_FOLDER="${PROJECT_SOURCE_DIR}"
                           BUILD_FOLDER="${PROJECT_BINARY_DIR}")
target_link_libraries(test_support PUBLIC flounce_core flounce_loader PkgConfig::CHECK)
set_property(SOURCE support/test.c PROPERTY COMPILE_DEFINITIONS
             PLUGIN_FILE="$<TARGET_FILE:flounce_plugin>")
if(WIN32)
  target_compile_options(test_support PUBLIC -include support/stand_ins_windows.h)
  target_link_libraries(test_support PUBLIC pthread)
endif()

function(flounce_add_test area file)
  get_filename_component(stem ${file} NAME_WE)
  string(REPLACE "/test_" "/" test ${file})
  string(REGEX REPLACE "\\.c$" "" test ${test})
  if(file MATCHES "\\.py$")
    add_test(NAME ${test} COMMAND ${Python3_EXECUTABLE} -B -m support ${file}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  else()
    add_test(NAME ${test} COMMAND test_${area} ${stem})
  endif()
  set_tests_properties(${test} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600
                       ENVIRONMENT FLOUNCE_BUILD=${PROJECT_BINARY_DIR})
  if(stem MATCHES "^slow_")
    set_tests_properties(${test} PROPERTIES LABELS slow TIMEOUT 7200)
  elseif(FLOUNCE_SANITIZE)
    set_tests_properties(${test} PROPERTIES TIMEOUT 3600)
  endif()
endfunction()

add_custom_target(c_suites)
file(GLOB test_files RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS
     */test_*.c */slow_*.c */test_*.py */slow_*.py
     */*/test_*.c */*/slow_*.c */*/test_*.py */*/slow_*.py)
flounce_keep_own_system(test_files)
if(WIN32)
  list(FILTER test_files EXCLUDE REGEX "\\.py$")
endif()
if(NOT TARGET flounce_viewer_state)
  list(FILTER test_files EXCLUDE REGEX "^viewer/.*\\.c$")
endif()
foreach(file ${test_files})
  string(REGEX MATCH "^[^/]+" area ${file})
  if(file MATCHES "\\.c$" AND NOT TARGET test_${area})
    flounce_add_program(test_${area})
    set_target_properties(test_${area} PROPERTIES
                          RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    target_link_libraries(test_${area} PRIVATE test_support)
    add_dependencies(test_${area} flounce_plugin)
    add_dependencies(c_suites test_${area})
  endif()
  if(file MATCHES "\\.c$")
    get_filename_component(folder ${file} DIRECTORY)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
    flounce_keep_own_system(sources)
    target_sources(test_${area} PRIVATE ${sources})
  endif()
  flounce_add_test(${area} ${file})
endforeach()
target_sources(test_quality PRIVATE bake/hanging_chain.c)
target_sources(test_preview PRIVATE render/scenes.c)

if(TARGET test_viewer)
  # Ahead of the plugin's internals, some of which have the same names.
  set_property(TARGET test_viewer PROPERTY LINK_LIBRARIES flounce_viewer_state test_support)
endif()
if(TARGET flounce-view)
  add_dependencies(test_viewer flounce-view)
endif()

# The rest serves the Python tests, the benchmarks and the fuzzer.
if(WIN32)
  return()
endif()

add_executable(pose_probe importer/probe/pose_probe.c)
set_target_properties(pose_probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(pose_probe PRIVATE flounce_loader)

add_library(disk_faults MODULE cli/preload/disk_faults.c)
set_target_properties(disk_faults PROPERTIES C_VISIBILITY_PRESET default
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

add_subdirectory(bench)
add_subdirectory(fuzz/program)
