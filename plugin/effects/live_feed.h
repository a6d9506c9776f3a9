/* A live host's last two frames, from which the scene at any time near them is blended. */
#pragma once

#include "particles/system.h"

#include <flounce/solver.h>

typedef struct host_frame {
    double time;
    uint32_t space;
    fln_transform component;
    fln_transform *pose;
    bool has_morph_weights;
    float *morph_weights;
    float wind[3];
    uint32_t collider_count;
    fln_collider *colliders;
} host_frame;

typedef struct live_feed {
    const fln_rig *rig;
    size_t morph_count;
    host_frame previous;
    host_frame latest;
    uint32_t frames_since_cut; /* counts up to 2 */
    uint32_t jump_count;
    fln_transform *blended;
} live_feed;

/* A failure sets `memory->failed`. */
live_feed live_feed_create(arena *memory, const fln_rig *rig, size_t morph_count);
/* Checks the host's frame and copies it. `pose` and `morph_weights` may be NULL. */
bool live_feed_add(live_feed *feed, double time, const fln_frame *frame, const fln_transform *pose,
                   const float *morph_weights, fln_error *error);
/* Marks a teleport: the next frame is not blended with the last. */
void live_feed_cut(live_feed *feed);
void live_feed_sample(live_feed *feed, double time, scene_moment *moment);
