/* A row: one point of each strand of a bundle, with the bone that ends at it. See layout.h. */
#pragma once

#include "jiggle/kernels/directions.h"
#include "jiggle/kernels/kernels.h"
#include "jiggle/kernels/symmetric.h"

/* A head is no point of its own. It stands for the anchors or forks that its bundle hangs from. */
typedef enum row_kind { ROW_HEAD, ROW_ROOT, ROW_BONE } row_kind;

/* For the `vrm` model: see vrm_limit.h. */
typedef struct joint_limit {
    vmask applies, is_cone;
    vquat rotation;      /* from the limit's space into the bone's */
    vfloat cosine, sine; /* of the cone's angle, or of the greatest pitch */
    vfloat yaw_sine;
} joint_limit;

/* A cosine of -2 is no limit. */
typedef struct cone_limit {
    vfloat cosine;
    vfloat step_cosine; /* for this step: wider while a contact holds the bone outside */
} cone_limit;

typedef struct hinge_limit {
    vmask applies;
    vvec3 axis;
    vfloat cosine, middle_cosine, middle_sine; /* of half its range, and of the range's middle */
    vvec3 normal, middle;                      /* as animated */
} hinge_limit;

typedef struct force_settings {
    vfloat wind, rate;
    vfloat bend_damping; /* at a `touch` of 1 */
    vfloat least_touch;
    vfloat felt_travel, felt_turn;
    vvec3 shown_gravity;    /* what the modelled shape shows already, in the parent's own space */
    vfloat hanging_gravity; /* the part of that which pulls along the bone */
    vfloat sync_gains[LIMIT_SYNC_BONES];
    vvec3 *pushes; /* the recipe's `forces` in each CHAIN_SPACE_; NULL if the row has none */
} force_settings;

/* What `stretch`, `bounce` and `twist` add to a point. A share is per step. */
typedef struct soft_point {
    vfloat stretch; /* the share of a change in length that is kept */
    vfloat squash;
    vfloat bounce_limit; /* 0 if the root does not bounce */
    vmask twists;
    vint twist_records, twist_targets; /* as the row's `motions` and `motion_targets` */
    vfloat twist_stiffness;
    vvec3 side; /* these two are as in point_twist */
    vfloat speed;
    vfloat twist; /* the sine of half the angle by which the bone lags */
} soft_point;

/* For a `weight` above 1: see exaggerate_kernel.c. */
typedef struct exaggeration {
    vfloat weight; /* 0 in the lanes of chains that are never exaggerated */
    vquat part;    /* of the further turn */
    vquat plain_turn;
} exaggeration;

/* How a `vrm` bone has to turn for a pin below it: see pins_kernel.c. */
typedef struct pin_reach {
    vmask applies;
    vvec3 arm;    /* from its origin to the next joint on the way to the pin */
    vvec3 wanted; /* where that joint should be */
} pin_reach;

/* The children of the row's forks: one of each fork. Each is the first point of a branch. */
typedef struct fork_arm {
    vmask lanes;
    vint points; /* see row_gather */
} fork_arm;

typedef struct fork_row {
    vmask lanes;
    uint32_t arm_count;
    fork_arm *arms;
    vquat turn;
} fork_row;

/* A bone's move is that of its start, p, and the further move u of its end. A contact asks that
 * dot(normal, p + share * u) reach `need`, and a limit asks that of dot(normal, u). Either is a
 * spring that only pushes. */
typedef struct bone_constraint {
    vvec3 normal;
    vfloat share;
    vfloat need;      /* negative while there is room; -INFINITY in the lanes that have none */
    vfloat stiffness; /* over the mass of the bone's end */
    vmask is_active;  /* taken to be pushing */
} bone_constraint;

/* A bone keeps its deepest contacts. Its limits are a cone, and a hinge's range and two sides. */
enum { MOST_BONE_CONTACTS = 6, MOST_BONE_LIMITS = 4 };

typedef struct constraint_list {
    uint32_t count;
    bone_constraint *items;
} constraint_list;

/* The least cost of a bone and all below it, for a move p of its start: p'Mp / 2 - f'p. */
typedef struct subtree_cost {
    symmetric inertia;
    vvec3 force;
    vfloat tension;
} subtree_cost;

