/* Samples the field on a lattice over each triangle, and allows for what can lie in between. */
#include "render/shapes/field_ranges.h"
#include "render/shapes/triangle_lanes.h"

enum { LATTICE_STEPS = 5 };

/* No point of a triangle is further than this share of its longest edge from a corner. */
#define CORNER_REACH 0.58F

/* The greatest second derivative of a noise layer, at a scale of 1. */
static float noise_curvature(uint32_t octaves)
{
    return 10 * (float)((1U << octaves) - 1) + 5 * (float)octaves;
}

/* How far a layer can stray past its values at lattice points that are `step` apart. */
LANE_INLINE vfloat layer_slack(const field_layer *layer, vfloat step)
{
    const vfloat reach = step * CORNER_REACH;
    const vfloat scaled = reach * layer->scale;
    switch (layer->type) {
    case FIELD_TEXTURE:
        return vsplat(1);
    case FIELD_SWEEP:
        return reach * v3_length(v3_splat(layer->axis));
    case FIELD_SPHERE:
        return scaled;
    default:
        return scaled * scaled * (noise_curvature(layer->octaves) / 2);
    }
}

LANE_INLINE vfloat longest_edge(const vvec3 at[3])
{
    return vmax(v3_length(v3_sub(at[0], at[1])),
                vmax(v3_length(v3_sub(at[1], at[2])), v3_length(v3_sub(at[2], at[0]))));
}

LANE_INLINE vfloat field_slack(const dissolve_field *field, const vvec3 places[3],
                               const corner_values *uvs)
{
    const vquat *at = uvs->at;
    const vvec3 flat[] = {{at[0].x, at[0].y}, {at[1].x, at[1].y}, {at[2].x, at[2].y}};
    vfloat slack = vsplat(1e-4F);
    for (const field_layer *layer = field->layers; layer < field->layers + field->layer_count;
         layer++) {
        const vfloat step = longest_edge(layer->from_uv ? flat : places) * (1.0F / LATTICE_STEPS);
        slack += vmin(layer_slack(layer, step), vsplat(1)) * vabs(vsplat(layer->weight));
    }
    return slack;
}

void KERNEL(bound_field)(const mesh_part *part, const dissolve_field *field, field_range *ranges)
{
    const uint32_t count = part->mesh->triangle_count;
    for (uint32_t first = 0; first < count; first += LANES) {
        vint corners[3];
        mesh_corners(part->corners, vitems_from(first, count), corners);
        const corner_values uvs = uvs_at_corners(corners, part->uvs);
        vvec3 places[3];
        bind_corners(field, part, corners, places);
        vfloat least = vsplat(1);
        vfloat most = vsplat(0);
        for (int second = 0; second <= LATTICE_STEPS; second++) {
            for (int third = 0; second + third <= LATTICE_STEPS; third++) {
                const corner_shares shares = {vsplat((float)second / LATTICE_STEPS),
                                              vsplat((float)third / LATTICE_STEPS)};
                const vfloat value = field_across(field, places, &uvs, shares);
                least = vmin(least, value);
                most = vmax(most, value);
            }
        }
        const vfloat slack = field_slack(field, places, &uvs);
        float bounds[2][LANES];
        vstore(bounds[0], least - slack);
        vstore(bounds[1], vmin(most + slack, vsplat(0x1.fffffep-1F)));
        for (uint32_t lane = 0; lane < LANES && first + lane < count; lane++) {
            ranges[first + lane] = (field_range){bounds[0][lane], bounds[1][lane]};
        }
    }
}
