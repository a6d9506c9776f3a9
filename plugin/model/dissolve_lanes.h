/* The dissolve field with one surface point in each lane. */
#pragma once

#include "model/dissolve.h"
#include "model/noise.h"

/* Noise values cluster around 0. The S-curve spreads them about evenly over 0 to 1, so that the
 * surface dissolves at a steady rate. */
LANE_INLINE vfloat field_noise(const field_layer *layer, vvec3 offset)
{
    vvec3 point = v3_scale(offset, vsplat(layer->scale));
    vfloat sum = vsplat(0);
    float strength = 1;
    for (uint32_t octave = 0; octave < layer->octaves; octave++) {
        /* The shift keeps the octaves' lattices, where noise is 0, apart. */
        point = (vvec3){point.x + 0.37F, point.y + 0.61F, point.z + 0.23F};
        sum += vperlin(point, layer->seed + octave) * strength;
        point = v3_add(point, point);
        strength *= 0.5F;
    }
    return 0.5F + 0.58F * sum / vsqrt(sum * sum + 0.3F);
}

LANE_INLINE vfloat field_texel(const image *texture, vint x, vint y)
{
    const vint texel =
        vgather_int((const int32_t *)texture->pixels, y * (int32_t)texture->width + x);
    return vto_float(texel & 255);
}

typedef struct texel_pair {
    vint low, high;
    vfloat share;
} texel_pair;

/* Coordinates past 0 to 1 repeat. Filtering stops at the border, so that a ramp has no seam. */
LANE_INLINE texel_pair field_texels(vfloat coordinate, uint32_t size)
{
    const vfloat bounded = vclamp(coordinate, vsplat(-1e6F), vsplat(1e6F));
    const vfloat wrapped = vselect(vequal(bounded, vsplat(1)), bounded, bounded - vfloor(bounded));
    const vfloat last = vsplat((float)(size - 1));
    const vfloat place = vclamp(wrapped * (float)size - 0.5F, vsplat(0), last);
    const vfloat low = vfloor(place);
    return (texel_pair){vto_int(low), vto_int(vmin(low + 1.0F, last)), place - low};
}

LANE_INLINE vfloat field_texture(const image *texture, vfloat u, vfloat v)
{
    const texel_pair x = field_texels(u, texture->width);
    const texel_pair y = field_texels(v, texture->height);
    const vfloat upper =
        vmix(field_texel(texture, x.low, y.low), field_texel(texture, x.high, y.low), x.share);
    const vfloat lower =
        vmix(field_texel(texture, x.low, y.high), field_texel(texture, x.high, y.high), x.share);
    return vmix(upper, lower, y.share) * (1.0F / 255);
}

LANE_INLINE vfloat field_layer_value(const field_layer *layer, vvec3 position, vfloat u, vfloat v)
{
    const vvec3 point = layer->from_uv ? (vvec3){u, v, vsplat(0)} : position;
    const vvec3 offset = v3_sub(point, v3_splat(layer->origin));
    switch (layer->type) {
    case FIELD_SWEEP:
        return v3_dot(offset, v3_splat(layer->axis));
    case FIELD_SPHERE:
        return v3_length(offset) * layer->scale;
    case FIELD_TEXTURE:
        return field_texture(&layer->texture, u, v);
    default:
        return field_noise(layer, offset);
    }
}

/* From 0 to just under 1, so that nothing is gone at progress 0 and everything is at 1. */
LANE_INLINE vfloat vdissolve_value(const dissolve_field *field, vvec3 bind_position, vfloat u,
                                   vfloat v)
{
    vfloat sum = vsplat(field->bias);
    for (uint32_t i = 0; i < field->layer_count; i++) {
        const field_layer *layer = &field->layers[i];
        sum += vsaturate(field_layer_value(layer, bind_position, u, v)) * layer->weight;
    }
    return vclamp(sum, vsplat(0), vsplat(0x1.fffffep-1F));
}

/* 1 on the boundary, and 0 from `width` away. */
LANE_INLINE vfloat vdissolve_edge_rate(const dissolve_field *field, vfloat value, float progress)
{
    return vsaturate(1.0F - vabs(value - progress) / field->settings->width);
}
