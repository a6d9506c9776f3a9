/* Moves four floats at a time between lanes and one record in memory for each lane. */
#pragma once

#include "base/lanes_geometry.h"

typedef struct lane_addresses {
    char *at[LANES];
} lane_addresses;

#if LANES == 1
LANE_INLINE vquat vload_records(const lane_addresses *records, size_t offset)
{
    vquat fields;
    memcpy(&fields, records->at[0] + offset, sizeof fields);
    return fields;
}

LANE_INLINE void vstore_records(const lane_addresses *records, size_t offset, vquat fields)
{
    memcpy(records->at[0] + offset, &fields, sizeof fields);
}
#else
typedef float four_floats __attribute__((vector_size(16), aligned(4), may_alias));

/* vload_fours and vstore_fours use records 0, 4, 8... of `at`, one for each quarter of 16 lanes. */
#define FOUR(lane) (*(four_floats *)(at[lane] + offset))

#if defined(KERNEL_AVX512)
#define ZIP_LOW _mm512_unpacklo_ps
#define ZIP_HIGH _mm512_unpackhi_ps

LANE_INLINE vfloat vload_fours(char *const *at, size_t offset)
{
    const vfloat half = _mm512_insertf32x4(_mm512_castps128_ps512(FOUR(0)), FOUR(4), 1);
    return _mm512_insertf32x4(_mm512_insertf32x4(half, FOUR(8), 2), FOUR(12), 3);
}

LANE_INLINE void vstore_fours(char *const *at, size_t offset, vfloat value)
{
    FOUR(0) = _mm512_castps512_ps128(value);
    FOUR(4) = _mm512_extractf32x4_ps(value, 1);
    FOUR(8) = _mm512_extractf32x4_ps(value, 2);
    FOUR(12) = _mm512_extractf32x4_ps(value, 3);
}
#elif defined(KERNEL_AVX2)
#define ZIP_LOW _mm256_unpacklo_ps
#define ZIP_HIGH _mm256_unpackhi_ps

LANE_INLINE vfloat vload_fours(char *const *at, size_t offset)
{
    return _mm256_set_m128(FOUR(4), FOUR(0));
}

LANE_INLINE void vstore_fours(char *const *at, size_t offset, vfloat value)
{
    FOUR(0) = _mm256_castps256_ps128(value);
    FOUR(4) = _mm256_extractf128_ps(value, 1);
}
#else
#if defined(KERNEL_SSE2)
#define ZIP_LOW _mm_unpacklo_ps
#define ZIP_HIGH _mm_unpackhi_ps
#else
#define ZIP_LOW(a, b) (vfloat) vzip1q_f32((float32x4_t)(a), (float32x4_t)(b))
#define ZIP_HIGH(a, b) (vfloat) vzip2q_f32((float32x4_t)(a), (float32x4_t)(b))
#endif

LANE_INLINE vfloat vload_fours(char *const *at, size_t offset)
{
    return FOUR(0);
}

LANE_INLINE void vstore_fours(char *const *at, size_t offset, vfloat value)
{
    FOUR(0) = value;
}
#endif

/* Transposes each run of four lanes. */
LANE_INLINE vquat vtranspose_fours(vquat rows)
{
    const vquat zipped = {ZIP_LOW(rows.x, rows.z), ZIP_HIGH(rows.x, rows.z),
                          ZIP_LOW(rows.y, rows.w), ZIP_HIGH(rows.y, rows.w)};
    return (vquat){ZIP_LOW(zipped.x, zipped.z), ZIP_HIGH(zipped.x, zipped.z),
                   ZIP_LOW(zipped.y, zipped.w), ZIP_HIGH(zipped.y, zipped.w)};
}

LANE_INLINE vquat vload_records(const lane_addresses *records, size_t offset)
{
    char *const *at = records->at;
    return vtranspose_fours((vquat){vload_fours(at, offset), vload_fours(at + 1, offset),
                                    vload_fours(at + 2, offset), vload_fours(at + 3, offset)});
}

LANE_INLINE void vstore_records(const lane_addresses *records, size_t offset, vquat fields)
{
    const vquat rows = vtranspose_fours(fields);
    vstore_fours(records->at, offset, rows.x);
    vstore_fours(records->at + 1, offset, rows.y);
    vstore_fours(records->at + 2, offset, rows.z);
    vstore_fours(records->at + 3, offset, rows.w);
}

#undef FOUR
#undef ZIP_LOW
#undef ZIP_HIGH
#endif

LANE_INLINE vvec3 vq_vector(vquat q)
{
    return (vvec3){q.x, q.y, q.z};
}

LANE_INLINE vquat vq_join(vvec3 vector, vfloat w)
{
    return (vquat){vector.x, vector.y, vector.z, w};
}
