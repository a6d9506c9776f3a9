/* Edits the points of a piecewise linear curve: a JSON list of [x, y], with x rising. */
#pragma once

#include "viewer/state/values.h"

typedef struct curve_box {
    double x_end; /* x starts at 0 */
    double y_low;
    double y_high;
} curve_box;

double curve_x(const json_t *points, size_t index);
double curve_y(const json_t *points, size_t index);

/* The box, grown to hold every point. */
curve_box curve_box_around(const json_t *points, curve_box least);

/* The point stays in the box, and between its neighbours. */
void curve_move_point(json_t *points, size_t index, double x, double y, const curve_box *box);
/* Returns the new point's place, or that of one which is at that x already. */
size_t curve_insert_point(json_t *points, double x, double y, const curve_box *box);
/* The last one stays. */
void curve_remove_point(json_t *points, size_t index);
