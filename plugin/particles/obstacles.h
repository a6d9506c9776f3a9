/* The colliders that one effect collides with, and how they move through a step. */
#pragma once

#include "particles/kernels/kernels.h"
#include "particles/state/clock.h"
#include "particles/state/scene.h"
#include "particles/surface/cover.h"

typedef struct obstacle_list {
    uint32_t jump_count; /* of the moment that placed them */
    uint32_t count;
    obstacle *items;
} obstacle_list;

typedef struct effect_obstacles {
    const effect_settings *settings;
    const fln_rig *rig;
    uint32_t chosen_count;
    uint32_t *chosen; /* of the recipe's; the host's follow them in each list */
    const collider_set *colliders;
    const skin_cover *cover;
    obstacle *lists; /* a ring, so that a step's list outlasts STEPS_AT_ONCE steps */
    uint32_t list_room;
    uint32_t newest_list;
    obstacle_list at_start;
    obstacle_list at_end;
} effect_obstacles;

bool obstacles_choose(effect_obstacles *obstacles, const scene_view *scene, const skin_cover *cover,
                      const effect_settings *settings, arena *memory, fln_error *error);

/* Fills `at_end` for a step between two ticks. `from_world` leads to the effect's space. */
void obstacles_place(effect_obstacles *obstacles, const scene_moment *moment,
                     const placement *from_world, int32_t start, int32_t end);
/* Makes `at_end` the `at_start` of the next step. */
void obstacles_next_step(effect_obstacles *obstacles);
