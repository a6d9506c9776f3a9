/* Particles as skinned glTF meshes with a joint for each, since glTF cannot key instances. */
#include "base/bounds.h"
#include "base/context.h"
#include "formats/caches/gltf_look.h"
#include "formats/caches/paths.h"
#include "formats/gltf/record.h"
#include "formats/vrm/baked.h"
#include "model/transform.h"

#include <stdio.h>
#include <string.h>

typedef struct known_times {
    uint32_t first_frame;
    int32_t accessor;
    bool known;
} known_times;

typedef struct gltf_job {
    const cache_job *cache;
    gltf_builder *builder;
    int32_t animation; /* FLN_NONE until a channel needs one */
    double start;      /* of the animation, on the file's timeline */
    /* The last accessor of each length. Particles come in order of birth, so that is enough. */
    known_times *times;
    float *scratch; /* 3 floats a frame */
} gltf_job;

static int32_t times_for(gltf_job *job, uint32_t first_frame, uint32_t count)
{
    known_times *last = &job->times[count - 1];
    if (!last->known || last->first_frame != first_frame) {
        for (uint32_t key = 0; key < count; key++) {
            job->scratch[key] = (float)(job->start + cache_time(job->cache, first_frame + key));
        }
        *last = (known_times){first_frame,
                              gltf_add_floats(job->builder, job->scratch, count, 1, GLTF_USE_TIMES),
                              true};
    }
    return last->accessor;
}

static void add_channel(gltf_job *job, int32_t node, uint32_t channel, const particle_path *path,
                        const float *values, bool keeps_length)
{
    const size_t width = channel == FLN_CHANNEL_ROTATION ? 4 : 3;
    uint32_t count = path->key_count;
    /* A track holds its last key, so a piece that has landed needs no more. */
    while (!keeps_length && count > 1 &&
           memcmp(&values[(count - 1) * width], &values[(count - 2) * width],
                  width * sizeof *values) == 0) {
        count--;
    }
    if (job->animation == FLN_NONE) {
        job->animation = gltf_add_animation(job->builder, "Particles");
    }
    gltf_channel keys = {node, channel, FLN_INTERPOLATION_LINEAR};
    keys.values = gltf_add_floats(job->builder, values, count, (uint32_t)width, GLTF_USE_DATA);
    keys.times = times_for(job, path->first_frame, count);
    gltf_add_channel(job->builder, job->animation, &keys);
}

/* At its largest, and in the middle of its path, so that the mesh's bounds are about right. */
static shape_copy bind_pose_of(const particle_paths *paths, const particle_path *path)
{
    shape_copy copy = {.size = 1e-6F};
    for (uint32_t key = 0; key < path->key_count; key++) {
        copy.size = fmaxf(copy.size, paths->sizes[path->first_key + key]);
    }
    for (int i = 0; i < 3; i++) {
        copy.center[i] = paths->positions[3 * (path->first_key + path->key_count / 2) + i];
        copy.color[i] = fminf(fmaxf(path->color[i], 0), 1);
    }
    return copy;
}

/* One joint keeps all its keys, so that the animation does not end when the last piece lands. */
static int32_t add_joint(gltf_job *job, const effect_summary *effect, const particle_paths *paths,
                         uint32_t number, int32_t root, const shape_copy *copy, bool sets_length)
{
    const particle_path *path = &paths->items[number];
    char name[32];
    snprintf(name, sizeof name, "particle_%u", effect->first_id + number);
    fln_transform rest = TRANSFORM_IDENTITY;
    memcpy(rest.translation, copy->center, sizeof rest.translation);
    /* Beside a character, its other clips should show no particles. */
    glm_vec3_fill(rest.scale, job->cache->character ? 0 : 1);
    const int32_t node = gltf_add_node(job->builder, name, root, &rest);

    add_channel(job, node, FLN_CHANNEL_TRANSLATION, path, &paths->positions[3 * path->first_key],
                sets_length);
    if (effect->settings->type == EFFECT_CONFETTI) {
        add_channel(job, node, FLN_CHANNEL_ROTATION, path, &paths->rotations[4 * path->first_key],
                    false);
    }
    for (size_t key = 0; key < path->key_count; key++) {
        glm_vec3_fill(&job->scratch[3 * key], paths->sizes[path->first_key + key] / copy->size);
    }
    add_channel(job, node, FLN_CHANNEL_SCALE, path, job->scratch, false);
    return node;
}

