# Linux on x86-64 with glibc 2.28, as Rocky Linux 8 has, with conda-forge's GCC and system headers.
set(system linux)
# Its usual specs would have each binary look for libraries in the compiler's folder.
set(link_flags "-specs=builtin.specs -static-libgcc -static-libstdc++ -Wl,--gc-sections")
include(${CMAKE_CURRENT_LIST_DIR}/own_libraries.cmake)
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER ${cache}/tools/gcc/bin/x86_64-conda-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER ${cache}/tools/gcc/bin/x86_64-conda-linux-gnu-g++)
