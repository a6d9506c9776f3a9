/* Adds a model for each new bone and a cluster for each that moves a mesh, and rewrites the old
 * clusters' weights. A cluster's Transform is its inverse bind matrix, and its TransformLink is its
 * bone's matrix in the bind pose. Matrices here are in the file's units. */
#include "rigging/write/write.h"

#include "base/bounds.h"
#include "formats/fbx/array.h"
#include "formats/fbx/surfaces.h"
#include "formats/fbx/textures.h"
#include "model/transform.h"
#include "rigging/bound.h"

#include <string.h>

enum { SKIN_VERSION = 101, CLUSTER_VERSION = 100, SKIN_ACCURACY = 50 };

typedef struct cluster {
    fbx_node *node; /* NULL for one that is still to be added */
    uint32_t count;
    int32_t *vertices;
    double *weights;
    bool is_changed;
} cluster;

typedef struct patcher {
    const fln_rigged *rigged;
    arena *memory;
    fbx_scene scene;
    fbx_editor editor;
    const fbx_node **models; /* for each bone */
    /* The rest is of one mesh. */
    node_weights weights;
    const fbx_model *model;
    const fbx_object *geometry;
    uint32_t old_count;
    cluster *clusters; /* the old ones, and then one for each new bone */
    uint32_t vertex_count;
    uint32_t *starts; /* where each vertex's influences start */
    uint32_t *counts;
    influence *influences;
} patcher;

static const fbx_model *model_of(const patcher *work, int32_t bone)
{
    return &work->scene.models[work->rigged->before->source->bone_nodes[bone]];
}

static void add_models(patcher *work)
{
    const fln_rig *rig = work->rigged->after->rig;
    const source_file *source = work->rigged->before->source;
    for (uint32_t bone = 0; bone < rig->bone_count; bone++) {
        if (bone >= source->bone_count) {
            const fln_transform rest = fbx_to_file(&work->scene, false, rig->rest[bone]);
            work->models[bone] = fbx_edit_add_model(&work->editor, rig->names[bone], true,
                                                    work->models[rig->parents[bone]], &rest);
        } else if (source->bone_nodes[bone] != FLN_NONE) {
            work->models[bone] = model_of(work, (int32_t)bone)->object->node;
        }
    }
}

static bool read_matrix(const patcher *work, const fbx_object *owner, const char *name,
                        matrix *result)
{
    fbx_numbers numbers = {0};
    if (!owner || !fbx_read_numbers(work->memory, owner->node, name, &numbers, &(fln_error){0})) {
        return false;
    }
    for (uint32_t i = 0; i < numbers.count && i < COUNT_OF(result->values); i++) {
        result->values[i] = (float)numbers.values[i];
    }
    return numbers.count == COUNT_OF(result->values);
}

static void add_matrix(patcher *work, fbx_node *owner, const char *name, matrix given)
{
    double *values = ARENA_NEW(work->memory, double, COUNT_OF(given.values));
    for (size_t i = 0; values && i < COUNT_OF(given.values); i++) {
        values[i] = (double)given.values[i];
    }
    fbx_add(work->editor.tree, owner, name,
            FBX_VALUES(fbx_array('d', values, COUNT_OF(given.values))));
}

/* Where the mesh was when it was bound: as its own skin says, or else as a bone above it does. */
static matrix mesh_as_bound(const patcher *work)
{
    const fbx_object *skin = fbx_skin_of(work->geometry);
    const fbx_object *own = skin ? fbx_first_child(skin, "Deformer", "Cluster") : NULL;
    matrix link;
    matrix below = {.columns = GLM_MAT4_IDENTITY_INIT};
    if (read_matrix(work, own, "TransformLink", &link) &&
        read_matrix(work, own, "Transform", &below)) {
        return matrix_product(link, below);
    }
    for (const fbx_model *model = work->model;; model = &work->scene.models[model->parent]) {
        if (read_matrix(work, fbx_first_parent(model->object, "Deformer", "Cluster"),
                        "TransformLink", &link)) {
            return matrix_product(link, below);
        }
        const fln_transform local = fbx_model_transform(model, &model->rest);
        transform_to_matrix(&local, link.columns);
        below = matrix_product(link, below);
        if (model->parent == FLN_NONE) {
            return below;
        }
    }
}

