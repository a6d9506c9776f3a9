/* A run of keys that is corrected as a whole, and filters for series with one value a key. */
#pragma once

#include "retarget/plan.h"

enum { KEYS_BETWEEN_REPORTS = 256 };

/* What is added to the planned pose at one key, in the target's space. */
typedef struct pose_correction {
    vec3 tilt;                /* of the trunk about the thighs: an axis times radians */
    float lift;               /* of the hips */
    vec3 reaches[LIMB_COUNT]; /* how far IK moves each ankle and wrist after that */
    /* Last, the whole figure is turned and then shifted, to remove its root motion. */
    float travel_turn[4];
    vec3 travel_shift;
} pose_correction;

#define NO_CORRECTION ((pose_correction){.travel_turn = {0, 0, 0, 1}})

typedef struct key_span {
    uint32_t count; /* at least 1 */
    bool loops;     /* the last key is the first again; filters then keep the two equal */
    double fps;
    const double *times;
    pose_correction *corrections;
} key_span;

/* Whether the source ends the span in the pose that it starts in, wherever it has gone. A failure
 * sets `memory->failed`. */
bool span_ends_meet(const key_span *span, const retarget_plan *plan, arena *memory);

/* These look `seconds` to each side. `spare` has room for a series. */
void series_blur(const key_span *span, float *values, double seconds, float *spare);
/* A smooth series that is nowhere below the values. */
void series_envelope(const key_span *span, float *values, double seconds, float *spare);

/* One key's terms in a weighted least-squares fit: for the value, and for its change from the key
 * before. Each is a weight, and that weight times the wanted number. */
typedef struct fit_terms {
    double value_weight; /* more than 0 */
    double weighted_value;
    double step_weight;
    double weighted_step;
} fit_terms;

/* `spare` has room for three series. */
void series_fit(const key_span *span, const fit_terms *terms, float *values, double *spare);
