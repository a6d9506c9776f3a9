/* Curl noise, turbulence and vortices, which carry particles without changing their own velocity.
 */
#pragma once

#include "model/noise_curl.h"
#include "particles/kernels/traits.h"

LANE_INLINE vvec3 pattern_at(const flow_pattern *pattern, vvec3 position, bool is_curl)
{
    vvec3 point = v3_scale(position, vsplat(pattern->scale));
    vvec3 amount = v3_splat(pattern->amount);
    vvec3 sum = {vsplat(0), vsplat(0), vsplat(0)};
    for (uint32_t octave = 0; octave < pattern->octaves; octave++) {
        /* The shift keeps the lattices apart, and off the origin, where emitters tend to be. */
        point = (vvec3){point.x + 0.37F, point.y + 0.61F, point.z + 0.23F};
        if (is_curl) {
            sum = v3_add(sum, vcurl(point, amount, &pattern->layers[octave]));
        } else {
            const vvec3 noise = vperlin_vector(point, &pattern->layers[octave]);
            sum = v3_add(sum, (vvec3){noise.x * amount.x, noise.y * amount.y, noise.z * amount.z});
        }
        point = v3_add(point, point);
        amount = v3_scale(amount, vsplat(0.5F));
    }
    return sum;
}

LANE_INLINE vvec3 noise_at(const flow_moment *flow, vvec3 point)
{
    return v3_add(pattern_at(&flow->curl, point, true),
                  pattern_at(&flow->turbulence, point, false));
}

/* How far a vortex carries a point in `elapsed`, which may be negative. It follows the circle
 * itself, so that no orbit widens. */
LANE_INLINE vvec3 whirl(const influence *vortex, vvec3 point, vfloat elapsed)
{
    const vvec3 axis = v3_splat(vortex->axis);
    const vvec3 offset = v3_sub(point, v3_splat(vortex->center));
    const vvec3 outward = v3_add_scaled(offset, axis, -v3_dot(offset, axis));
    const vfloat radius = vmax(v3_length(outward), vsplat(1e-12F));
    const vfloat felt = elapsed * influence_share(vortex, radius);
    const vfloat core = vsplat(vortex->core);
    const vfloat turns =
        vwithin(felt * (vortex->strength * 0.159154943F) / vmax(radius, core), vsplat(1e6F));
    const vfloat growth = vmax(-felt * vortex->pull, vmin(core - radius, vsplat(0))) / radius;
    const vfloat shrink = 1.0F + growth;
    const vvec3 around = v3_scale(v3_cross(axis, outward), shrink * vsin_turns(turns));
    /* The half angle keeps the precision of a small turn. */
    const vfloat half_sine = vsin_turns(0.5F * turns);
    const vfloat inward = growth - 2.0F * shrink * half_sine * half_sine;
    return v3_add_scaled(v3_add_scaled(around, outward, inward), axis, felt * vortex->lift);
}

LANE_INLINE vvec3 whirled(const step_input *input, vvec3 point, vfloat elapsed)
{
    for (uint32_t i = 0; i < input->vortex_count; i++) {
        point = v3_add(point, whirl(&input->vortices[i], point, elapsed));
    }
    return point;
}
