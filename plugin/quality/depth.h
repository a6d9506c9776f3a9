/* The penetration depth of capsules in a collider, by a search of its signed distance field. The
 * solver uses closest points instead, so a mistake in one does not hide in the other. */
#pragma once

#include "base/isa.h"

#include <flounce/collider.h>

typedef struct ball_lanes {
    float centre[3][MAX_LANES];
    float radius[MAX_LANES];
} ball_lanes;

/* A chain's root is animated, and may lie inside a collider, as hair does in the head. So an end on
 * a chain's first bone has the share `forgiven` of its root's depth subtracted. */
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

/* Updates `depth` and `collider` of the lines that have a bit in `lanes`, to within `precision`. */
KERNEL_DECLARE(void, measure_penetration,
               (line_block * lines, uint32_t lanes, const fln_collider *placed, int32_t index,
                float precision));
