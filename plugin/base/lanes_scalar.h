/* One lane in plain C. This is the definition that the wider builds match. See lanes.h. */
#pragma once

#define LANES 1
#define KERNEL(name) name##_scalar

typedef float vfloat;
typedef int32_t vint;
typedef uint32_t vuint;
typedef int32_t vmask;

/* clang-format off */
LANE_INLINE vmask vless(vfloat a, vfloat b) { return a < b; }
LANE_INLINE vmask vless_equal(vfloat a, vfloat b) { return a <= b; }
LANE_INLINE vmask vequal(vfloat a, vfloat b) { return a == b; }
LANE_INLINE vmask vless_int(vint a, vint b) { return a < b; }
LANE_INLINE vmask vequal_int(vint a, vint b) { return a == b; }
LANE_INLINE vmask vnot(vmask mask) { return mask ^ 1; }
LANE_INLINE uint32_t vmask_bits(vmask mask) { return (uint32_t)mask; }
LANE_INLINE vfloat vselect(vmask mask, vfloat yes, vfloat no) { return mask ? yes : no; }
LANE_INLINE vint vselect_int(vmask mask, vint yes, vint no) { return mask ? yes : no; }
LANE_INLINE vfloat vmin(vfloat a, vfloat b) { return a < b ? a : b; }
LANE_INLINE vfloat vmax(vfloat a, vfloat b) { return a > b ? a : b; }
LANE_INLINE vfloat vsqrt(vfloat value) { return __builtin_sqrtf(value); }
LANE_INLINE vfloat vto_float(vint value) { return (float)value; }
/* Rounds toward zero. The value must fit: clamp it first. */
LANE_INLINE vint vto_int(vfloat value) { return (int32_t)value; }
LANE_INLINE vfloat vgather(const float *base, vint index) { return base[index]; }
LANE_INLINE vint vgather_int(const int32_t *base, vint index) { return base[index]; }
/* clang-format on */
