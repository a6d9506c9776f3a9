/* The curl of three simplex noises, from their analytic derivatives. */
#pragma once

#include "model/noise.h"

/* A corner adds w (G d) to the potential, where d is the offset from it, w = (1/2 - d.d)^4 and
 * the rows of G are its gradients. The curl of that is w curl(G d) + grad(w) x (G d). */
LANE_INLINE vvec3 curl_of_corner(vuint key, vvec3 offset, vvec3 amount, const noise_layer *layer)
{
    const vuint hash = vhash_mix(key);
    const vvec3 x = noise_gradient(hash, 0);
    const vvec3 y = noise_gradient(hash, 1);
    const vvec3 z = noise_gradient(hash, 2);
    const vvec3 potential = {v3_dot(x, offset) * amount.x, v3_dot(y, offset) * amount.y,
                             v3_dot(z, offset) * amount.z};
    const vvec3 twist = {z.y * amount.z - y.z * amount.y, x.z * amount.x - z.x * amount.z,
                         y.x * amount.y - x.y * amount.x};
    const vfloat reach = vmax(0.5F - v3_dot(offset, offset), vsplat(0));
    const vvec3 curl = v3_add_scaled(v3_cross(potential, offset), twist, reach * 0.125F);
    return v3_scale(curl, (reach * reach) * (reach * noise_swell(hash, layer)));
}

/* The corner that lies one step along each of the chosen axes from the simplex's first. */
LANE_INLINE vvec3 curl_of_middle_corner(vuint key, vvec3 offset, const vmask steps[3], float skew,
                                        vvec3 amount, const noise_layer *layer)
{
    key = (vuint)vselect_int(steps[0], (vint)(key + NOISE_STRIDE_X), (vint)key);
    key = (vuint)vselect_int(steps[1], (vint)(key + NOISE_STRIDE_Y), (vint)key);
    key = (vuint)vselect_int(steps[2], (vint)(key + NOISE_STRIDE_Z), (vint)key);
    const vfloat stepped = vsplat(skew - 1);
    const vfloat stayed = vsplat(skew);
    const vvec3 shift = {vselect(steps[0], stepped, stayed), vselect(steps[1], stepped, stayed),
                         vselect(steps[2], stepped, stayed)};
    return curl_of_corner(key, v3_add(offset, shift), amount, layer);
}

/* `amount` scales the components of the potential. At 1 each, the length peaks near 1. */
LANE_INLINE vvec3 vcurl(vvec3 point, vvec3 amount, const noise_layer *layer)
{
    const vvec3 bounded = noise_bounded(point);
    const vfloat skew = (bounded.x + bounded.y + bounded.z) * (1.0F / 3);
    const vvec3 cell = noise_cell(v3_add(bounded, (vvec3){skew, skew, skew}));
    const vfloat unskew = (cell.x + cell.y + cell.z) * (1.0F / 6);
    const vvec3 offset = v3_add(v3_sub(bounded, cell), (vvec3){unskew, unskew, unskew});
    const vuint key = noise_key(cell, layer->seed);

    const vmask x_under_y = vless(offset.x, offset.y);
    const vmask y_under_z = vless(offset.y, offset.z);
    const vmask x_under_z = vless(offset.x, offset.z);
    const vmask largest[3] = {vnot(x_under_y | x_under_z), x_under_y & vnot(y_under_z),
                              x_under_z & y_under_z};
    const vmask not_least[3] = {vnot(x_under_y & x_under_z), x_under_y | vnot(y_under_z),
                                x_under_z | y_under_z};
    const vvec3 last = {offset.x - 0.5F, offset.y - 0.5F, offset.z - 0.5F};
    const uint32_t diagonal = NOISE_STRIDE_X + NOISE_STRIDE_Y + NOISE_STRIDE_Z;

    vvec3 sum = curl_of_corner(key, offset, amount, layer);
    sum = v3_add(sum, curl_of_middle_corner(key, offset, largest, 1.0F / 6, amount, layer));
    sum = v3_add(sum, curl_of_middle_corner(key, offset, not_least, 1.0F / 3, amount, layer));
    sum = v3_add(sum, curl_of_corner(key + diagonal, last, amount, layer));
    return v3_scale(sum, vsplat(160));
}
