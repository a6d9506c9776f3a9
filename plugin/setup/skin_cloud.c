#include "setup/skin_cloud.h"

#include "model/skin.h"

enum { MOST_POINTS = 60000 };

typedef struct unsorted_points {
    uint32_t count;
    uint32_t *vertices;
    int32_t *bones;
    vec3 *points;
} unsorted_points;

static int32_t strongest_bone(const fln_mesh *mesh, uint32_t vertex)
{
    if (mesh->joint_count == 0) {
        return mesh->bone;
    }
    const size_t first = (size_t)vertex * mesh->influence_count;
    size_t best = first;
    for (size_t at = first + 1; at < first + mesh->influence_count; at++) {
        /* A tie goes by the bones, as formats list a vertex's joints in different orders. */
        const bool is_earlier =
            mesh->joint_bones[mesh->joints[at]] < mesh->joint_bones[mesh->joints[best]];
        const float lead = mesh->weights[at] - mesh->weights[best];
        best = lead > (is_earlier ? -1e-5F : 1e-5F) ? at : best;
    }
    return mesh->joint_bones[mesh->joints[best]];
}

static void sample_mesh(const fln_asset *asset, const fln_mesh *mesh, uint32_t stride,
                        arena *memory, unsorted_points *found)
{
    mesh_pose pose = mesh_pose_create(memory, mesh);
    if (memory->failed || (mesh->joint_count == 0 && mesh->bone == FLN_NONE)) {
        return;
    }
    const uint32_t first = found->count;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex += stride) {
        found->vertices[found->count] = vertex;
        found->bones[found->count++] = strongest_bone(mesh, vertex);
    }
    mesh_pose_set(&pose, asset->rig->rest_matrices, NULL, 0);
    skin_vertices(asset->base.context, &pose, found->vertices + first, found->count - first,
                  (float *)(found->points + first), NULL);
}

static void sort_by_bone(const unsorted_points *found, uint32_t bone_count, skin_cloud *cloud)
{
    for (uint32_t index = 0; index < found->count; index++) {
        cloud->starts[found->bones[index]] += floats_are_finite(found->points[index], 3);
    }
    for (uint32_t bone = 1; bone <= bone_count; bone++) {
        cloud->starts[bone] += cloud->starts[bone - 1];
    }
    cloud->count = cloud->starts[bone_count];
    for (uint32_t index = 0; index < found->count; index++) {
        if (floats_are_finite(found->points[index], 3)) {
            glm_vec3_copy(found->points[index],
                          cloud->points[--cloud->starts[found->bones[index]]]);
        }
    }
}

bool skin_cloud_make(const fln_asset *asset, arena *memory, skin_cloud *cloud, fln_error *error)
{
    uint64_t total = 0;
    for (uint32_t index = 0; index < asset->mesh_count; index++) {
        total += asset->meshes[index].vertex_count;
    }
    const uint32_t stride = (uint32_t)(total / MOST_POINTS) + 1;
    const size_t room = total / stride + asset->mesh_count;
    unsorted_points found = {.vertices = ARENA_NEW(memory, uint32_t, room),
                             .bones = ARENA_NEW(memory, int32_t, room),
                             .points = ARENA_NEW(memory, vec3, room)};
    *cloud = (skin_cloud){.points = ARENA_NEW(memory, vec3, room),
                          .starts = ARENA_NEW(memory, uint32_t, asset->rig->bone_count + 1),
                          .values = ARENA_NEW(memory, float, room)};
    for (uint32_t index = 0; index < asset->mesh_count; index++) {
        sample_mesh(asset, &asset->meshes[index], stride, memory, &found);
    }
    if (memory->failed) {
        return fail_memory(error);
    }
    sort_by_bone(&found, asset->rig->bone_count, cloud);
    return true;
}
