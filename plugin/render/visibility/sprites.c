#include "render/visibility/sprites.h"

#include <math.h>
#include <string.h>

_Static_assert(sizeof(seen_sprite) == 2 * sizeof(seen_point), "a sprite is two points");

/* A narrower sprite would flicker as it moves between pixels. */
#define LEAST_RADIUS 1.4F
#define LARGEST_PIXELS 1e6F
/* A capsule's light is in proportion to radius * (radius + this * length). */
#define LIGHT_PER_LENGTH 1.164F

/* The place on screen and the depth of a particle `seconds` from now, kept in front of the eye. */
static void project_at(const view *seen, const float point[3], const float velocity[3],
                       float seconds, float place[2], float *depth)
{
    if (point[2] + velocity[2] * seconds < seen->near_clip) {
        seconds = (seen->near_clip - point[2]) / velocity[2];
    }
    *depth = point[2] + velocity[2] * seconds;
    for (int axis = 0; axis < 2; axis++) {
        place[axis] =
            seen->center[axis] + (point[axis] + velocity[axis] * seconds) * seen->scale / *depth;
    }
}

static int16_t pixel_within(float place, int32_t size)
{
    return (int16_t)(place < 0 ? 0 : place < (float)size ? (int32_t)place : size);
}

/* False if it cannot be seen. */
static bool project(const bins *sorted, const instance_set *set, size_t index, seen_sprite *sprite)
{
    const view *seen = &sorted->seen;
    float point[3];
    float velocity[3] = {0};
    view_point(seen, set->arrays.positions + 3 * index, point);
    if (!(point[2] > seen->near_clip && set->arrays.sizes[index] > 0)) {
        return false;
    }
    if (set->velocities) {
        view_vector(seen, set->velocities + 3 * index, velocity);
    }
    const float smear = sorted->shapes->moment_seconds;
    const float streak = set->streaks ? set->streaks[index] : 0;
    project_at(seen, point, velocity, smear / 2, sprite->head, &sprite->head_depth);
    project_at(seen, point, velocity, -smear / 2 - streak, sprite->tail, &sprite->tail_depth);
    const float across = sprite->tail[0] - sprite->head[0];
    const float down = sprite->tail[1] - sprite->head[1];
    const float length = LIGHT_PER_LENGTH * sqrtf(across * across + down * down);
    const float own_length = streak > 0 ? length * streak / (streak + smear) : 0;
    const float radius = set->arrays.sizes[index] * seen->scale / point[2];
    sprite->radius = radius > LEAST_RADIUS ? radius : LEAST_RADIUS;
    sprite->gain = radius * (radius + own_length) / (sprite->radius * (sprite->radius + length));
    return length + radius + fabsf(sprite->head[0]) + fabsf(sprite->head[1]) < LARGEST_PIXELS;
}

static pixel_box sprite_box(const view *seen, const seen_sprite *sprite)
{
    int16_t first[2];
    int16_t end[2];
    for (int axis = 0; axis < 2; axis++) {
        const int32_t size = axis == 0 ? seen->width : seen->height;
        const float middle = (sprite->head[axis] + sprite->tail[axis]) / 2 + 0.5F;
        const float half = fabsf(sprite->head[axis] - sprite->tail[axis]) / 2 + sprite->radius;
        first[axis] = pixel_within(middle - half, size);
        end[axis] = pixel_within(middle + half, size);
    }
    const pixel_box box = {first[0], first[1], (int16_t)(end[0] - 1), (int16_t)(end[1] - 1)};
    return first[1] < end[1] ? box : NO_BOX;
}

void sprites_project(const bins *sorted, const batch *source, uint32_t begin, uint32_t end)
{
    for (size_t index = begin; index < end; index++) {
        seen_sprite sprite = {0};
        sorted->boxes[source->first + index] = project(sorted, source->set, index, &sprite)
                                                   ? sprite_box(&sorted->seen, &sprite)
                                                   : NO_BOX;
        memcpy(sorted->points + source->first_point + 2 * index, &sprite, sizeof sprite);
    }
}
