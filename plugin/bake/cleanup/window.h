/* A run of knots whose corrections are solved at once. */
#pragma once

#include "bake/cleanup/energy.h"
#include "bake/cleanup/knots.h"
#include "bake/cleanup/mass.h"
#include "bake/cleanup/smoothing.h"

typedef struct window {
    const joint_set *set;
    const mass_matrix *mass;
    uint32_t size;
    spatial *corrections; /* for each knot, one a joint */
    spatial *steps;       /* likewise: the last that were taken */
    bool *is_free;        /* for each knot, one a part; the others keep their corrections */
    look *looks;          /* for each knot, LOOKS_PER_KNOT */
    uint32_t looks_used;  /* of those: the first, or all */
    bool has_middle[MOST_WINDOW_KNOTS];
    time_matrix smoothing;
} window;

/* With room for `capacity` knots, and none yet. NULL if memory runs out. */
window *window_create(const mass_matrix *mass, uint32_t capacity, arena *memory);
/* Drops all that the rounds so far have measured, and their momentum. */
void window_forget(window *solved);

static inline spatial *window_row(const window *solved, uint32_t at)
{
    return solved->corrections + (size_t)at * solved->set->count;
}

static inline bool *window_free(const window *solved, uint32_t at)
{
    return solved->is_free + (size_t)at * solved->set->worn->part_count;
}
