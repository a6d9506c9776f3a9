/* Triangles that alpha or a dissolve may hide in places. The test is costly and a row of a triangle
 * is short, so the samples that it covers wait until they fill whole vectors. */
#pragma once

#include "render/shapes/mipmap_lanes.h"
#include "render/shapes/triangle_lanes.h"
#include "render/visibility/raster.h"

enum { MOST_WAITING = 16 * MAX_LANES };

typedef enum waiting_field {
    WAITING_INDEX, /* counted through all layers */
    WAITING_X,
    WAITING_Y,
    WAITING_NEARNESS,
    WAITING_LEAST_ALPHA,
    WAITING_FIELDS
} waiting_field;

typedef struct holed_triangle {
    const bins *sorted;
    const batch *source;
    uint32_t primitive;
    sample_layer *layers;
    uint32_t count;
    int32_t waiting[WAITING_FIELDS][MOST_WAITING + 2 * MAX_LANES];
} holed_triangle;

static inline bool is_dissolving(const batch *source, const mesh_dissolve *dissolve,
                                 uint32_t triangle)
{
    const field_range *ranges = batch_ranges(source, dissolve);
    return ranges && ranges[triangle].least < dissolve->progress;
}

static inline bool may_have_holes(const geometry *shapes, const batch *source, uint32_t triangle)
{
    bool may = source->part && source->part->has_holes;
    for (uint32_t index = 0; index < shapes->dissolve_count; index++) {
        may |= is_dissolving(source, &shapes->dissolves[index], triangle);
    }
    return may;
}

LANE_INLINE vfloat alpha_at(const view *seen, const mesh_part *part, const triangle_lanes *lanes,
                            const corner_values *uvs, corner_shares shares, vfloat depth)
{
    vfloat alpha = vsplat(part->material.color[3]);
    if (part->mesh->colors) {
        const corner_values colors = values_at_corners(lanes->corners, part->mesh->colors, 4);
        alpha *= blend_corners(&colors, shares).w;
    }
    if (part->color_map) {
        const vquat uv = blend_corners(uvs, shares);
        const vint level =
            vto_int(mipmap_level_for(part->color_map, uv_footprint(seen, lanes, uvs, depth)));
        alpha *= mipmap_level_at(part->color_map, uv.x, uv.y, level).alpha;
    }
    return alpha;
}

LANE_INLINE vfloat waiting_floats(const holed_triangle *holed, waiting_field field, uint32_t first)
{
    return vfrom_bits(vload_int(holed->waiting[field] + first));
}

LANE_INLINE vmask is_solid(const holed_triangle *holed, const triangle_lanes *lanes,
                           const corner_values *uvs, uint32_t first)
{
    const view *seen = &holed->sorted->seen;
    const geometry *shapes = holed->sorted->shapes;
    const mesh_part *part = holed->source->part;
    const vvec3 point = view_unproject(seen, waiting_floats(holed, WAITING_X, first),
                                       waiting_floats(holed, WAITING_Y, first),
                                       waiting_floats(holed, WAITING_NEARNESS, first));
    const corner_shares shares = shares_at(lanes, view_to_world_axes(seen, point));
    vmask solid = vless_int(vlane_index(), vsplat_int((int32_t)(holed->count - first)));
    if (part->has_holes) {
        const vfloat least = part->material.flags & FLN_MATERIAL_BLEND
                                 ? waiting_floats(holed, WAITING_LEAST_ALPHA, first)
                                 : vsplat(part->material.alpha_cutoff);
        solid &= vless_equal(least, alpha_at(seen, part, lanes, uvs, shares, point.z));
    }
    for (uint32_t index = 0; index < shapes->dissolve_count; index++) {
        const mesh_dissolve *dissolve = &shapes->dissolves[index];
        if (is_dissolving(holed->source, dissolve, holed->primitive - holed->source->first)) {
            vvec3 places[3];
            bind_corners(dissolve->field, part, lanes->corners, places);
            solid &= vless_equal(vsplat(dissolve->progress),
                                 field_across(dissolve->field, places, uvs, shares));
        }
    }
    return solid;
}

static void cover_where_solid(holed_triangle *holed)
{
    const vint triangle = vsplat_int((int32_t)(holed->primitive - holed->source->first));
    const triangle_lanes lanes = triangles_of(&holed->sorted->seen, holed->source, triangle);
    const corner_values uvs = uvs_at_corners(lanes.corners, holed->source->part->uvs);
    for (int field = 0; field < WAITING_FIELDS; field++) {
        vstore_int(holed->waiting[field] + holed->count, vsplat_int(holed->waiting[field][0]));
    }
    for (uint32_t first = 0; first < holed->count; first += LANES) {
        for (uint32_t bits = vmask_bits(is_solid(holed, &lanes, &uvs, first)); bits;
             bits &= bits - 1) {
            const uint32_t sample = first + (uint32_t)__builtin_ctz(bits);
            const int32_t index = holed->waiting[WAITING_INDEX][sample];
            sample_layer *layer = &holed->layers[index / LAYER_SAMPLES];
            memcpy(&layer->nearness[index % LAYER_SAMPLES],
                   &holed->waiting[WAITING_NEARNESS][sample], sizeof(float));
            layer->primitives[index % LAYER_SAMPLES] = (int32_t)holed->primitive;
        }
    }
    holed->count = 0;
}

LANE_INLINE void cover_later(holed_triangle *holed, const sample_layer *layer, int32_t at,
                             vmask covered, vvec3 place)
{
    const vint fields[] = {vlane_index() + ((int32_t)(layer - holed->layers) * LAYER_SAMPLES + at),
                           vbits(place.x), vbits(place.y), vbits(place.z),
                           vbits(vsplat(layer->place.least_alpha))};
    for (int field = 0; field < WAITING_FIELDS; field++) {
        vstore_chosen(holed->waiting[field] + holed->count, covered, fields[field]);
    }
    holed->count += vcount(covered);
    if (holed->count >= MOST_WAITING) {
        cover_where_solid(holed);
    }
}
