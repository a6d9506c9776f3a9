/* Appends the new nodes, lengthens the skins, and gives the changed primitives new accessors for
 * their joints and weights. Every index in the file keeps its meaning. */
#include "rigging/write/write.h"

#include "base/bounds.h"
#include "model/transform.h"
#include "rigging/bound.h"

#include <stdio.h>
#include <string.h>

enum { SET_SIZE = 4, MOST_SETS = LIMIT_INFLUENCES / SET_SIZE, MOST_JOINTS = UINT16_MAX + 1 };

typedef struct patcher {
    const fln_rigged *rigged;
    gltf_builder *builder;
    gltf_document *document;
    int32_t first_node;     /* of the new bones */
    uint32_t *first_joints; /* for each skin of the source, where the new joints start; or 0 */
    uint32_t *mesh_uses;    /* for each mesh of the source, by how many nodes */
    /* The rest is of one node. */
    node_weights weights;
    matrix into_bind_space; /* for a mesh that was rigid */
    uint32_t first_joint;
    json_t *done; /* the new attributes, by the accessors that they were made from */
} patcher;

static int32_t node_of(const patcher *work, int32_t bone)
{
    const source_file *source = work->document->source;
    return (uint32_t)bone < source->bone_count
               ? source->bone_nodes[bone]
               : work->first_node + bone - (int32_t)source->bone_count;
}

static void add_nodes(patcher *work)
{
    const fln_rig *rig = work->rigged->after->rig;
    work->first_node = (int32_t)work->document->node_count;
    for (uint32_t bone = work->rigged->before->rig->bone_count; bone < rig->bone_count; bone++) {
        gltf_add_node(work->builder, rig->names[bone], node_of(work, rig->parents[bone]),
                      &rig->rest[bone]);
    }
}

/* A skin's "skeleton" must be above all of its joints. */
static void check_skeleton(const patcher *work, json_t *skin)
{
    const fln_rig *rig = work->rigged->after->rig;
    const int32_t skeleton = gltf_node_bone(work->document, gltf_link(skin, "skeleton"));
    for (uint32_t added = work->rigged->before->rig->bone_count; added < rig->bone_count; added++) {
        int32_t bone = (int32_t)added;
        while (bone != FLN_NONE && bone != skeleton) {
            bone = rig->parents[bone];
        }
        if (bone == FLN_NONE) {
            json_object_del(skin, "skeleton");
        }
    }
}

/* `binds` are those of the joints that the skin has, or NULL for identities. */
static bool lengthen_skin(patcher *work, json_t *skin, const float *binds, fln_error *error)
{
    const fln_mesh *mesh = work->weights.changed;
    const size_t old = json_array_size(json_object_get(skin, "joints"));
    const size_t added = work->rigged->bone_count;
    matrix *all = ARENA_NEW(&work->document->memory, matrix, old + added);
    if (!all) {
        return fail_memory(error);
    }
    if (old + added > MOST_JOINTS) {
        return fail(error, FLN_ERROR_LIMIT, "mesh \"%s\" would have more than glTF's %d joints",
                    mesh->name, MOST_JOINTS);
    }
    for (size_t i = 0; i < old; i++) {
        memcpy(all[i].values, binds ? binds + 16 * i : (const float *)GLM_MAT4_IDENTITY,
               sizeof *all);
    }
    memcpy(all + old, mesh->inverse_binds + 16 * (mesh->joint_count - added), added * sizeof *all);
    for (size_t i = 0; work->weights.was_rigid && i < old + added; i++) {
        all[i] = matrix_product(all[i], matrix_inverse(work->into_bind_space));
    }
    for (size_t i = 0; i < added; i++) {
        gltf_append(work->builder, skin, "joints", json_integer(work->first_node + (int32_t)i));
    }
    gltf_set(
        work->builder, skin, "inverseBindMatrices",
        json_integer(gltf_add_floats(work->builder, all->values, old + added, 16, GLTF_USE_DATA)));
    check_skeleton(work, skin);
    work->first_joint = (uint32_t)old;
    return true;
}

static bool patch_skin(patcher *work, json_t *node, fln_error *error)
{
    const fln_mesh *mesh = work->weights.changed;
    if (work->weights.was_rigid) {
        work->into_bind_space = into_bind_space(work->rigged->before, work->weights.node);
        const int32_t index =
            gltf_add(work->builder, "skins",
                     json_pack("{s:[i]}", "joints", node_of(work, *mesh->joint_bones)));
        gltf_set(work->builder, node, "skin", json_integer(index));
        return lengthen_skin(work, gltf_added(work->builder, "skins", index), mesh->inverse_binds,
                             error);
    }
    const int32_t index = gltf_link(node, "skin");
    json_t *skin = gltf_item(work->document, "skins", index);
    const json_t *link = json_object_get(skin, "inverseBindMatrices");
    gltf_values binds = {0};
    if (work->first_joints[index] == 0) {
        if ((link && !gltf_read_floats(work->document, gltf_index(link), &binds, error)) ||
            !lengthen_skin(work, skin, binds.floats, error)) {
            return false;
        }
        work->first_joints[index] = work->first_joint;
    }
    work->first_joint = work->first_joints[index];
    return true;
}

