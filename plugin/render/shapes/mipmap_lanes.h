/* Filtered texture look-ups, one in each lane. Any coordinates are safe. */
#pragma once

#include "base/lanes_geometry.h"
#include "render/shapes/mipmap.h"

#include <flounce/asset.h>

typedef struct vrgba {
    vvec3 rgb;
    vfloat alpha;
} vrgba;

typedef struct texel_span {
    vint low, high;
    vint size;
    vfloat share; /* of `high` */
} texel_span;

LANE_INLINE texel_span texel_span_at(vfloat coordinate, int32_t side, vint level, bool clamps,
                                     bool mirrors)
{
    const vint halved = vsplat_int(side) >> level;
    const vint size = vselect_int(vequal_int(halved, vsplat_int(0)), vsplat_int(1), halved);
    vfloat bounded = vclamp(coordinate, vsplat(-1e6F), vsplat(1e6F));
    if (mirrors) {
        bounded = vabs(bounded - 2.0F * vfloor(0.5F * bounded + 0.5F));
        clamps = true;
    }
    const vfloat inside = clamps ? vsaturate(bounded) : bounded - vfloor(bounded);
    const vfloat place = inside * vto_float(size) + 0.5F;
    const vint high = vto_int(place);
    const vint before_first = clamps ? vsplat_int(0) : size - 1;
    const vint after_last = clamps ? size - 1 : vsplat_int(0);
    return (texel_span){vselect_int(vequal_int(high, vsplat_int(0)), before_first, high - 1),
                        vselect_int(vless_int(high, size), high, after_last), size,
                        place - vto_float(high)};
}

LANE_INLINE vfloat texel_channel(const vint texels[4], int shift, vfloat across, vfloat down)
{
    const vfloat upper =
        vmix(vto_float(texels[0] >> shift & 255), vto_float(texels[1] >> shift & 255), across);
    const vfloat lower =
        vmix(vto_float(texels[2] >> shift & 255), vto_float(texels[3] >> shift & 255), across);
    return vmix(upper, lower, down) * (1.0F / 255);
}

/* Bilinear, and still in sRGB. */
LANE_INLINE vrgba mipmap_level_at(const mipmap *map, vfloat u, vfloat v, vint level)
{
    texel_span x = texel_span_at(u, map->width, level, map->flags & FLN_TEXTURE_CLAMP_U,
                                 map->flags & FLN_TEXTURE_MIRROR_U);
    texel_span y = texel_span_at(v, map->height, level, map->flags & FLN_TEXTURE_CLAMP_V,
                                 map->flags & FLN_TEXTURE_MIRROR_V);
    if (map->flags & FLN_TEXTURE_NEAREST) {
        const vmask magnified = vequal_int(level, vsplat_int(0));
        x.share = vselect(magnified, vfloor(x.share + 0.5F), x.share);
        y.share = vselect(magnified, vfloor(y.share + 0.5F), y.share);
    }
    const vint start = vgather_int(map->level_starts, level);
    const vint upper = start + y.low * x.size;
    const vint lower = start + y.high * x.size;
    const vint texels[] = {
        vgather_int(map->texels, upper + x.low), vgather_int(map->texels, upper + x.high),
        vgather_int(map->texels, lower + x.low), vgather_int(map->texels, lower + x.high)};
    return (vrgba){{texel_channel(texels, 0, x.share, y.share),
                    texel_channel(texels, 8, x.share, y.share),
                    texel_channel(texels, 16, x.share, y.share)},
                   texel_channel(texels, 24, x.share, y.share)};
}

/* `footprint` is a pixel's area in UV space. A float's bits are nearly its logarithm. */
LANE_INLINE vfloat mipmap_level_for(const mipmap *map, vfloat footprint)
{
    const vfloat texels = vmax(footprint * ((float)map->width * (float)map->height), vsplat(1));
    const vfloat level = vto_float(vbits(texels) - vbits(vsplat(1))) * 0x1p-24F;
    return vmin(level, vsplat((float)map->last_level));
}

/* A cubic within 0.002 of the standard's curve. */
LANE_INLINE vfloat srgb_to_linear(vfloat value)
{
    return value * (value * (value * 0.305306F + 0.682171F) + 0.012523F);
}

/* Trilinear, as linear colour. */
LANE_INLINE vvec3 mipmap_color_at(const mipmap *map, vfloat u, vfloat v, vfloat footprint)
{
    const vfloat level = mipmap_level_for(map, footprint);
    const vint finer = vto_int(level);
    const vfloat share = level - vto_float(finer);
    const vmask between = vgreater(share, vsplat(0));
    vvec3 color = mipmap_level_at(map, u, v, finer).rgb;
    if (vany(between)) {
        const vint coarser = vselect_int(between, finer + 1, finer);
        color = v3_mix(color, mipmap_level_at(map, u, v, coarser).rgb, share);
    }
    return (vvec3){srgb_to_linear(color.x), srgb_to_linear(color.y), srgb_to_linear(color.z)};
}
