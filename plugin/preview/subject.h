/* Where the subject of a preview is, over its whole duration. */
#pragma once

#include "preview/character.h"
#include "preview/effects.h"
#include "preview/preview_props.h"

typedef struct subject {
    int32_t anchor;      /* the bone that the camera follows, or FLN_NONE */
    bool follows_travel; /* without an anchor, it keeps pace with a loop that travels */
    /* Points that outline the subject, relative to subject_origin. */
    size_t point_count;
    float (*points)[3];
    float center[3]; /* relative to it too */
    float reach;     /* about its radius */
    float lowest;    /* in the world */
    float azimuth;   /* the direction that shows it best */
} subject;

/* The point that the camera moves with. Uses the character's `pose` and `bones`. */
void subject_origin(const subject *found, const preview_character *character, double time,
                    float origin[3]);

/* Measures the character and its props, or without one the effects. Set `anchor` and
 * `follows_travel` first. */
bool subject_survey(arena *memory, const preview_character *character, const preview_props *props,
                    effects *shown, double duration, const fln_progress *progress, subject *found,
                    fln_error *error);
