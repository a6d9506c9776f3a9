/* Writes what an engine needs to dissolve a character in step with our particles. */
#include "effects/export.h"

#include "base/context.h"
#include "base/files.h"
#include "formats/caches/names.h"
#include "formats/outputs/sequence.h"
#include "particles/surface/field_picture.h"
#include "particles/surface/maps.h"

#include <string.h>

enum { USUAL_MAP_SIDE = 64, USUAL_FIELD_SIDE = 1024 };

/* No warning is given if at most this share of pixels clash, as they do along UV seams. */
#define CLASHES_ALLOWED 0.02

typedef struct dissolve_job {
    const cache_job *cache;
    fln_particles *player;
    uint32_t effect;
    const dissolve_field *field;
    const char *path;
    arena *memory;
} dissolve_job;

/* With several dissolves, each one's files carry its name. */
static bool for_each_dissolve(const cache_job *cache, fln_particles *player,
                              bool (*write)(const dissolve_job *, fln_error *), fln_error *error)
{
    uint32_t dissolves = 0;
    for (uint32_t i = 0; i < cache->effect_count; i++) {
        dissolves += cache->effects[i].field != NULL;
    }
    for (uint32_t i = 0; i < cache->effect_count; i++) {
        SCRATCH_ARENA(scratch, cache->context);
        const char *name = effect_identifier(&scratch, cache->effects, cache->effect_count, i);
        const char *path =
            dissolves > 1 ? path_with_label(&scratch, cache->path, name, NULL) : cache->path;
        const dissolve_job job = {cache, player, i, cache->effects[i].field, path, &scratch};
        if (scratch.failed) {
            return fail_memory(error);
        }
        if (job.field && !write(&job, error)) {
            return false;
        }
    }
    return true;
}

/* The pattern of one map's sequence. */
static const char *map_pattern(const dissolve_job *job, int map)
{
    static const char *const names[MAP_COUNT] = {"position", "normal", "edge"};
    return path_with_label(job->memory, job->path, names[map], NULL);
}

static bool claim_maps(const dissolve_job *job, fln_error *error)
{
    bool claimed = true;
    for (int map = 0; claimed && map < MAP_COUNT; map++) {
        const char *pattern = map_pattern(job, map);
        claimed = pattern
                      ? sequence_ask(job->cache->context, pattern, job->cache->frame_count, error)
                      : fail_memory(error);
    }
    return claimed;
}

static bool store_maps(const dissolve_job *job, const char *const patterns[MAP_COUNT],
                       const surface_maps *maps, uint32_t side, uint32_t frame, fln_error *error)
{
    SCRATCH_ARENA(scratch, job->cache->context);
    for (int map = 0; map < MAP_COUNT; map++) {
        if (!cache_store_image(job->cache, sequence_frame_path(&scratch, patterns[map], frame),
                               side, side, map == MAP_POSITION ? 32 : 16, maps->pixels[map],
                               error)) {
            return false;
        }
    }
    return true;
}

static bool write_maps(const dissolve_job *job, fln_error *error)
{
    const cache_job *cache = job->cache;
    const uint32_t side = cache->options->side ? cache->options->side : USUAL_MAP_SIDE;
    const char *patterns[MAP_COUNT];
    for (int map = 0; map < MAP_COUNT; map++) {
        patterns[map] = map_pattern(job, map);
    }
    if (job->memory->failed) {
        return fail_memory(error);
    }
    surface_maps maps;
    bool written = surface_maps_create(&maps, cache->context, job->memory, job->player->asset,
                                       job->field, side * side, error);
    for (uint32_t frame = 0; written && frame < cache->frame_count; frame++) {
        const double time = cache_time(cache, frame);
        surface_maps_fill(&maps, particles_scene_at(job->player->system, time), time);
        written = cache_report(cache, job->effect, cache->effect_count, frame, error) &&
                  store_maps(job, patterns, &maps, side, frame, error);
    }
    for (int map = 0; written && map < MAP_COUNT; map++) {
        written = sequence_remove_later(cache->context, patterns[map], cache->frame_count,
                                        FLN_OUTPUT_PARTICLES, error);
    }
    return written;
}

bool export_dissolve_maps(const cache_job *job, fln_particles *player, fln_error *error)
{
    return for_each_dissolve(job, player, claim_maps, error) &&
           for_each_dissolve(job, player, write_maps, error);
}

static bool has_uvs_on(const dissolve_job *job, int32_t material)
{
    const fln_asset *asset = job->player->asset;
    for (uint32_t i = 0; i < asset->mesh_count; i++) {
        const fln_mesh *mesh = &asset->meshes[i];
        if (job->field->bind_positions[i] && mesh->uvs && mesh->material == material) {
            return true;
        }
    }
    return false;
}

