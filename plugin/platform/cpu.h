/* The instruction sets of this processor. */
#pragma once

#include <stdbool.h>

typedef enum isa_level { ISA_SCALAR, ISA_SSE2, ISA_AVX2, ISA_AVX512, ISA_NEON } isa_level;

bool cpu_has(isa_level isa);
