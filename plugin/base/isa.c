#include "base/isa.h"

#include "base/memory.h"

#include <string.h>

static const char *const names[] = {[ISA_SCALAR] = "scalar",
                                    [ISA_SSE2] = "sse2",
                                    [ISA_AVX2] = "avx2",
                                    [ISA_AVX512] = "avx512",
                                    [ISA_NEON] = "neon"};

static isa_level best_available(void)
{
    isa_level best = ISA_NEON;
    while (!cpu_has(best)) {
        best--;
    }
    return best;
}

bool isa_choose(const char *name, isa_level *isa, fln_error *error)
{
    *isa = best_available();
    if (!name) {
        return true;
    }
    for (isa_level level = 0; level < COUNT_OF(names); level++) {
        if (strcmp(name, names[level]) != 0) {
            continue;
        }
        if (!cpu_has(level)) {
            return fail(error, FLN_ERROR_UNSUPPORTED, "this processor has no %s; its best is %s",
                        name, isa_name(*isa));
        }
        *isa = level;
        return true;
    }
    return fail(error, FLN_ERROR_ARGUMENT,
                "no instruction set \"%s\"; choose scalar, sse2, avx2, avx512 or neon", name);
}

const char *isa_name(isa_level isa)
{
    return names[isa];
}
