/* What a kernel needs to know of one character at one step, as records of four floats each.
 * Everything lies along the component's axes and is measured from the group's origin, so that
 * precision does not depend on where the character is. Forces are distances in one step. */
#pragma once

#include "jiggle/chains/groups.h"

/* All that a host says about an instant. */
typedef struct moment {
    fln_transform component;
    float wind[3];
    uint32_t collider_count;
    fln_collider *colliders; /* in world space */
    fln_transform *pose;
    bool is_posed; /* if not, all the chains' bones are exactly at rest in `pose` */
} moment;

/* Where the body is. A solver keeps the last step's. The colliders follow the frames: first the
 * group's, then the host's. */
typedef struct placement {
    double origin[3];
    uint32_t collider_count;
    bool can_sweep; /* false if the next step must not take the colliders to come from here */
    matrix frames[];
} placement;

/* How a space moved in the step. Each matrix gives what to add to a position. */
typedef struct space_motion {
    matrix carry; /* brings the last step's positions into this one's, adding no velocity */
    matrix turn;  /* these two are felt, as far as world damping lets them through */
    float travel[3];
    float size; /* by keyed scale; it multiplies the forces, so that chains move as at their own
                   size */
} space_motion;

typedef struct sync_control {
    float offset[4]; /* from rest */
    float position[3];
    float inverse_range;
} sync_control;

/* Of all the pins on one point, which is to be at `position` + `animated_share` * its animated
 * place. */
typedef struct pin_control {
    float position[3];
    float animated_share;
} pin_control;

typedef struct chain_controls {
    float damping, stiffness, gravity, wind; /* multipliers */
    float forces;                            /* their multiplier */
    float freeze;   /* the share of its own motion that a point loses in this step */
    float weight;   /* its multiplier */
    float unpinned; /* 1 less the greatest weight of a pin */
    matrix hold;    /* takes a point of the last step along with the chain's anchor */
    pin_control pins[LIMIT_PINS];
    sync_control sync[LIMIT_SYNC_BONES];
} chain_controls;

enum {
    FEATURE_TURNED = 1, /* the component's axes are not the world's */
    FEATURE_WIND = 2,
    FEATURE_CARRY_TURNS = 4,
    FEATURE_FELT_MOTION = 8,
    FEATURE_FRICTION = 16,
    FEATURE_SCALED = 32,
};

/* The chains' controls follow the spaces. */
typedef struct forces {
    float from_world[3][4]; /* for gravity; the first column ends with its scale */
    float wind[3];
    float ripple_delay;
    float ripple[3];
    float ripple_phase;
    uint32_t features;
    /* The substeps that the colliders' own motion needs, and those for each metre of a point's. */
    float substeps;
    float substeps_per_metre;
    float safe_move;           /* a point that moves less needs none */
    float fastest_collider[4]; /* the first is how far any part of a collider moves */
    space_motion spaces[];
} forces;

static inline size_t placement_size(const group_plan *group, uint32_t collider_count)
{
    return sizeof(placement) + group->body_count * sizeof(matrix) +
           collider_count * sizeof(placed_collider);
}

/* Only the `pose` model asks where the colliders were. */
static inline size_t kept_placement_size(const group_plan *group, uint32_t collider_count)
{
    return placement_size(group, group->model == MODEL_POSE ? collider_count : 0);
}

static inline placed_collider *placed_colliders(const group_plan *group, const placement *placed)
{
    return (placed_collider *)(placed->frames + group->body_count);
}

static inline size_t forces_size(const group_plan *group, uint32_t chain_count)
{
    return sizeof(forces) + group->space_count * sizeof(space_motion) +
           chain_count * sizeof(chain_controls);
}

/* How the component lies in the world, and how it came there in the step. */
typedef struct component_motion {
    bool is_turned;
    bool has_moved;
    matrix from_world; /* without the translation */
    float scale;       /* of that */
    matrix change;     /* the last step's component seen from this one's, less the identity */
} component_motion;

/* What takes a point that is fixed in one frame to its place in the other. */
void frame_change(const matrix *from, const matrix *to, matrix *change);

void component_motion_find(const fln_transform *before, const fln_transform *now,
                           component_motion *found);

/* `simulated` holds the results of earlier waves; `positions` is scratch for each body slot. */
void scene_place_body(const group_plan *group, const fln_transform *animated,
                      const fln_transform *simulated, double (*positions)[3], placement *placed);
void scene_place_colliders(const group_plan *group, const moment *now,
                           const component_motion *component, placement *placed);

typedef struct scene_clock {
    double time;
    double period;
} scene_clock;

/* With no `before`, gives the forces of a start. Otherwise it may mend `before`, so that a collider
 * which has just appeared or jumped does not sweep. */
void scene_forces(const group_plan *group, const recipe_settings *recipe, const moment *now,
                  const component_motion *component, scene_clock clock, float farthest_sweep,
                  placement *before, const placement *placed, forces *result);
