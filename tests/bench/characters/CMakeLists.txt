# This program measures parts of the plugin that have no ABI, so it links them itself. Only
# `./run bench` installs Bullet and builds it.
add_executable(bench_characters EXCLUDE_FROM_ALL main.c character.c crossings.c recipe_bodies.c
               stepping.c)
set_target_properties(bench_characters PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
target_include_directories(bench_characters PRIVATE ..)
target_link_libraries(bench_characters PRIVATE bench_shared flounce_core embree3)
add_dependencies(bench_characters flounce_plugin)

pkg_check_modules(BULLET IMPORTED_TARGET bullet)
if(BULLET_FOUND)
  enable_language(CXX)
  set_directory_properties(PROPERTIES COMPILE_OPTIONS -O2)
  add_library(bullet_peer STATIC EXCLUDE_FROM_ALL bullet_peer.cpp)
  target_link_libraries(bullet_peer PRIVATE PkgConfig::BULLET)
  target_link_libraries(bench_characters PRIVATE bullet_peer)
endif()
