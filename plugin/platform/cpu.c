#include "platform/cpu.h"

bool cpu_has(isa_level isa)
{
    switch (isa) {
    case ISA_SCALAR:
#if defined(__x86_64__)
    case ISA_SSE2:
        return true;
    case ISA_AVX2:
        return __builtin_cpu_supports("avx2");
    case ISA_AVX512:
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
               __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
#elif defined(__aarch64__)
    case ISA_NEON:
        return true;
#else
        return true;
#endif
    default:
        return false;
    }
}
