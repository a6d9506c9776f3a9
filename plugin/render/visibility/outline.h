/* Clips a triangle to the near plane and to the guard band, within which fixed point is exact. */
#pragma once

#include "render/visibility/bins.h"

/* With corners at most this many pixels from the centre, edge functions fit 32 bits in a tile. */
#define GUARD_PIXELS 8000.0F

enum { CLIP_PLANES = 5, MAX_OUTLINE_POINTS = 16, OUTSIDE_EVERYTHING = 1 << CLIP_PLANES };

/* Added before snapping, so that the conversion rounds the same way on both sides of 0. */
enum { SNAP_SHIFT = 1 << 22 };

uint32_t outline_clip(const view *seen, const batch *source, const uint32_t corners[3],
                      screen_point outline[MAX_OUTLINE_POINTS]);

/* Returns the number of points, which may be 0. */
static inline uint32_t outline_of(const bins *sorted, const batch *source, uint32_t triangle,
                                  screen_point outline[MAX_OUTLINE_POINTS])
{
    uint32_t corners[3];
    batch_corners(source, triangle, corners);
    for (int corner = 0; corner < 3; corner++) {
        outline[corner] = sorted->points[source->first_point + corners[corner]].corner;
    }
    const uint32_t any = outline[0].outside | outline[1].outside | outline[2].outside;
    if (any == 0) {
        return 3;
    }
    const uint32_t all = outline[0].outside & outline[1].outside & outline[2].outside;
    return all || any & OUTSIDE_EVERYTHING ? 0
                                           : outline_clip(&sorted->seen, source, corners, outline);
}

/* Twice the area; positive if the points run clockwise on screen. */
static inline int64_t outline_area(const screen_point *a, const screen_point *b,
                                   const screen_point *c)
{
    return (int64_t)(b->x - a->x) * (c->y - a->y) - (int64_t)(b->y - a->y) * (c->x - a->x);
}
