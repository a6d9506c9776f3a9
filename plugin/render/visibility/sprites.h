/* Where sprites lie on screen. A sprite is a soft capsule from its head to its tail. */
#pragma once

#include "render/visibility/bins.h"

/* Takes the room of two of the bins' points. */
typedef struct seen_sprite {
    float head[2]; /* in pixels */
    float tail[2];
    float head_depth;
    float tail_depth;
    float radius; /* in pixels; its light ends here */
    float gain;   /* keeps its light the same when it is widened or smeared */
} seen_sprite;

/* Fills the points and boxes of a run of a batch's sprites. */
void sprites_project(const bins *sorted, const batch *source, uint32_t begin, uint32_t end);

static inline seen_sprite sprite_of(const bins *sorted, const batch *source, size_t index)
{
    seen_sprite sprite;
    __builtin_memcpy(&sprite, sorted->points + source->first_point + 2 * index, sizeof sprite);
    return sprite;
}
