/* What a solver is made of. */
#pragma once

#include "jiggle/chains/reversed.h"
#include "jiggle/kernels/kernels.h"
#include "jiggle/solver.h"

#include <stdatomic.h>

/* Bones with consecutive indices. */
typedef struct bone_run {
    uint32_t first, count;
} bone_run;

typedef struct run_list {
    uint32_t count;
    bone_run *items;
} run_list;

#define EACH_RUN(name, list)                                                                       \
    for (const bone_run *name = (list)->items; name < (list)->items + (list)->count; name++)

/* A group's lanes, and the scratch of each slot in them. */
typedef struct group_workspace {
    layout *lanes;
    size_t placement_offset; /* in a solver's `placements` */
    uint32_t capacity;
    placement *placements[MAX_LANES];
    forces *forces[MAX_LANES];
    double (*positions)[3];
    turned_rig *turned; /* these two are NULL unless the group has a reversed chain */
    fln_transform *turned_poses[MAX_LANES];
} group_workspace;

/* All that follows from the rig and the recipe. Solvers that share both can share one plan's
 * lanes, and then nothing else of the others' plans is touched. */
typedef struct solver_plan {
    const fln_rig *rig;
    const fln_recipe *recipe;
    run_list body_runs; /* these two are the bones that are read */
    run_list chain_runs;
    bool has_weights;
    bool has_waves;
    uint32_t capacity;
    float teleport_distance; /* infinite for never */
    group_list groups;
    group_workspace *workspaces;
    size_t placements_size;
    chain_set bound;
    chain_set chains;     /* the same, as its keys made it for the last run */
    bone_list followers;  /* the chains' bones and all below them */
    bone_list passengers; /* those of them that are in no chain */
} solver_plan;

bool plan_make(const fln_rig *rig, const fln_recipe *recipe, lane_use style, arena *memory,
               solver_plan *plan, fln_error *error);

/* Gives the chains, the groups and the lanes their keyed settings at `time`. */
void plan_seek(const solver_plan *plan, double time);

typedef struct solver_clock {
    double start;
    double period;
    int64_t steps;
    double phase; /* how far the host is past the last step, in steps */
    uint32_t has_started;
    uint32_t will_teleport;
} solver_clock;

/* One call's arguments, once they have been checked. */
typedef struct request {
    moment given; /* its pose is bone-local, and gets the result */
    double elapsed;
    float weight;
    fln_transform *component_pose; /* the host's, if it is in component space */
} request;

struct fln_solver {
    object base;
    atomic_bool is_claimed; /* by a call that steps many */
    atomic_bool has_warned;
    bool shown_is_current;
    bool steps_alone; /* and so its lanes may hold newer motion than `motion` */
    solver_clock clock;
    request asked;
    struct prop_scene *props; /* NULL if it has none */
    point_motion *motion;
    char *placements; /* each group's at the last step; they follow `motion` */
    moment stepped;   /* of the last step */
    struct solver_batch *solver_batch;
    solver_plan plan;
    moment seen;            /* the host's last, if that lay between steps */
    moment ahead;           /* the next step's, as far as it can be guessed */
    fln_transform *shown;   /* the last step's result */
    fln_transform *guessed; /* the next step's */
    fln_transform *local;   /* a copy of the host's pose */
    arena memory;           /* of the plan, and of all that it gives a size to */
    arena debug_memory;
};

static inline placement *last_placement(const solver_plan *plan, const fln_solver *solver,
                                        uint32_t group)
{
    return (placement *)(solver->placements + plan->workspaces[group].placement_offset);
}

enum { MOST_PREFETCHED_BYTES = 1024 };

/* A crowd does not fit in the cache, so each stage asks for what the next will need. Without the
 * empty statement, GCC finds that a call has no effect and drops it. */
static inline void prefetch(const void *start, size_t size)
{
    for (size_t at = 0; at < size && at < MOST_PREFETCHED_BYTES; at += MEMORY_ALIGNMENT) {
        __builtin_prefetch((const char *)start + at, 1);
        __asm__ volatile("");
    }
}

static inline double solver_time(const fln_solver *solver, double steps_on)
{
    return solver->clock.start + ((double)solver->clock.steps + steps_on) / STEPS_PER_SECOND;
}

/* One character's part in a run. If `now` is its `stepped`, the run's placements are kept. */
typedef struct job {
    fln_solver *solver;
    const moment *now;
    fln_transform *output;
    component_motion component;
} job;

/* `from` is the component at the last step. An output that is the solver's own is made ready. */
void job_prepare(job *work, fln_solver *solver, const moment *now, const fln_transform *from,
                 fln_transform *output);

/* Runs up to MAX_LANES jobs in the lanes of `plan`, whose rig and recipe they all have. */
void jobs_run(const solver_plan *plan, run_mode mode, const job *jobs, uint32_t count);
void jobs_run_group(const solver_plan *plan, uint32_t group, run_mode mode, const job *jobs,
                    uint32_t count);

/* Brings `motion` up to date. */
void solver_put_motion_back(const fln_solver *solver);
/* Shows the last step into `shown`, and places the body as it was then. */
void solver_refresh(fln_solver *solver);
void solver_carry(fln_solver *solver, const moment *to);

/* For a solver that has props: before a run, and after one that is kept. */
void solver_place_props(fln_solver *solver, const moment *now, run_mode mode);
void solver_keep_props(fln_solver *solver, bool has_jumped);
/* For any solver: both, as at its last step. */
void solver_refresh_props(fln_solver *solver, bool has_jumped);

/* Does what each of up to MAX_LANES solvers was asked. */
void solvers_step(const solver_plan *plan, fln_solver *const *solvers, uint32_t count);
void solver_step_alone(fln_solver *solver);
/* Holds the moment that it was given. */
bool solver_hold_asked(fln_solver *solver, uint32_t steps, const fln_progress *progress);

/* Whether some bone of a chain is not exactly at rest. */
bool pose_leaves_rest(const solver_plan *plan, const fln_transform *pose);
void pose_copy(const solver_plan *plan, const fln_transform *from, fln_transform *to);
void moment_copy(const solver_plan *plan, const moment *from, moment *to);
/* A `share` above 1 looks ahead. */
void moment_mix(const solver_plan *plan, const moment *from, const moment *to, float share,
                moment *mixed);
/* Blends the simulated bones of `pose` toward `share` of the way from one result to another, by
 * `weight` and their chains' own. */
void pose_blend_results(const solver_plan *plan, const fln_transform *from, const fln_transform *to,
                        float share, float weight, double time, fln_transform *pose);

void pose_to_local(const solver_plan *plan, const fln_transform *component, fln_transform *local);
/* Writes only the followers. */
void pose_to_component(const solver_plan *plan, const fln_transform *local,
                       fln_transform *component);
