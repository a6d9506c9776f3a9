#include "formats/gltf/export.h"

#include "base/json.h"
#include "formats/gltf/mmd_extras.h"
#include "model/transform.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_SKIN_JOINTS = UINT16_MAX + 1 };

typedef struct exporter {
    gltf_builder *builder;
    const fln_asset *asset;
    const fln_mesh *meshes; /* the asset's, in the order that they are written */
    arena *memory;
    bool has_meshes; /* whether they are written */
    int32_t *morph_nodes;
    bool *holds_mesh;       /* for each bone */
    uint32_t *joint_places; /* for each bone, 1 + its place in the skin being made, or 0 */
    buffer joints;          /* that skin's nodes */
    buffer inverse_binds;
} exporter;

static size_t joint_count(const exporter *work)
{
    return work->joints.size / sizeof(int32_t);
}

static const int32_t *joint_nodes(const exporter *work)
{
    return (const int32_t *)work->joints.data;
}

static const matrix *inverse_bind_at(const exporter *work, size_t place)
{
    return (const matrix *)work->inverse_binds.data + place;
}

static bool skin_failed(const exporter *work)
{
    return work->joints.failed || work->inverse_binds.failed;
}

static bool same_matrix(const matrix *a, const matrix *b)
{
    for (size_t i = 0; i < COUNT_OF(a->values); i++) {
        if (a->values[i] != b->values[i]) {
            return false;
        }
    }
    return true;
}

/* A skin lists a node once, so a bone that is bound in two ways gets a child for the second. */
static size_t place_joint(exporter *work, int32_t bone, const float inverse_bind[16])
{
    matrix affine;
    memcpy(affine.values, inverse_bind, sizeof affine);
    for (size_t column = 0; column < 4; column++) {
        affine.columns[column][3] = column == 3;
    }
    const size_t known = work->joint_places[bone];
    if (skin_failed(work) || (known && same_matrix(inverse_bind_at(work, known - 1), &affine))) {
        return known - 1;
    }
    const int32_t node = known ? gltf_add_node(work->builder, NULL, bone, NULL) : bone;
    const size_t place = joint_count(work);
    buffer_append(&work->joints, &node, sizeof node);
    buffer_append(&work->inverse_binds, &affine, sizeof affine);
    work->joint_places[bone] = known ? (uint32_t)known : (uint32_t)place + 1;
    return place;
}

/* Readers make bones only of joints, and the end of a chain often has no weight. */
static void add_unweighted_descendants(exporter *work)
{
    const fln_rig *rig = work->asset->rig;
    for (size_t place = 0; !skin_failed(work) && place < joint_count(work); place++) {
        const int32_t node = joint_nodes(work)[place];
        matrix parent_bind = *inverse_bind_at(work, place);
        for (int32_t child = (uint32_t)node < rig->bone_count ? rig->first_children[node]
                                                              : FLN_NONE;
             child != FLN_NONE; child = rig->next_siblings[child]) {
            matrix bind;
            transform_to_matrix(&rig->rest[child], bind.columns);
            glm_mat4_inv(bind.columns, bind.columns);
            glm_mat4_mul(bind.columns, parent_bind.columns, bind.columns);
            if (!work->joint_places[child] && !work->holds_mesh[child] &&
                floats_are_finite(bind.values, 16)) {
                place_joint(work, child, bind.values);
            }
        }
    }
}

static int32_t finish_skin(exporter *work)
{
    gltf_builder *builder = work->builder;
    add_unweighted_descendants(work);
    builder->failed |= skin_failed(work);
    json_t *skin = json_pack("{s:i}", "inverseBindMatrices",
                             gltf_add_floats(builder, (const float *)work->inverse_binds.data,
                                             joint_count(work), 16, GLTF_USE_DATA));
    for (size_t place = 0; place < joint_count(work); place++) {
        const int32_t node = joint_nodes(work)[place];
        gltf_append(builder, skin, "joints", json_integer(node));
        if ((uint32_t)node < work->asset->rig->bone_count) {
            work->joint_places[node] = 0;
        }
    }
    work->joints.size = 0;
    work->inverse_binds.size = 0;
    return gltf_add(builder, "skins", skin);
}

static json_t *export_primitive(exporter *work, const fln_mesh *mesh)
{
    uint16_t *places = ARENA_NEW(work->memory, uint16_t, mesh->joint_count);
    if (!places) {
        return NULL;
    }
    for (size_t i = 0; i < mesh->joint_count; i++) {
        places[i] = (uint16_t)place_joint(work, mesh->joint_bones[i], mesh->inverse_binds + 16 * i);
    }
    return gltf_export_primitive(work->builder, work->asset, mesh, places);
}

