/* One clip with all that it takes to play it: its own recipe, a solver and a timeline. */
#pragma once

#include "bake/motion/timeline.h"
#include "bake/motion/watch.h"
#include "jiggle/solver.h"

typedef struct take {
    arena memory;
    const fln_clip *source;   /* `line` has the section of it that is simulated */
    const fln_recipe *recipe; /* with the clip's overrides */
    const bake_settings *settings;
    fln_solver *solver;
    const chain_set *chains;
    bool *matters; /* for each bone, whether the solver reads or writes it */
    bool *carries; /* and whether it is a chain's root or above one */
    timeline line;
    watch *watcher;
} take;

/* A take that is closed when its scope ends, whether or not it was opened. */
#define SCRATCH_TAKE(name) __attribute__((cleanup(take_close))) take name = {0}

bool take_open(take *played, const fln_clip *clip, const fln_recipe *recipe, watch *watcher,
               fln_error *error);
void take_close(take *played);

/* The name of the clip that it starts from, or NULL. */
const char *take_predecessor(const take *played);

/* A copy of the first pose, for timeline_sample to write into. */
fln_transform *take_new_pose(const take *played, arena *memory);

/* Between a pose and a row, which holds only the bones that the solver writes. */
void take_read_row(const take *played, const fln_transform *pose, fln_transform *row);
void take_write_row(const take *played, const fln_transform *row, fln_transform *pose);
/* The same for a row of any bones. */
void bones_to_row(const bone_list *bones, const fln_transform *pose, fln_transform *row);
void bones_from_row(const bone_list *bones, const fln_transform *row, fln_transform *pose);

/* Copies the bones that the solver reads. */
void take_copy_pose(const take *played, const fln_transform *from, fln_transform *to);

/* How deep a bone may lie in a collider, in metres. */
float take_penetration_limit(const take *played);