/* The best u for any p: the sum of axes[i] * (turns[i] - dot(gains[i], p)). */
typedef struct bone_response {
    vvec3 axes[2], gains[2];
    vfloat turns[2];
} bone_response;

/* A bend limit joins the turns of two bones. It asks that dot(normal, u) - w reach `need`, where w
 * is the product of `lever` and the parent's u. The rest is what that adds to the subtree's cost:
 * w * dot(coupling, p) + inertia * w * w / 2 - force * w, and to the best u, for each unit of w. */
typedef struct bend_constraint {
    bool is_listed;
    bone_constraint spring;
    vvec3 lever;
    vvec3 coupling;
    vfloat inertia, force;
    vfloat gains[2];
} bend_constraint;

/* What the two-way solver keeps for a point during a step. See projection_kernel.c. */
typedef struct projection {
    vfloat mass;          /* with what friction adds to it */
    vfloat slop;          /* see chain_slop */
    vfloat buckling_side; /* 1 or -1, in turn along a strand */
    vfloat extension;     /* how much farther than its length the prediction took the bone's end */
    vfloat pressure;     /* the greatest force of its constraints in the substep, over its length */
    vfloat weight;       /* the pull of gravity along the bone, if it hangs */
    vfloat overlap;      /* how deep a root lies in the colliders */
    vfloat travel;       /* the farthest that any part of the bone can have moved in the substep */
    vfloat *clear_until; /* for each listed collider, the `travel` up to which it is clear */
    constraint_list contacts, limits;
    subtree_cost subtree;
    bone_response response;
    vvec3 move;        /* in this pass */
    vvec3 own_move;    /* the part of that which is u */
    vvec3 before;      /* its position at the start of the substep; only kept if chains meet */
    vvec3 correction;  /* in this step */
    vfloat fit_weight; /* of an arm, in turning its fork */
    bend_constraint bend;
} projection;

typedef struct row {
    struct row *parent;
    struct row *child; /* NULL in a bundle's last row */
    struct bundle *bundle;
    row_kind kind;
    uint32_t level;

    vmask is_live, is_tip, turns, moves, scales, swings;
    vmask goes_on, was_scaled; /* as in point_motion */
    vmask is_uneven;           /* in its own scale */
    vmask is_sheared;          /* its frame, by that, by stretching or from above */
    vint bones; /* offsets in bytes; a target is negative in lanes that write nothing */
    vint motions;
    vint rotation_targets;
    vint motion_targets;

    /* The settings of both models. */
    vfloat damping, stiffness, radius;
    vvec3 gravity;
    vvec3 tip; /* in the bone's own units; the tail, for the `vrm` model */
    vfloat shortest;

    /* The input. */
    vframe frame; /* animated for the `pose` model, simulated for `vrm` */
    vvec3 translation;
    vquat rotation;
    vvec3 scale;
    vframe local; /* the axes of its rotation and scale */
    vvec3 offset; /* from the parent, as animated */
    vvec3 aim;    /* the offset's direction */
    vfloat length;

    /* The motion. */
    vvec3 previous; /* the last step's position, carried into this step */
    vvec3 position;
    vquat turn;
    vfloat is_rolled;
    vfloat touch;    /* rises to 1 while its strand is pressed on, and falls to 0 when it is free */
    vvec3 start;     /* the last step's position, as it was */
    vvec3 goal;      /* where the step would take it if nothing were in the way */
    vvec3 direction; /* from the parent, as simulated */

    projection solver;

    /* The rest is seldom touched. */
    vfloat rest_length, rest_radius, mass;
    vfloat size;           /* its keyed scale in component space, over that at rest */
    vfloat own_size;       /* the part of that which comes from the chain's own bones */
    vvec3 growth;          /* how far a change of `own_size` has moved it in this step */
    vfloat inverse_volume; /* of its own scale at rest; for a head, of its frame */
    force_settings forces;
    vvec3 lead; /* the shift of its target by the sync bones */
    cone_limit swing_limit, bend_limit;
    hinge_limit hinge;
    vmask is_pinned;
    vvec3 pin;
    vint pin_controls; /* offsets in bytes into its chain's controls */
    vfloat pin_grip;   /* 1 holds fast; see pins_kernel.c */
    pin_reach reach;
    exaggeration exaggerated;
    fork_row fork;
    soft_point soft;
    vframe written; /* its frame in the output; only found where there is shear */
    joint_limit joint_limit;
} row;