static bool read_cluster(patcher *work, fbx_node *node, fln_error *error)
{
    fbx_numbers vertices;
    fbx_numbers weights;
    if (!fbx_read_numbers(work->memory, node, "Indexes", &vertices, error) ||
        !fbx_read_numbers(work->memory, node, "Weights", &weights, error)) {
        return false;
    }
    cluster *read = &work->clusters[work->old_count++];
    *read = (cluster){node, .vertices = ARENA_NEW(work->memory, int32_t, vertices.count),
                      .weights = weights.values};
    for (uint32_t i = 0; read->vertices && i < vertices.count && i < weights.count; i++) {
        if (vertices.values[i] >= 0 && vertices.values[i] < work->vertex_count) {
            read->vertices[read->count] = (int32_t)vertices.values[i];
            read->weights[read->count++] = weights.values[i];
        }
    }
    return read->vertices || fail_memory(error);
}

/* A rigid mesh gets one cluster that holds all of it. */
static bool hold_rigidly(patcher *work, fln_error *error)
{
    cluster *holder = &work->clusters[work->old_count++];
    *holder =
        (cluster){NULL, work->vertex_count, ARENA_NEW(work->memory, int32_t, work->vertex_count),
                  ARENA_NEW(work->memory, double, work->vertex_count), true};
    for (uint32_t vertex = 0; vertex < holder->count && !work->memory->failed; vertex++) {
        holder->vertices[vertex] = (int32_t)vertex;
        holder->weights[vertex] = 1;
    }
    return !work->memory->failed || fail_memory(error);
}

static bool read_clusters(patcher *work, fln_error *error)
{
    const fbx_object *skin = fbx_skin_of(work->geometry);
    size_t most = 1 + (size_t)work->rigged->bone_count;
    for (const fbx_link *link = skin ? skin->children : NULL; link; link = link->next_child) {
        most++;
    }
    work->old_count = 0;
    work->clusters = ARENA_NEW(work->memory, cluster, most);
    if (!work->clusters) {
        return fail_memory(error);
    }
    if (work->weights.was_rigid || !skin) {
        return hold_rigidly(work, error);
    }
    FBX_EACH_CHILD_LINK (link, skin) {
        if (fbx_object_is(link->child, "Deformer", "Cluster") &&
            fbx_first_child(link->child, "Model", NULL) &&
            !read_cluster(work, link->child->node, error)) {
            return false;
        }
    }
    return true;
}

/* Lists by vertex the old weights of those that change, and takes them out of the clusters. The
 * others stay exactly as they are. */
static void take_old_weights(patcher *work, const added_weights *const *added)
{
    cluster *const end = work->clusters + work->old_count;
    for (const cluster *old = work->clusters; old < end; old++) {
        for (uint32_t i = 0; i < old->count; i++) {
            work->starts[old->vertices[i] + 1] += added[old->vertices[i]] != NULL;
        }
    }
    for (uint32_t vertex = 0; vertex < work->vertex_count; vertex++) {
        work->starts[vertex + 1] += work->starts[vertex] + (added[vertex] ? ADDED_WEIGHTS : 0);
    }
    work->influences = ARENA_NEW(work->memory, influence, work->starts[work->vertex_count]);
    for (cluster *old = work->clusters; work->influences && old < end; old++) {
        uint32_t kept = 0;
        for (uint32_t i = 0; i < old->count; i++) {
            const int32_t vertex = old->vertices[i];
            if (added[vertex]) {
                work->influences[work->starts[vertex] + work->counts[vertex]++] =
                    (influence){(uint32_t)(old - work->clusters), (float)old->weights[i]};
                old->is_changed = true;
            } else {
                old->vertices[kept] = vertex;
                old->weights[kept++] = old->weights[i];
            }
        }
        old->count = kept;
    }
}

/* An old cluster gets back no more than was taken from it, so it has room. */
static void give_new_weights(patcher *work, const added_weights *const *added)
{
    cluster *fresh = work->clusters + work->old_count;
    for (uint32_t vertex = 0; vertex < work->vertex_count; vertex++) {
        for (int i = 0; added[vertex] && i < ADDED_WEIGHTS; i++) {
            fresh[added[vertex]->bones[i]].count++;
        }
    }
    for (uint32_t i = 0; i < work->rigged->bone_count; i++) {
        fresh[i] = (cluster){.vertices = ARENA_NEW(work->memory, int32_t, fresh[i].count),
                             .weights = ARENA_NEW(work->memory, double, fresh[i].count)};
    }
    for (uint32_t vertex = 0; vertex < work->vertex_count && !work->memory->failed; vertex++) {
        influence *list = work->influences + work->starts[vertex];
        const uint32_t count = added[vertex] ? blend_influences(list, work->counts[vertex],
                                                                added[vertex], work->old_count)
                                             : 0;
        for (uint32_t i = 0; i < count; i++) {
            cluster *taker = &work->clusters[list[i].joint];
            taker->vertices[taker->count] = (int32_t)vertex;
            taker->weights[taker->count++] = (double)list[i].weight;
            taker->is_changed = true;
        }
    }
}

