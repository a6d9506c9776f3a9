#include "formats/fbx/euler.h"

#include <math.h>

#define RADIANS_PER_DEGREE (3.14159265358979323846 / 180)
/* Below this, the split between the first and last angle is only a float's noise. */
#define GIMBAL_LOCK 1e-6
/* In degrees, and finer than a quaternion of floats. A small angle is the difference of two large
 * ones, so it would show the last bits of atan2, in which C libraries differ. */
#define ANGLE_STEP 0x1p-20

static const int order_axes[FBX_ORDER_COUNT][3] = {{0, 1, 2}, {0, 2, 1}, {1, 2, 0},
                                                   {1, 0, 2}, {2, 0, 1}, {2, 1, 0}};

/* 1 if the axes follow each other as X, Y and Z do, else -1. */
static double handedness(const int axes[3])
{
    return (axes[0] + 1) % 3 == axes[1] ? 1 : -1;
}

void fbx_euler_to_quat(const double degrees[3], fbx_order order, float rotation[4])
{
    const int *axes = order_axes[order];
    const double sign = handedness(axes);
    double s[3];
    double c[3];
    for (int i = 0; i < 3; i++) {
        const double half = degrees[axes[i]] * RADIANS_PER_DEGREE / 2;
        s[i] = sin(half);
        c[i] = cos(half);
    }
    rotation[axes[0]] = (float)(s[0] * c[1] * c[2] - sign * c[0] * s[1] * s[2]);
    rotation[axes[1]] = (float)(c[0] * s[1] * c[2] + sign * s[0] * c[1] * s[2]);
    rotation[axes[2]] = (float)(c[0] * c[1] * s[2] - sign * s[0] * s[1] * c[2]);
    rotation[3] = (float)(c[0] * c[1] * c[2] + sign * s[0] * s[1] * s[2]);
}

static double degrees_of(double y, double x)
{
    return atan2(y, x) / RADIANS_PER_DEGREE;
}

/* Adds whole turns to bring each angle near its target, and returns what is left between them. */
static double unwind(double angles[3], const double targets[3])
{
    double distance = 0;
    for (int i = 0; i < 3; i++) {
        angles[i] += 360 * round((targets[i] - angles[i]) / 360);
        distance += (angles[i] - targets[i]) * (angles[i] - targets[i]);
    }
    return distance;
}

/* Solves for the half sum and half difference of the outer angles. Gimbal lock leaves just one
 * of the two free, and that one keeps its old value. */
void fbx_euler_follow(const float rotation[4], fbx_order order, double degrees[3])
{
    const int *axes = order_axes[order];
    const double sign = handedness(axes);
    const double old[3] = {degrees[axes[0]], degrees[axes[1]], degrees[axes[2]]};
    const double first = (double)rotation[axes[0]];
    const double middle = (double)rotation[axes[1]];
    const double last = (double)rotation[axes[2]] * sign;
    const double w = (double)rotation[3];
    const double sum_size = hypot(w - middle, last + first);
    const double difference_size = hypot(w + middle, last - first);
    const double sum = sum_size > GIMBAL_LOCK ? degrees_of(last + first, w - middle)
                                              : (old[2] * sign + old[0]) / 2;
    const double difference = difference_size > GIMBAL_LOCK ? degrees_of(last - first, w + middle)
                                                            : (old[2] * sign - old[0]) / 2;
    double direct[3] = {sum - difference, 2 * degrees_of(difference_size, sum_size) - 90,
                        (sum + difference) * sign};
    double over_the_pole[3] = {direct[0] + 180, 180 - direct[1], direct[2] + 180};
    const double *nearest =
        unwind(direct, old) <= unwind(over_the_pole, old) ? direct : over_the_pole;
    for (int i = 0; i < 3; i++) {
        /* Adding 0 turns -0 into 0. */
        degrees[axes[i]] = round(nearest[i] / ANGLE_STEP) * ANGLE_STEP + 0.0;
    }
}
