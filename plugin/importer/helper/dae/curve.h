/* A COLLADA sampler: keys of one or more numbers, each key with its own interpolation. */
#pragma once

#include "importer/helper/dae/document.h"

/* Of the span that follows a key. Hermite spans are read as the Bézier spans that they equal. */
enum { DAE_LINEAR, DAE_STEP, DAE_BEZIER };

typedef struct dae_point {
    double time;
    double value;
} dae_point;

typedef struct dae_curve {
    size_t key_count;
    size_t width;
    const double *times;
    const double *values;
    uint8_t *spans;
    /* For each number of each key, the two inner control points of a Bézier span. */
    dae_point (*controls)[2];
} dae_curve;

/* A sampler with no keys gives a curve with none. */
bool dae_read_curve(const dae_document *document, const xmlNode *sampler, dae_curve *curve,
                    fln_error *error);

/* The last key at or before `time`, or the first. */
size_t dae_key_at(const dae_curve *curve, double time);

/* Writes `width` numbers. A curve holds its first and last key. */
void dae_sample(const dae_curve *curve, double time, double *values);
