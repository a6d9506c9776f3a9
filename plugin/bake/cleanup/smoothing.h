/* The price of a correction over time: its square, plus the squares of its first three
 * differences between knots. The matrix is banded, but for its corners in a loop. */
#pragma once

#include "bake/cleanup/spatial.h"

enum { MOST_WINDOW_KNOTS = 128 };

typedef struct time_matrix {
    uint32_t size;
    float entries[MOST_WINDOW_KNOTS][MOST_WINDOW_KNOTS];
} time_matrix;

/* `is_joined` says for each knot whether the next follows it smoothly. The first follows the last.
 * `motions` are the centimetres that the skin moves until then. */
void smoothing_assemble(time_matrix *smoothing, const bool *is_joined, const float *motions,
                        uint32_t size);

/* The Cholesky factor of the chosen rows and columns, with `damping` added to the diagonal. */
void smoothing_factor(const time_matrix *smoothing, const uint32_t *chosen, uint32_t count,
                      float damping, time_matrix *factor);

/* Solves in place for `width` right-hand sides, which lie side by side for each knot. */
void smoothing_solve(const time_matrix *factor, spatial *values, uint32_t width);
