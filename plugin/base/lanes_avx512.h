/* Sixteen lanes, with comparisons in mask registers. See lanes.h. */
#pragma once

#include <immintrin.h>

#define LANES 16
#define KERNEL(name) name##_avx512

typedef float vfloat __attribute__((vector_size(64)));
typedef int32_t vint __attribute__((vector_size(64)));
typedef uint32_t vuint __attribute__((vector_size(64)));
typedef __mmask16 vmask;

/* clang-format off */
LANE_INLINE vmask vless(vfloat a, vfloat b) { return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ); }
LANE_INLINE vmask vless_equal(vfloat a, vfloat b) { return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ); }
LANE_INLINE vmask vequal(vfloat a, vfloat b) { return _mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ); }
LANE_INLINE vmask vnot(vmask mask) { return (vmask)~mask; }
LANE_INLINE uint32_t vmask_bits(vmask mask) { return mask; }
LANE_INLINE vfloat vmin(vfloat a, vfloat b) { return _mm512_min_ps(a, b); }
LANE_INLINE vfloat vmax(vfloat a, vfloat b) { return _mm512_max_ps(a, b); }
LANE_INLINE vfloat vsqrt(vfloat value) { return _mm512_sqrt_ps(value); }
LANE_INLINE vfloat vto_float(vint value) { return __builtin_convertvector(value, vfloat); }
LANE_INLINE vint vto_int(vfloat value) { return __builtin_convertvector(value, vint); }
/* clang-format on */

LANE_INLINE vmask vless_int(vint a, vint b)
{
    return _mm512_cmplt_epi32_mask((__m512i)a, (__m512i)b);
}

LANE_INLINE vmask vequal_int(vint a, vint b)
{
    return _mm512_cmpeq_epi32_mask((__m512i)a, (__m512i)b);
}

LANE_INLINE vfloat vselect(vmask mask, vfloat yes, vfloat no)
{
    return _mm512_mask_blend_ps(mask, no, yes);
}

LANE_INLINE vint vselect_int(vmask mask, vint yes, vint no)
{
    return (vint)_mm512_mask_blend_epi32(mask, (__m512i)no, (__m512i)yes);
}

LANE_INLINE vfloat vgather(const float *base, vint index)
{
    return _mm512_i32gather_ps((__m512i)index, base, 4);
}

LANE_INLINE vint vgather_int(const int32_t *base, vint index)
{
    return (vint)_mm512_i32gather_epi32((__m512i)index, base, 4);
}