static void add_skinned_mesh(gltf_job *job, const effect_summary *effect, json_t *skin,
                             shape_copy *copies, matrix *inverse_binds, uint32_t count)
{
    gltf_builder *builder = job->builder;
    for (uint32_t i = 0; i < count; i++) {
        glm_mat4_identity(inverse_binds[i].columns);
        glm_vec3_negate_to(copies[i].center, inverse_binds[i].columns[3]);
    }
    gltf_set(
        builder, skin, "inverseBindMatrices",
        json_integer(gltf_add_floats(builder, inverse_binds->values, count, 16, GLTF_USE_DATA)));
    uint32_t parts = SHAPES_WITH_JOINTS;
    const int32_t material = gltf_add_look(builder, effect, copies, count, &parts);
    const int32_t mesh = gltf_add_shapes(builder, effect, copies, count, parts, material);
    json_t *node =
        gltf_added(builder, "nodes", gltf_add_node(builder, effect->name, FLN_NONE, NULL));
    gltf_set(builder, node, "mesh", json_integer(mesh));
    gltf_set(builder, node, "skin", json_integer(gltf_add(builder, "skins", skin)));
}

static bool add_effect(gltf_job *job, uint32_t index, fln_error *error)
{
    const effect_summary *effect = &job->cache->effects[index];
    SCRATCH_ARENA(scratch, job->cache->context);
    shape_copy *copies = ARENA_NEW(&scratch, shape_copy, effect->count);
    matrix *inverse_binds = ARENA_NEW(&scratch, matrix, effect->count);
    const char *root_name = arena_format(&scratch, "%s joints", effect->name);
    particle_paths paths;
    if (!paths_record(&paths, &scratch, job->cache, index, error)) {
        return false;
    }
    if (paths.key_count == 0) {
        return true;
    }
    const int32_t root = gltf_add_node(job->builder, root_name, FLN_NONE, NULL);
    json_t *skin = json_pack("{s:s}", "name", effect->name);
    uint32_t count = 0;
    for (uint32_t number = 0; number < paths.count; number++) {
        if (paths.items[number].key_count > 0) {
            copies[count] = bind_pose_of(&paths, &paths.items[number]);
            const int32_t joint =
                add_joint(job, effect, &paths, number, root, &copies[count], count == 0);
            gltf_append(job->builder, skin, "joints", json_integer(joint));
            count++;
        }
    }
    add_skinned_mesh(job, effect, skin, copies, inverse_binds, count);
    return true;
}

/* A viewer plays one animation at a time, so the particles join the character's. */
static void find_animation(gltf_job *job)
{
    const fln_clip *clip = job->cache->motion.whole;
    const source_file *source = job->cache->character->source;
    if (source_is_gltf(source) && clip->origin == source) {
        job->animation = clip->origin_index;
        job->start = clip->start;
        return;
    }
    size_t index = 0;
    const json_t *animation = NULL;
    json_array_foreach (json_object_get(job->builder->root, "animations"), index, animation) {
        const char *name = json_string_value(json_object_get(animation, "name"));
        job->animation =
            strcmp(name ? name : "", clip->name) == 0 ? (int32_t)index : job->animation;
    }
}

static bool start_document(gltf_job *job, gltf_document *document, fln_error *error)
{
    const cache_job *cache = job->cache;
    if (!cache->character) {
        gltf_builder_start(job->builder, cache->context);
        return true;
    }
    const uint32_t clips = cache->motion.whole ? 1 : 0;
    if (!gltf_build_asset(job->builder, document, cache->character, &cache->motion, clips, NULL,
                          error)) {
        return false;
    }
    vrm_update_springs(job->builder, cache->character, &cache->motion, clips, cache->keeps_springs);
    if (clips) {
        find_animation(job);
    }
    /* Even with no particle born, the file can then be told from a bake and from its source. */
    gltf_set(job->builder, gltf_own_extras(job->builder), "effects",
             json_integer(cache->effect_count));
    return true;
}

bool cache_write_gltf(const cache_job *cache, fln_error *error)
{
    if (!cache_check_samples(cache, cache->most_samples, LIMIT_GLTF_SAMPLES,
                             "glTF, which viewers load whole", error)) {
        return false;
    }
    SCRATCH_ARENA(scratch, cache->context);
    SCRATCH_GLTF(document);
    SCRATCH_GLTF_BUILDER(builder);
    gltf_job job = {.cache = cache,
                    .builder = &builder,
                    .animation = FLN_NONE,
                    .times = ARENA_NEW(&scratch, known_times, cache->frame_count),
                    .scratch = ARENA_NEW(&scratch, float, 3 * (size_t)cache->frame_count)};
    bool built = (!scratch.failed || fail_memory(error)) && start_document(&job, &document, error);
    for (uint32_t effect = 0; built && effect < cache->effect_count; effect++) {
        built = add_effect(&job, effect, error);
    }
    return built && gltf_save(&builder, cache->path, error);
}
