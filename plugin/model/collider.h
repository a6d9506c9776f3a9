/* The recipe's colliders, bound to a rig and placed in component space.
 *
 * A new shape needs an FLN_SHAPE_ value, its keys in recipe/collider_keys.c and its sizes here;
 * a kind in jiggle/chains/collider_record.h; contacts in jiggle/kernels and particles/kernels; a
 * distance in quality/depth_kernel.c; and an outline in render/overlay/diagram.c. */
#pragma once

#include "model/bone_size.h"
#include "recipe/recipe.h"

#include <flounce/collider.h>

typedef struct bound_collider {
    const char *name;      /* "" if it has none */
    uint32_t recipe_index; /* a mirrored pair shares it */
    int32_t bone;          /* FLN_NONE: in component space */
    fln_collider local;    /* along the bone's normalised axes, in metres at rest */
    bone_size rest_size;
    const collider_settings *settings;
    int32_t mirrored_bone; /* the original's, if this is a twin; otherwise FLN_NONE */
} bound_collider;

typedef struct collider_set {
    uint32_t count;
    bound_collider *items;
} collider_set;

/* Finds the bones, fills in the sizes that follow the rig, and adds mirrored twins. */
bool colliders_bind(const fln_rig *rig, const fln_recipe *recipe, arena *memory, collider_set *set,
                    fln_error *error);

/* Sets `local` of a copy of a collider to what its keys give at `time`. */
void collider_seek(bound_collider *collider, const fln_rig *rig, double time);

/* `bone_matrix` is in component space; NULL for a collider with no bone. Offsets and sizes follow
 * the bone's scale. The result's `end_radius` is never 0 for a capsule with a radius. */
void collider_place(const bound_collider *collider, const matrix *bone_matrix,
                    fln_collider *placed);

/* Copies and checks item `index` of a host's array. */
bool collider_read(const fln_collider *given, uint32_t index, fln_collider *collider,
                   fln_error *error);
