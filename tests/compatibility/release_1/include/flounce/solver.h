/* A solver swings the chains of one character. It belongs to one thread at a time. */
#ifndef FLOUNCE_SOLVER_H
#define FLOUNCE_SOLVER_H

#include "collider.h"

#define FLN_SOLVER_ID "flounce.solver/1"

typedef struct fln_solver fln_solver;

enum { FLN_SPACE_LOCAL = 0, FLN_SPACE_COMPONENT = 1 };

typedef struct fln_frame {
    uint32_t size;
    uint32_t space;                 /* of the pose, in and out */
    double elapsed;                 /* seconds since the last frame */
    const fln_transform *component; /* the character in the world; NULL: the identity */
    const fln_collider *colliders;  /* in world space; keep their order from frame to frame */
    uint32_t collider_count;
    float wind[3];  /* world space, m/s, added to the recipe's */
    float weight;   /* 1: the simulated pose; 0: the input. Blends the output only. */
    uint32_t flags; /* none yet */
} fln_frame;

#define FLN_FRAME_INIT                                                                             \
    {                                                                                              \
        sizeof(fln_frame), FLN_SPACE_LOCAL, 0, 0, 0, 0, {0, 0, 0}, 1, 0                            \
    }

enum {
    FLN_DEBUG_BONE = 0,     /* from `shape.position` to `end`, with the chain's radius */
    FLN_DEBUG_LINK = 1,     /* likewise */
    FLN_DEBUG_COLLIDER = 2, /* `shape`; `index` is its place in the recipe */
    FLN_DEBUG_LIMIT = 3,    /* a cone from `shape.position` around `end`, of half-angle `angle` */
    FLN_DEBUG_CONTACT = 4,  /* at `shape.position`, with its normal toward `end` */
    FLN_DEBUG_TIP = 5       /* the end of a chain, at `shape.position` */
};

/* In component space. */
typedef struct fln_debug_shape {
    uint32_t size;
    uint32_t kind;
    int32_t bone;
    int32_t index; /* of the recipe's chain or collider */
    float end[3];
    float angle;
    fln_collider shape;
} fln_debug_shape;

typedef struct fln_solver_api {
    fln_status (*create)(const fln_rig *rig, const fln_recipe *recipe, fln_solver **solver,
                         fln_error *error);
    void (*release)(fln_solver *solver);

    /* Advances by `frame->elapsed` seconds. `pose` holds the animated pose, and gets the
     * simulated bones; other bones are left as they are. The first step after `create` or
     * `reset` starts from that pose. Allocates nothing. */
    fln_status (*step)(fln_solver *solver, const fln_frame *frame, fln_transform *pose,
                       fln_error *error);

    /* As `step` on each of `count` different solvers of one context, with the same results,
     * sharing SIMD lanes and threads between them. */
    fln_status (*step_many)(fln_solver *const *solvers, const fln_frame *frames,
                            fln_transform *const *poses, uint32_t count, fln_error *error);

    /* Forgets all motion and starts the solver's clock again. */
    void (*reset)(fln_solver *solver);

    /* Makes the next step carry the chains along with the character, as if it had not moved. */
    void (*teleport)(fln_solver *solver);

    /* Holds `pose` for `frame->elapsed` seconds, so that the chains come to hang. */
    fln_status (*settle)(fln_solver *solver, const fln_frame *frame, const fln_transform *pose,
                         fln_error *error);

    /* Takes a changed recipe. Bones that both recipes simulate keep their motion. */
    fln_status (*apply_recipe)(fln_solver *solver, const fln_recipe *recipe, fln_error *error);

    /* State can be loaded into any solver with the same chains, which then goes on exactly. */
    fln_status (*save_state)(const fln_solver *solver, fln_blob **state, fln_error *error);
    fln_status (*load_state)(fln_solver *solver, const void *state, uint64_t size,
                             fln_error *error);

    /* The bones that `step` writes, parents first. Lives until `apply_recipe` or `release`. */
    const int32_t *(*bones)(const fln_solver *solver, uint32_t *count);

    /* Lists what to draw for a bone-local `simulated` pose, with limits around `animated`. The
     * poses may come from a step or from a baked clip. Lives until the solver's next call. */
    fln_status (*debug_shapes)(fln_solver *solver, const fln_transform *animated,
                               const fln_transform *simulated, const fln_debug_shape **shapes,
                               uint32_t *count, fln_error *error);
} fln_solver_api;

#endif
