/* The solver's kernels. One run takes one group of chains, of one character or of several alike. */
#pragma once

#include "base/isa.h"
#include "jiggle/scene/scene.h"

/* All that a point keeps from step to step. For the `vrm` model it is the bone's tail. */
typedef struct point_motion {
    float position[3];
    float is_rolled; /* 1 while `turn` is not the shortest arc */
    float previous[3];
    /* 0 if the next step is to start it afresh; otherwise 1 + its row's `touch`, negated if the
     * chain's own scale keys had changed its bone's length. */
    float goes_on;
    float turn[4]; /* of the bone that ends here, from its animated direction */
} point_motion;

/* If some chain twists, one of these for each point follows the point_motions. */
typedef struct point_twist {
    float side[3]; /* a unit vector across the bone that turns with it; zero to start afresh */
    float speed;   /* in half radians a step */
} point_twist;

static inline size_t motion_size(const chain_set *set)
{
    return set->point_count * (sizeof(point_motion) + (set->has_twist ? sizeof(point_twist) : 0));
}

typedef enum run_mode {
    RUN_START, /* begins at the input, pushed clear of the colliders */
    RUN_STEP,
    RUN_PEEK,    /* a step that leaves the motion as it was */
    RUN_SHOW,    /* only writes the last step's result */
    RUN_RESOLVE, /* a start without limits that leaves the motion as it was */
} run_mode;

/* One character's place in a run. */
typedef struct character_slot {
    const fln_transform *input;
    fln_transform *output;
    point_motion *motion;
    placement *placed;
    placement *before;
    forces *forces;
    bool is_posed;            /* some bone of a chain is not at rest in `input` */
    struct prop_scene *props; /* NULL if it has none */
} character_slot;

/* The characters of one run have the same kinds of host colliders. */
typedef struct kernel_run {
    run_mode mode;
    uint32_t slot_count;
    const character_slot *slots;
    bool is_owner_alone; /* its one character owns the layout, which may then keep its motion */
    bool has_props;      /* some slot has, and the run is one that meets them */
} kernel_run;

/* A group's chains laid out in lanes, with room to work. Each instruction set has its own. */
typedef struct layout layout;

typedef enum lane_use {
    LANE_PER_STRAND,    /* a character's chains lie side by side, which suits one or a few */
    LANE_PER_CHARACTER, /* a lane for each character, so that a crowd fills them all */
} lane_use;

typedef struct lane_plan {
    layout *lanes;     /* NULL if memory ran out */
    uint32_t capacity; /* how many characters fit side by side */
} lane_plan;

KERNEL_DECLARE(lane_plan, jiggle_lay_out,
               (const fln_rig *rig, const chain_set *set, const group_plan *group, lane_use style,
                arena *memory));

/* Takes the settings of the chains that have changed into the lanes again. */
KERNEL_DECLARE(void, jiggle_refill,
               (const fln_rig *rig, const chain_set *set, const group_plan *group, layout *lanes));

/* Both return true if a bone that has a length at rest had none. */
KERNEL_DECLARE(bool, jiggle_run_pose, (layout * lanes, const kernel_run *run));
KERNEL_DECLARE(bool, jiggle_run_vrm, (layout * lanes, const kernel_run *run));

/* Writes any motion that the layout has kept back to its records. */
KERNEL_DECLARE(void, jiggle_put_back, (layout * lanes));

KERNEL_DECLARE(bool, jiggle_are_finite, (const fln_transform *transforms, size_t count));
