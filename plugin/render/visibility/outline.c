#include "render/visibility/outline.h"

#include <math.h>
#include <string.h>

typedef struct polygon {
    uint32_t count;
    float points[MAX_OUTLINE_POINTS][3];
} polygon;

/* Negative beyond the plane. */
static float clip_distance(const view *seen, const float point[3], int plane)
{
    if (plane == 4) {
        return seen->parallel ? 1 : point[2] - seen->near_clip;
    }
    const float reach = seen->parallel ? GUARD_PIXELS : GUARD_PIXELS * point[2];
    return reach + (plane % 2 ? seen->scale : -seen->scale) * point[plane / 2];
}

/* Always from the inner end, so that both triangles at an edge get the same point. */
static void add_crossing(polygon *kept, const float inner[3], const float outer[3],
                         float inner_distance, float outer_distance)
{
    const double share = (double)inner_distance / ((double)inner_distance - outer_distance);
    for (int axis = 0; axis < 3; axis++) {
        kept->points[kept->count][axis] =
            (float)(inner[axis] + share * ((double)outer[axis] - inner[axis]));
    }
    kept->count++;
}

/* One pass of Sutherland-Hodgman. */
static polygon clip(const view *seen, const polygon *whole, int plane)
{
    polygon kept = {0};
    for (uint32_t index = 0; index < whole->count && kept.count + 2 <= MAX_OUTLINE_POINTS;
         index++) {
        const float *from = whole->points[index];
        const float *to = whole->points[(index + 1) % whole->count];
        const float from_distance = clip_distance(seen, from, plane);
        const float to_distance = clip_distance(seen, to, plane);
        if (from_distance >= 0) {
            memcpy(kept.points[kept.count++], from, sizeof kept.points[0]);
        }
        if (from_distance >= 0 && to_distance < 0) {
            add_crossing(&kept, from, to, from_distance, to_distance);
        } else if (from_distance < 0 && to_distance >= 0) {
            add_crossing(&kept, to, from, to_distance, from_distance);
        }
    }
    return kept;
}

/* Rounding can leave a clipped point a little beyond the guard, or with huge numbers anywhere. */
static int32_t snap_within_guard(float place, float center)
{
    const float reach = GUARD_PIXELS + 100;
    const float held = fminf(fmaxf(place, center - reach), center + reach);
    return (int32_t)(held * SUBPIXELS + (SNAP_SHIFT + 0.5F)) - SNAP_SHIFT;
}

uint32_t outline_clip(const view *seen, const batch *source, const uint32_t corners[3],
                      screen_point outline[MAX_OUTLINE_POINTS])
{
    polygon shape = {.count = 3};
    for (int corner = 0; corner < 3; corner++) {
        view_point(seen, source->positions + 3 * (size_t)corners[corner], shape.points[corner]);
    }
    for (int plane = CLIP_PLANES - 1; plane >= 0; plane--) {
        shape = clip(seen, &shape, plane);
    }
    for (uint32_t index = 0; index < shape.count; index++) {
        float place[3];
        view_project(seen, shape.points[index], place);
        outline[index] = (screen_point){snap_within_guard(place[0], seen->center[0]),
                                        snap_within_guard(place[1], seen->center[1]), place[2], 0};
    }
    return shape.count;
}
