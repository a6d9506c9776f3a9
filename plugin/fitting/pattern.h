/* The nine points of a pattern search in two dimensions: the middle, plus -1, 0 or 1 times each of
 * two axes. The axes turn and stretch to lie along a valley, where a square pattern would stall. */
#pragma once

#include <stdbool.h>

enum { PATTERN_SIDE = 3 };

typedef struct pattern {
    double axes[2][2];
} pattern;

pattern pattern_square(double step);
/* One coordinate of the point at those multiples of the axes. */
double pattern_point(const pattern *shape, const int offsets[2], int coordinate);
/* Takes the squared miss at each point, by its offsets plus 1. It shrinks unless the search has
 * moved, and no axis grows past `longest`. */
void pattern_adapt(pattern *shape, double squares[PATTERN_SIDE][PATTERN_SIDE], bool has_moved,
                   double longest);
