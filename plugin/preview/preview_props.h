/* The props and partners of a preview, and their poses through time. */
#pragma once

#include "bake/baked.h"
#include "preview/character.h"
#include "render/scene/scene.h"

typedef struct preview_props {
    posed_scenery *posed;   /* NULL if there are none, and then so is the rest */
    const fln_baked *baked; /* NULL for a character at rest */
    uint32_t count;         /* of those that are shown */
    scene_model *models;
    struct shown_prop *shown;
} preview_props;

/* Takes those of `baked`, or else loads the recipe's. `owner` keeps all that is made. */
bool preview_props_create(preview_props *props, object *owner, const preview_character *character,
                          const fln_recipe *recipe, const fln_baked *baked,
                          const fln_progress *progress, fln_error *error);

/* Fills `models` and `posed` for the character's `bones`. With `is_next` it fills only their next
 * bones, and comes first. Partners are shown unsimulated if `is_input` is set. */
void preview_props_pose(const preview_props *props, const preview_character *character,
                        const matrix *bones, double time, bool is_input, bool is_next);

enum { OUTLINE_POINTS = 8 };

/* The corners of a box round a shown model, as it was last posed. False for a set, which is so much
 * larger than the character that a picture need not hold it. */
bool preview_props_outline(const preview_props *props, uint32_t model,
                           float points[OUTLINE_POINTS][3]);
