/* The frames that have a correction of their own. They are spaced by motion as well as by time, and
 * a correction passes from one to the next as the character does, so what is still stays still. */
#pragma once

#include "bake/cleanup/keyed_clip.h"
#include "geometry/outfit.h"

/* The meshes are looked at twice for each knot: on it, and half way to the next. */
enum { LOOKS_PER_KNOT = 2 };

typedef struct knot {
    double times[LOOKS_PER_KNOT];
    float motion;    /* centimetres: how far the skin moves until the next */
    bool is_joined;  /* to the next, or in a loop to the first: no cut or end lies between */
    bool has_middle; /* the second time is a pose that players show */
} knot;

typedef struct knot_set {
    uint32_t count;
    knot *knots;
    /* For each frame, its knot plus the share of the way to the next. */
    double *places;
} knot_set;

bool knots_choose(knot_set *set, const keyed_clip *clip, const outfit *worn, arena *memory);

/* Such a place for any time. */
double knots_place(const knot_set *set, const frame_grid *grid, double time);
