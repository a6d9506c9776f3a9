/* Lattice noise, one sample a lane. One hash at each lattice point feeds all three components. */
#pragma once

#include "base/lanes_geometry.h"
#include "model/noise_hash.h"

/* Each lattice point's gradient oscillates with one of two clocks, from its own phase. So the
 * pattern changes in place without drifting, and repeats when both clocks do. */
typedef struct noise_layer {
    uint32_t seed;
    float clocks[2]; /* turns */
} noise_layer;

#define NOISE_STRIDE_X 0x8DA6B343U
#define NOISE_STRIDE_Y 0xD8163841U
#define NOISE_STRIDE_Z 0xCB1AB31FU

/* Keeps cell numbers within an int32_t, and turns NaN into a number. */
LANE_INLINE vvec3 noise_bounded(vvec3 point)
{
    const vfloat far = vsplat(1e6F);
    return (vvec3){vclamp(point.x, -far, far), vclamp(point.y, -far, far),
                   vclamp(point.z, -far, far)};
}

LANE_INLINE vvec3 noise_cell(vvec3 point)
{
    return (vvec3){vfloor(point.x), vfloor(point.y), vfloor(point.z)};
}

/* Neighbouring cells have keys that differ by the strides. */
LANE_INLINE vuint noise_key(vvec3 cell, uint32_t seed)
{
    return (vuint)vto_int(cell.x) * NOISE_STRIDE_X + (vuint)vto_int(cell.y) * NOISE_STRIDE_Y +
           (vuint)vto_int(cell.z) * NOISE_STRIDE_Z + seed;
}

/* Components from -7 to 7, from the nine bits that belong to `component`. */
LANE_INLINE vvec3 noise_gradient(vuint hash, int component)
{
    return (vvec3){vhash_odd(hash, 9 * component, 3), vhash_odd(hash, 9 * component + 3, 3),
                   vhash_odd(hash, 9 * component + 6, 3)};
}

/* A wave of two parabolas, from -1/16 to 1/16, chosen by the hash's top five bits. */
LANE_INLINE vfloat noise_swell(vuint hash, const noise_layer *layer)
{
    const vint first = vsplat_int((int32_t)(layer->clocks[0] * 0x1p31F));
    const vint second = vsplat_int((int32_t)(layer->clocks[1] * 0x1p31F));
    const vint clock = vselect_int(vless_int((vint)hash, vsplat_int(0)), first, second);
    const vfloat turns = vto_float((vint)(((vuint)clock + hash) << 1)) * 0x1p-32F;
    return turns * (0.5F - vabs(turns));
}

/* Perlin's weight of a cell's far side, which has no kink at either end. */
LANE_INLINE vfloat noise_fade(vfloat t)
{
    return t * t * t * (t * (t * 6.0F - 15.0F) + 10.0F);
}

typedef struct perlin_cell {
    vuint key;
    vvec3 offset;
    vvec3 fade;
} perlin_cell;

typedef struct perlin_corner {
    vuint hash;
    vvec3 offset;
    vfloat weight;
} perlin_corner;

LANE_INLINE perlin_cell perlin_cell_at(vvec3 point, uint32_t seed)
{
    const vvec3 bounded = noise_bounded(point);
    const vvec3 cell = noise_cell(bounded);
    const vvec3 offset = v3_sub(bounded, cell);
    return (perlin_cell){noise_key(cell, seed),
                         offset,
                         {noise_fade(offset.x), noise_fade(offset.y), noise_fade(offset.z)}};
}

LANE_INLINE perlin_corner perlin_corner_of(const perlin_cell *cell, uint32_t corner)
{
    const uint32_t x = corner & 1;
    const uint32_t y = (corner >> 1) & 1;
    const uint32_t z = corner >> 2;
    return (perlin_corner){
        vhash_mix(cell->key + (x * NOISE_STRIDE_X + y * NOISE_STRIDE_Y + z * NOISE_STRIDE_Z)),
        {cell->offset.x - (float)x, cell->offset.y - (float)y, cell->offset.z - (float)z},
        (x ? cell->fade.x : 1.0F - cell->fade.x) * (y ? cell->fade.y : 1.0F - cell->fade.y) *
            (z ? cell->fade.z : 1.0F - cell->fade.z)};
}

/* Still Perlin noise, mostly within -1 to 1. */
LANE_INLINE vfloat vperlin(vvec3 point, uint32_t seed)
{
    const perlin_cell cell = perlin_cell_at(point, seed);
    vfloat sum = vsplat(0);
#pragma GCC unroll 8
    for (uint32_t i = 0; i < 8; i++) {
        const perlin_corner corner = perlin_corner_of(&cell, i);
        sum += corner.weight * v3_dot(noise_gradient(corner.hash, 0), corner.offset);
    }
    return sum * 0.2F;
}

/* Three unrelated Perlin noises that change with time. Their length peaks near 1. */
LANE_INLINE vvec3 vperlin_vector(vvec3 point, const noise_layer *layer)
{
    const perlin_cell cell = perlin_cell_at(point, layer->seed);
    vvec3 sum = {vsplat(0), vsplat(0), vsplat(0)};
#pragma GCC unroll 8
    for (uint32_t i = 0; i < 8; i++) {
        const perlin_corner corner = perlin_corner_of(&cell, i);
        const vvec3 values = {v3_dot(noise_gradient(corner.hash, 0), corner.offset),
                              v3_dot(noise_gradient(corner.hash, 1), corner.offset),
                              v3_dot(noise_gradient(corner.hash, 2), corner.offset)};
        sum = v3_add_scaled(sum, values, corner.weight * noise_swell(corner.hash, layer));
    }
    return v3_scale(sum, vsplat(2.9F));
}
