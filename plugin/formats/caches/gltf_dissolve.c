#include "formats/caches/gltf_dissolve.h"

#include "base/json.h"
#include "formats/caches/band_mesh.h"
#include "formats/caches/bands.h"
#include "formats/gltf/export.h"
#include "model/transform.h"

#include <string.h>

typedef struct dissolver {
    gltf_builder *builder;
    const cache_job *job;
    skin_bands bands;
    int32_t animation;
    double start;
    /* Of the document as it was. */
    size_t node_count;
    size_t channel_count;
    int32_t *parents;
    int32_t *materials; /* for each of the asset's meshes */
    /* Of the band that is being added. */
    int32_t root;
    int32_t *copies; /* of each node; 0 if there is none */
} dissolver;

static json_t *node_at(const dissolver *work, int32_t node)
{
    return gltf_added(work->builder, "nodes", node);
}

static int32_t node_of(const dissolver *work, int32_t bone)
{
    return work->builder->base ? work->job->character->source->bone_nodes[bone] : bone;
}

static json_t *channel_list(const dissolver *work)
{
    return json_object_get(gltf_added(work->builder, "animations", work->animation), "channels");
}

static void key_scale(const dissolver *work, int32_t node, stage_set shown)
{
    float times[MOST_STAGES];
    float scales[MOST_STAGES][3];
    size_t count = 0;
    for (uint32_t stage = 0; stage < work->bands.stage_count; stage++) {
        if (stage == 0 || (shown >> stage & 1) != (shown >> (stage - 1) & 1)) {
            /* Half a frame early, so that rounding cannot put the frame before its key. */
            const double frame = fmax(work->bands.stage_frames[stage] - 0.5, 0);
            times[count] = (float)(work->start + frame / work->job->fps);
            glm_vec3_fill(scales[count++], (float)(shown >> stage & 1));
        }
    }
    gltf_channel keys = {node, FLN_CHANNEL_SCALE, FLN_INTERPOLATION_STEP};
    keys.times = gltf_add_floats(work->builder, times, count, 1, GLTF_USE_TIMES);
    keys.values = gltf_add_floats(work->builder, *scales, count, 3, GLTF_USE_DATA);
    gltf_add_channel(work->builder, work->animation, &keys);
}

/* Copies its ancestors too. */
static int32_t copy_of(const dissolver *work, int32_t node)
{
    static const char *const keys[] = {"matrix", "translation", "rotation", "scale"};
    int32_t below = FLN_NONE;
    int32_t at = node;
    for (; at != FLN_NONE && !work->copies[at] && !work->builder->failed; at = work->parents[at]) {
        json_t *copy = json_object();
        for (size_t i = 0; i < COUNT_OF(keys); i++) {
            json_t *value = json_object_get(node_at(work, at), keys[i]);
            if (value) {
                gltf_set(work->builder, copy, keys[i], json_incref(value));
            }
        }
        if (below != FLN_NONE) {
            gltf_append(work->builder, copy, "children", json_integer(below));
        }
        below = work->copies[at] = gltf_add(work->builder, "nodes", copy);
    }
    if (below != FLN_NONE) {
        gltf_append(work->builder, node_at(work, at == FLN_NONE ? work->root : work->copies[at]),
                    "children", json_integer(below));
    }
    return node == FLN_NONE ? work->root : work->copies[node];
}

/* The node that one of the character's channels moves; `morphs` says whether by its weights. */
static int32_t target_of(const dissolver *work, size_t channel, bool *morphs)
{
    const json_t *entry = json_array_get(channel_list(work), channel);
    const int32_t node = gltf_link(json_object_get(entry, "target"), "node");
    uint32_t path = 0;
    const bool known = gltf_channel_path(entry, &path) && (size_t)node < work->node_count;
    *morphs = path == FLN_CHANNEL_MORPH;
    return known ? node : FLN_NONE;
}

/* The copy shares the channel's sampler. */
static void copy_channel(const dissolver *work, size_t channel, int32_t node)
{
    json_t *copy = json_deep_copy(json_array_get(channel_list(work), channel));
    gltf_set(work->builder, json_object_get(copy, "target"), "node", json_integer(node));
    gltf_append(work->builder, gltf_added(work->builder, "animations", work->animation), "channels",
                copy);
}

