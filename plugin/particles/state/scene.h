/* The character and its surroundings, as effects see them at any tick. */
#pragma once

#include "model/collider.h"
#include "particles/state/moment.h"
#include "particles/state/placement.h"

typedef struct scene_view {
    fln_context *context;
    particle_scene source;
    const fln_recipe *recipe;
    collider_set colliders;
    /* A cache of the last two moments that were asked for. */
    scene_moment moments[2];
    int64_t ticks[2];
    uint32_t newest;
} scene_view;

bool scene_view_start(scene_view *scene, fln_context *context, arena *memory,
                      const particle_scene *source, const fln_recipe *recipe, fln_error *error);
void scene_forget(scene_view *scene);

/* The result lasts until the call after the next. */
const scene_moment *scene_at(scene_view *scene, int64_t tick);

/* From a bone's normalised axes to the world; FLN_NONE stands for component space. */
placement moment_placement(const scene_moment *moment, int32_t bone);
