#include "particles/surface/cover.h"

#include "model/skin.h"
#include "particles/state/placement.h"
#include "particles/surface/points.h"

#include <math.h>

/* About 3 cm apart on a dressed adult. */
enum { SKIN_SAMPLES = 4096 };

typedef struct skin_sample {
    uint32_t mesh;
    bool stays; /* no dissolve takes its mesh */
    float position[3];
    float uv[2];
} skin_sample;

static skin_sample sample_at(const skin_cover *cover, const fln_asset *asset,
                             const float *const *positions, surface_point point)
{
    skin_sample sample = {.mesh = point.mesh, .stays = true};
    const uint32_t *corners = point_corners(asset, &point);
    point_blend(&point, positions[point.mesh], corners, 3, sample.position);
    if (asset->meshes[point.mesh].uvs) {
        point_blend(&point, asset->meshes[point.mesh].uvs, corners, 2, sample.uv);
    }
    for (uint32_t i = 0; i < cover->field_count; i++) {
        sample.stays &= !cover->fields[i]->bind_positions[point.mesh];
    }
    return sample;
}

/* Spreads points over all meshes at rest. `*count` stays 0 if they have no area. */
static bool sample_skin(const skin_cover *cover, const fln_asset *asset, skin_sample *samples,
                        uint32_t *count, fln_error *error)
{
    SCRATCH_ARENA(scratch, asset->base.context);
    const float **positions = ARENA_NEW(&scratch, const float *, asset->mesh_count);
    for (uint32_t i = 0; i < asset->mesh_count; i++) {
        float *own = ARENA_NEW(&scratch, float, 3 * (size_t)asset->meshes[i].vertex_count);
        if (scratch.failed) {
            return fail_memory(error);
        }
        if (!skin_mesh_at(asset->rig, &asset->meshes[i], NULL, 0, own, NULL, error)) {
            return false;
        }
        positions[i] = own;
    }
    point_source source;
    if (!point_source_create(&source, &scratch, asset, positions, 0, error)) {
        return false;
    }
    for (; source.area > 0 && *count < SKIN_SAMPLES; ++*count) {
        samples[*count] = sample_at(cover, asset, positions, point_source_pick(&source, *count));
    }
    return true;
}

static vvec3 half_size(const fln_collider *shape)
{
    if (shape->shape == FLN_SHAPE_BOX) {
        return v3_scale(v3_splat(shape->extent), 0.5F);
    }
    const bool is_capsule = shape->shape == FLN_SHAPE_CAPSULE;
    const float radius = is_capsule ? fmaxf(shape->radius, shape->end_radius) : shape->radius;
    return (vvec3){radius, radius + (is_capsule ? shape->length / 2 : 0), radius};
}

/* NULL if the cell stays, as a chest does when only the jacket dissolves. */
static const skin_sample *skin_of_cell(const fln_collider *shape, int cell,
                                       const skin_sample *samples, uint32_t count)
{
    const int steps[3] = {cell % 3 - 1, cell / 3 % 3 - 1, cell / 9 - 1};
    const vvec3 way = v3_normalize((vvec3){(float)steps[0], (float)steps[1], (float)steps[2]});
    const vvec3 half = half_size(shape);
    const vvec3 own = {way.x * half.x, way.y * half.y, way.z * half.z};
    const vvec3 probe =
        v3_add(v3_splat(shape->position), vq_rotate(quat_lanes(shape->rotation), own));
    const skin_sample *nearest = NULL;
    float least[2] = {INFINITY, INFINITY}; /* squared, to skin that goes and skin that stays */
    for (uint32_t i = 0; i < count; i++) {
        const vvec3 apart = v3_sub(v3_splat(samples[i].position), probe);
        if (v3_dot(apart, apart) < least[samples[i].stays]) {
            least[samples[i].stays] = v3_dot(apart, apart);
            nearest = samples[i].stays ? nearest : &samples[i];
        }
    }
    const float margin = fminf(half.x, fminf(half.y, half.z)) / 2;
    return sqrtf(least[true]) > sqrtf(least[false]) + margin ? nearest : NULL;
}

static bool is_body_part(const bound_collider *collider)
{
    return collider->bone != FLN_NONE && collider->local.shape != FLN_SHAPE_PLANE &&
           !(collider->local.flags & FLN_COLLIDER_INSIDE);
}

static float *values_of(const skin_cover *cover, size_t collider, size_t field)
{
    return cover->values + (collider * cover->field_count + field) * COVER_CELLS;
}

static void measure_collider(skin_cover *cover, uint32_t index, const fln_collider *shape,
                             const skin_sample *samples, uint32_t count)
{
    for (int cell = 0; cell < COVER_CELLS; cell++) {
        const skin_sample *skin = skin_of_cell(shape, cell, samples, count);
        for (uint32_t i = 0; i < cover->field_count; i++) {
            const dissolve_field *field = cover->fields[i];
            const bool goes = skin && field->bind_positions[skin->mesh];
            values_of(cover, index, i)[cell] =
                goes ? dissolve_value(field, skin->position, skin->uv) : 1;
        }
    }
}

bool skin_cover_measure(skin_cover *cover, arena *memory, const fln_asset *asset,
                        const collider_set *colliders, fln_error *error)
{
    if (cover->field_count == 0 || colliders->count == 0) {
        return true;
    }
    SCRATCH_ARENA(scratch, asset->base.context);
    skin_sample *samples = ARENA_NEW(&scratch, skin_sample, SKIN_SAMPLES);
    cover->values =
        ARENA_NEW(memory, float, (size_t)colliders->count * cover->field_count * COVER_CELLS);
    if (!samples || !cover->values) {
        return fail_memory(error);
    }
    uint32_t count = 0;
    if (!sample_skin(cover, asset, samples, &count, error)) {
        return false;
    }
    for (uint32_t i = 0; i < colliders->count; i++) {
        const bound_collider *collider = &colliders->items[i];
        const bool has_skin = is_body_part(collider);
        fln_collider shape = collider->local;
        if (has_skin) {
            collider_place(collider, &asset->rig->rest_matrices[collider->bone], &shape);
        }
        measure_collider(cover, i, &shape, samples, has_skin ? count : 0);
    }
    return true;
}

uint32_t skin_cover_gone(const skin_cover *cover, uint32_t collider, double time)
{
    uint32_t gone = 0;
    for (uint32_t field = 0; field < cover->field_count; field++) {
        const float progress = dissolve_progress(cover->fields[field], time);
        for (int cell = 0; cell < COVER_CELLS; cell++) {
            gone |= (uint32_t)(values_of(cover, collider, field)[cell] < progress) << cell;
        }
    }
    return gone;
}
