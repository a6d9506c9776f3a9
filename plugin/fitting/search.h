/* Finds the simplest dials whose motion is near a given one.
 *
 * A candidate's score is the logarithm of its mean miss, plus a price for each dial that it changes
 * and for each digit (minimum description length). So a setting changes only if the motion calls
 * for it, and comes out as round as the motion allows. Gauss-Newton steps on reweighted squares
 * move the dials that are in play. Others come into play by forward selection, or by a jump. */
#pragma once

#include "base/memory.h"
#include "fitting/dials.h"

/* Writes three floats a sample: how far the motion with those values is from the wanted one. */
typedef bool (*miss_function)(void *data, const dial_values *values, float *misses,
                              fln_error *error);

typedef struct search_desc {
    dial_set set;
    dial_values start; /* what costs nothing to keep */
    uint32_t guess_count;
    const dial_values *guesses; /* other places to begin at */
    size_t sample_count;
    double negligible; /* a miss that is as good as none */
    /* Only simplifies, and at much higher prices. Where the mesh clean-up or contacts make motion
     * chaotic, just the very settings that made it come near it, and those were typed. */
    bool is_bold;
    miss_function measure;
    void *data;
} search_desc;

/* Improves `values`, or leaves them as they are. */
bool search_dials(const search_desc *desc, const fln_context *context, dial_values *values,
                  fln_error *error);

/* The mean by which misses are judged. It gives far ones less weight than a mean of squares does,
 * so that a tangle or a touch-up in some frames does not bend the fit of the others. */
double typical_miss(const float *misses, size_t sample_count, double negligible);
