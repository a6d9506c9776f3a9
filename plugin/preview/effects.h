/* A recipe's effects, as things for the renderer to draw. */
#pragma once

#include "effects/particle_player.h"
#include "preview/character.h"
#include "render/shapes/geometry.h"

typedef struct effects {
    fln_particles *player; /* NULL if the recipe has no effects */
    uint32_t count;
    instance_set *sets; /* one an effect, and one to spare */
    particle_arrays *arrays;
    uint32_t dissolve_count;
    mesh_dissolve *dissolves;
    double time; /* the time that the arrays show; negative at first */
} effects;

/* `owner` is an object, which keeps the memory and the player. */
bool effects_create(object *owner, const preview_character *character, const geometry *shapes,
                    const fln_recipe *recipe, effects *shown, fln_error *error);

/* Brings `sets` and `dissolves` to that time. */
bool effects_seek(effects *shown, double time, const fln_progress *progress, fln_error *error);
