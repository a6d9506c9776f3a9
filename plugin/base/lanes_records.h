/* Moves the items of an array between memory and lanes, by their indices. */
#pragma once

#include "base/lanes_addresses.h"

/* Four neighbouring floats for each lane, at about the cost of gathering one.
 * All four floats from base[index] on must be readable, also where only three are wanted. */
LANE_INLINE vquat vgather_four(const float *base, vint index)
{
    int32_t indices[LANES];
    vstore_int(indices, index);
    /* Reading the indices back from memory beats picking them out of the register. */
    __asm__("" : "+m"(indices));
    lane_addresses records;
#pragma GCC unroll 16
    for (int lane = 0; lane < LANES; lane++) {
        records.at[lane] = (char *)(base + indices[lane]);
    }
    return vload_records(&records, 0);
}

LANE_INLINE vvec3 vgather_three(const float *base, vint index)
{
    return vq_vector(vgather_four(base, index));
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
