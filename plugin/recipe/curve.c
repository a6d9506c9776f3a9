#include "recipe/curve.h"

#include <math.h>

uint32_t curve_point_after(const curve *shape, float x)
{
    const curve_point *points = shape->points;
    uint32_t after = 0;
    uint32_t high = shape->count;
    while (after < high) {
        const uint32_t middle = after + (high - after) / 2;
        if (points[middle].x <= x) {
            after = middle + 1;
        } else {
            high = middle;
        }
    }
    return after;
}

float curve_at(const curve *shape, float x)
{
    if (shape->count == 0) {
        return 1;
    }
    const curve_point *points = shape->points;
    const uint32_t after = curve_point_after(shape, x);
    if (after == 0 || after == shape->count) {
        return points[after ? after - 1 : 0].y;
    }
    const curve_point from = points[after - 1];
    const curve_point to = points[after];
    return from.y + (to.y - from.y) * ((x - from.x) / (to.x - from.x));
}

float curved_at(const curved *setting, float rate)
{
    const float value = setting->value * curve_at(&setting->shape, rate);
    return isnan(value) ? value : fminf(fmaxf(value, setting->minimum), setting->maximum);
}

bool curve_is_one(const curve *shape)
{
    for (uint32_t i = 0; i < shape->count; i++) {
        if (shape->points[i].y != 1) {
            return false;
        }
    }
    return true;
}
