#include "particles/surface/maps.h"

#include "base/context.h"
#include "base/tasks.h"
#include "model/noise_hash.h"

static uint32_t batch_size(const surface_maps *maps, size_t first)
{
    return maps->count - first < POINT_BATCH ? (uint32_t)(maps->count - first) : POINT_BATCH;
}

bool surface_maps_create(surface_maps *maps, fln_context *context, arena *memory,
                         const fln_asset *asset, const dissolve_field *field, uint32_t count,
                         fln_error *error)
{
    *maps = (surface_maps){context,
                           field,
                           count,
                           ARENA_NEW(memory, surface_point, count),
                           ARENA_NEW(memory, float, count),
                           surface_pose_create(memory, asset, field)};
    for (int map = 0; map < MAP_COUNT; map++) {
        maps->pixels[map] = ARENA_NEW(memory, float, 4 * (size_t)count);
    }
    point_source source;
    if (!point_source_create(&source, memory, asset, field->bind_positions,
                             hash_seed(field->settings->seed, 0), error)) {
        return false;
    }
    if (!(source.area > 0)) {
        return fail(error, FLN_ERROR_UNSUPPORTED,
                    "%s: the meshes that dissolve have no area to map", asset->rig->name);
    }
    for (uint32_t i = 0; i < count; i++) {
        maps->points[i] = point_source_pick(&source, i);
    }
    for (size_t first = 0; first < count; first += POINT_BATCH) {
        KERNEL_PICK(context->isa, field_at_points)
        (field, asset, &maps->points[first], batch_size(maps, first), &maps->values[first]);
    }
    return true;
}

typedef struct fill_job {
    const surface_maps *maps;
    float progress;
} fill_job;

static void set_pixel(float *pixels, size_t index, const float rgb[3], float alpha)
{
    memcpy(&pixels[4 * index], rgb, 3 * sizeof *rgb);
    pixels[4 * index + 3] = alpha;
}

static void fill_batch(void *data, uint32_t batch, uint32_t worker)
{
    (void)worker;
    const fill_job *job = data;
    const surface_maps *maps = job->maps;
    const size_t first = (size_t)batch * POINT_BATCH;
    const uint32_t count = batch_size(maps, first);
    float positions[POINT_BATCH][3];
    float normals[POINT_BATCH][3];
    surface_pose_points(maps->context, &maps->pose, &maps->points[first], count, *positions,
                        *normals);
    for (size_t i = 0; i < count; i++) {
        const float value = maps->values[first + i];
        const float edge = dissolve_edge_rate(maps->field, value, job->progress);
        set_pixel(maps->pixels[MAP_POSITION], first + i, positions[i], value);
        set_pixel(maps->pixels[MAP_NORMAL], first + i, normals[i], 1);
        set_pixel(maps->pixels[MAP_EDGE], first + i, (const float[]){edge, edge, edge},
                  value < job->progress ? 0 : 1);
    }
}

void surface_maps_fill(surface_maps *maps, const scene_moment *moment, double time)
{
    for (uint32_t mesh = 0; mesh < maps->pose.asset->mesh_count; mesh++) {
        if (maps->field->bind_positions[mesh]) {
            surface_pose_set(&maps->pose, mesh, moment);
        }
    }
    fill_job job = {maps, dissolve_progress(maps->field, time)};
    tasks_run(maps->context, (maps->count + POINT_BATCH - 1) / POINT_BATCH, fill_batch, &job);
}