static void store_array(patcher *work, fbx_node *owner, const char *name, fbx_value array)
{
    fbx_node *record = fbx_child(owner, name);
    record = record ? record : fbx_add(work->editor.tree, owner, name, NULL, 0);
    fbx_set_values(work->editor.tree, record, &array, 1);
    if (record) {
        record->removed = array.count == 0;
    }
}

static void store_weights(patcher *work, const cluster *stored)
{
    store_array(work, stored->node, "Indexes", fbx_array('i', stored->vertices, stored->count));
    store_array(work, stored->node, "Weights", fbx_array('d', stored->weights, stored->count));
}

static void add_to_pose(patcher *work, const fbx_object *pose, const fbx_node *model, matrix bound)
{
    fbx_node *count = fbx_child(pose->node, "NbPoseNodes");
    fbx_node *entry = fbx_add_block(work->editor.tree, pose->node, "PoseNode");
    fbx_add(work->editor.tree, entry, "Node", FBX_VALUES(fbx_int64(fbx_integer(model, 0, 0))));
    add_matrix(work, entry, "Matrix", bound);
    if (count) {
        fbx_set_value(count, 0, fbx_int32((int32_t)(fbx_integer(count, 0, 0) % INT32_MAX + 1)));
    }
}

/* The bind pose that lists a model, or NULL. */
static const fbx_object *pose_with(const fbx_graph *graph, const fbx_node *model)
{
    for (const fbx_object *pose = graph->objects; pose < graph->objects + graph->object_count;
         pose++) {
        FBX_EACH_CHILD (entry, fbx_object_is(pose, "Pose", "BindPose") ? pose->node : NULL) {
            if (fbx_integer(fbx_child(entry, "Node"), 0, 0) == fbx_integer(model, 0, 0)) {
                return pose;
            }
        }
    }
    return NULL;
}

static void pose_model(patcher *work, int32_t bone, matrix bound)
{
    const fbx_graph *graph = &work->scene.graph;
    const int32_t parent = work->rigged->after->rig->parents[bone];
    const fbx_object *pose =
        parent == FLN_NONE || !work->models[parent] ? NULL : pose_with(graph, work->models[parent]);
    if (pose && !pose_with(graph, work->models[bone])) {
        add_to_pose(work, pose, work->models[bone], bound);
    }
}

/* Each new bone gets one, if only to say where it was bound. */
static void add_cluster(patcher *work, const fbx_node *skin, cluster *added, uint32_t joint,
                        matrix mesh)
{
    const fln_mesh *changed = work->weights.changed;
    const int32_t bone = changed->joint_bones[joint];
    fbx_tree *tree = work->editor.tree;
    matrix inverse_bind;
    memcpy(inverse_bind.values, changed->inverse_binds + 16 * (size_t)joint, sizeof inverse_bind);
    for (int axis = 0; axis < 3; axis++) {
        inverse_bind.columns[3][axis] /= (float)work->scene.metres_per_unit;
    }
    const matrix link = matrix_product(mesh, matrix_inverse(inverse_bind));
    added->node = fbx_edit_add_object(&work->editor, FBX_CLASS_CLUSTER,
                                      work->rigged->after->rig->names[bone], "Cluster");
    fbx_add(tree, added->node, "Version", FBX_VALUES(fbx_int32(CLUSTER_VERSION)));
    fbx_add(tree, added->node, "UserData", FBX_VALUES(fbx_string(""), fbx_string("")));
    store_weights(work, added);
    add_matrix(work, added->node, "Transform", inverse_bind);
    add_matrix(work, added->node, "TransformLink", link);
    fbx_edit_connect(&work->editor, added->node, skin, NULL);
    fbx_edit_connect(&work->editor, work->models[bone], added->node, NULL);
    pose_model(work, bone, link);
}

static const fbx_node *add_skin(patcher *work)
{
    fbx_tree *tree = work->editor.tree;
    fbx_node *skin = fbx_edit_add_object(&work->editor, FBX_CLASS_SKIN, "", "Skin");
    fbx_add(tree, skin, "Version", FBX_VALUES(fbx_int32(SKIN_VERSION)));
    fbx_add(tree, skin, "Link_DeformAcuracy", FBX_VALUES(fbx_double(SKIN_ACCURACY)));
    fbx_edit_connect(&work->editor, skin, work->geometry->node, NULL);
    return skin;
}

