/* The `quality` room measures a baked clip as a player will show it: on its keys and between them.
 * A new check needs a row in CHECKS, its measurement in quality.c and its limit in
 * recipe/bake_keys.c. */
#pragma once

#include "model/timeline/frame_grid.h"
#include "quality/clipping.h"

#define CHECKS(X)                                                                                  \
    X(CLIPPING, "clipping")                                                                        \
    X(PENETRATION, "penetration")                                                                  \
    X(PENETRATION_BETWEEN, "penetration_between")                                                  \
    X(SEAM_ANGLE, "seam_angle")                                                                    \
    X(SEAM_KICK, "seam_kick")                                                                      \
    X(JITTER, "jitter")                                                                            \
    X(FLIP, "flip")                                                                                \
    X(STRETCH, "stretch")

#define CHECK_ENUMERATOR(id, name) CHECK_##id,
typedef enum quality_check { CHECKS(CHECK_ENUMERATOR) CHECK_COUNT } quality_check;

/* The worst moment for one check. */
typedef struct finding {
    bool applies;
    float value;
    float limit;
    double time;
    int32_t bone; /* FLN_NONE while the value is 0 */
    /* Of a penetration. */
    int32_t linked_bone;
    uint32_t collider;
    const char *collider_name; /* NULL for any other finding */
} finding;

typedef struct quality {
    const fln_clip *whole; /* the result, and its simulated tracks alone */
    const fln_clip *simulated;
    frame_grid grid;
    double begin;        /* of the section that was simulated, which the times below count from */
    uint32_t added_keys; /* between frames, before any reduction */
    double period;
    bool travels;
    bool has_closing_frame;
    uint32_t cut_count;
    double *cuts;
    finding findings[CHECK_COUNT];
    clipping_record clipping;
    uint32_t *failures; /* for each frame, a bit for each check that it fails */
    /* For the report: the next of a list that runs from a character through its partners. */
    const struct quality *next_partner;
    const char *partner_name; /* NULL for the character */
} quality;

/* Penetration and stretch are measured on `simulation`, the whole result as it was before the
 * clean-up, and all else on `written`. What `measured` points to is put in `memory`. */
bool quality_measure(quality *measured, const quality_input *input, const fln_clip *simulation,
                     const fln_clip *written, const frame_grid *grid, arena *memory,
                     fln_error *error);

/* The report as JSON, worst clip first. `count` is at least 1. */
fln_blob *quality_report(const quality *const *measured, uint32_t count, fln_error *error);
