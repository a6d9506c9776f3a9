/* Triangles that alpha or a dissolve may hide in places. The test is costly and a row of a triangle
 * is short, so covered samples are queued until they fill whole vectors. */
#pragma once

#include "render/shapes/triangle_lanes.h"
#include "render/visibility/raster.h"

enum { MOST_WAITING = 16 * MAX_LANES };

typedef enum waiting_field {
    WAITING_INDEX, /* counted through all layers */
    WAITING_X,
    WAITING_Y,
    WAITING_INVERSE_DEPTH,
    WAITING_FIELDS
} waiting_field;

typedef struct holed_triangle {
    const bins *sorted;
    const batch *source;
    uint32_t primitive;
    sample_layer *layers;
    raster_pass pass;
    uint32_t count;
    int32_t waiting[WAITING_FIELDS][MOST_WAITING + 2 * MAX_LANES];
} holed_triangle;

static inline bool is_dissolving(const batch *source, const mesh_dissolve *dissolve,
                                 uint32_t triangle)
{
    const field_range *ranges = batch_ranges(source, dissolve);
    return ranges && ranges[triangle].least < dissolve->progress;
}

static inline bool may_have_cutouts(const geometry *shapes, const batch *source, uint32_t triangle)
{
    bool may = source->part && source->part->is_alpha_tested;
    for (uint32_t index = 0; index < shapes->dissolve_count; index++) {
        may |= is_dissolving(source, &shapes->dissolves[index], triangle);
    }
    return may;
}

LANE_INLINE vfloat waiting_floats(const holed_triangle *holed, waiting_field field, uint32_t first)
{
    return vfrom_bits(vload_int(holed->waiting[field] + first));
}

static inline float least_blended_alpha(raster_pass pass)
{
    return pass == PASS_OPAQUE ? OPAQUE_ALPHA : pass == PASS_SOLID ? SOLID_ALPHA : VISIBLE_ALPHA;
}

LANE_INLINE vmask is_solid(const holed_triangle *holed, const triangle_lanes *lanes,
                           const corner_values *uvs, uint32_t first)
{
    const view *seen = &holed->sorted->seen;
    const geometry *shapes = holed->sorted->shapes;
    const mesh_part *part = holed->source->part;
    const vvec3 point = view_unproject(seen, waiting_floats(holed, WAITING_X, first),
                                       waiting_floats(holed, WAITING_Y, first),
                                       waiting_floats(holed, WAITING_INVERSE_DEPTH, first));
    const corner_shares shares = shares_at(lanes, view_to_world_axes(seen, point));
    vmask solid = vless_int(vlane_index(), vsplat_int((int32_t)(holed->count - first)));
    if (part->is_alpha_tested) {
        const float least = part->material.flags & FLN_MATERIAL_BLEND
                                ? least_blended_alpha(holed->pass)
                                : part->material.alpha_cutoff;
        solid &= vless_equal(vsplat(least), alpha_at(seen, part, lanes, uvs, shares, point.z));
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

static inline void cover_sample(const holed_triangle *holed, uint32_t sample)
{
    const int32_t index = holed->waiting[WAITING_INDEX][sample];
    sample_layer *layer = &holed->layers[index / LAYER_SAMPLES];
    const int32_t at = index % LAYER_SAMPLES;
    float inverse_depth = 0;
    memcpy(&inverse_depth, &holed->waiting[WAITING_INVERSE_DEPTH][sample], sizeof inverse_depth);
    if (holed->pass == PASS_OPAQUE || holed->pass == PASS_SOLID) {
        layer->inverse_depth[at] = inverse_depth;
        layer->primitives[at] = (int32_t)holed->primitive;
    } else if (layer->primitives[at] == NO_PRIMITIVE ||
               (holed->pass == PASS_PEEL_FARTHEST ? inverse_depth < layer->peeled[at]
                                                  : inverse_depth > layer->peeled[at])) {
        layer->peeled[at] = inverse_depth;
        layer->primitives[at] = (int32_t)holed->primitive;
    }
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
            cover_sample(holed, first + (uint32_t)__builtin_ctz(bits));
        }
    }
    holed->count = 0;
}

LANE_INLINE void cover_later(holed_triangle *holed, const sample_layer *layer, int32_t at,
                             vmask covered, vvec3 place)
{
    const vint fields[] = {vlane_index() + ((int32_t)(layer - holed->layers) * LAYER_SAMPLES + at),
                           vbits(place.x), vbits(place.y), vbits(place.z)};
    for (int field = 0; field < WAITING_FIELDS; field++) {
        vstore_chosen(holed->waiting[field] + holed->count, covered, fields[field]);
    }
    holed->count += vcount(covered);
    if (holed->count >= MOST_WAITING) {
        cover_where_solid(holed);
    }
}
