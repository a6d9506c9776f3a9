/* A recipe's effects, as things for the renderer to draw. */
#pragma once

#include "effects/particle_player.h"
#include "preview/character.h"
#include "render/shapes/geometry.h"

/* One effect's particles at a frame, and what changes from one moment of a blur to the next. */
typedef struct shown_particles {
    const effect_settings *settings;
    particle_arrays read;
    particle_arrays velocities; /* read only when they are needed */
    particle_arrays shifted;    /* positions and sizes, if there is a blur */
    float *streaks;
} shown_particles;

typedef struct effects {
    fln_particles *player; /* NULL if the recipe has no effects */
    uint32_t count;
    instance_set *sets; /* one an effect, and one to spare */
    shown_particles *particles;
    uint32_t dissolve_count;
    mesh_dissolve *dissolves;
    double time; /* the time that the arrays show; negative at first */
} effects;

/* `owner` is an object, which keeps the memory and the player. */
bool effects_create(object *owner, const preview_character *character, const geometry *shapes,
                    const fln_recipe *recipe, effects *shown, fln_error *error);

/* Brings `sets` and `dissolves` to that time. */
bool effects_seek(effects *shown, double time, const fln_progress *progress, fln_error *error);
/* Gives every set its velocities, until the next seek. */
void effects_read_velocities(effects *shown);
/* For a blur, moves `sets` and `dissolves` to `seconds` from the time of the seek. Particles go
 * along their velocities, since playing back to an earlier time would start the effects again. */
void effects_shift(effects *shown, float seconds);
