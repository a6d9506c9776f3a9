/* A clip with what is needed to simulate it: its recipe, a solver and a timeline. */
#pragma once

#include "base/progress_tracker.h"
#include "jiggle/solver.h"
#include "model/timeline/timeline.h"
#include "props/prop_set.h"

/* What the clips of one bake share. */
typedef struct clip_library {
    const fln_recipe *recipe; /* without any clip's overrides */
    /* Where to look for a clip that another starts from. */
    const fln_clip *const *clips[2];
    uint32_t counts[2];
    const fln_asset *asset; /* NULL unless the clips are of its rig */
    const scenery *around;  /* a partner's; otherwise NULL */
} clip_library;

typedef struct clip_run {
    arena memory;
    const fln_clip *source;   /* `line` has the section of it that is simulated */
    const fln_recipe *recipe; /* with the clip's overrides */
    const bake_settings *settings;
    const prop_set *props; /* the recipe's; NULL if it has none */
    fln_solver *solver;
    const scenery *around; /* those, or the library's */
    const chain_set *chains;
    bool *matters; /* for each bone, whether the solver reads or writes it */
    bool *carries; /* for each bone, whether it is a chain's root or an ancestor of one */
    timeline line;
    progress_tracker *tracker;
} clip_run;

/* A run that is closed when its scope ends, whether or not it was opened. */
#define SCRATCH_CLIP_RUN(name) __attribute__((cleanup(clip_run_close))) clip_run name = {0}

bool clip_run_open(clip_run *played, const fln_clip *clip, const clip_library *library,
                   progress_tracker *tracker, fln_error *error);
void clip_run_close(clip_run *played);

/* The name of the clip that this one starts from (`start_from`), or NULL. */
const char *clip_run_predecessor(const clip_run *played);

/* A copy of the first pose, for timeline_sample to write into. */
fln_transform *clip_run_new_pose(const clip_run *played, arena *memory);

/* These copy between a whole pose and a row, which holds only the bones that the solver writes. */
void clip_run_read_row(const clip_run *played, const fln_transform *pose, fln_transform *row);
void clip_run_write_row(const clip_run *played, const fln_transform *row, fln_transform *pose);
/* The same for a row of any bones. */
void bones_to_row(const bone_list *bones, const fln_transform *pose, fln_transform *row);
void bones_from_row(const bone_list *bones, const fln_transform *row, fln_transform *pose);

/* Copies the bones that the solver reads. */
void clip_run_copy_pose(const clip_run *played, const fln_transform *from, fln_transform *to);
