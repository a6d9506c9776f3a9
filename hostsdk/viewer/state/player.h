/* The displayed poses. They come from a bake of the clip, so any frame in any order is what the
 * file will hold. A live solver runs beside it, and takes over while the user drags the character
 * and while a bake catches up with an edit, so that playback never stops or restarts. */
#pragma once

#include "viewer/state/baker.h"
#include "viewer/state/playhead.h"
#include "viewer/state/travel.h"

typedef struct player {
    const document *document;
    int32_t clip; /* or FLN_NONE for the rest pose */
    playhead head;
    baker baker;
    fln_recipe *recipe; /* with the clip's overrides */
    fln_solver *solver;
    unsigned document_revision;
    bool defers_bakes; /* during a drag that the live solver shows by itself */

    bool held;
    vec3s pull;            /* the offset to which the pointer drags the character */
    vec3s displacement;    /* its present offset, which follows `pull` */
    double live_seconds;   /* for which the live solver's pose is still shown */
    float live_share;      /* the live solver's weight in `shown` */
    bool live_needs_reset; /* the playhead has moved without it */
    double live_time;      /* the playhead's at its last step */

    fln_transform *input; /* bone-local */
    fln_transform *live;
    fln_transform *shown;
    mat4s *matrices; /* of `shown` */
    const fln_debug_shape *shapes;
    uint32_t shape_count;
    unsigned pose_revision;
    unsigned scene_revision; /* counts the bakes */
} player;

void player_init(player *self, const document *file);
void player_clear(player *self);

void player_set_clip(player *self, int32_t clip);

void player_hold(player *self, vec3s pull);
void player_let_go(player *self);

/* Follows the document and moves on. After a failure it still shows what it can. */
bool player_update(player *self, double elapsed, fln_error *error);
/* Whether another update may change anything. */
bool player_is_busy(const player *self);

/* The time in the clip: past its end a loop repeats, and another clip holds. */
double player_clip_time(const player *self);
/* Where the clip's path has led so far, including the passes of a loop that effects outlast. */
vec3s player_travel(const player *self, const travel *path);
/* A preview counts time from the first frame that was simulated. */
double player_preview_time(const player *self);
/* The latest bake and its quality report, or NULL. A draft has no report. */
const fln_clip *player_baked_clip(const player *self);
const json_t *player_quality(const player *self);
/* That of the latest bake, or else the character's plain one. */
fln_preview *player_preview(const player *self);
/* Whether an override of that name is for the clip. */
bool player_plays_override(const player *self, const char *name);
/* The first frame of the next run of failing frames, wrapping at the end; or -1. */
int player_next_failure(const player *self);
