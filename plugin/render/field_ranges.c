#include "render/field_ranges.h"

#include "model/transform.h"

/* The steepest slope of one octave of the field's noise, at a scale of 1. */
#define NOISE_SLOPE 3.2F
/* No point of a triangle is further than this share of its longest edge from a corner. */
#define CORNER_REACH 0.58F

/* How far the field can stray from its value at a corner. */
typedef struct steepness {
    float per_metre;
    float per_uv;
    float anywhere;
} steepness;

static steepness steepness_of(const dissolve_field *field)
{
    steepness total = {.anywhere = 1e-4F};
    for (const field_layer *layer = field->layers; layer < field->layers + field->layer_count;
         layer++) {
        const float weight = fabsf(layer->weight);
        float *slope = layer->from_uv ? &total.per_uv : &total.per_metre;
        if (layer->type == FIELD_TEXTURE) {
            total.anywhere += weight;
        } else if (layer->type == FIELD_SWEEP) {
            *slope +=
                weight * glm_vec3_norm((vec3){layer->axis[0], layer->axis[1], layer->axis[2]});
        } else {
            *slope += weight * layer->scale *
                      (layer->type == FIELD_SPHERE ? 1 : NOISE_SLOPE * (float)layer->octaves);
        }
    }
    return total;
}

static float longest_edge(const float *values, size_t width, const uint32_t corners[3])
{
    float longest = 0;
    for (int edge = 0; values && edge < 3; edge++) {
        float square = 0;
        for (size_t axis = 0; axis < width; axis++) {
            const float step = values[width * corners[edge] + axis] -
                               values[width * corners[(edge + 1) % 3] + axis];
            square += step * step;
        }
        longest = glm_max(longest, square);
    }
    return sqrtf(longest);
}

static const field_range *ranges_of_mesh(arena *memory, const fln_mesh *mesh,
                                         const float *positions, const dissolve_field *field)
{
    static const float no_uv[2] = {0};
    SCRATCH_ARENA(scratch, memory->context);
    float *values = ARENA_NEW(&scratch, float, mesh->vertex_count);
    field_range *ranges = ARENA_NEW(memory, field_range, mesh->triangle_count);
    if (!values || !ranges) {
        memory->failed = true;
        return NULL;
    }
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        values[vertex] = dissolve_value(field, positions + 3 * vertex,
                                        mesh->uvs ? mesh->uvs + 2 * vertex : no_uv);
    }
    const steepness slopes = steepness_of(field);
    for (size_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        const uint32_t *corners = mesh->indices + 3 * triangle;
        vec3 at = {values[corners[0]], values[corners[1]], values[corners[2]]};
        const float slack = slopes.anywhere +
                            CORNER_REACH * (slopes.per_metre * longest_edge(positions, 3, corners) +
                                            slopes.per_uv * longest_edge(mesh->uvs, 2, corners));
        ranges[triangle] = (field_range){glm_vec3_min(at) - slack,
                                         glm_min(glm_vec3_max(at) + slack, 0x1.fffffep-1F)};
    }
    return ranges;
}

const field_range *const *field_ranges_create(arena *memory, const fln_asset *asset,
                                              const dissolve_field *field)
{
    const field_range **ranges = ARENA_NEW(memory, const field_range *, asset->mesh_count);
    for (uint32_t index = 0; !memory->failed && index < asset->mesh_count; index++) {
        if (field->bind_positions[index]) {
            ranges[index] =
                ranges_of_mesh(memory, &asset->meshes[index], field->bind_positions[index], field);
        }
    }
    return ranges;
}
