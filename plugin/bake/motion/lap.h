/* One lap of a loop: a row of simulated bones for its start and for each step. */
#pragma once

#include <flounce/core.h>

#include <stddef.h>

typedef struct lap {
    fln_transform *rows;
    uint32_t step_count;
    size_t width;
} lap;

/* A lap begins where the one before it ended. Fading its last `count` rows into that one's
 * therefore closes it, in position, speed and acceleration, however little the two agree. */
void lap_fade_into(const lap *later, const fln_transform *earlier_ending, uint32_t count);

/* For a closed lap, the greatest angular acceleration around its seam over the greatest inside. */
float lap_seam_kick(const lap *closed);
