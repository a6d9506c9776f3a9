/* The frames of a clip: every multiple of 1/fps, and its end. */
#pragma once

#include "model/clip.h"

typedef struct frame_grid {
    double fps;
    double duration;
    uint32_t count;
} frame_grid;

frame_grid frame_grid_for(const fln_clip *clip, double fps);
double frame_grid_time(const frame_grid *grid, uint32_t frame);
