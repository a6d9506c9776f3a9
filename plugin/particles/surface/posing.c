#include "particles/surface/posing.h"

#include "base/lanes_geometry.h"

surface_pose surface_pose_create(arena *memory, const fln_asset *asset, const dissolve_field *field)
{
    const surface_pose pose = {asset, ARENA_NEW(memory, mesh_pose, asset->mesh_count),
                               ARENA_NEW(memory, size_t, asset->mesh_count)};
    size_t morphs = 0;
    for (uint32_t i = 0; i < asset->mesh_count && !memory->failed; i++) {
        if (field->bind_positions[i]) {
            pose.meshes[i] = mesh_pose_create(memory, &asset->meshes[i]);
        }
        pose.first_morphs[i] = morphs;
        morphs += asset->meshes[i].morph_count;
    }
    return pose;
}

void surface_pose_set(surface_pose *pose, uint32_t mesh, const scene_moment *moment)
{
    mesh_pose *posed = &pose->meshes[mesh];
    mesh_pose_set(posed, moment->matrices, moment->clip, moment->clip_time);
    if (moment->has_morph_weights && posed->mesh->morph_count) {
        memcpy(posed->morph_weights, moment->morph_weights + pose->first_morphs[mesh],
               posed->mesh->morph_count * sizeof *posed->morph_weights);
    }
}

static void pose_on_one_mesh(const fln_context *context, const surface_pose *pose,
                             const surface_point *points, uint32_t count, float *positions,
                             float *normals)
{
    uint32_t vertices[3 * POINT_BATCH] = {0};
    float corner_positions[9 * POINT_BATCH];
    float corner_normals[9 * POINT_BATCH];
    for (size_t i = 0; i < count; i++) {
        memcpy(&vertices[3 * i], point_corners(pose->asset, &points[i]), 3 * sizeof *vertices);
    }
    skin_vertices(context, &pose->meshes[points->mesh], vertices, 3 * count, corner_positions,
                  normals ? corner_normals : NULL);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t corners[3] = {3 * i, 3 * i + 1, 3 * i + 2};
        point_blend(&points[i], corner_positions, corners, 3, &positions[corners[0]]);
        if (normals) {
            float *normal = &normals[corners[0]];
            point_blend(&points[i], corner_normals, corners, 3, normal);
            v3_store(normal, 1, v3_normalize(v3_splat(normal)));
        }
    }
}

void surface_pose_points(const fln_context *context, const surface_pose *pose,
                         const surface_point *points, uint32_t count, float *positions,
                         float *normals)
{
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && points[end].mesh == points[first].mesh) {
            end++;
        }
        pose_on_one_mesh(context, pose, &points[first], end - first, &positions[3 * (size_t)first],
                         normals ? &normals[3 * (size_t)first] : NULL);
    }
}
