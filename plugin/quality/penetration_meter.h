/* Measures a pose against the colliders, from nothing but bone-local transforms. */
#pragma once

#include "jiggle/chains/chains.h"
#include "quality/depth.h"

/* A place `along` the way from one of the chain set's points to another. */
typedef struct measured_end {
    uint32_t from;
    uint32_t to;
    float along;
} measured_end;

/* A bone, a link, or the ball at the tail of a `vrm` joint. */
typedef struct measured_line {
    measured_end ends[2];
    int32_t bone;
    int32_t linked_bone; /* FLN_NONE unless it is a link */
} measured_line;

typedef struct penetration_meter {
    const fln_rig *rig;
    const chain_set *chains;
    float precision;
    uint32_t line_count;
    measured_line *lines;
    line_block *blocks;
    uint16_t *meetings; /* for each block and collider, a bit for each line that meets it */
    /* Of the last pose placed, in component space. */
    matrix *matrices;
    float (*positions)[3];
    float (*centres)[3]; /* the same, but for `vrm` joints their tails */
    float *sizes;        /* for each bone, what its radius is multiplied by */
    fln_collider *colliders;
} penetration_meter;

/* Depths are found to within a small share of `limit`. False if memory ran out. */
bool penetration_meter_init(penetration_meter *meter, const fln_rig *rig, const chain_set *chains,
                            float limit, arena *memory);

/* Takes the keyed sizes of the chains and colliders at this time in the whole clip. */
void penetration_meter_seek(const penetration_meter *meter, double time);

/* Sets `matrices` and `positions`. */
void penetration_meter_place(penetration_meter *meter, const fln_transform *pose);

/* For the pose last placed, writes how deep each line lies; 0 if it is clear. Radii follow the
 * scales of `animated`, which has none of the solver's stretch. */
void penetration_meter_measure(penetration_meter *meter, const fln_transform *animated,
                               float *depths);

/* The collider that a line was deepest in, by its place in the collider set. */
uint32_t penetration_meter_deepest_collider(const penetration_meter *meter, uint32_t line);

/* How deep a bone of this rig may lie in a collider, in metres. */
float penetration_limit(const fln_recipe *recipe, const fln_rig *rig);
