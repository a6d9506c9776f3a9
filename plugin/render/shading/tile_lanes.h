/* Adding to a tile's channels, and what hides a splat, with one pixel in each lane. */
#pragma once

#include "render/shading/light_lanes.h"

/* Emission up to this does not bloom. */
#define GLOW_THRESHOLD 0.9F

LANE_INLINE void add_to_pixels(float *channels, vint pixels, vvec3 light, uint32_t count)
{
    int32_t at[LANES];
    float values[3 * LANES];
    vstore_int(at, pixels);
    if (count == LANES && vall(vequal_int(pixels, vlane_index() + at[0]))) {
        v3_store(channels + at[0], TILE_PIXELS,
                 v3_add(v3_load(channels + at[0], TILE_PIXELS), light));
        return;
    }
    v3_store(values, LANES, light);
    for (uint32_t lane = 0; lane < count; lane++) {
        channels[at[lane]] += values[lane];
        channels[TILE_PIXELS + at[lane]] += values[LANES + lane];
        channels[2 * TILE_PIXELS + at[lane]] += values[2 * LANES + lane];
    }
}

/* Bloom is taken from each fragment, so that a spark smaller than a pixel glows too. */
LANE_INLINE void add_glow(tile_scratch *tile, vint pixels, vvec3 emission, vfloat share,
                          uint32_t count)
{
    const vfloat peak =
        vmax(vmax(emission.x, emission.y), vmax(emission.z, vsplat(GLOW_THRESHOLD)));
    if (vany(vless(vsplat(GLOW_THRESHOLD), peak))) {
        if (!tile->glows) {
            memset(tile->glow, 0, sizeof tile->glow);
            tile->glows = true;
        }
        add_to_pixels(tile->glow, pixels,
                      v3_scale(emission, share * (peak - GLOW_THRESHOLD) / peak), count);
    }
}

/* A splat's columns start on a whole vector, so that none reaches past the tile's row. */
LANE_INLINE int32_t first_column(region area)
{
    return area.left / LANES * LANES;
}

LANE_INLINE vmask columns_within(region area, int32_t x)
{
    const vint columns = vlane_index() + x;
    return vless_int(vsplat_int(area.left - 1), columns) &
           vless_int(columns, vsplat_int(area.right + 1));
}

/* From 1 where `depth` is half of `softness` in front of a surface, to 0 as far behind it. */
LANE_INLINE vfloat share_in_front(vfloat inverse_depth, vfloat depth, vfloat softness)
{
    return vsaturate(
        (1.0F - inverse_depth * depth) / vmax(inverse_depth * softness, vsplat(1e-20F)) + 0.5F);
}

/* The share of the light from `depth` that see-through surfaces let pass. */
LANE_INLINE vfloat share_unveiled(const tile_occluders *hiding, int32_t at, vfloat depth)
{
    return vselect(vless(vload(hiding->veil + at) * depth, vsplat(1)), vsplat(1),
                   vsaturate(vload(hiding->transmittance + at)));
}
