#include "particles/obstacles.h"

#include "base/bounds.h"
#include "base/text.h"

#include <math.h>

/* The cosine of the steepest slope that confetti lies on. */
#define FLOOR_LEVEL 0.5F

enum { LIST_COUNT = STEPS_AT_ONCE + 1 };

static bool check_names(const scene_view *scene, const effect_settings *settings, fln_error *error)
{
    for (uint32_t i = 0; i < settings->colliders.count; i++) {
        suggestion nearest = {.wanted = settings->colliders.items[i]};
        bool found = false;
        for (uint32_t other = 0; other < scene->colliders.count; other++) {
            found |= text_matches(nearest.wanted, scene->colliders.items[other].name);
            suggestion_offer(&nearest, scene->colliders.items[other].name);
        }
        if (!found) {
            return recipe_fail(scene->recipe, &settings->place, "colliders", error,
                               "no collider is named \"%s\"%s", nearest.wanted,
                               suggestion_hint(&nearest));
        }
    }
    return true;
}

bool obstacles_choose(effect_obstacles *obstacles, const scene_view *scene, const skin_cover *cover,
                      const effect_settings *settings, arena *memory, fln_error *error)
{
    const uint32_t room = scene->colliders.count + LIMIT_PARTICLE_HOST_COLLIDERS;
    *obstacles = (effect_obstacles){
        .settings = settings,
        .rig = scene->source.rig,
        .chosen = ARENA_NEW(memory, uint32_t, scene->colliders.count),
        .colliders = &scene->colliders,
        .cover = cover,
        .lists = arena_reserve(memory, (size_t)room * LIST_COUNT, sizeof(obstacle)),
        .list_room = room,
    };
    obstacles->at_end.items = obstacles->lists;
    if (memory->failed) {
        return fail_memory(error);
    }
    for (uint32_t i = 0; i < scene->colliders.count; i++) {
        if (effect_chooses(&settings->colliders, scene->colliders.items[i].name)) {
            obstacles->chosen[obstacles->chosen_count++] = i;
        }
    }
    return check_names(scene, settings, error);
}

static void set_size(obstacle *shape, const fln_collider *collider, float scale)
{
    if (shape->shape == FLN_SHAPE_BOX) {
        const vvec3 half = v3_scale(v3_splat(collider->extent), 0.5F * scale);
        v3_store(shape->half_extent, 1, half);
        shape->reach = v3_length(half);
        return;
    }
    shape->radius = shape->end_radius = collider->radius * scale;
    if (shape->shape == FLN_SHAPE_CAPSULE) {
        shape->end_radius = collider->end_radius > 0 ? collider->end_radius * scale : shape->radius;
        shape->half_extent[1] = 0.5F * collider->length * scale;
    }
    shape->reach = shape->half_extent[1] + fmaxf(shape->radius, shape->end_radius);
}

static obstacle obstacle_of(const effect_obstacles *obstacles, const fln_collider *collider,
                            const placement *place, vvec3 gravity)
{
    obstacle shape = {.shape = collider->shape,
                      .inside = collider->flags & FLN_COLLIDER_INSIDE,
                      .friction = fmaxf(collider->friction, obstacles->settings->friction)};
    v3_store(shape.center, 1, placed_point(place, v3_splat(collider->position)));
    const vquat rotation = vq_normalize(placed_rotation(place, quat_lanes(collider->rotation)));
    for (int axis = 0; axis < 3; axis++) {
        v3_store(shape.axes[axis], 1,
                 vq_rotate(rotation, (vvec3){axis == 0, axis == 1, axis == 2}));
    }
    set_size(&shape, collider, place->scale);
    shape.is_floor = shape.shape == FLN_SHAPE_PLANE &&
                     -v3_dot(gravity, v3_splat(shape.axes[1])) >= FLOOR_LEVEL * v3_length(gravity);
    return shape;
}

static void set_motion(obstacle *shape, const obstacle *before, float elapsed)
{
    const vvec3 travel = v3_sub(v3_splat(shape->center), v3_splat(before->center));
    vvec3 turn = {0};
    for (int axis = 0; axis < 3; axis++) {
        turn = v3_add(turn, v3_cross(v3_splat(before->axes[axis]), v3_splat(shape->axes[axis])));
    }
    v3_store(shape->velocity, 1, v3_scale(travel, 1 / elapsed));
    v3_store(shape->spin, 1, v3_scale(turn, 0.5F / elapsed));
}

void obstacles_place(effect_obstacles *obstacles, const scene_moment *moment,
                     const placement *from_world, int32_t start, int32_t end)
{
    const float elapsed = (float)(end - start) * TICK_SECONDS;
    obstacle_list *list = &obstacles->at_end;
    list->count = 0;
    list->jump_count = moment->jump_count;
    if (!obstacles->settings->collide) {
        return;
    }
    const vvec3 gravity = placed_direction(from_world, v3_splat(obstacles->settings->gravity));
    const placement component = moment_placement(moment, FLN_NONE);
    const placement from_component = placement_compose(from_world, &component);
    for (uint32_t i = 0; i < obstacles->chosen_count; i++) {
        bound_collider now = obstacles->colliders->items[obstacles->chosen[i]];
        collider_seek(&now, obstacles->rig, moment->key_time);
        fln_collider placed;
        collider_place(&now, now.bone == FLN_NONE ? NULL : &moment->matrices[now.bone], &placed);
        obstacle *shape = &list->items[list->count++];
        *shape = obstacle_of(obstacles, &placed, &from_component, gravity);
        shape->gone_cells =
            skin_cover_gone(obstacles->cover, obstacles->chosen[i], seconds_from_ticks(end));
    }
    for (uint32_t i = 0; i < moment->collider_count; i++) {
        list->items[list->count++] =
            obstacle_of(obstacles, &moment->colliders[i], from_world, gravity);
    }
    /* When the host's list changes in length, its places no longer match. */
    const uint32_t known =
        obstacles->at_start.count == list->count ? list->count : obstacles->chosen_count;
    for (uint32_t i = 0;
         i < known && elapsed > 0 && obstacles->at_start.jump_count == list->jump_count; i++) {
        set_motion(&list->items[i], &obstacles->at_start.items[i], elapsed);
    }
}

void obstacles_next_step(effect_obstacles *obstacles)
{
    obstacles->at_start = obstacles->at_end;
    obstacles->newest_list = (obstacles->newest_list + 1) % LIST_COUNT;
    obstacles->at_end.items =
        obstacles->lists + (size_t)obstacles->newest_list * obstacles->list_room;
}
