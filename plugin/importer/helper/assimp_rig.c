/* assimp's nodes as bones; declared in assimp_scene.h. */
#include "importer/helper/assimp_scene.h"

#include "model/transform.h"

#include <stdlib.h>
#include <string.h>

struct node_entry {
    const char *key;
    int32_t bone;
};

static int compare_entries(const void *a, const void *b)
{
    const struct node_entry *first = a;
    const struct node_entry *second = b;
    const int order = strcmp(first->key, second->key);
    return order ? order : first->bone - second->bone;
}

bool node_map_create(import_job *job, const char *const *keys, node_map *map, fln_error *error)
{
    *map = (node_map){.entries = ARENA_NEW(&job->memory, struct node_entry, job->scene.bone_count)};
    if (!map->entries) {
        return fail_memory(error);
    }
    for (uint32_t bone = 0; bone < job->scene.bone_count; bone++) {
        if (keys[bone]) {
            map->entries[map->count++] = (struct node_entry){keys[bone], (int32_t)bone};
        }
    }
    qsort(map->entries, map->count, sizeof *map->entries, compare_entries);
    return true;
}

int32_t node_map_find(const node_map *map, const char *key)
{
    uint32_t low = 0;
    uint32_t high = map->count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (strcmp(map->entries[middle].key, key) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    const bool found = low < map->count && strcmp(map->entries[low].key, key) == 0;
    return found ? map->entries[low].bone : FLN_NONE;
}

node_list assimp_nodes(import_job *job, const struct aiScene *scene)
{
    SCRATCH_BUFFER(waiting, job->context);
    SCRATCH_BUFFER(found, job->context);
    listed_node next = {scene->mRootNode, FLN_NONE};
    buffer_append(&waiting, &next, sizeof next);
    size_t count = 0;
    for (; waiting.size > 0; count++) {
        waiting.size -= sizeof next;
        memcpy(&next, waiting.data + waiting.size, sizeof next);
        buffer_append(&found, &next, sizeof next);
        for (unsigned i = next.node->mNumChildren; i-- > 0;) {
            const listed_node child = {next.node->mChildren[i], (int32_t)count};
            buffer_append(&waiting, &child, sizeof child);
        }
    }
    job->memory.failed |= waiting.failed || found.failed;
    return (node_list){count, memcpy(JOB_NEW(job, listed_node, count), found.data, found.size)};
}

bool assimp_rig(import_job *job, const struct aiScene *scene, bool skip_root, fln_error *error)
{
    const node_list nodes = assimp_nodes(job, scene);
    if (!job_reserve_bones(job, nodes.count - skip_root, error)) {
        return false;
    }
    imported_scene *own = &job->scene;
    for (size_t bone = 0; bone < own->bone_count; bone++) {
        const listed_node *listed = &nodes.items[bone + skip_root];
        float local[16];
        assimp_matrix(&listed->node->mTransformation, local);
        transform_from_matrix(local, &own->rest[bone]);
        own->names[bone] = listed->node->mName.data;
        own->parents[bone] = listed->parent - skip_root;
        own->bone_nodes[bone] = FLN_NONE;
    }
    return true;
}
