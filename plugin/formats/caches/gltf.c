/* Particles as skinned glTF meshes with a joint for each, since glTF cannot key instances. */
#include "base/bounds.h"
#include "base/context.h"
#include "formats/caches/gltf_dissolve.h"
#include "formats/caches/gltf_joints.h"
#include "formats/caches/gltf_look.h"
#include "formats/gltf/record.h"
#include "formats/vrm/baked.h"
#include "model/transform.h"

#include <string.h>

/* Joints of one effect that follow each other, and the skin that they make. */
typedef struct joint_group {
    int32_t root;
    int32_t skin;
    uint32_t count;
} joint_group;

typedef struct gltf_job {
    const cache_job *cache;
    gltf_builder *builder;
    int32_t animation; /* FLN_NONE until a channel needs one */
    double start;      /* of the animation, on the file's timeline */
    cache_paths paths;
    joint_list joints;
    uint32_t group_count;
    joint_group *groups;
} gltf_job;

static void fill_joint(const void *user, uint32_t copy, uint32_t corner, void *value)
{
    (void)user, (void)corner;
    *(uint8_t *)value = (uint8_t)copy;
}

static void fill_weight(const void *user, uint32_t copy, uint32_t corner, void *value)
{
    (void)user, (void)copy, (void)corner;
    *(float *)value = 1;
}

/* The shapes are bound at the corners of the effect's motion, so that the mesh's bounds hold it.
 * Returns the accessor of their inverse binds. */
static int32_t start_batch(shape_batch *batch, const effect_paths *paths,
                           const effect_colors *colors)
{
    float centers[BATCH_JOINTS][3];
    matrix inverse_binds[BATCH_JOINTS];
    for (uint32_t i = 0; i < batch->count; i++) {
        memcpy(centers[i], paths->bounds[i % 2], sizeof centers[i]);
        glm_mat4_identity(inverse_binds[i].columns);
        glm_vec3_negate_to(centers[i], inverse_binds[i].columns[3]);
    }
    json_decref(batch->primitive);
    shapes_start(batch, paths->largest_size, (const float(*)[3])centers, colors->material);
    shapes_add_attribute(
        batch, &(vertex_attribute){"JOINTS_0", 4, GLTF_UNSIGNED_BYTE, false, fill_joint}, NULL);
    shapes_add_attribute(batch, &(vertex_attribute){"WEIGHTS_0", 4, GLTF_FLOAT, false, fill_weight},
                         NULL);
    gltf_share_colors(batch, colors);
    return gltf_add_floats(batch->builder, inverse_binds->values, batch->count, 16, GLTF_USE_DATA);
}

/* Takes the primitive, and returns the skin, which has no joints yet. */
static int32_t add_skinned_mesh(gltf_builder *builder, const char *name, json_t *primitive,
                                int32_t inverse_binds)
{
    const int32_t mesh = gltf_add(builder, "meshes",
                                  json_pack("{s:s,s:[o]}", "name", name, "primitives", primitive));
    const int32_t skin =
        gltf_add(builder, "skins",
                 json_pack("{s:s,s:i}", "name", name, "inverseBindMatrices", inverse_binds));
    json_t *node = gltf_added(builder, "nodes", gltf_add_node(builder, name, FLN_NONE, NULL));
    gltf_set(builder, node, "mesh", json_integer(mesh));
    gltf_set(builder, node, "skin", json_integer(skin));
    return skin;
}

/* Makes joints of the particles that are seen, and returns how many there are. */
static uint32_t list_joints(gltf_job *job, uint32_t effect, const particle_path **paths)
{
    const effect_summary *own = &job->cache->effects[effect];
    uint32_t count = 0;
    for (uint32_t number = 0; number < own->count; number++) {
        const particle_path *path = &job->paths.effects[effect].items[number];
        if (path->tracks[FLN_CHANNEL_SCALE].key_count > 0) {
            paths[count++] = path;
            job->joints.items[job->joints.count++] = (particle_joint){own->first_id + number, path};
        }
    }
    return count;
}

/* The parent of an effect's joints. Its keys show them, and make the animation last to the end
 * even if every piece has landed. */