/* A primitive's joints and weights, a set of four a vertex in each. */
typedef struct skin_sets {
    uint32_t count;
    gltf_values joints[MOST_SETS];
    gltf_values weights[MOST_SETS];
} skin_sets;

typedef struct set_names {
    char joints[24];
    char weights[24];
} set_names;

static set_names names_of_set(uint32_t set)
{
    set_names names;
    snprintf(names.joints, sizeof names.joints, "JOINTS_%u", set);
    snprintf(names.weights, sizeof names.weights, "WEIGHTS_%u", set);
    return names;
}

static bool hold_rigidly(gltf_document *document, uint32_t vertex_count, skin_sets *sets,
                         fln_error *error)
{
    const size_t length = (size_t)vertex_count * SET_SIZE;
    sets->count = 1;
    sets->joints[0].integers = ARENA_NEW(&document->memory, uint32_t, length);
    sets->weights[0].floats = ARENA_NEW(&document->memory, float, length);
    for (size_t i = 0; i < length && !document->memory.failed; i += SET_SIZE) {
        sets->weights[0].floats[i] = 1;
    }
    return !document->memory.failed || fail_memory(error);
}

static bool read_sets(const patcher *work, const json_t *attributes, uint32_t vertex_count,
                      skin_sets *sets, fln_error *error)
{
    if (work->weights.was_rigid) {
        return hold_rigidly(work->document, vertex_count, sets, error);
    }
    for (sets->count = 0; sets->count < MOST_SETS; sets->count++) {
        const set_names names = names_of_set(sets->count);
        gltf_values *joints = &sets->joints[sets->count];
        gltf_values *weights = &sets->weights[sets->count];
        if (!json_object_get(attributes, names.joints) ||
            !json_object_get(attributes, names.weights)) {
            break;
        }
        if (!gltf_read_integers(work->document, gltf_link(attributes, names.joints), joints,
                                error) ||
            !gltf_read_floats(work->document, gltf_link(attributes, names.weights), weights,
                              error)) {
            return false;
        }
        if (joints->count != vertex_count || weights->count != vertex_count ||
            joints->width != SET_SIZE || weights->width != SET_SIZE) {
            return fail(error, FLN_ERROR_FORMAT,
                        "the file is damaged: mesh \"%s\" has weights of the wrong type or length",
                        work->weights.changed->name);
        }
    }
    return true;
}

static void blend_vertex(const patcher *work, skin_sets *sets, size_t vertex,
                         const added_weights *added)
{
    influence list[LIMIT_INFLUENCES + ADDED_WEIGHTS];
    const uint32_t width = sets->count * SET_SIZE;
    for (uint32_t i = 0; i < width; i++) {
        const size_t slot = vertex * SET_SIZE + i % SET_SIZE;
        list[i] = (influence){sets->joints[i / SET_SIZE].integers[slot],
                              sets->weights[i / SET_SIZE].floats[slot]};
    }
    const uint32_t count = blend_influences(list, width, added, work->first_joint);
    for (uint32_t i = 0; i < width; i++) {
        const size_t slot = vertex * SET_SIZE + i % SET_SIZE;
        sets->joints[i / SET_SIZE].integers[slot] = i < count ? list[i].joint : 0;
        sets->weights[i / SET_SIZE].floats[slot] = i < count ? list[i].weight : 0;
    }
}

static void add_sets(const patcher *work, const skin_sets *sets, size_t vertex_count, json_t *made)
{
    uint16_t *narrow = ARENA_NEW(&work->document->memory, uint16_t, vertex_count * SET_SIZE);
    for (uint32_t set = 0; set < sets->count; set++) {
        for (size_t i = 0; narrow && i < vertex_count * SET_SIZE; i++) {
            narrow[i] = (uint16_t)sets->joints[set].integers[i];
        }
        const gltf_array joints = {narrow, vertex_count, SET_SIZE, GLTF_UNSIGNED_SHORT,
                                   GLTF_USE_ATTRIBUTE};
        const set_names names = names_of_set(set);
        gltf_set(work->builder, made, names.joints,
                 json_integer(gltf_add_accessor(work->builder, &joints)));
        gltf_set(work->builder, made, names.weights,
                 json_integer(gltf_add_floats(work->builder, sets->weights[set].floats,
                                              vertex_count, SET_SIZE, GLTF_USE_ATTRIBUTE)));
    }
}

