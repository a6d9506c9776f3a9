#include "bake/motion/loop_pass.h"

#include "model/timeline/rotation.h"
#include "model/transform.h"

#include <string.h>

/* Accelerations are taken over two steps, which is one frame of most clips. */
enum { STRIDE = 2 };

static float side_of(const float one[4], const float other[4])
{
    return one[0] * other[0] + one[1] * other[1] + one[2] * other[2] + one[3] * other[3] < 0 ? -1
                                                                                             : 1;
}

/* Turns toward `side` times the rotation of `to`, even if that is the long way round. */
static fln_transform blend_by_side(const fln_transform *from, const fln_transform *to, float side,
                                   float share)
{
    if (side == side_of(from->rotation, to->rotation)) {
        return transform_blend(from, to, share);
    }
    fln_transform middle = transform_blend(from, to, 0.5F);
    for (int i = 0; i < 4; i++) {
        middle.rotation[i] = from->rotation[i] + side * to->rotation[i];
    }
    quat_normalize(middle.rotation);
    return share < 0.5F ? transform_blend(from, &middle, 2 * share)
                        : transform_blend(&middle, to, 2 * share - 1);
}

/* Where the two passes drift more than half a turn apart, the shortest way between them changes
 * sides. So each bone keeps to the way that is shortest at the end. */
static void fade_bone(fln_transform *ending, const fln_transform *earlier, size_t width,
                      uint32_t count)
{
    fln_transform next = ending[(count - 1) * width];
    float side = side_of(next.rotation, earlier[(count - 1) * width].rotation);
    for (uint32_t row = count - 1; row-- > 0;) {
        const fln_transform own = ending[row * width];
        const fln_transform *other = &earlier[row * width];
        side *=
            side_of(own.rotation, next.rotation) * side_of(other->rotation, other[width].rotation);
        const float t = (float)(row + 1) / (float)count;
        ending[row * width] = blend_by_side(&own, other, side, t * t * t * (10 + t * (6 * t - 15)));
        next = own;
    }
}

void loop_pass_fade_into(const loop_pass *later, const fln_transform *earlier_ending,
                         uint32_t count)
{
    const size_t width = later->width;
    fln_transform *ending = later->rows + (later->step_count + 1 - count) * width;
    for (size_t column = 0; column < width; column++) {
        fade_bone(ending + column, earlier_ending + column, width, count);
    }
    const size_t last = (count - 1) * width;
    memcpy(ending + last, earlier_ending + last, width * sizeof *ending);
}

static float acceleration_at(const loop_pass *closed, uint32_t step)
{
    const uint32_t count = closed->step_count;
    const fln_transform *before =
        closed->rows + (step + STRIDE * (count - 1)) % count * closed->width;
    const fln_transform *now = closed->rows + step * closed->width;
    const fln_transform *after = closed->rows + (step + STRIDE) % count * closed->width;
    float greatest = 0;
    for (size_t column = 0; column < closed->width; column++) {
        float turns[2][3];
        rotation_step(before[column].rotation, now[column].rotation, turns[0]);
        rotation_step(now[column].rotation, after[column].rotation, turns[1]);
        greatest = fmaxf(greatest, distance_between(turns[0], turns[1]));
    }
    return greatest;
}

float loop_pass_seam_kick(const loop_pass *closed)
{
    float at_seam = 0;
    float inside = 0;
    for (uint32_t step = 0; step < closed->step_count; step += STRIDE) {
        float *greatest =
            step <= STRIDE || step + STRIDE >= closed->step_count ? &at_seam : &inside;
        *greatest = fmaxf(*greatest, acceleration_at(closed, step));
    }
    return inside > 0 ? at_seam / inside : 0;
}
