/* Points and directions that take C's arithmetic operators, also with a scalar on one side. Every
 * processor that Flounce runs on has four lanes, so this needs no kernel. */
#pragma once

#include "base/lane_bits.h"
#include "model/rig.h"

#include <math.h>
#include <string.h>

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

/* Four numbers side by side, and the result of comparing them. */
typedef float float4 __attribute__((vector_size(16)));
typedef int32_t mask4 __attribute__((vector_size(16)));
/* x, y and z. The fourth lane is ignored. */
typedef float4 float3;

static inline float4 splat4(float value)
{
    return (float4){value, value, value, value};
}

static inline float4 select4(mask4 mask, float4 yes, float4 no)
{
    return (float4)((mask & (mask4)yes) | (~mask & (mask4)no));
}

/* clang-format off */
#if defined(__SSE2__)
static inline float4 min4(float4 a, float4 b) { return _mm_min_ps(a, b); }
static inline float4 max4(float4 a, float4 b) { return _mm_max_ps(a, b); }
static inline float4 sqrt4(float4 a) { return _mm_sqrt_ps(a); }
static inline unsigned mask4_bits(mask4 mask) { return (unsigned)_mm_movemask_ps((float4)mask); }
/* GCC takes these apart into single numbers unless they are spelt as shuffles. */
static inline float3 yzx(float3 a) { return (float4)_mm_shuffle_epi32((__m128i)a, 0xC9); }
static inline float4 zip_low(float4 a, float4 b) { return _mm_unpacklo_ps(a, b); }
static inline float4 zip_high(float4 a, float4 b) { return _mm_unpackhi_ps(a, b); }
#else
static inline float4 min4(float4 a, float4 b) { return select4(a < b, a, b); }
static inline float4 max4(float4 a, float4 b) { return select4(a > b, a, b); }
static inline float4 sqrt4(float4 a)
{
    return (float4){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
}
static inline unsigned mask4_bits(mask4 mask)
{
    return (unsigned)((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
}
static inline float3 yzx(float3 a) { return (float3){a[1], a[2], a[0], a[3]}; }
static inline float4 zip_low(float4 a, float4 b) { return (float4){a[0], b[0], a[1], b[1]}; }
static inline float4 zip_high(float4 a, float4 b) { return (float4){a[2], b[2], a[3], b[3]}; }
#endif
/* clang-format on */

static inline float3 load3(const float values[3])
{
    return (float3){values[0], values[1], values[2]};
}

static inline void store3(float values[3], float3 vector)
{
    values[0] = vector[0];
    values[1] = vector[1];
    values[2] = vector[2];
}

static inline float dot3(float3 a, float3 b)
{
    const float3 product = a * b;
    return product[0] + product[1] + product[2];
}

static inline float3 cross3(float3 a, float3 b)
{
    return yzx(a * yzx(b) - yzx(a) * b);
}

static inline float length3(float3 a)
{
    return sqrtf(dot3(a, a));
}

/* A vector of no length stays so. */
static inline float3 unit3(float3 a)
{
    return a * (1 / (length3(a) + 1e-30F));
}

/* Columns times a vector. */
static inline float3 combine3(const float3 columns[3], float3 shares)
{
    return columns[0] * shares[0] + columns[1] * shares[1] + columns[2] * shares[2];
}

/* The x, the y and the z of four vectors; or back again. */
static inline void transpose4(float4 a, float4 b, float4 c, float4 d, float4 result[3])
{
    result[0] = zip_low(zip_low(a, c), zip_low(b, d));
    result[1] = zip_high(zip_low(a, c), zip_low(b, d));
    result[2] = zip_low(zip_high(a, c), zip_high(b, d));
}

/* Four dot products of transposed vectors. */
static inline float4 dot3x4(const float4 a[3], const float4 b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline float3 matrix_axis(const matrix *from, int column)
{
    float3 axis;
    memcpy(&axis, from->columns[column], sizeof axis);
    return axis;
}

/* The fourth lane of `point` scales the translation: 1 for a point, 0 for a direction. */
static inline float3 matrix_times(const matrix *by, float4 point)
{
    return matrix_axis(by, 0) * point[0] + matrix_axis(by, 1) * point[1] +
           matrix_axis(by, 2) * point[2] + matrix_axis(by, 3) * point[3];
}