static int32_t add_root(gltf_job *job, const char *name)
{
    fln_transform rest = TRANSFORM_IDENTITY;
    glm_vec3_fill(rest.scale, job->joints.hidden_at_rest ? 0 : 1);
    const double length = cache_time(job->cache, job->cache->frame_count - 1);
    const float times[] = {(float)job->start, (float)(job->start + length)};
    const size_t count = times[1] > times[0] ? 2 : 1;
    gltf_channel keys = {gltf_add_node(job->builder, name, FLN_NONE, &rest), FLN_CHANNEL_SCALE,
                         FLN_INTERPOLATION_LINEAR};
    keys.times = gltf_add_floats(job->builder, times, count, 1, GLTF_USE_TIMES);
    keys.values =
        gltf_add_floats(job->builder, (const float[]){1, 1, 1, 1, 1, 1}, count, 3, GLTF_USE_DATA);
    if (job->animation == FLN_NONE) {
        job->animation = gltf_add_animation(job->builder, "Particles");
    }
    gltf_add_channel(job->builder, job->animation, &keys);
    return keys.node;
}

static void add_effect(gltf_job *job, uint32_t index)
{
    gltf_builder *builder = job->builder;
    const effect_summary *effect = &job->cache->effects[index];
    const piece_shape *shape = &job->cache->shapes[index];
    SCRATCH_ARENA(scratch, builder->context);
    const particle_path **paths = ARENA_NEW(&scratch, const particle_path *, effect->count);
    const uint32_t count = paths ? list_joints(job, index, paths) : 0;
    if (count > 0) {
        const effect_colors colors = gltf_add_look(builder, &scratch, effect, shape, paths, count);
        const int32_t root = add_root(job, arena_format(&scratch, "%s joints", effect->name));
        shape_batch shared = {builder, &shape->mesh};
        int32_t inverse_binds = FLN_NONE;
        for (uint32_t first = 0; first < count; first += BATCH_JOINTS) {
            const uint32_t size = count - first < BATCH_JOINTS ? count - first : BATCH_JOINTS;
            if (size != shared.count) {
                shared.count = size;
                inverse_binds = start_batch(&shared, &job->paths.effects[index], &colors);
            }
            const shape_batch batch = {builder, shared.unit, size,
                                       json_deep_copy(shared.primitive)};
            gltf_color_batch(&batch, &colors, first);
            const char *name =
                first == 0 ? effect->name
                           : arena_format(&scratch, "%s %u", effect->name, first / BATCH_JOINTS);
            job->groups[job->group_count++] = (joint_group){
                root, add_skinned_mesh(builder, name, batch.primitive, inverse_binds), size};
        }
        json_decref(shared.primitive);
    }
    builder->failed |= scratch.failed;
}

static void add_joints(gltf_job *job, arena *memory)
{
    gltf_builder *builder = job->builder;

    size_t node = json_array_size(json_object_get(builder->root, "nodes"));
    for (const joint_group *group = job->groups; group < job->groups + job->group_count; group++) {
        json_t *root = gltf_added(builder, "nodes", group->root);
        json_t *skin = gltf_added(builder, "skins", group->skin);
        for (uint32_t i = 0; i < group->count; i++) {
            json_t *index = json_integer((json_int_t)node++);
            gltf_append(builder, root, "children", json_incref(index));
            gltf_append(builder, skin, "joints", index);
        }
    }
    gltf_add_joints(builder, memory, job->animation, &job->joints, &job->paths);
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
                             "glTF, which viewers load whole", error) ||
        !shapes_check_size(cache, error)) {
        return false;
    }
    SCRATCH_ARENA(scratch, cache->context);
    SCRATCH_GLTF(document);
    SCRATCH_GLTF_BUILDER(builder);
    const uint32_t count = cache_count_before(cache, cache->effect_count);
    /* Beside a character, its other clips should show no particles. */
    gltf_job job = {
        .cache = cache,
        .builder = &builder,
        .animation = FLN_NONE,
        .joints = {0, ARENA_NEW(&scratch, particle_joint, count), cache->character},
        .groups = ARENA_NEW(&scratch, joint_group, count / BATCH_JOINTS + cache->effect_count)};
    if (!start_document(&job, &document, error) ||
        !paths_record(&job.paths, &scratch, cache, job.start, error)) {
        return false;
    }
    if (cache->character) {
        gltf_dissolve_character(&builder, cache, &job.animation, job.start);
    }
    for (uint32_t effect = 0; effect < cache->effect_count; effect++) {
        add_effect(&job, effect);
    }
    if (job.joints.count > 0) {
        add_joints(&job, &scratch);
    }
    return gltf_save(&builder, cache->path, error);
}
