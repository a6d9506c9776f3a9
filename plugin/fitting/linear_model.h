/* How the misses change with each dial, to first order, and the best step by that. */
#pragma once

#include "fitting/dials.h"

typedef uint32_t dial_mask; /* a bit for each dial */

static inline bool mask_has(dial_mask mask, uint32_t index)
{
    return mask >> index & 1;
}

typedef struct linear_model {
    size_t sample_count;
    float *slopes[MOST_DIALS]; /* three floats a sample, for each dial in `known` */
    dial_mask known;
    /* The normal equations, for the misses that were last weighed. */
    double products[MOST_DIALS][MOST_DIALS];
    double gradient[MOST_DIALS];
    double squares;
} linear_model;

/* Sets up the normal equations of the dials in `mask`. A sample counts for less the more it misses,
 * down to a miss of `softness`. */
void linear_model_weigh(linear_model *model, dial_mask mask, const float *misses, double softness);

/* Writes the best step of the dials in `mask`, and 0 for the others. Returns the share of the
 * weighted squares that it should remove. */
double linear_model_solve(const linear_model *model, dial_mask mask, double step[MOST_DIALS]);