static json_t *start_mesh(gltf_builder *builder, const fln_mesh *mesh)
{
    json_t *entry = json_pack("{s:s}", "name", mesh->name);
    for (size_t i = 0; i < mesh->morph_count; i++) {
        gltf_append(builder, entry, "weights", json_from_float(mesh->morph_weights[i]));
        gltf_append(builder, gltf_member(builder, entry, "extras"), "targetNames",
                    json_string(mesh->morph_names[i]));
    }
    return entry;
}

/* A node has one mesh, so another on the same bone gets a node of its own. */
static json_t *node_for(exporter *work, const fln_mesh *mesh)
{
    int32_t node = mesh->bone;
    if (json_object_get(gltf_added(work->builder, "nodes", node), "mesh")) {
        node = gltf_add_node(work->builder, mesh->name, mesh->bone, NULL);
    }
    if (mesh->morph_count > 0 && work->morph_nodes[mesh->bone] == FLN_NONE) {
        work->morph_nodes[mesh->bone] = node;
    }
    return gltf_added(work->builder, "nodes", node);
}

static bool can_share_mesh(const fln_mesh *first, const fln_mesh *other)
{
    return first->bone == other->bone && first->morph_count == other->morph_count &&
           (first->joint_count > 0) == (other->joint_count > 0);
}

typedef struct mesh_rank {
    uint32_t leader; /* the mesh that it is written right after */
    uint32_t index;
} mesh_rank;

static int compare_ranks(const void *a, const void *b)
{
    const mesh_rank *first = a;
    const mesh_rank *second = b;
    return first->leader != second->leader ? (int)first->leader - (int)second->leader
                                           : (int)first->index - (int)second->index;
}

/* One channel keys the morph weights of one node, so a bone's meshes with morph targets are brought
 * together, to share one. */
static const fln_mesh *order_meshes(const fln_asset *asset, arena *memory)
{
    uint32_t *leaders = ARENA_NEW(memory, uint32_t, asset->rig->bone_count); /* 1 + an index */
    mesh_rank *ranks = ARENA_NEW(memory, mesh_rank, asset->mesh_count);
    fln_mesh *ordered = ARENA_NEW(memory, fln_mesh, asset->mesh_count);
    if (memory->failed) {
        return NULL;
    }
    for (uint32_t index = 0; index < asset->mesh_count; index++) {
        const fln_mesh *mesh = &asset->meshes[index];
        if (mesh->morph_count > 0 && leaders[mesh->bone] == 0) {
            leaders[mesh->bone] = index + 1;
        }
        ranks[index] = (mesh_rank){mesh->morph_count > 0 ? leaders[mesh->bone] - 1 : index, index};
    }
    qsort(ranks, asset->mesh_count, sizeof *ranks, compare_ranks);
    for (uint32_t index = 0; index < asset->mesh_count; index++) {
        ordered[index] = asset->meshes[ranks[index].index];
    }
    return ordered;
}

static bool export_meshes(exporter *work, fln_error *error)
{
    gltf_builder *builder = work->builder;
    const fln_mesh *end = work->meshes + work->asset->mesh_count;
    for (const fln_mesh *mesh = work->meshes; mesh < end;) {
        if (mesh->triangle_count == 0) {
            mesh++;
            continue;
        }
        const fln_mesh *first = mesh;
        json_t *entry = start_mesh(builder, first);
        for (; mesh < end && mesh->triangle_count > 0 && can_share_mesh(first, mesh); mesh++) {
            gltf_append(builder, entry, "primitives", export_primitive(work, mesh));
        }
        json_t *node = node_for(work, first);
        gltf_set(builder, node, "mesh", json_integer(gltf_add(builder, "meshes", entry)));
        if (joint_count(work) > MAX_SKIN_JOINTS) {
            return fail(error, FLN_ERROR_LIMIT, "mesh \"%s\" has more than glTF's %d joints",
                        first->name, MAX_SKIN_JOINTS);
        }
        if (first->joint_count > 0) {
            gltf_set(builder, node, "skin", json_integer(finish_skin(work)));
        }
    }
    return true;
}

/* Motion without a mesh still opens as a skeleton if its nodes are a skin's joints. */
static void export_bare_skeleton(exporter *work)
{
    const fln_rig *rig = work->asset->rig;
    for (uint32_t bone = 0; bone < rig->bone_count; bone++) {
        matrix bind = rig->rest_matrices[bone];
        glm_mat4_inv(bind.columns, bind.columns);
        if (rig->parents[bone] == FLN_NONE && floats_are_finite(bind.values, 16)) {
            place_joint(work, (int32_t)bone, bind.values);
            finish_skin(work);
        }
    }
}

/* For each bone, the top-level bone of its tree. */
static int32_t *find_tops(const exporter *work)
{
    const fln_rig *rig = work->asset->rig;
    int32_t *tops = ARENA_NEW(work->memory, int32_t, rig->bone_count);
    for (uint32_t bone = 0; tops && bone < rig->bone_count; bone++) {
        tops[bone] = rig->parents[bone] == FLN_NONE ? (int32_t)bone : tops[rig->parents[bone]];
    }
    return tops;
}