static void store_clusters(patcher *work)
{
    const matrix mesh = mesh_as_bound(work);
    const fbx_object *own = fbx_skin_of(work->geometry);
    const fbx_node *skin = own ? own->node : add_skin(work);
    const uint32_t first_joint = work->weights.changed->joint_count - work->rigged->bone_count;
    for (uint32_t i = 0; i < work->old_count; i++) {
        if (!work->clusters[i].node) {
            add_cluster(work, skin, &work->clusters[i], 0, mesh);
            pose_model(work, work->weights.node, mesh);
        } else if (work->clusters[i].is_changed) {
            store_weights(work, &work->clusters[i]);
        }
    }
    for (uint32_t i = 0; i < work->rigged->bone_count; i++) {
        add_cluster(work, skin, &work->clusters[work->old_count + i], first_joint + i, mesh);
    }
}

/* For each control point, its new weights or NULL. */
static const added_weights **match_vertices(patcher *work, fln_error *error)
{
    fbx_numbers points;
    if (!fbx_read_numbers(work->memory, work->geometry->node, "Vertices", &points, error)) {
        return NULL;
    }
    work->vertex_count = points.count / 3;
    work->starts = ARENA_NEW(work->memory, uint32_t, (size_t)work->vertex_count + 1);
    work->counts = ARENA_NEW(work->memory, uint32_t, work->vertex_count);
    const added_weights **added =
        ARENA_NEW(work->memory, const added_weights *, work->vertex_count);
    if (work->memory->failed) {
        fail_memory(error);
        return NULL;
    }
    const fln_transform geometric = fbx_geometric_transform(work->model);
    matrix placed;
    transform_to_matrix(&geometric, placed.columns);
    for (size_t vertex = 0; vertex < work->vertex_count; vertex++) {
        const double *given = points.values + 3 * vertex;
        const float4 point = {(float)given[0], (float)given[1], (float)given[2], 1};
        added[vertex] = node_weights_at(&work->weights, matrix_times(&placed, point) *
                                                            (float)work->scene.metres_per_unit);
    }
    return added;
}

static bool patch_mesh(patcher *work, fln_error *error)
{
    work->model = model_of(work, work->weights.node);
    work->geometry = fbx_first_child(work->model->object, "Geometry", "Mesh");
    if (!work->geometry || fbx_count_parents(work->geometry, FBX_TO_OBJECTS) > 1) {
        return fail(error, FLN_ERROR_UNSUPPORTED,
                    "\"%s\" is an instance, and its weights would change the others too; give it "
                    "a mesh of its own, or write a .glb",
                    work->model->object->name);
    }
    const added_weights *const *added = match_vertices(work, error);
    if (!added || !read_clusters(work, error)) {
        return false;
    }
    take_old_weights(work, added);
    give_new_weights(work, added);
    if (!work->memory->failed) {
        store_clusters(work);
    }
    return !work->memory->failed || fail_memory(error);
}

bool patch_fbx(const fln_rigged *rigged, const char *path, buffer *output, fln_error *error)
{
    const source_file *source = rigged->before->source;
    SCRATCH_ARENA(scratch, rigged->base.context);
    patcher work = {rigged, &scratch,
                    .models =
                        ARENA_NEW(&scratch, const fbx_node *, rigged->after->rig->bone_count)};
    if (!work.models) {
        return fail_memory(error);
    }
    if (!fbx_scene_read(&scratch, source->bytes, source->size, &work.scene, error)) {
        return false;
    }
    work.editor = fbx_edit_start(&work.scene);
    add_models(&work);
    for (uint32_t next = 0; next_node_weights(rigged, &next, &work.weights, &scratch);) {
        if (!patch_mesh(&work, error)) {
            return false;
        }
    }
    fbx_tree *tree = work.editor.tree;
    fbx_add(tree, fbx_edit_section(tree, "FBXHeaderExtension"), "FlounceRigged",
            FBX_VALUES(fbx_string("Rigged by Flounce")));
    if (!fbx_move_textures(&work.editor, source, path, true, error)) {
        return false;
    }
    fbx_edit_finish(&work.editor);
    return scratch.failed ? fail_memory(error) : fbx_tree_write(tree, output, error);
}
