/* A recipe's JSON while it is being written. A failure sets `memory->failed`, and every function
 * takes a NULL that one left behind, so only the end needs a check. */
#pragma once

#include "base/json.h"
#include "model/rig.h"
#include "recipe/recipe.h"

typedef struct draft {
    json_t *root;
    const fln_rig *rig;
    arena *memory;
    double length_step; /* lengths are rounded to this; 0 keeps every digit */
} draft;

draft draft_start(const fln_rig *rig, arena *memory);
/* Takes the draft's JSON. `base` is the recipe that it began as a copy of, or NULL. */
fln_recipe *draft_finish(draft *recipe, const fln_recipe *base, fln_error *error);

/* Both take the reference to `value`. The second makes the list if there is none yet. */
void draft_set(draft *recipe, json_t *owner, const char *key, json_t *value);
void draft_append(draft *recipe, json_t *owner, const char *key, json_t *value);
/* Appends an empty object, which `owner` keeps, and returns it. */
json_t *draft_add(draft *recipe, json_t *owner, const char *key);

json_t *draft_bone(const draft *recipe, int32_t bone);
json_t *draft_length(const draft *recipe, float length);
/* Rounded to multiples of `step`, unless that is 0. */
json_t *draft_vector(const float vector[3], double step);
/* The degrees of the rotation that has these unit axes, rounded likewise. */
json_t *draft_rotation(const float x_axis[3], const float y_axis[3], double step);

/* Sets the shape keys of a collider between two points along its bone's normalised axes. It is a
 * sphere if they are one. */
void draft_capsule(draft *recipe, json_t *collider, const float from[3], const float to[3],
                   float radius, float end_radius);
/* The same for a box, whose own axes are given along the bone's. */
void draft_box(draft *recipe, json_t *collider, const float centre[3], float axes[3][3],
               const float size[3]);
