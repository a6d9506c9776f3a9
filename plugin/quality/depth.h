/* How deep thick lines lie in a collider. The solver works out contacts from closest points; this
 * searches distance fields instead, so that one's mistakes are not the other's. */
#pragma once

#include "base/isa.h"

#include <flounce/collider.h>

typedef struct ball_lanes {
    float centre[3][MAX_LANES];
    float radius[MAX_LANES];
} ball_lanes;

/* A chain's root is animated, and hair does grow out of the head. So an end on a chain's first bone
 * is forgiven a share of its root's depth. */
typedef struct end_lanes {
    ball_lanes ball;
    ball_lanes root;
    float forgiven[MAX_LANES];
} end_lanes;

/* One line in each lane, with the greatest depth found so far and the collider that it is in. */
typedef struct line_block {
    end_lanes ends[2];
    float depth[MAX_LANES];
    int32_t collider[MAX_LANES];
} line_block;

/* Deepens the lines that have a bit in `lanes`, to within `precision`. */
KERNEL_DECLARE(void, measure_penetration,
               (line_block * lines, uint32_t lanes, const fln_collider *placed, int32_t index,
                float precision));
