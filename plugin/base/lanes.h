/* The lane types that kernels are written over, at the width of the instruction set being built.
 *
 * vfloat, vint and vuint take C's arithmetic and bit operators, also with a scalar on one side;
 * vmask takes & and |. Compare, convert and index only through these functions. Each is exact,
 * so every build gives the same bits as long as no lane's result depends on another lane.
 * Outside a kernel file this is the scalar build. Never include cglm beside it in a kernel. */
#pragma once

#include "base/isa.h"

#include <string.h>

#define LANE_INLINE static inline __attribute__((always_inline))

#if defined(KERNEL_AVX512)
#include "base/lanes_avx512.h"
#elif defined(KERNEL_AVX2) || defined(KERNEL_SSE2) || defined(KERNEL_NEON)
#include "base/lanes_vector.h"
#else
#include "base/lanes_scalar.h"
#endif

/* Subtracting zero keeps the sign of -0, which adding would not. */
LANE_INLINE vfloat vsplat(float value)
{
    return value - (vfloat){0};
}

LANE_INLINE vint vsplat_int(int32_t value)
{
    return value + (vint){0};
}

LANE_INLINE vfloat vload(const float *source)
{
    vfloat value;
    memcpy(&value, source, sizeof value);
    return value;
}

LANE_INLINE vint vload_int(const void *source)
{
    vint value;
    memcpy(&value, source, sizeof value);
    return value;
}

LANE_INLINE void vstore(float *target, vfloat value)
{
    memcpy(target, &value, sizeof value);
}

LANE_INLINE void vstore_int(void *target, vint value)
{
    memcpy(target, &value, sizeof value);
}

LANE_INLINE vint vbits(vfloat value)
{
    return vload_int(&value);
}

LANE_INLINE vfloat vfrom_bits(vint bits)
{
    vfloat value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* 0, 1, 2... */
LANE_INLINE vint vlane_index(void)
{
    static const int32_t indices[MAX_LANES] = {0, 1, 2,  3,  4,  5,  6,  7,
                                               8, 9, 10, 11, 12, 13, 14, 15};
    return vload_int(indices);
}

LANE_INLINE vmask vgreater(vfloat a, vfloat b)
{
    return vless(b, a);
}

LANE_INLINE bool vany(vmask mask)
{
    return vmask_bits(mask) != 0;
}

LANE_INLINE bool vall(vmask mask)
{
    return vmask_bits(mask) == (1U << LANES) - 1;
}

LANE_INLINE vfloat vabs(vfloat value)
{
    return vfrom_bits(vbits(value) & INT32_MAX);
}

/* The size of `size`, with the sign of `sign`. */
LANE_INLINE vfloat vwith_sign(vfloat size, vfloat sign)
{
    return vfrom_bits((vbits(size) & INT32_MAX) | (vbits(sign) & INT32_MIN));
}

/* `value`, cut down to the size of `limit`, which may have either sign but may not be NaN. */
LANE_INLINE vfloat vwithin(vfloat value, vfloat limit)
{
#if defined(KERNEL_AVX512)
    enum { LESSER_SIZE_WITH_FIRST_SIGN = 2 };
    return _mm512_range_ps(value, limit, LESSER_SIZE_WITH_FIRST_SIGN);
#else
    return vwith_sign(vmin(vabs(value), vabs(limit)), value);
#endif
}

/* NaN becomes `low`. */
LANE_INLINE vfloat vclamp(vfloat value, vfloat low, vfloat high)
{
    return vmin(vmax(value, low), high);
}

LANE_INLINE vfloat vsaturate(vfloat value)
{
    return vclamp(value, vsplat(0), vsplat(1));
}

LANE_INLINE vfloat vmix(vfloat a, vfloat b, vfloat t)
{
    return a + (b - a) * t;
}

/* For values that fit an int32_t. */
LANE_INLINE vfloat vfloor(vfloat value)
{
    const vfloat whole = vto_float(vto_int(value));
    return vselect(vless(value, whole), whole - 1.0F, whole);
}

/* sin(2 pi turns), to about 2e-7: an odd polynomial on the quarter turn around 0. */
LANE_INLINE vfloat vsin_turns(vfloat turns)
{
    vfloat x = turns - vfloor(turns + 0.5F);
    x = vmax(vmin(x, 0.5F - x), -0.5F - x);
    const vfloat square = x * x;
    vfloat sum = square * -15.0946426F + 42.0586939F;
    sum = sum * square - 76.7058598F;
    sum = sum * square + 81.6052493F;
    sum = sum * square - 41.3417022F;
    return x * (sum * square + 6.28318531F);
}

LANE_INLINE vfloat vcos_turns(vfloat turns)
{
    return vsin_turns(turns + 0.25F);
}
