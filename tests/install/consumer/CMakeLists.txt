# Someone else's project. The tests copy it out of the checkout, with bake.c beside it.
cmake_minimum_required(VERSION 3.21)
project(Consumer LANGUAGES C CXX)

if(FLOUNCE_URL)
  include(FetchContent)
  FetchContent_Declare(Flounce GIT_REPOSITORY ${FLOUNCE_URL} GIT_TAG ${FLOUNCE_COMMIT})
  FetchContent_MakeAvailable(Flounce)
else()
  find_package(Flounce 1.0 REQUIRED)
endif()

add_executable(bake_c bake.c)
target_link_libraries(bake_c PRIVATE Flounce::sdk)
add_executable(bake_cpp bake.cpp)
target_link_libraries(bake_cpp PRIVATE Flounce::sdk)
