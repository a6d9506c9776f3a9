#include "fitting/pattern.h"

#include <math.h>

/* In one call. Contacts make the misses rough, so their curvature is only a hint. */
#define MOST_SHEAR 1.5
#define MOST_STRETCH 2.0

pattern pattern_square(double step)
{
    return (pattern){{{step, 0}, {0, step}}};
}

double pattern_point(const pattern *shape, const int offsets[2], int coordinate)
{
    return offsets[0] * shape->axes[0][coordinate] + offsets[1] * shape->axes[1][coordinate];
}

static void scale_axis(double axis[2], double factor, double longest)
{
    factor = fmin(factor, longest / sqrt(axis[0] * axis[0] + axis[1] * axis[1]));
    axis[0] *= factor;
    axis[1] *= factor;
}

/* Makes the flatter axis conjugate to the steeper one, and then about as steep. */
void pattern_adapt(pattern *shape, double squares[PATTERN_SIDE][PATTERN_SIDE], bool has_moved,
                   double longest)
{
    const double curvatures[2] = {squares[0][1] - 2 * squares[1][1] + squares[2][1],
                                  squares[1][0] - 2 * squares[1][1] + squares[1][2]};
    const double mixed = (squares[0][0] - squares[0][2] - squares[2][0] + squares[2][2]) / 4;
    const int steep = curvatures[1] > curvatures[0];
    double *const flat_axis = shape->axes[!steep];
    double stretch = 1;
    if (curvatures[steep] > 0) {
        const double shear = fmin(fmax(mixed / curvatures[steep], -MOST_SHEAR), MOST_SHEAR);
        const double left = curvatures[!steep] - shear * mixed;
        flat_axis[0] -= shear * shape->axes[steep][0];
        flat_axis[1] -= shear * shape->axes[steep][1];
        stretch = left > 0 ? fmin(sqrt(curvatures[steep] / left), MOST_STRETCH) : MOST_STRETCH;
    }
    const double shrink = has_moved ? 1 : 0.5;
    scale_axis(shape->axes[steep], shrink, longest);
    scale_axis(flat_axis, shrink * stretch, longest);
}
