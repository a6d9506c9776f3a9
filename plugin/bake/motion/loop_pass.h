/* One pass of a loop: a row of simulated bones for its start and for each step. */
#pragma once

#include <flounce/core.h>

#include <stddef.h>

typedef struct loop_pass {
    fln_transform *rows;
    uint32_t step_count;
    size_t width;
} loop_pass;

/* Cross-fades the pass's last `count` rows into those of the pass before. That one ended where this
 * one begins, so the loop closes in position, velocity and acceleration. */
void loop_pass_fade_into(const loop_pass *later, const fln_transform *earlier_ending,
                         uint32_t count);

/* The greatest angular acceleration at a closed pass's seam, divided by the greatest elsewhere. */
float loop_pass_seam_kick(const loop_pass *closed);
