/* Symmetric 3 by 3 matrices in lanes. */
#pragma once

#include "base/lanes_geometry.h"

typedef struct symmetric {
    vfloat xx, yy, zz, xy, xz, yz;
} symmetric;

LANE_INLINE symmetric sym_diagonal(vfloat value)
{
    return (symmetric){value, value, value, vsplat(0), vsplat(0), vsplat(0)};
}

LANE_INLINE symmetric sym_add(symmetric a, symmetric b)
{
    return (symmetric){a.xx + b.xx, a.yy + b.yy, a.zz + b.zz,
                       a.xy + b.xy, a.xz + b.xz, a.yz + b.yz};
}

LANE_INLINE symmetric sym_scale(symmetric a, vfloat factor)
{
    return (symmetric){a.xx * factor, a.yy * factor, a.zz * factor,
                       a.xy * factor, a.xz * factor, a.yz * factor};
}

/* The upper triangle of a b'. */
LANE_INLINE symmetric sym_outer(vvec3 a, vvec3 b)
{
    return (symmetric){a.x * b.x, a.y * b.y, a.z * b.z, a.x * b.y, a.x * b.z, a.y * b.z};
}

LANE_INLINE symmetric sym_sub(symmetric a, symmetric b)
{
    return (symmetric){a.xx - b.xx, a.yy - b.yy, a.zz - b.zz,
                       a.xy - b.xy, a.xz - b.xz, a.yz - b.yz};
}

/* Zero in the other lanes. */
LANE_INLINE symmetric sym_only(vmask lanes, symmetric a)
{
    const vfloat zero = vsplat(0);
    return (symmetric){vselect(lanes, a.xx, zero), vselect(lanes, a.yy, zero),
                       vselect(lanes, a.zz, zero), vselect(lanes, a.xy, zero),
                       vselect(lanes, a.xz, zero), vselect(lanes, a.yz, zero)};
}

LANE_INLINE vvec3 sym_apply(symmetric a, vvec3 v)
{
    return (vvec3){a.xx * v.x + a.xy * v.y + a.xz * v.z, a.xy * v.x + a.yy * v.y + a.yz * v.z,
                   a.xz * v.x + a.yz * v.y + a.zz * v.z};
}

/* The x for which a x = v. The matrix must be positive definite. */
LANE_INLINE vvec3 sym_solve(symmetric a, vvec3 v)
{
    const symmetric adjugate = {a.yy * a.zz - a.yz * a.yz, a.xx * a.zz - a.xz * a.xz,
                                a.xx * a.yy - a.xy * a.xy, a.xz * a.yz - a.xy * a.zz,
                                a.xy * a.yz - a.xz * a.yy, a.xy * a.xz - a.xx * a.yz};
    const vfloat determinant = a.xx * adjugate.xx + a.xy * adjugate.xy + a.xz * adjugate.xz;
    return v3_scale(sym_apply(adjugate, v), 1.0F / determinant);
}
