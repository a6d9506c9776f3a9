/* What both models need to swing a bone farther than the simulation has. */
#pragma once

#include "jiggle/kernels/transfer.h"

#include <math.h>

/* In half radians: 150 degrees. Near a half turn a swing has no one axis, so none is taken past
 * this. */
#define WIDEST_SWING 1.309F

/* Takes no time and has no limits. It meets props even where the run only shows a step. */
LANE_INLINE kernel_run exaggerating_run(const kernel_run *run)
{
    kernel_run own = *run;
    own.mode = RUN_RESOLVE;
    for (uint32_t slot = 0; slot < run->slot_count; slot++) {
        own.has_props |= run->slots[slot].props != NULL;
    }
    return own;
}

/* The share of its simulated swing that each bone gains. A pinned chain stays on its pins. */
LANE_INLINE vfloat further_share(const layout *lanes, const row *points)
{
    lane_addresses controls;
    find_addresses(&lanes->forces, &points->bundle->controls, &controls);
    const vquat own = vload_records(&controls, offsetof(chain_controls, forces));
    return vmax(points->exaggerated.weight * own.z - 1.0F, vsplat(0)) * own.w;
}

/* Of a tangent from 0 to 1, to 1e-5: the series, at half the angle. */
LANE_INLINE vfloat small_arctangent(vfloat tangent)
{
    const vfloat half = tangent / (1.0F + vsqrt(1.0F + tangent * tangent));
    const vfloat square = half * half;
    const vfloat rest = 1.0F / 5 - square * (1.0F / 7 - square * (1.0F / 9));
    return 2.0F * half * (1.0F - square * (1.0F / 3 - square * rest));
}

/* One of `parts` equal turns that together add `share` of the unit quaternion `turn`. The sum eases
 * off toward the widest swing. */
LANE_INLINE vquat further_turn(vquat turn, vfloat share, float parts)
{
    const vfloat sine = v3_length(vq_vector(turn));
    const vfloat half_angle = 2.0F * small_arctangent(sine / (1.0F + vabs(turn.w)));
    const vfloat wanted = share * half_angle;
    const vfloat ratio = wanted / vmax(WIDEST_SWING - half_angle, vsplat(1e-4F));
    const vfloat eased = wanted / vsqrt(vsqrt(1.0F + ratio * ratio * ratio * ratio));
    const vfloat turns = eased * (1 / (2 * (float)M_PI * parts));
    const vfloat factor = vsign(turn.w) * vsin_turns(turns) / vmax(sine, vsplat(1e-12F));
    return vq_normalize(vq_join(v3_scale(vq_vector(turn), factor), vsin_turns(0.25F + turns)));
}
