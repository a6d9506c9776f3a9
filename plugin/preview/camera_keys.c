/* Smooth keys are a monotone cubic Hermite spline, which never overshoots a key. */
#include "preview/camera_keys.h"

#include "recipe/keys.h"

#include <math.h>

/* Flat at the ends, at a cut and where the curve turns back. */
static double slope_at(const curve *keys, uint32_t index)
{
    const curve_point *point = keys->points + index;
    if (index == 0 || index + 1 == keys->count || point[-1].x == point->x ||
        point[1].x == point->x) {
        return 0;
    }
    const double before = ((double)point->y - point[-1].y) / (point->x - point[-1].x);
    const double after = ((double)point[1].y - point->y) / (point[1].x - point->x);
    const double across = ((double)point[1].y - point[-1].y) / (point[1].x - point[-1].x);
    return before * after > 0
               ? copysign(fmin(fabs(across), 3 * fmin(fabs(before), fabs(after))), across)
               : 0;
}

static float smooth_at(const curve *keys, float time)
{
    const uint32_t next = curve_point_after(keys, time);
    if (next == 0 || next == keys->count) {
        return curve_at(keys, time);
    }
    const curve_point from = keys->points[next - 1];
    const curve_point to = keys->points[next];
    const double span = (double)to.x - from.x;
    const double t = (time - from.x) / span;
    const double bend = (1 - t) * slope_at(keys, next - 1) - t * slope_at(keys, next);
    return (float)(from.y + (to.y - from.y) * t * t * (3 - 2 * t) + span * t * (1 - t) * bend);
}

camera_settings camera_keys_at(const camera_settings *camera, double time)
{
    camera_settings now = *camera;
    for (const keyed_value *keys = camera->place.keys; keys; keys = keys->next) {
        float *field = (float *)((char *)&now + keys->offset);
        for (uint32_t axis = 0; axis < keys->width; axis++) {
            field[axis] = (camera->smooth ? smooth_at : curve_at)(&keys->curves[axis], (float)time);
        }
    }
    return now;
}

double camera_keys_end(const camera_settings *camera)
{
    double end = 0;
    for (const keyed_value *keys = camera->place.keys; keys; keys = keys->next) {
        end = fmax(end, keys->curves->points[keys->curves->count - 1].x);
    }
    return end;
}

double camera_keys_within_shot(const camera_settings *camera, double time, double other)
{
    for (const keyed_value *keys = camera->place.keys; keys; keys = keys->next) {
        const curve_point *points = keys->curves->points;
        const uint32_t end = curve_point_after(keys->curves, (float)fmax(time, other));
        for (uint32_t index = curve_point_after(keys->curves, (float)fmin(time, other));
             index + 1 < end; index++) {
            const float cut = points[index].x;
            if (points[index + 1].x == cut) {
                other = other < time ? fmax(other, cut) : fmin(other, nextafterf(cut, -INFINITY));
            }
        }
    }
    return other;
}
