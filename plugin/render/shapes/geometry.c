#include "render/shapes/geometry.h"

#include "base/bounds.h"
#include "base/tasks.h"
#include "model/transform.h"

#include <string.h>

enum { QUAD_FLOATS = 12, QUADS_PER_TASK = 4096 };

static const fln_material plain_material = {.color = {0.62F, 0.6F, 0.57F, 1},
                                            .flags = FLN_MATERIAL_TWO_SIDED,
                                            .roughness = 0.6F,
                                            .texture = FLN_NONE,
                                            .emission_texture = FLN_NONE};

static void *copy_with_spare(arena *memory, const void *values, size_t count)
{
    float *copy = values ? ARENA_NEW(memory, float, count + 2) : NULL;
    return copy ? memcpy(copy, values, count * sizeof(float)) : NULL;
}

static const mipmap *usable_map(const fln_mesh *mesh, const mipmap *textures, int32_t index)
{
    return mesh->uvs && index != FLN_NONE && textures[index].texels ? &textures[index] : NULL;
}

static bool is_alpha_tested(const mesh_part *part)
{
    float least = 1;
    for (size_t vertex = 0; part->mesh->colors && vertex < part->mesh->vertex_count; vertex++) {
        least = glm_min(least, part->mesh->colors[4 * vertex + 3]);
    }
    least *= part->material.color[3];
    least *= part->color_map ? (float)part->color_map->least_alpha / UINT8_MAX : 1;
    return least < (part->material.flags & FLN_MATERIAL_BLEND ? 1 : part->material.alpha_cutoff);
}

static mesh_part create_part(arena *memory, const fln_asset *asset, uint32_t index,
                             const mipmap *textures)
{
    const fln_mesh *mesh = &asset->meshes[index];
    const size_t vertex_count = mesh->vertex_count;
    mesh_part part = {
        .mesh = mesh,
        .index = index,
        .material = mesh->material == FLN_NONE ? plain_material : asset->materials[mesh->material],
        .corners = copy_with_spare(memory, mesh->indices, 3 * (size_t)mesh->triangle_count),
        .uvs = copy_with_spare(memory, mesh->uvs, 2 * vertex_count),
        .positions = ARENA_NEW(memory, float, 3 * vertex_count + 1),
        .normals = ARENA_NEW(memory, float, 3 * vertex_count + 1),
        .pose = mesh_pose_create(memory, mesh)};
    part.color_map = usable_map(mesh, textures, part.material.texture);
    part.emission_map = usable_map(mesh, textures, part.material.emission_texture);
    if (part.material.emission_texture != FLN_NONE && !part.emission_map) {
        /* Without its mask the whole surface would glow. */
        glm_vec3_zero(part.material.emission);
    }
    part.is_alpha_tested = is_alpha_tested(&part);
    part.is_blended = part.is_alpha_tested && part.material.flags & FLN_MATERIAL_BLEND;
    return part;
}

bool geometry_create(arena *memory, const fln_asset *asset, const mipmap *textures,
                     geometry *shapes, fln_error *error)
{
    shapes->part_count = asset ? asset->mesh_count : 0;
    shapes->parts = ARENA_NEW(memory, mesh_part, shapes->part_count);
    for (uint32_t index = 0; !memory->failed && index < shapes->part_count; index++) {
        shapes->parts[index] = create_part(memory, asset, index, textures);
        shapes->has_blended_parts |= shapes->parts[index].is_blended;
    }
    return !memory->failed || fail_memory(error);
}

void geometry_free(const fln_context *context, geometry *shapes)
{
    work_buffer_free(context, &shapes->batch_buffer);
    work_buffer_free(context, &shapes->quad_buffer);
}

static void add_batch(geometry *shapes, batch added)
{
    if (added.count > 0) {
        added.first = shapes->primitive_count;
        added.first_point = shapes->point_count;
        shapes->batches[shapes->batch_count++] = added;
        shapes->primitive_count += added.count;
        shapes->point_count += added.point_count;
    }
}

static bool is_mirrored(const mesh_part *part)
{
    const bool is_skinned = part->mesh->joint_count > 0 && part->mesh->vertex_count > 0;
    matrix moved = part->pose.palette[is_skinned ? part->mesh->joints[0] : 0];
    vec3 third;
    glm_vec3_cross(moved.columns[0], moved.columns[1], third);
    return glm_vec3_dot(third, moved.columns[2]) < 0;
}

static bool shows_inside(const mesh_part *part, const render_scene *scene)
{
    bool shows = part->material.flags & FLN_MATERIAL_TWO_SIDED;
    for (uint32_t index = 0; index < scene->dissolve_count; index++) {
        shows |= batch_ranges(&(batch){.part = part}, &scene->dissolves[index]) != NULL;
    }
    return shows;
}

static void add_mesh(fln_context *context, geometry *shapes, mesh_part *part,
                     const render_scene *scene)
{
    mesh_pose_set(&part->pose, scene->bones, scene->clip, scene->time);
    skin_mesh(context, &part->pose, part->positions, part->normals);
    add_batch(shapes, (batch){.kind = BATCH_MESH,
                              .count = part->mesh->triangle_count,
                              .point_count = part->mesh->vertex_count,
                              .first_id = FLN_ID_FIRST + part->index,
                              .front = is_mirrored(part) ? 1 : -1,
                              .two_sided = shows_inside(part, scene),
                              .casts_shadow = true,
                              .positions = part->positions,
                              .part = part});
}

