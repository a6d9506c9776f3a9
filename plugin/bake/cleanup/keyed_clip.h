/* A clip with its simulated keys, as a player shows it. */
#pragma once

#include "bake/keys/keys.h"
#include "bake/motion/clip_run.h"

typedef struct keyed_clip {
    const clip_run *played;
    const key_table *keys;
    const frame_grid *grid;
    timeline line; /* of all bones */
} keyed_clip;

/* Writes every bone's local transform. */
void keyed_clip_sample(const keyed_clip *clip, double time, fln_transform *pose);
