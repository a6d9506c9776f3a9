/* Turns a bone's tracks into the keys of its model's translation, Euler and scale curves. */
#pragma once

#include "formats/fbx/match.h"
#include "formats/fbx/take.h"
#include "model/clip.h"

typedef struct fbx_vector_key {
    double time; /* seconds on the file's timeline */
    double value[3];
} fbx_vector_key;

/* Straight lines join them. With no keys, the model's own curves can stay. */
typedef struct fbx_keys {
    uint32_t count;
    fbx_vector_key *keys;
} fbx_keys;

/* A clip on its way into a take. Both lists of tracks are indexed by track_slot. */
typedef struct fbx_tracks {
    const fln_rig *rig;
    const fbx_match *match;
    const fln_track *const *all;
    const fln_track *const *written;
    double skipped[2]; /* seconds at the take's start and end that get no keys */
    double fps;        /* of the written tracks */
    /* Whether keys go between their frames where straight lines would miss the clip. */
    bool between_frames;
} fbx_tracks;

enum { FBX_KEYED_PARTS = FBX_SCALING + 1 };

/* Both fill an entry for each of those parts, in the take's memory. */

/* For a bake, on top of the take's own motion: a key wherever the written tracks have one. */
bool fbx_keys_for_bake(const fbx_take *take, const fbx_tracks *tracks, int32_t bone,
                       fbx_keys keys[FBX_KEYED_PARTS], fln_error *error);
/* For a take with no curves but the model's `scale`: a key on each frame, unless nothing moves.
 * The rotation is always keyed, and with `keys_translation` that too. */
bool fbx_keys_for_new_take(const fbx_take *take, const fbx_tracks *tracks, int32_t bone,
                           const fbx_keys *scale, bool keys_translation,
                           fbx_keys keys[FBX_KEYED_PARTS], fln_error *error);

/* Its keys are NULL if `memory` fails. */
fbx_curve fbx_keys_to_curve(arena *memory, const fbx_keys *keys, int axis);
