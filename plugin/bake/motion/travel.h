/* Tells root motion from the motion that repeats. */
#pragma once

#include "model/rig.h"

/* Position in the world's axes, orientation and scale, weighted to be comparable with radians. */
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
    float *strides; /* room to work in */
} bone_path;

/* A bit for each axis of the world that a bone travels along, and one for turning about Y. */
enum { TRAVEL_TURNS = 1 << 3 };

/* Takes what the bone travels along out of its series, and returns the bits for that. */
uint8_t travel_forget(const bone_path *path, const matrix *parent);

/* Moves `arrival` back to `first` in all that `travels` has no bit for. */
void travel_confine(uint8_t travels, const matrix *parent, const fln_transform *first,
                    fln_transform *arrival);
