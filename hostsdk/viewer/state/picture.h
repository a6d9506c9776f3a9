/* The rendered picture. While it moves, its resolution is the highest that the frame rate allows;
 * at rest, it has full quality. */
#pragma once

#include "viewer/state/orbit.h"
#include "viewer/state/player.h"

/* What a picture depends on. It has no padding, so that two can be compared as bytes. */
typedef struct framing {
    double time;
    orbit orbit;
    uint32_t width;
    uint32_t height;
    uint32_t flags; /* FLN_SHOT_ bits */
    uint32_t pose_revision;
    uint64_t scene_revision;
} framing;

typedef struct picture {
    framing framing; /* of `pixels`, which may be fewer than it asked for */
    bool is_final;
    size_t level;          /* of coarseness while moving */
    double cost;           /* of a recent moving frame, in seconds */
    unsigned since_change; /* frames drawn at this level */
    unsigned backoff;      /* frames before a finer level is tried */
    uint8_t *pixels;       /* RGBA */
    float *depths;
    uint32_t width;
    uint32_t height;
    unsigned revision;
} picture;

/* A picture starts zeroed. */
void picture_clear(picture *view);

/* Plays the effects toward the playhead for a moment, and returns whether they got there. */
bool picture_catch_up(const player *show);

/* Draws what moves at the coarsest level for a while. */
void picture_use_coarsest(picture *view);

/* Draws, unless `pixels` already show that. */
bool picture_draw(picture *view, const player *show, const framing *wanted, bool moving,
                  fln_error *error);

/* The depth of whatever lies at a place, given as shares of the width and the height. */
float picture_depth(const picture *view, vec2s place);

/* The depth of the character's surface at such a place, or 0 if it is not there. */
float picture_character_depth(const picture *view, const player *show, vec2s place);
