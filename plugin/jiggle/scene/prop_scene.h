/* The props around one solver, as they stand in the step, and what each point knows of them.
 * Everything is in component space. */
#pragma once

#include "geometry/scenery.h"
#include "jiggle/scene/scene.h"

typedef struct prop_point {
    prop_mask props; /* those that its chain meets */
    float span;      /* its chain's longest bone */
    float slop;      /* see chain_slop */

    /* The rest is found anew in each step. */
    float3 last; /* where it was after the last step, moved along with the nearest prop */
    float room;  /* from there to a prop, or less; negative in a solid, and NaN in early substeps */
    /* A strand that has gone through a prop ignores it from there on, until it has slid back. */
    int32_t beyond;     /* that prop, or FLN_NONE */
    bool goes_through;  /* with the bone that ends here */
    float3 entry, back; /* the place, and the normal there */
    float3 way_out;     /* in which that bone's end is pushed */
} prop_point;

typedef struct prop_scene {
    posed_scenery *posed;
    prop_point *points; /* for each of the chain_set */
    matrix *bones;      /* NULL unless some bone carries a prop */
    float travel;       /* the farthest that any part of a prop has moved in the step */
    bool has_jumped;    /* the next step must not take the props to come from where they are */
} prop_scene;

/* NULL if memory runs out. */
prop_scene *prop_scene_create(const scenery *around, const chain_set *set, arena *memory);

/* A move of more than `farthest_sweep` is a jump, which pushes nothing along. */
void prop_scene_place(prop_scene *scene, const chain_set *set, const moment *now, double time,
                      float farthest_sweep);

/* Moves a point of the last step along with the nearest prop. */
float3 prop_scene_carry(const prop_scene *scene, prop_mask props, float3 point, float reach);
