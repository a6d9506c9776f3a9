/* Tells root motion from the motion that repeats. */
#pragma once

#include "model/rig.h"

/* Offsets in `features`: world position, orientation and scale, weighted to match radians. */
enum { POSITION = 0, ORIENTATION = 3, SCALE = 7, FEATURE_COUNT = 10 };
#define NO_GAP 1e-4

typedef struct features {
    float values[FEATURE_COUNT];
} features;

/* One bone through a clip. Each array has an item for each frame. */
typedef struct bone_path {
    uint32_t frame_count;
    fln_transform *locals;
    features *series;
    float *strides; /* scratch */
} bone_path;

/* A bit for each axis of the world that a bone travels along, and one for turning about Y. */
enum { TRAVEL_TURNS = 1 << 3 };

/* Removes the bone's root motion from its `series`. Returns the bits of the axes removed. */
uint8_t travel_remove(const bone_path *path, const matrix *parent);

/* Resets `arrival` to `first` on each axis that has no bit in `travels`. */
void travel_confine(uint8_t travels, const matrix *parent, const fln_transform *first,
                    fln_transform *arrival);