typedef struct quad_work {
    const fln_instances *quads;
    float *corners;
} quad_work;

static void place_quad(const fln_instances *quads, size_t index, float *corners)
{
    static const float unturned[4] = {0, 0, 0, 1};
    const float *q = quads->rotations ? quads->rotations + 4 * index : unturned;
    const float xx = q[0] * q[0];
    const float yy = q[1] * q[1];
    const float zz = q[2] * q[2];
    const float ww = q[3] * q[3];
    const float x_axis[] = {ww + xx - yy - zz, 2 * (q[0] * q[1] + q[3] * q[2]),
                            2 * (q[0] * q[2] - q[3] * q[1])};
    const float z_axis[] = {2 * (q[0] * q[2] + q[3] * q[1]), 2 * (q[1] * q[2] - q[3] * q[0]),
                            ww - xx - yy + zz};
    const float half_length = quads->sizes[index] / (2 * (xx + yy + zz + ww));
    const float half_width = half_length * (quads->aspect > 0 ? quads->aspect : 1);
    for (size_t axis = 0; axis < 3; axis++) {
        const float center = quads->positions[3 * index + axis];
        const float across = x_axis[axis] * half_width;
        const float along = z_axis[axis] * half_length;
        corners[axis] = center - across - along;
        corners[3 + axis] = center - across + along;
        corners[6 + axis] = center + across + along;
        corners[9 + axis] = center + across - along;
    }
}

static void place_quads(void *data, uint32_t task, uint32_t worker)
{
    (void)worker;
    const quad_work *work = data;
    const size_t first = (size_t)task * QUADS_PER_TASK;
    for (size_t quad = first; quad < first + QUADS_PER_TASK && quad < work->quads->count; quad++) {
        place_quad(work->quads, quad, work->corners + quad * QUAD_FLOATS);
    }
}

static void add_instances(fln_context *context, geometry *shapes, const render_scene *scene)
{
    float *corners = shapes->quad_buffer.data;
    uint32_t next_id = FLN_ID_FIRST + shapes->part_count;
    for (const instance_set *set = scene->sets; set != scene->sets + scene->set_count; set++) {
        const uint32_t count = set->arrays.count;
        const bool is_quads = set->arrays.shape == FLN_INSTANCE_QUAD;
        add_batch(shapes, (batch){.kind = is_quads ? BATCH_QUADS : BATCH_SPHERES,
                                  .count = is_quads ? 2 * count : count,
                                  .point_count = is_quads ? 4 * count : count,
                                  .first_id = next_id,
                                  .front = -1,
                                  .two_sided = true,
                                  .casts_shadow = set->casts_shadow,
                                  .positions = is_quads ? corners : set->arrays.positions,
                                  .set = set});
        if (is_quads) {
            quad_work work = {&set->arrays, corners};
            tasks_run(context, (count + QUADS_PER_TASK - 1) / QUADS_PER_TASK, place_quads, &work);
            corners += (size_t)count * QUAD_FLOATS;
        }
        next_id += count;
    }
}

static bool make_room(const fln_context *context, geometry *shapes, const render_scene *scene,
                      fln_error *error)
{
    uint64_t quads = 0;
    uint64_t primitives = 0;
    for (uint32_t index = 0; index < scene->set_count; index++) {
        const fln_instances *arrays = &scene->sets[index].arrays;
        quads += arrays->shape == FLN_INSTANCE_QUAD ? arrays->count : 0;
        primitives += arrays->count;
    }
    primitives += quads;
    for (uint32_t index = 0; index < shapes->part_count; index++) {
        primitives += shapes->parts[index].mesh->triangle_count;
    }
    if (primitives > LIMIT_DRAWN_PRIMITIVES) {
        return fail(error, FLN_ERROR_LIMIT,
                    "the scene has %llu triangles and spheres; draw at most %u",
                    (unsigned long long)primitives, LIMIT_DRAWN_PRIMITIVES);
    }
    shapes->batches = WORK_BUFFER_FOR(context, &shapes->batch_buffer, batch,
                                      (size_t)shapes->part_count + scene->set_count);
    return (shapes->batches &&
            WORK_BUFFER_FOR(context, &shapes->quad_buffer, float, quads *QUAD_FLOATS)) ||
           fail_memory(error);
}

bool geometry_pose(fln_context *context, geometry *shapes, const render_scene *scene,
                   fln_error *error)
{
    if (!make_room(context, shapes, scene, error)) {
        return false;
    }
    shapes->batch_count = 0;
    shapes->primitive_count = 0;
    shapes->point_count = 0;
    shapes->dissolve_count = scene->dissolve_count;
    shapes->dissolves = scene->dissolves;
    for (uint32_t index = 0; index < shapes->part_count; index++) {
        add_mesh(context, shapes, &shapes->parts[index], scene);
    }
    if (scene->set_count > 0) {
        add_instances(context, shapes, scene);
    }
    return true;
}
