/* Smooth lines on the finished picture. */
#pragma once

#include "render/scene/scene.h"

typedef struct ink {
    uint8_t color[3]; /* sRGB */
    float opacity;
    float width; /* in pixels */
} ink;

/* The pixel must lie in the target, which must have "color". */
void ink_pixel(const render_target *target, ink pen, const int32_t pixel[2], double coverage);

/* The ends are round, and may lie anywhere. Does nothing if the target has no "color". */
void ink_line(const render_target *target, ink pen, const float from[2], const float to[2]);