/* `channel_count` if the mesh's morphs are not keyed. A new document may hold them on a child. */
static size_t morph_channel(const dissolver *work, const fln_mesh *mesh)
{
    const int32_t own = node_of(work, mesh->bone);
    const int32_t bones =
        work->builder->base ? INT32_MAX : (int32_t)work->job->character->rig->bone_count;
    for (size_t channel = 0; channel < work->channel_count && mesh->morph_count > 0; channel++) {
        bool morphs = false;
        const int32_t node = target_of(work, channel, &morphs);
        if (morphs && node != FLN_NONE &&
            (node == own || (node >= bones && work->parents[node] == own))) {
            return channel;
        }
    }
    return work->channel_count;
}

static bool has_morph_weights(const fln_mesh *mesh)
{
    bool any = false;
    for (uint32_t i = 0; i < mesh->morph_count; i++) {
        any |= mesh->morph_weights[i] != 0;
    }
    return any;
}

/* A skin of the joints that have weight in this part. Fills in each one's place in it. */
static int32_t add_skin(const dissolver *work, arena *memory, const fln_mesh *part,
                        uint16_t *places)
{
    bool *used = ARENA_NEW(memory, bool, part->joint_count);
    bool *listed = ARENA_NEW(memory, bool, work->job->character->rig->bone_count);
    matrix *inverse_binds = ARENA_NEW(memory, matrix, part->joint_count);
    if (memory->failed) {
        return FLN_NONE;
    }
    for (size_t i = 0; i < (size_t)part->vertex_count * part->influence_count; i++) {
        used[part->joints[i]] |= part->weights[i] != 0;
    }
    json_t *skin = json_object();
    size_t count = 0;
    for (size_t joint = 0; joint < part->joint_count; joint++) {
        if (!used[joint]) {
            continue;
        }
        const int32_t bone = part->joint_bones[joint];
        const int32_t copy = copy_of(work, node_of(work, bone));
        /* A skin lists a node once. */
        gltf_append(
            work->builder, skin, "joints",
            json_integer(listed[bone] ? gltf_add_node(work->builder, NULL, copy, NULL) : copy));
        listed[bone] = true;
        memcpy(inverse_binds[count].values, part->inverse_binds + 16 * joint, sizeof(matrix));
        for (size_t column = 0; column < 4; column++) {
            inverse_binds[count].columns[column][3] = column == 3;
        }
        places[joint] = (uint16_t)count++;
    }
    gltf_set(work->builder, skin, "inverseBindMatrices",
             json_integer(
                 gltf_add_floats(work->builder, inverse_binds->values, count, 16, GLTF_USE_DATA)));
    return gltf_add(work->builder, "skins", skin);
}

static void add_part(const dissolver *work, arena *memory, uint32_t index, uint32_t band)
{
    gltf_builder *builder = work->builder;
    const fln_asset *asset = work->job->character;
    fln_mesh whole = asset->meshes[index];
    const size_t morphs = morph_channel(work, &whole);
    whole.morph_count =
        morphs < work->channel_count || has_morph_weights(&whole) ? whole.morph_count : 0;
    const fln_mesh part = mesh_in_band(memory, &whole, work->bands.triangle_bands[index], band);
    uint16_t *places = ARENA_NEW(memory, uint16_t, part.joint_count);
    const char *name = arena_format(memory, "%s band %u", part.name, band);
    if (memory->failed) {
        return;
    }
    const bool is_skinned = part.joint_count > 0;
    const int32_t node = gltf_add_node(
        builder, name, is_skinned ? FLN_NONE : copy_of(work, node_of(work, part.bone)), NULL);
    if (is_skinned) {
        gltf_set(builder, node_at(work, node), "skin",
                 json_integer(add_skin(work, memory, &part, places)));
    }
    json_t *primitive = gltf_export_primitive(builder, asset, &part, places);
    json_object_del(primitive, "material");
    if (work->materials[index] != FLN_NONE) {
        gltf_set(builder, primitive, "material", json_integer(work->materials[index]));
    }
    json_t *mesh = json_pack("{s:s,s:[o]}", "name", name, "primitives", primitive);
    if (part.morph_count > 0) {
        gltf_set(builder, mesh, "weights", json_from_floats(part.morph_weights, part.morph_count));
    }
    gltf_set(builder, node_at(work, node), "mesh", json_integer(gltf_add(builder, "meshes", mesh)));
    if (morphs < work->channel_count) {
        copy_channel(work, morphs, node);
    }
}

