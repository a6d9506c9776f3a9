#include "bake/motion/loop_pass.h"

#include "model/timeline/rotation.h"

#include <string.h>

/* Accelerations are taken over two steps, which is one frame of most clips. */
enum { STRIDE = 2 };

static bool are_opposed(const fln_transform *one, const fln_transform *other)
{
    const float *a = one->rotation;
    const float *b = other->rotation;
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3] < 0;
}

/* Whether the passes go through half a turn apart between a row and the next. The shortest way from
 * the one to the other changes sides there. */
static bool changes_sides(const fln_transform *one, const fln_transform *other, size_t width)
{
    return are_opposed(one, other) ^ are_opposed(one + width, other + width) ^
           are_opposed(one, one + width) ^ are_opposed(other, other + width);
}

/* A bone's fade begins after the last such change, but takes a quarter of the rows at least. */
static void fade_bone(fln_transform *ending, const fln_transform *earlier, size_t width,
                      uint32_t count)
{
    uint32_t first = count - 1;
    while (first > 0 &&
           !changes_sides(ending + (first - 1) * width, earlier + (first - 1) * width, width)) {
        first--;
    }
    first = first < count - count / 4 ? first : count - count / 4;
    for (uint32_t row = first; row + 1 < count; row++) {
        const float t = (float)(row + 1 - first) / (float)(count - first);
        const float share = t * t * t * (10 + t * (6 * t - 15));
        ending[row * width] = transform_blend(&ending[row * width], &earlier[row * width], share);
    }
}

loop_fade loop_pass_best_fade(const loop_pass *later, const fln_transform *earlier, loop_fade fade,
                              float *scratch)
{
    const size_t width = later->width;
    for (uint32_t row = 0; row <= later->step_count; row++) {
        scratch[row] =
            transforms_difference(later->rows + row * width, earlier + row * width, width);
    }
    for (uint32_t first = 1; first + fade.count <= later->step_count + 1; first++) {
        float mismatch = 0;
        for (uint32_t row = first; row < first + fade.count; row++) {
            mismatch = fmaxf(mismatch, scratch[row]);
        }
        fade = mismatch < fade.mismatch ? (loop_fade){first, fade.count, mismatch} : fade;
    }
    return fade;
}

void loop_pass_fade_into(const loop_pass *later, const fln_transform *earlier, loop_fade fade)
{
    const size_t width = later->width;
    for (size_t at = fade.first * width; at < (fade.first + 1) * width; at++) {
        fade_bone(later->rows + at, earlier + at, width, fade.count);
    }
    const uint32_t last = fade.first + fade.count - 1;
    memcpy(later->rows + last * width, earlier + last * width,
           (later->step_count + 1 - last) * width * sizeof *earlier);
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
