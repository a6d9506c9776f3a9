/* Four or eight lanes whose comparisons fill a lane with ones: SSE2, AVX2, NEON. See lanes.h. */
#pragma once

#if defined(KERNEL_AVX2)
#include <immintrin.h>
#define LANES 8
#define KERNEL(name) name##_avx2
#define X86(operation) _mm256_##operation
#elif defined(KERNEL_SSE2)
#include <emmintrin.h>
#define LANES 4
#define KERNEL(name) name##_sse2
#define X86(operation) _mm_##operation
#else
#include <arm_neon.h>
#define LANES 4
#define KERNEL(name) name##_neon
#endif

typedef float vfloat __attribute__((vector_size(4 * LANES)));
typedef int32_t vint __attribute__((vector_size(4 * LANES)));
typedef uint32_t vuint __attribute__((vector_size(4 * LANES)));
typedef vint vmask;

/* clang-format off */
LANE_INLINE vmask vless(vfloat a, vfloat b) { return a < b; }
LANE_INLINE vmask vless_equal(vfloat a, vfloat b) { return a <= b; }
LANE_INLINE vmask vequal(vfloat a, vfloat b) { return a == b; }
LANE_INLINE vmask vless_int(vint a, vint b) { return a < b; }
LANE_INLINE vmask vequal_int(vint a, vint b) { return a == b; }
LANE_INLINE vmask vnot(vmask mask) { return ~mask; }
LANE_INLINE vint vselect_int(vmask mask, vint yes, vint no) { return (mask & yes) | (~mask & no); }
LANE_INLINE vfloat vto_float(vint value) { return __builtin_convertvector(value, vfloat); }
LANE_INLINE vint vto_int(vfloat value) { return __builtin_convertvector(value, vint); }
/* clang-format on */

LANE_INLINE vfloat vselect(vmask mask, vfloat yes, vfloat no)
{
#if defined(KERNEL_AVX2)
    return _mm256_blendv_ps(no, yes, (vfloat)mask);
#else
    return (vfloat)vselect_int(mask, (vint)yes, (vint)no);
#endif
}

/* clang-format off */
#if defined(X86)
LANE_INLINE uint32_t vmask_bits(vmask mask) { return (uint32_t)X86(movemask_ps)((vfloat)mask); }
LANE_INLINE vfloat vmin(vfloat a, vfloat b) { return X86(min_ps)(a, b); }
LANE_INLINE vfloat vmax(vfloat a, vfloat b) { return X86(max_ps)(a, b); }
LANE_INLINE vfloat vsqrt(vfloat value) { return X86(sqrt_ps)(value); }
#else
/* NEON's own minimum and maximum treat NaN and signed zeros differently from the scalar build. */
LANE_INLINE vfloat vmin(vfloat a, vfloat b) { return vselect(a < b, a, b); }
LANE_INLINE vfloat vmax(vfloat a, vfloat b) { return vselect(a > b, a, b); }
LANE_INLINE vfloat vsqrt(vfloat value) { return (vfloat)vsqrtq_f32((float32x4_t)value); }
LANE_INLINE uint32_t vmask_bits(vmask mask)
{
    return vaddvq_u32((uint32x4_t)(mask & (vint){1, 2, 4, 8}));
}
#endif
/* clang-format on */

LANE_INLINE vfloat vgather(const float *base, vint index)
{
#if defined(KERNEL_AVX2)
    return _mm256_i32gather_ps(base, (__m256i)index, 4);
#else
    return (vfloat){base[index[0]], base[index[1]], base[index[2]], base[index[3]]};
#endif
}

LANE_INLINE vint vgather_int(const int32_t *base, vint index)
{
#if defined(KERNEL_AVX2)
    return (vint)_mm256_i32gather_epi32(base, (__m256i)index, 4);
#else
    return (vint){base[index[0]], base[index[1]], base[index[2]], base[index[3]]};
#endif
}
