/* The clean-up of one clip, as its stages pass it on. */
#pragma once

#include "bake/cleanup/joints.h"
#include "bake/cleanup/knots.h"

typedef struct cleanup_job {
    fln_context *context;
    progress_tracker *tracker;
    keyed_clip clip;
    joint_set set;
    knot_set knots;
    bool *is_free;        /* for each knot, one a part: whether that garment may be corrected */
    spatial *corrections; /* for each knot, one a joint */
} cleanup_job;

/* The share of the work that is done when the first stage ends. */
#define CLIPPING_FOUND 0.1

/* Fills `is_free`: the knots in which a garment visibly clips, and those around them. */
bool cleanup_find_clipping(cleanup_job *job, fln_error *error);
/* Fills `corrections`. */
bool cleanup_solve(cleanup_job *job, fln_error *error);