/* Fills `made` with the attributes that change, if any do. */
static bool reweigh(const patcher *work, const json_t *attributes, json_t *made, fln_error *error)
{
    gltf_values positions;
    skin_sets sets;
    if (!gltf_read_floats(work->document, gltf_link(attributes, "POSITION"), &positions, error) ||
        !read_sets(work, attributes, positions.count, &sets, error)) {
        return false;
    }
    bool changes = work->weights.was_rigid;
    for (size_t vertex = 0; positions.width == 3 && vertex < positions.count; vertex++) {
        const added_weights *added =
            node_weights_at(&work->weights, load3(positions.floats + 3 * vertex));
        if (added) {
            blend_vertex(work, &sets, vertex, added);
            changes = true;
        }
    }
    if (changes) {
        add_sets(work, &sets, positions.count, made);
    }
    return true;
}

static bool is_compressed(const gltf_document *document, const json_t *primitive)
{
    const int32_t positions = gltf_link(json_object_get(primitive, "attributes"), "POSITION");
    const int32_t view = gltf_link(gltf_item(document, "accessors", positions), "bufferView");
    return gltf_extension(primitive, "KHR_draco_mesh_compression") ||
           gltf_meshopt_extension(gltf_item(document, "bufferViews", view));
}

/* Primitives often share their vertices, and then they share the new weights too. */
static bool patch_primitive(const patcher *work, json_t *primitive, fln_error *error)
{
    json_t *attributes = json_object_get(primitive, "attributes");
    char key[48];
    if (is_compressed(work->document, primitive)) {
        return fail(error, FLN_ERROR_UNSUPPORTED,
                    "mesh \"%s\" is compressed, so its weights cannot be patched; rig the file "
                    "before Draco or meshopt compresses it",
                    work->weights.changed->name);
    }
    if (!json_object_get(attributes, "POSITION")) {
        return true;
    }
    snprintf(key, sizeof key, "%d %d %d", gltf_link(attributes, "POSITION"),
             gltf_link(attributes, "JOINTS_0"), gltf_link(attributes, "WEIGHTS_0"));
    const bool is_done = json_object_get(work->done, key);
    json_t *made = gltf_member(work->builder, work->done, key);
    if (!is_done && !reweigh(work, attributes, made, error)) {
        return false;
    }
    work->builder->failed |= json_object_update(attributes, made) != 0;
    return !work->weights.was_rigid ||
           move_primitive(work->builder, primitive, work->into_bind_space, work->done, error);
}

/* A mesh that other nodes show too is copied. */
static json_t *own_mesh(const patcher *work, json_t *node)
{
    int32_t index = gltf_link(node, "mesh");
    if (work->mesh_uses[index]-- > 1) {
        index = gltf_add(work->builder, "meshes",
                         json_deep_copy(gltf_added(work->builder, "meshes", index)));
        gltf_set(work->builder, node, "mesh", json_integer(index));
    }
    return gltf_added(work->builder, "meshes", index);
}

static bool patch_node(patcher *work, fln_error *error)
{
    json_t *node = gltf_added(work->builder, "nodes", node_of(work, work->weights.node));
    const json_t *primitives = json_object_get(own_mesh(work, node), "primitives");
    json_auto_t *done = json_object();
    work->done = done;
    bool is_patched = patch_skin(work, node, error);
    for (size_t i = 0; is_patched && !work->builder->failed && i < json_array_size(primitives);
         i++) {
        is_patched = patch_primitive(work, json_array_get(primitives, i), error);
    }
    return is_patched && (!work->builder->failed || fail_memory(error));
}

bool patch_gltf(const fln_rigged *rigged, gltf_builder *builder, fln_error *error)
{
    gltf_document *document = builder->base;
    arena *memory = &document->memory;
    const size_t mesh_count = gltf_count(document, "meshes");
    patcher work = {rigged, builder, document,
                    .first_joints = ARENA_NEW(memory, uint32_t, gltf_count(document, "skins")),
                    .mesh_uses = ARENA_NEW(memory, uint32_t, mesh_count)};
    if (memory->failed) {
        return fail_memory(error);
    }
    for (int32_t node = 0; (size_t)node < document->node_count; node++) {
        const size_t mesh = (size_t)gltf_link(gltf_item(document, "nodes", node), "mesh");
        if (mesh < mesh_count) {
            work.mesh_uses[mesh]++;
        }
    }
    add_nodes(&work);
    for (uint32_t next = 0; next_node_weights(rigged, &next, &work.weights, memory);) {
        if (!patch_node(&work, error)) {
            return false;
        }
    }
    return !memory->failed || fail_memory(error);
}
