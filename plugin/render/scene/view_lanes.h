/* Views, with one pixel in each lane. */
#pragma once

#include "base/lanes_geometry.h"
#include "render/scene/view.h"

/* The centres of the pixels from column `x` on. */
LANE_INLINE vfloat pixel_centers(int32_t x)
{
    return vto_float(vlane_index() + x) + 0.5F;
}

LANE_INLINE vvec3 view_to_world_axes(const view *seen, vvec3 vector)
{
    const vvec3 across = v3_scale(v3_splat(seen->right), vector.x);
    return v3_add_scaled(v3_add_scaled(across, v3_splat(seen->down), vector.y),
                         v3_splat(seen->ahead), vector.z);
}

LANE_INLINE vvec3 view_from_world_axes(const view *seen, vvec3 vector)
{
    return (vvec3){v3_dot(vector, v3_splat(seen->right)), v3_dot(vector, v3_splat(seen->down)),
                   v3_dot(vector, v3_splat(seen->ahead))};
}

/* The view-space point that a place on screen and its inverse depth stand for. */
LANE_INLINE vvec3 view_unproject(const view *seen, vfloat x, vfloat y, vfloat inverse_depth)
{
    const vfloat z = seen->parallel ? -inverse_depth : 1.0F / inverse_depth;
    const vfloat metres = (seen->parallel ? vsplat(1) : z) * (1 / seen->scale);
    return (vvec3){(x - seen->center[0]) * metres, (y - seen->center[1]) * metres, z};
}

LANE_INLINE vfloat plane_at(const float plane[3], vfloat x, vfloat y)
{
    return plane[0] * x + (plane[1] * y + plane[2]);
}
