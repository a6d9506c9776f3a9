/* One pass of a loop: a row of simulated bones for its start and for each step. */
#pragma once

#include <flounce/core.h>

#include <stddef.h>

typedef struct loop_pass {
    fln_transform *rows;
    uint32_t step_count;
    size_t width;
} loop_pass;

/* A pass begins where the one before it ended. Fading its last `count` rows into that one's
 * therefore closes it, in position, speed and acceleration, however little the two agree. */
void loop_pass_fade_into(const loop_pass *later, const fln_transform *earlier_ending,
                         uint32_t count);

/* For a closed pass, the greatest angular acceleration around its seam over the greatest inside. */
float loop_pass_seam_kick(const loop_pass *closed);
