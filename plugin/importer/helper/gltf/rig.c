#include "importer/helper/gltf/parts.h"

#include "model/transform.h"

typedef struct node_walk {
    import_job *job;
    gltf_document *document;
    int32_t *node_parents;
    int32_t *waiting;
    uint32_t placed;
} node_walk;

static const json_t *children_of(const node_walk *walk, int32_t node)
{
    return json_object_get(gltf_item(walk->document, "nodes", node), "children");
}

static bool find_parents(const node_walk *walk, fln_error *error)
{
    const size_t count = walk->document->node_count;
    for (size_t node = 0; node < count; node++) {
        walk->node_parents[node] = FLN_NONE;
    }
    for (int32_t node = 0; (size_t)node < count; node++) {
        const json_t *children = children_of(walk, node);
        for (size_t i = 0; i < json_array_size(children); i++) {
            const uint32_t child = (uint32_t)gltf_index(json_array_get(children, i));
            if (child >= count || walk->node_parents[child] != FLN_NONE) {
                return fail(error, FLN_ERROR_FORMAT,
                            "the file is damaged: node %d has a child that %s", node,
                            child >= count ? "does not exist" : "has two parents");
            }
            walk->node_parents[child] = node;
        }
    }
    return true;
}

static fln_transform transform_of(const json_t *node)
{
    fln_transform transform = TRANSFORM_IDENTITY;
    float values[16];
    if (gltf_numbers(json_object_get(node, "matrix"), values, COUNT_OF(values))) {
        transform_from_matrix(values, &transform);
    }
    gltf_numbers(json_object_get(node, "translation"), transform.translation, 3);
    gltf_numbers(json_object_get(node, "rotation"), transform.rotation, 4);
    gltf_numbers(json_object_get(node, "scale"), transform.scale, 3);
    return transform;
}

static void place_node(node_walk *walk, int32_t node)
{
    imported_scene *scene = &walk->job->scene;
    const json_t *entry = gltf_item(walk->document, "nodes", node);
    const char *name = gltf_text(entry, "name");
    const uint32_t bone = walk->placed++;
    walk->document->node_bones[node] = (int32_t)bone;
    scene->bone_nodes[bone] = node;
    scene->names[bone] = name[0] ? name : arena_format(&walk->job->memory, "node_%d", node);
    scene->parents[bone] = gltf_node_bone(walk->document, walk->node_parents[node]);
    scene->rest[bone] = transform_of(entry);
}

/* Does nothing unless `root` is a top-level node that has no bone yet. */
static void place_tree(node_walk *walk, int32_t root)
{
    if ((size_t)root >= walk->document->node_count || walk->node_parents[root] != FLN_NONE ||
        walk->document->node_bones[root] != FLN_NONE) {
        return;
    }
    size_t waiting = 0;
    walk->waiting[waiting++] = root;
    while (waiting > 0) {
        const int32_t node = walk->waiting[--waiting];
        const json_t *children = children_of(walk, node);
        place_node(walk, node);
        for (size_t i = json_array_size(children); i-- > 0;) {
            walk->waiting[waiting++] = gltf_index(json_array_get(children, i));
        }
    }
}

bool gltf_import_rig(import_job *job, gltf_document *document, uint32_t *shown, fln_error *error)
{
    const size_t count = document->node_count;
    node_walk walk = {job, document, JOB_NEW(job, int32_t, count), JOB_NEW(job, int32_t, count)};
    if (!job_reserve_bones(job, count, error) || !find_parents(&walk, error)) {
        return false;
    }
    const int32_t chosen = gltf_link(document->root, "scene");
    const json_t *roots =
        json_object_get(gltf_item(document, "scenes", chosen == FLN_NONE ? 0 : chosen), "nodes");
    for (size_t i = 0; i < json_array_size(roots); i++) {
        place_tree(&walk, gltf_index(json_array_get(roots, i)));
    }
    *shown = walk.placed > 0 ? walk.placed : (uint32_t)count;
    for (int32_t node = 0; (size_t)node < count; node++) {
        place_tree(&walk, node);
    }
    return walk.placed == count ||
           fail(error, FLN_ERROR_FORMAT, "the file is damaged: a node is its own ancestor");
}
