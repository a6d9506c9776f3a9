/* Run-time choice between the builds of a kernel.
 *
 * A file named *_kernel.c is compiled once for each instruction set. It defines its entry points
 * as KERNEL(name); a header declares all builds with KERNEL_DECLARE, and a caller picks one with
 * KERNEL_PICK(context->isa, name). */
#pragma once

#include "base/error.h"
#include "platform/cpu.h"

/* The widest build. Pad arrays to a multiple of it, and every build can run whole vectors. */
enum { MAX_LANES = 16 };

/* A NULL name chooses the best that this processor has. */
bool isa_choose(const char *name, isa_level *isa, fln_error *error);
const char *isa_name(isa_level isa);

static inline size_t padded_to_lanes(size_t count)
{
    return (count + MAX_LANES - 1) / MAX_LANES * MAX_LANES;
}

#if defined(__x86_64__) && !defined(FLOUNCE_SCALAR_ONLY)
#define KERNEL_DECLARE(result, name, parameters)                                                   \
    result name##_scalar parameters, name##_sse2 parameters, name##_avx2 parameters,               \
        name##_avx512 parameters
#define KERNEL_PICK(isa, name)                                                                     \
    ((isa) == ISA_AVX512 ? name##_avx512                                                           \
     : (isa) == ISA_AVX2 ? name##_avx2                                                             \
     : (isa) == ISA_SSE2 ? name##_sse2                                                             \
                         : name##_scalar)
#elif defined(__aarch64__) && !defined(FLOUNCE_SCALAR_ONLY)
#define KERNEL_DECLARE(result, name, parameters)                                                   \
    result name##_scalar parameters, name##_neon parameters
#define KERNEL_PICK(isa, name) ((isa) == ISA_NEON ? name##_neon : name##_scalar)
#else
#define KERNEL_DECLARE(result, name, parameters) result name##_scalar parameters
#define KERNEL_PICK(isa, name) ((void)(isa), name##_scalar)
#endif