static bool claim_material_picture(const dissolve_job *job, int32_t material, const char *path,
                                   fln_error *error)
{
    (void)material;
    return cache_claim(job->cache, path, error);
}

static bool write_material_picture(const dissolve_job *job, int32_t material, const char *path,
                                   fln_error *error)
{
    const cache_job *cache = job->cache;
    const uint32_t side = cache->options->side ? cache->options->side : USUAL_FIELD_SIDE;
    SCRATCH_ARENA(scratch, cache->context);
    field_picture picture;
    if (!cache_report(cache, job->effect, cache->effect_count, 0, error) ||
        !field_picture_paint(&picture, cache->context, &scratch, job->player->asset, job->field,
                             material, side, error)) {
        return false;
    }
    if ((double)picture.clashes > CLASHES_ALLOWED * (double)picture.covered) {
        context_warn(cache->context,
                     "%s: parts of the surface share UVs, so one picture cannot hold the field; "
                     "write it to a .glb, or give it \"coordinates\": \"uv\"",
                     path);
    }
    return cache_store_image(cache, path, side, side, 32, picture.pixels, error);
}

/* Each material lays its meshes out in a UV space of its own. */
static bool for_each_picture(const dissolve_job *job,
                             bool (*use)(const dissolve_job *, int32_t, const char *, fln_error *),
                             fln_error *error)
{
    const int32_t materials = (int32_t)job->player->asset->material_count;
    uint32_t pictures = 0;
    for (int32_t material = FLN_NONE; material < materials; material++) {
        pictures += has_uvs_on(job, material);
    }
    if (pictures == 0) {
        return fail(error, FLN_ERROR_UNSUPPORTED,
                    "%s: the meshes of %s have no UVs to paint by; write the field to a .glb",
                    job->path, job->player->rig->name);
    }
    for (int32_t material = FLN_NONE; material < materials; material++) {
        const char *label =
            material == FLN_NONE ? "plain" : arena_format(job->memory, "material%d", material);
        const char *path =
            pictures == 1 ? job->path : path_with_label(job->memory, job->path, label, NULL);
        if (job->memory->failed) {
            return fail_memory(error);
        }
        if (has_uvs_on(job, material) && !use(job, material, path, error)) {
            return false;
        }
    }
    return true;
}

static bool claim_field_pictures(const dissolve_job *job, fln_error *error)
{
    return for_each_picture(job, claim_material_picture, error);
}

static bool write_field_pictures(const dissolve_job *job, fln_error *error)
{
    return for_each_picture(job, write_material_picture, error);
}

/* Vertex alpha is the one free channel that every engine's importer keeps. */
static fln_mesh *meshes_with_field(const dissolve_job *job)
{
    const fln_asset *asset = job->player->asset;
    fln_mesh *meshes = ARENA_COPY(job->memory, asset->meshes, asset->mesh_count);
    for (uint32_t i = 0; meshes && i < asset->mesh_count; i++) {
        const size_t count = 4 * (size_t)meshes[i].vertex_count;
        float *colors = ARENA_NEW(job->memory, float, count);
        if (!colors) {
            return NULL;
        }
        for (size_t value = 0; value < count; value++) {
            colors[value] = meshes[i].colors ? meshes[i].colors[value] : 1;
        }
        dissolve_vertex_values(job->field, asset, i, colors + 3, 4);
        meshes[i].colors = colors;
    }
    return meshes;
}

static bool claim_field_mesh(const dissolve_job *job, fln_error *error)
{
    return cache_claim(job->cache, job->path, error);
}

static bool write_field_mesh(const dissolve_job *job, fln_error *error)
{
    const fln_asset *asset = job->player->asset;
    const fln_asset_desc desc = {.size = sizeof desc,
                                 .mesh_count = asset->mesh_count,
                                 .material_count = asset->material_count,
                                 .texture_count = asset->texture_count,
                                 .clip_count = job->player->clip ? 1 : 0,
                                 .rig = asset->rig,
                                 .meshes = meshes_with_field(job),
                                 .materials = asset->materials,
                                 .textures = asset->textures,
                                 .clips = &job->player->clip};
    if (!desc.meshes) {
        return fail_memory(error);
    }
    fln_asset *painted = asset_create(&desc, NULL, error);
    const bool written =
        painted && gltf_write_asset(painted, NULL, 0, job->path, job->cache->progress, error);
    object_release(painted);
    return written;
}

bool export_dissolve_field(const cache_job *job, fln_particles *player, fln_error *error)
{
    const bool is_mesh =
        path_has_extension(job->path, ".glb") || path_has_extension(job->path, ".gltf");
    return for_each_dissolve(job, player, is_mesh ? claim_field_mesh : claim_field_pictures,
                             error) &&
           for_each_dissolve(job, player, is_mesh ? write_field_mesh : write_field_pictures, error);
}
