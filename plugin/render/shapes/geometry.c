#include "render/shapes/geometry.h"

#include "base/bounds.h"
#include "model/transform.h"
#include "render/shapes/corners.h"

void geometry_free(const fln_context *context, geometry *shapes)
{
    object_release(shapes->character);
    for (int index = 0; index < MOST_SCENE_PROPS; index++) {
        object_release(shapes->props[index]);
    }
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

/* The character is model 0, and the props follow. */
static scene_model model_at(const render_scene *scene, const geometry *shapes, uint32_t index)
{
    return index > 0 ? scene->props[index - 1]
                     : (scene_model){.asset = shapes->character ? shapes->character->asset : NULL,
                                     .bones = scene->bones,
                                     .clip = scene->clip,
                                     .time = scene->time,
                                     .next_bones = scene->next ? scene->next->bones : NULL,
                                     .next_time = scene->next ? scene->next->time : 0};
}

static batch pose_mesh(fln_context *context, const scene_model *model, mesh_part *part,
                       float *next_positions)
{
    if (next_positions) {
        mesh_pose_set(&part->pose, model->next_bones, model->clip, model->next_time);
        skin_mesh(context, &part->pose, next_positions, NULL);
    }
    mesh_pose_set(&part->pose, model->bones, model->clip, model->time);
    skin_mesh(context, &part->pose, part->positions, part->normals);
    return (batch){.kind = BATCH_MESH,
                   .count = part->mesh->triangle_count,
                   .point_count = part->mesh->vertex_count,
                   .front = is_mirrored(part) ? 1 : -1,
                   .two_sided = part->material.flags & FLN_MATERIAL_TWO_SIDED,
                   .positions = part->positions,
                   .next_positions = next_positions,
                   .part = part};
}

static void add_meshes(fln_context *context, geometry *shapes, const render_scene *scene)
{
    float *room = shapes->next_buffer.data;
    for (uint32_t index = 0; index <= scene->prop_count; index++) {
        const scene_model model = model_at(scene, shapes, index);
        const bool moves = scene->next && model.next_bones;
        for (uint32_t mesh = 0; model.asset && mesh < model.asset->mesh_count; mesh++) {
            mesh_part *part =
                &(index > 0 ? shapes->props[index - 1] : shapes->character)->parts[mesh];
            batch added = pose_mesh(context, &model, part, moves ? room : NULL);
            room = moves ? room + 3 * (size_t)added.point_count : room;
            added.first_id = shapes->next_id++;
            added.is_held_out = scene->look->holdout;
            added.casts_shadow = !added.is_held_out;
            added.may_dissolve = index == 0;
            for (uint32_t effect = 0; effect < scene->dissolve_count; effect++) {
                added.two_sided |= batch_ranges(&added, &scene->dissolves[effect]) != NULL;
            }
            shapes->has_blended_parts |= part->is_blended;
            add_batch(shapes, added);
        }
    }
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
    for (uint32_t place = 0; place < scene->set_count; place++) {
        const instance_set *set = &scene->sets[place];
        batch added = batch_of_one(set);
        added.count *= set->arrays.count;
        added.point_count *= set->arrays.count;
        added.first_id = shapes->next_id;
        added.front = -1;
        added.two_sided = true;
        added.is_held_out = set->is_character && scene->look->holdout;
        added.casts_shadow = set->casts_shadow && !added.is_held_out && added.kind != BATCH_SPRITES;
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
        shapes->next_id += set->arrays.count;
    }
}

static bool make_room(const fln_context *context, geometry *shapes, const render_scene *scene,
                      fln_error *error)
{
    uint64_t corners = 0;
    uint64_t vertices = 0;
    uint64_t primitives = 0;
    for (uint32_t index = 0; index < scene->set_count; index++) {
        const instance_set *set = &scene->sets[index];
        const batch one = batch_of_one(set);
        corners += batch_has_triangles(&one) ? (uint64_t)one.point_count * set->arrays.count : 0;
        primitives += (uint64_t)one.count * set->arrays.count;
    }
    size_t batches = scene->set_count;
    for (uint32_t index = 0; index <= scene->prop_count; index++) {
        const fln_asset *asset = model_at(scene, shapes, index).asset;
        for (uint32_t mesh = 0; asset && mesh < asset->mesh_count; mesh++, batches++) {
            vertices += asset->meshes[mesh].vertex_count;
            primitives += asset->meshes[mesh].triangle_count;
        }
    }
    if (primitives > LIMIT_DRAWN_PRIMITIVES || corners > 3ULL * LIMIT_DRAWN_PRIMITIVES) {
        return fail(error, FLN_ERROR_LIMIT,
                    "the scene has %llu triangles and spheres; draw at most %u",
                    (unsigned long long)primitives, LIMIT_DRAWN_PRIMITIVES);
    }
    shapes->batches = WORK_BUFFER_FOR(context, &shapes->batch_buffer, batch, batches);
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
    shapes->next_id = FLN_ID_FIRST;
    shapes->has_blended_parts = false;
    shapes->has_sprites = false;
    shapes->has_liquid = false;
    shapes->moment_seconds = scene->moment.seconds;
    add_meshes(context, shapes, scene);
    if (scene->set_count > 0) {
        add_instances(context, shapes, scene);
    }
    return true;
}