static void add_band(dissolver *work, uint32_t band, stage_set shown)
{
    const fln_asset *asset = work->job->character;
    fln_transform hidden = TRANSFORM_IDENTITY;
    glm_vec3_zero(hidden.scale);
    work->root = gltf_add_node(work->builder, "dissolving band", FLN_NONE, &hidden);
    memset(work->copies, 0, work->node_count * sizeof *work->copies);
    key_scale(work, work->root, shown);
    for (uint32_t i = 0; i < asset->mesh_count && !work->builder->failed; i++) {
        SCRATCH_ARENA(scratch, work->builder->context);
        if (memchr(work->bands.triangle_bands[i], (int)band, asset->meshes[i].triangle_count)) {
            add_part(work, &scratch, i, band);
        }
        work->builder->failed |= scratch.failed;
    }
    for (size_t channel = 0; channel < work->channel_count; channel++) {
        bool morphs = false;
        const int32_t node = target_of(work, channel, &morphs);
        if (node != FLN_NONE && !morphs && work->copies[node]) {
            copy_channel(work, channel, work->copies[node]);
        }
    }
}

/* Puts a parent above the tree that holds a bone, which hides the tree while the bands show. */
static void hide_tree_of(const dissolver *work, int32_t bone, bool *hidden)
{
    int32_t top = node_of(work, bone);
    while (top != FLN_NONE && work->parents[top] != FLN_NONE) {
        top = work->parents[top];
    }
    if (top == FLN_NONE || hidden[top]) {
        return;
    }
    hidden[top] = true;
    gltf_builder *builder = work->builder;
    const int32_t parent = gltf_add(
        builder, "nodes", json_pack("{s:s,s:[i]}", "name", "undissolved", "children", top));
    key_scale(work, parent, work->bands.all_shown);
    const json_t *scenes = json_object_get(builder->root, "scenes");
    for (size_t scene = 0; scene < json_array_size(scenes); scene++) {
        json_t *roots = json_object_get(json_array_get(scenes, scene), "nodes");
        for (size_t i = 0; i < json_array_size(roots); i++) {
            builder->failed |= gltf_index(json_array_get(roots, i)) == top &&
                               json_array_set_new(roots, i, json_integer(parent)) != 0;
        }
    }
}

static void hide_character(const dissolver *work, bool *hidden)
{
    const fln_asset *asset = work->job->character;
    for (const fln_mesh *mesh = asset->meshes; mesh < asset->meshes + asset->mesh_count; mesh++) {
        if (mesh->joint_count == 0) {
            hide_tree_of(work, mesh->bone, hidden);
        }
        for (uint32_t joint = 0; joint < mesh->joint_count; joint++) {
            hide_tree_of(work, mesh->joint_bones[joint], hidden);
        }
    }
}

static void survey_document(dissolver *work)
{
    for (size_t node = 0; node < work->node_count; node++) {
        work->parents[node] = FLN_NONE;
    }
    for (int32_t node = 0; (size_t)node < work->node_count; node++) {
        const json_t *children = json_object_get(node_at(work, node), "children");
        for (size_t i = 0; i < json_array_size(children); i++) {
            const size_t child = (size_t)gltf_index(json_array_get(children, i));
            if (child < work->node_count) {
                work->parents[child] = node;
            }
        }
    }
    for (uint32_t i = 0; i < work->job->character->mesh_count; i++) {
        work->materials[i] = gltf_material_for(work->builder, work->job->character, i);
    }
    work->channel_count = json_array_size(channel_list(work));
}

void gltf_dissolve_character(gltf_builder *builder, const cache_job *job, int32_t *animation,
                             double start)
{
    SCRATCH_ARENA(scratch, builder->context);
    const size_t nodes = json_array_size(json_object_get(builder->root, "nodes"));
    dissolver work = {.builder = builder,
                      .job = job,
                      .start = start,
                      .node_count = nodes,
                      .parents = ARENA_NEW(&scratch, int32_t, nodes),
                      .materials = ARENA_NEW(&scratch, int32_t, job->character->mesh_count),
                      .copies = ARENA_NEW(&scratch, int32_t, nodes)};
    bool *hidden = ARENA_NEW(&scratch, bool, nodes);
    builder->failed |= !skin_bands_find(&work.bands, &scratch, job);
    if (builder->failed || work.bands.all_shown == (1ULL << work.bands.stage_count) - 1) {
        return;
    }
    *animation = *animation == FLN_NONE ? gltf_add_animation(builder, "Particles") : *animation;
    work.animation = *animation;
    survey_document(&work);
    hide_character(&work, hidden);
    for (uint32_t band = 0; band < work.bands.count; band++) {
        const stage_set shown = work.bands.shown[band] & ~work.bands.all_shown;
        if (shown) {
            add_band(&work, band, shown);
        }
    }
}
