#include "retarget/key_span.h"

#include <string.h>

enum { WIDEST_FILTER = 256 };

/* The mean distance between the bones of two poses, each measured from its hips. */
static float pose_distance(const retarget_plan *plan, matrix *first, matrix *second)
{
    const rig_survey *source = plan->source;
    const int32_t hips = plan->source_map->parts.trunk[TRUNK_HIPS];
    const surveyed_bone *top = &source->bones[hips];
    float sum = 0;
    for (uint32_t order = top->order; order < top->order + top->branch_size; order++) {
        const int32_t bone = source->depth_first[order];
        vec3 moved;
        glm_vec3_sub(first[bone].columns[3], first[hips].columns[3], moved);
        glm_vec3_add(moved, second[hips].columns[3], moved);
        sum += glm_vec3_distance(moved, second[bone].columns[3]);
    }
    return sum / (float)top->branch_size;
}

bool span_ends_meet(const key_span *span, const retarget_plan *plan, arena *memory)
{
    const fln_rig *rig = plan->source->rig;
    if (span->count < 3 || plan->source_map->parts.trunk[TRUNK_HIPS] == FLN_NONE) {
        return false;
    }
    const double times[] = {span->times[0], span->times[1], span->times[span->count - 1]};
    fln_transform *pose = ARENA_NEW(memory, fln_transform, rig->bone_count);
    matrix *poses[COUNT_OF(times)];
    for (size_t index = 0; index < COUNT_OF(times); index++) {
        poses[index] = ARENA_NEW(memory, matrix, rig->bone_count);
        if (memory->failed) {
            return false;
        }
        clip_sample(plan->clip, times[index], pose);
        rig_matrices(rig, pose, poses[index]);
    }
    /* Some loops leave out the key that repeats the first. */
    return pose_distance(plan, poses[0], poses[2]) <
           0.002F * plan->source->size + 1.5F * pose_distance(plan, poses[0], poses[1]);
}

static int64_t filter_radius(const key_span *span, double seconds)
{
    return (int64_t)fmin(round(seconds * span->fps), WIDEST_FILTER);
}

static float value_at(const key_span *span, const float *values, int64_t key)
{
    const int64_t last = (int64_t)span->count - 1;
    if (span->loops) {
        return values[(key % last + last) % last];
    }
    return values[key < 0 ? 0 : key < last ? key : last];
}

void series_blur(const key_span *span, float *values, double seconds, float *spare)
{
    const int64_t radius = filter_radius(span, seconds);
    memcpy(spare, values, span->count * sizeof *spare);
    for (int64_t key = 0; key < span->count; key++) {
        double sum = 0;
        for (int64_t step = -radius; step <= radius; step++) {
            const int64_t weight = radius + 1 - (step < 0 ? -step : step);
            sum += (double)weight * (double)value_at(span, spare, key + step);
        }
        values[key] = (float)(sum / (double)((radius + 1) * (radius + 1)));
    }
}

void series_envelope(const key_span *span, float *values, double seconds, float *spare)
{
    const int64_t radius = filter_radius(span, seconds);
    memcpy(spare, values, span->count * sizeof *spare);
    for (int64_t key = 0; key < span->count; key++) {
        for (int64_t step = -radius; step <= radius; step++) {
            values[key] = fmaxf(values[key], value_at(span, spare, key + step));
        }
    }
    series_blur(span, values, seconds, spare);
}

/* The normal equations are tridiagonal: this is the Thomas algorithm, in place. */
static void solve_fit(const fit_terms *terms, uint32_t count, double *values, double *pivots)
{
    for (uint32_t key = 0; key < count; key++) {
        const double before = key > 0 ? terms[key].step_weight : 0;
        const double after = key + 1 < count ? terms[key + 1].step_weight : 0;
        pivots[key] = terms[key].value_weight + before + after;
        if (key > 0) {
            pivots[key] -= before * before / pivots[key - 1];
            values[key] += before * values[key - 1] / pivots[key - 1];
        }
    }
    for (uint32_t key = count; key-- > 0;) {
        const double pull = key + 1 < count ? terms[key + 1].step_weight * values[key + 1] : 0;
        values[key] = (values[key] + pull) / pivots[key];
    }
}

void series_fit(const key_span *span, const fit_terms *terms, float *values, double *spare)
{
    const uint32_t count = span->count;
    const uint32_t last = count - 1;
    double *fitted = spare;
    double *closing = spare + count;
    double *pivots = spare + 2 * (size_t)count;
    for (uint32_t key = 0; key < count; key++) {
        fitted[key] = terms[key].weighted_value + (key > 0 ? terms[key].weighted_step : 0) -
                      (key < last ? terms[key + 1].weighted_step : 0);
        closing[key] = (key == 0) - (key == last);
    }
    solve_fit(terms, count, fitted, pivots);
    /* A Lagrange multiplier makes the ends of a loop equal. */
    double multiplier = 0;
    if (span->loops) {
        solve_fit(terms, count, closing, pivots);
        multiplier = (fitted[last] - fitted[0]) / (closing[0] - closing[last]);
    }
    for (uint32_t key = 0; key < count; key++) {
        values[key] = (float)(fitted[key] + multiplier * closing[key]);
    }
}
