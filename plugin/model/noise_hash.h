/* Random numbers as hashes of a seed and an index, so that the order of the work cannot matter. */
#pragma once

#include "base/lanes.h"

/* A bijection in which each input bit reaches every output bit. */
#define HASH_ROUNDS(value)                                                                         \
    (value) = ((value) ^ ((value) >> 16)) * 0x21F0AAADU;                                           \
    (value) = ((value) ^ ((value) >> 15)) * 0x735A2D97U;                                           \
    (value) ^= (value) >> 15

static inline uint32_t hash_mix(uint32_t value)
{
    HASH_ROUNDS(value);
    return value;
}

LANE_INLINE vuint vhash_mix(vuint value)
{
    HASH_ROUNDS(value);
    return value;
}

/* A seed for one purpose, unrelated to the seed's other purposes. */
static inline uint32_t hash_seed(uint32_t seed, uint32_t purpose)
{
    return hash_mix(hash_mix(seed + 0x9E3779B9U) + purpose);
}

/* From 0 up to, but not including, 1. */
static inline float hash_unit(uint32_t hash)
{
    return (float)(hash >> 8) * 0x1p-24F;
}

LANE_INLINE vfloat vhash_unit(vuint hash)
{
    return vto_float((vint)(hash >> 8)) * 0x1p-24F;
}

/* `bits` bits of a hash, from bit `first` up, as an odd whole number that is as likely to be
 * negative as positive: from 1 - 2^bits to 2^bits - 1. */
LANE_INLINE vfloat vhash_odd(vuint hash, int first, int bits)
{
    return vto_float(((vint)(hash << (32 - first - bits)) >> (31 - bits)) | 1);
}
