/* Draws what the solver sees over a picture. */
#pragma once

#include "preview/character.h"
#include "recipe/recipe.h"
#include "render/overlay/diagram.h"

/* Start one zeroed. It fills itself when it is first drawn. */
typedef struct debug_view {
    fln_solver *solver;
    arena memory;
    bool *deforms; /* for each bone, whether a mesh follows it */
    fln_transform *animated;
    float (*trail_ends)[3]; /* for each point of the chains */
} debug_view;

typedef struct debug_moment {
    const fln_clip *clip; /* what is shown, which the trails follow */
    double time;
    const fln_transform *animated; /* NULL: the character's input */
    const fln_transform *shown;    /* NULL: the clip's pose */
} debug_moment;

bool debug_view_draw(debug_view *debug, const preview_character *character,
                     const fln_recipe *recipe, const debug_moment *moment, const diagram *sheet,
                     fln_error *error);
void debug_view_free(debug_view *debug);

/* For effects with no character, where `rig` has no bones and the colliders are all there is. */
bool debug_view_draw_colliders(const fln_rig *rig, const fln_recipe *recipe, const diagram *sheet,
                               fln_error *error);
