#include "render/shapes/geometry.h"

#include "base/bounds.h"
#include "model/transform.h"
#include "render/shapes/corners.h"

#include <string.h>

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

static mesh_part create_part(arena *memory, const fln_mesh *mesh, const fln_material *material,
                             const mipmap *textures)
{
    const size_t vertex_count = mesh->vertex_count;
    mesh_part part = {.mesh = mesh,
                      .material = *material,
                      .corners =
                          copy_with_spare(memory, mesh->indices, 3 * (size_t)mesh->triangle_count),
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
        const fln_mesh *mesh = &asset->meshes[index];
        shapes->parts[index] = create_part(
            memory, mesh,
            mesh->material == FLN_NONE ? &plain_material : &asset->materials[mesh->material],
            textures);
        shapes->parts[index].index = index;
        shapes->has_blended_parts |= shapes->parts[index].is_blended;
    }
    return !memory->failed || fail_memory(error);
}

const mesh_part *geometry_create_piece(arena *memory, const piece_shape *piece, fln_error *error)
{
    const fln_material material = {.color = {1, 1, 1, 1},
                                   .alpha_cutoff = PIECE_ALPHA_CUTOFF,
                                   .texture = piece->picture.pixels ? 0 : FLN_NONE,
                                   .emission_texture = FLN_NONE};
    mipmap *map = ARENA_NEW(memory, mipmap, 1);
    mesh_part *part = ARENA_NEW(memory, mesh_part, 1);
    if (!memory->failed &&
        (!piece->picture.pixels ||
         mipmap_create(memory, &piece->picture, piece->wrap_flags, map, error))) {
        *part = create_part(memory, &piece->mesh, &material, map);
    }
    if (memory->failed) {
        fail_memory(error);
        return NULL;
    }
    memcpy(part->normals, piece->mesh.normals, piece->mesh.vertex_count * sizeof(float[3]));
    return part;
}

void geometry_free(const fln_context *context, geometry *shapes)
{
    work_buffer_free(context, &shapes->batch_buffer);
    work_buffer_free(context, &shapes->corner_buffer);
    work_buffer_free(context, &shapes->next_buffer);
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
                     const render_scene *scene, float *next_positions)
{
    if (next_positions) {
        mesh_pose_set(&part->pose, scene->next->bones, scene->clip, scene->next->time);
        skin_mesh(context, &part->pose, next_positions, NULL);
    }
    mesh_pose_set(&part->pose, scene->bones, scene->clip, scene->time);
    skin_mesh(context, &part->pose, part->positions, part->normals);
    add_batch(shapes, (batch){.kind = BATCH_MESH,
                              .count = part->mesh->triangle_count,
                              .point_count = part->mesh->vertex_count,
                              .first_id = FLN_ID_FIRST + part->index,
                              .front = is_mirrored(part) ? 1 : -1,
                              .two_sided = shows_inside(part, scene),
                              .casts_shadow = !scene->look->holdout,
                              .is_held_out = scene->look->holdout,
                              .positions = part->positions,
                              .next_positions = next_positions,
                              .part = part});
}

/* The batch of a set of one instance. */
static batch batch_of_one(const instance_set *set)
{
    if (set->arrays.shape == FLN_INSTANCE_QUAD) {
        return (batch){.kind = set->piece ? BATCH_PIECES : BATCH_QUADS,
                       .count = set->piece ? set->piece->mesh->triangle_count : 2,
                       .point_count = corners_per_instance(set),
                       .part = set->piece};
    }
    if (set->style == STYLE_SPRITES) {
        return (batch){.kind = BATCH_SPRITES, .count = 1, .point_count = 2};
    }
    return (batch){.kind = set->style == STYLE_LIQUID ? BATCH_LIQUID : BATCH_SPHERES,
                   .count = 1,
                   .point_count = 1};
}

static void add_instances(fln_context *context, geometry *shapes, const render_scene *scene)
{
    float *corners = shapes->corner_buffer.data;
    uint32_t next_id = FLN_ID_FIRST + shapes->part_count;
    for (const instance_set *set = scene->sets; set != scene->sets + scene->set_count; set++) {
        batch added = batch_of_one(set);
        added.count *= set->arrays.count;
        added.point_count *= set->arrays.count;
        added.first_id = next_id;
        added.front = -1;
        added.two_sided = true;
        added.is_held_out = set->is_character && scene->look->holdout;
        added.casts_shadow = set->casts_shadow && !added.is_held_out && !batch_is_splatted(&added);
        added.positions = set->arrays.positions;
        added.set = set;
        if (batch_has_triangles(&added)) {
            corners_place(context, set, corners);
            added.positions = corners;
            corners += 3 * (size_t)added.point_count;
        }
        add_batch(shapes, added);
        shapes->has_sprites |= added.kind == BATCH_SPRITES && added.count > 0;
        shapes->has_liquid |= added.kind == BATCH_LIQUID && added.count > 0;
        next_id += set->arrays.count;
    }
}

static bool make_room(const fln_context *context, geometry *shapes, const render_scene *scene,
                      fln_error *error)
{
    uint64_t corners = 0;
    uint64_t vertices = 0;
    uint64_t primitives = 0;
    for (const instance_set *set = scene->sets; set != scene->sets + scene->set_count; set++) {
        const batch one = batch_of_one(set);
        corners += batch_has_triangles(&one) ? (uint64_t)one.point_count * set->arrays.count : 0;
        primitives += (uint64_t)one.count * set->arrays.count;
    }
    for (uint32_t index = 0; index < shapes->part_count; index++) {
        vertices += shapes->parts[index].mesh->vertex_count;
        primitives += shapes->parts[index].mesh->triangle_count;
    }
    if (primitives > LIMIT_DRAWN_PRIMITIVES || corners > 3ULL * LIMIT_DRAWN_PRIMITIVES) {
        return fail(error, FLN_ERROR_LIMIT,
                    "the scene has %llu triangles and spheres; draw at most %u",
                    (unsigned long long)primitives, LIMIT_DRAWN_PRIMITIVES);
    }
    shapes->batches = WORK_BUFFER_FOR(context, &shapes->batch_buffer, batch,
                                      (size_t)shapes->part_count + scene->set_count);
    return (shapes->batches &&
            WORK_BUFFER_FOR(context, &shapes->corner_buffer, float, 3 * corners) &&
            (!scene->next ||
             WORK_BUFFER_FOR(context, &shapes->next_buffer, float, 3 * vertices))) ||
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
    shapes->has_sprites = false;
    shapes->has_liquid = false;
    shapes->moment_seconds = scene->moment.seconds;
    size_t vertices = 0;
    for (uint32_t index = 0; index < shapes->part_count; index++) {
        add_mesh(context, shapes, &shapes->parts[index], scene,
                 scene->next ? (float *)shapes->next_buffer.data + 3 * vertices : NULL);
        vertices += shapes->parts[index].mesh->vertex_count;
    }
    if (scene->set_count > 0) {
        add_instances(context, shapes, scene);
    }
    return true;
}