/* One skin for each tree that has joints. A bone is bound as in the first mesh that uses it. */
static void export_skins_alone(exporter *work)
{
    const fln_asset *asset = work->asset;
    const fln_rig *rig = asset->rig;
    const float **binds = ARENA_NEW(work->memory, const float *, rig->bone_count);
    for (uint32_t index = asset->mesh_count; binds && index-- > 0;) {
        const fln_mesh *mesh = &asset->meshes[index];
        for (size_t i = 0; i < mesh->joint_count; i++) {
            binds[mesh->joint_bones[i]] = mesh->inverse_binds + 16 * i;
        }
    }
    /* Loaded bones are in depth-first order; a host's may take more skins. */
    const int32_t *tops = find_tops(work);
    for (uint32_t bone = 0; binds && tops && bone < rig->bone_count; bone++) {
        if (binds[bone]) {
            place_joint(work, (int32_t)bone, binds[bone]);
        }
        if (joint_count(work) > 0 &&
            (bone + 1 == rig->bone_count || tops[bone + 1] != tops[bone])) {
            finish_skin(work);
        }
    }
    work->builder->failed |= skin_failed(work);
}

static bool skins_span_trees(const exporter *work)
{
    const fln_asset *asset = work->asset;
    const int32_t *tops = find_tops(work);
    const fln_mesh *first = work->meshes;
    for (const fln_mesh *mesh = first; tops && mesh < work->meshes + asset->mesh_count; mesh++) {
        first = can_share_mesh(first, mesh) ? first : mesh;
        for (size_t i = 0; i < mesh->joint_count; i++) {
            if (tops[mesh->joint_bones[i]] != tops[first->joint_bones[0]]) {
                return true;
            }
        }
    }
    return false;
}

/* The joints of a skin must have a common ancestor. */
static void gather_under_one_root(gltf_builder *builder)
{
    json_t *scene = gltf_added(builder, "scenes", 0);
    json_t *root =
        json_pack("{s:s,s:O}", "name", "Scene", "children", json_object_get(scene, "nodes"));
    gltf_set(builder, scene, "nodes", json_pack("[i]", gltf_add(builder, "nodes", root)));
}

static bool export_parts(exporter *work, int32_t *nodes, fln_error *error)
{
    const fln_asset *asset = work->asset;
    const fln_rig *rig = asset->rig;
    for (uint32_t bone = 0; bone < rig->bone_count; bone++) {
        nodes[bone] =
            gltf_add_node(work->builder, rig->names[bone], rig->parents[bone], &rig->rest[bone]);
        work->morph_nodes[bone] = FLN_NONE;
    }
    mmd_extras_write(work->builder, asset);
    for (uint32_t i = 0; i < asset->mesh_count; i++) {
        work->holds_mesh[asset->meshes[i].bone] = true;
    }
    if (skins_span_trees(work)) {
        gather_under_one_root(work->builder);
    }
    if (asset->mesh_count == 0) {
        export_bare_skeleton(work);
    }
    if (!work->has_meshes) {
        export_skins_alone(work);
        return true;
    }
    gltf_export_materials(work->builder, asset);
    return export_meshes(work, error);
}

static bool export_document(gltf_builder *builder, const fln_asset *asset, bool has_meshes,
                            arena *memory, gltf_targets *targets, fln_error *error)
{
    const size_t count = asset->rig->bone_count;
    int32_t *nodes = ARENA_NEW(memory, int32_t, count);
    exporter work = {.builder = builder,
                     .asset = asset,
                     .meshes = order_meshes(asset, memory),
                     .memory = memory,
                     .has_meshes = has_meshes,
                     .morph_nodes = ARENA_NEW(memory, int32_t, count),
                     .holds_mesh = ARENA_NEW(memory, bool, count),
                     .joint_places = ARENA_NEW(memory, uint32_t, count),
                     .joints = {.context = builder->context},
                     .inverse_binds = {.context = builder->context}};
    *targets = (gltf_targets){nodes, work.morph_nodes};
    const bool exported = !memory->failed && export_parts(&work, nodes, error);
    buffer_free(&work.joints);
    buffer_free(&work.inverse_binds);
    return memory->failed ? fail_memory(error) : exported;
}

bool gltf_export_asset(gltf_builder *builder, const fln_asset *asset, arena *memory,
                       gltf_targets *targets, fln_error *error)
{
    return export_document(builder, asset, true, memory, targets, error);
}

bool gltf_export_skeleton(gltf_builder *builder, const fln_asset *asset, arena *memory,
                          gltf_targets *targets, fln_error *error)
{
    return export_document(builder, asset, false, memory, targets, error);
}
