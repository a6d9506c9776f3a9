/* Moves records between memory and lanes. */
#pragma once

#include "base/lanes_geometry.h"

#if defined(KERNEL_AVX512)
#define RECORD_OPERATION(name) _mm512_##name
LANE_INLINE vfloat records_of_every_fourth_lane(const float *base, const int32_t *index)
{
    __m512 records = _mm512_castps128_ps512(_mm_loadu_ps(base + index[0]));
    records = _mm512_insertf32x4(records, _mm_loadu_ps(base + index[4]), 1);
    records = _mm512_insertf32x4(records, _mm_loadu_ps(base + index[8]), 2);
    return _mm512_insertf32x4(records, _mm_loadu_ps(base + index[12]), 3);
}
#elif defined(KERNEL_AVX2)
#define RECORD_OPERATION(name) _mm256_##name
LANE_INLINE vfloat records_of_every_fourth_lane(const float *base, const int32_t *index)
{
    return _mm256_loadu2_m128(base + index[4], base + index[0]);
}
#elif defined(KERNEL_SSE2)
#define RECORD_OPERATION(name) _mm_##name
LANE_INLINE vfloat records_of_every_fourth_lane(const float *base, const int32_t *index)
{
    return _mm_loadu_ps(base + index[0]);
}
#endif

/* Four neighbouring floats for each lane, at about the cost of gathering one.
 * All four floats from base[index] on must be readable, also where only three are wanted. */
LANE_INLINE vquat vgather_four(const float *base, vint index)
{
#if defined(RECORD_OPERATION)
    int32_t indices[LANES];
    vstore_int(indices, index);
    /* Reading the indices back from memory beats picking them out of the register. */
    __asm__("" : "+m"(indices));
    const vfloat a = records_of_every_fourth_lane(base, indices);
    const vfloat b = records_of_every_fourth_lane(base, indices + 1);
    const vfloat c = records_of_every_fourth_lane(base, indices + 2);
    const vfloat d = records_of_every_fourth_lane(base, indices + 3);
    const vfloat low_ab = RECORD_OPERATION(unpacklo_ps)(a, b);
    const vfloat low_cd = RECORD_OPERATION(unpacklo_ps)(c, d);
    const vfloat high_ab = RECORD_OPERATION(unpackhi_ps)(a, b);
    const vfloat high_cd = RECORD_OPERATION(unpackhi_ps)(c, d);
    return (vquat){RECORD_OPERATION(shuffle_ps)(low_ab, low_cd, 0x44),
                   RECORD_OPERATION(shuffle_ps)(low_ab, low_cd, 0xEE),
                   RECORD_OPERATION(shuffle_ps)(high_ab, high_cd, 0x44),
                   RECORD_OPERATION(shuffle_ps)(high_ab, high_cd, 0xEE)};
#else
    return (vquat){vgather(base, index), vgather(base + 1, index), vgather(base + 2, index),
                   vgather(base + 3, index)};
#endif
}

LANE_INLINE vvec3 vgather_three(const float *base, vint index)
{
    const vquat record = vgather_four(base, index);
    return (vvec3){record.x, record.y, record.z};
}

/* For an array of `count` triples with no spare float at its end. */
LANE_INLINE vvec3 vgather_triple(const float *values, vint items, uint32_t count)
{
    const vint first = items * 3;
    if (vall(vless_int(items, vsplat_int((int32_t)count - 1)))) {
        return vgather_three(values, first);
    }
    return (vvec3){vgather(values, first), vgather(values + 1, first), vgather(values + 2, first)};
}

/* Stores the chosen lanes side by side. It may write a whole vector. */
LANE_INLINE void vstore_chosen(int32_t *target, vmask chosen, vint values)
{
#if defined(KERNEL_AVX512)
    vstore_int(target, (vint)_mm512_maskz_compress_epi32(chosen, (__m512i)values));
#else
    int32_t lanes[LANES];
    vstore_int(lanes, values);
    vstore_int(target, values);
    for (uint32_t bits = vall(chosen) ? 0 : vmask_bits(chosen); bits; bits &= bits - 1) {
        *target++ = lanes[__builtin_ctz(bits)];
    }
#endif
}

LANE_INLINE uint32_t vcount(vmask mask)
{
    return (uint32_t)__builtin_popcount(vmask_bits(mask));
}

/* Lanes past `end` repeat the last item, for arrays that have no spare room. */
LANE_INLINE vint vitems_from(uint32_t first, uint32_t end)
{
    const vint items = vlane_index() + (int32_t)first;
    const vint last = vsplat_int((int32_t)end - 1);
    return vselect_int(vless_int(items, last), items, last);
}
