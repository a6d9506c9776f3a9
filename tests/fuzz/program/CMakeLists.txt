# The objects are compiled in every build, so that they cannot fall behind.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(fuzz_targets OBJECT ${sources})
target_link_libraries(fuzz_targets PUBLIC flounce_readers flounce_commands)

if(FLOUNCE_FUZZER)
  add_executable(fuzzer)
  set_target_properties(fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(fuzzer PRIVATE fuzz_targets flounce_abi)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer LINKER:--wrap=assimp_read)
  add_dependencies(fuzzer flounce-import)
endif()
