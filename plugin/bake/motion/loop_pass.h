/* One pass of a loop: a row of simulated bones for its start and for each step. */
#pragma once

#include <flounce/core.h>

#include <stddef.h>

typedef struct loop_pass {
    fln_transform *rows;
    uint32_t step_count;
    size_t width;
} loop_pass;

/* The rows over which a pass fades into the one before. */
typedef struct loop_fade {
    uint32_t first, count;
    float mismatch; /* between the two passes there, as by transforms_difference */
} loop_fade;

/* Moves a fade to where the passes are closest. `scratch` holds a float for each row. */
loop_fade loop_pass_best_fade(const loop_pass *later, const fln_transform *earlier, loop_fade fade,
                              float *scratch);

/* Cross-fades a pass into the one before, and goes on as that one does. It ended where this one
 * begins, so the loop closes in position, velocity and acceleration. */
void loop_pass_fade_into(const loop_pass *later, const fln_transform *earlier, loop_fade fade);

/* The greatest angular acceleration at a closed pass's seam, divided by the greatest elsewhere. */
float loop_pass_seam_kick(const loop_pass *closed);
