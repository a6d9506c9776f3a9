/* Measures a pose against the colliders, from nothing but bone-local transforms. */
#pragma once

#include "bake/quality/depth.h"
#include "jiggle/chains.h"

/* A place `along` the way from one of the chain set's points to another. */
typedef struct gauge_end {
    uint32_t from;
    uint32_t to;
    float along;
} gauge_end;

/* A bone, a link, or the ball at the tail of a `vrm` joint. */
typedef struct gauge_line {
    gauge_end ends[2];
    int32_t bone;
    int32_t linked_bone; /* FLN_NONE unless it is a link */
} gauge_line;

typedef struct gauge {
    const fln_rig *rig;
    const chain_set *chains;
    float precision;
    uint32_t line_count;
    gauge_line *lines;
    line_block *blocks;
    uint16_t *meetings; /* for each block and collider, a bit for each line that meets it */
    /* Of the last pose placed, in component space. */
    matrix *matrices;
    float (*positions)[3];
    float (*centres)[3]; /* the same, but for `vrm` joints their tails */
    fln_collider *colliders;
} gauge;

/* Depths are found to within a small share of `limit`. False if memory ran out. */
bool gauge_init(gauge *meter, const fln_rig *rig, const chain_set *chains, float limit,
                arena *memory);

/* Sets `matrices` and `positions`. */
void gauge_place(gauge *meter, const fln_transform *pose);

/* For the pose last placed, writes how deep each line lies; 0 if it is clear. */
void gauge_measure(gauge *meter, float *depths);

/* The collider that a line was deepest in, by its place in the collider set. */
uint32_t gauge_deepest_collider(const gauge *meter, uint32_t line);
