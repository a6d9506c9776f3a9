#include "formats/fbx/times.h"

#include "model/key_times.h"

#include <math.h>

#define SOLVER_STEPS_PER_SECOND 60.0
/* How long a step takes once it is made of linear keys. */
#define STEP_SECONDS 1e-4

static void add_grid(buffer *times, double first, double rate, double duration)
{
    for (uint32_t i = 0; first + i / rate < duration; i++) {
        const double time = first + i / rate;
        buffer_append(times, &time, sizeof time);
    }
}

void fbx_times_add_frames(buffer *times, const fbx_take *take)
{
    const double fps = take->fps;
    const double first = ceil(take->start * fps) / fps - take->start;
    add_grid(times, 0, fps, take->duration);
    if (first > FBX_SAME_TIME_SECONDS && first < 1 / fps - FBX_SAME_TIME_SECONDS) {
        add_grid(times, first, fps, take->duration);
    }
}

void fbx_times_add_even(buffer *times, const fbx_take *take, double fps, double anchor)
{
    add_grid(times, fmod(anchor, 1 / fps), fps, take->duration);
}

void fbx_times_add_samples(buffer *times, const fbx_take *take)
{
    fbx_times_add_frames(times, take);
    add_grid(times, 0, SOLVER_STEPS_PER_SECOND, take->duration);
}

static void add_between_frames(buffer *times, const fbx_take *take, double on_timeline)
{
    const double fps = take->fps;
    const double time = on_timeline - take->start;
    if (time > 0 && time < take->duration &&
        fabs(on_timeline - round(on_timeline * fps) / fps) > FBX_SAME_TIME_SECONDS) {
        buffer_append(times, &time, sizeof time);
    }
}

static void add_curve_keys(buffer *times, const fbx_take *take, const fbx_curve *curve)
{
    for (uint32_t i = 0; i < curve->key_count; i++) {
        const fbx_key *key = &curve->keys[i];
        add_between_frames(times, take, key->time);
        if (key->flags & FBX_KEY_CONSTANT && i + 1 < curve->key_count &&
            key[1].value != key->value) {
            add_between_frames(times, take,
                               key->flags & FBX_KEY_HOLD_NEXT ? key->time + STEP_SECONDS
                                                              : key[1].time - STEP_SECONDS);
        }
    }
}

void fbx_times_add_keys(buffer *times, const fbx_take *take, const fbx_channel *channel)
{
    for (uint32_t i = 0; i < channel->input_count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            add_curve_keys(times, take, &channel->inputs[i].curves[axis]);
        }
    }
}

void fbx_times_add_track(buffer *times, const fln_track *track)
{
    for (uint32_t i = 0; track && i < track->key_count; i++) {
        const double sides[] = {track->times[i], track->times[i] - STEP_SECONDS};
        buffer_append(times, sides,
                      track->interpolation == FLN_INTERPOLATION_STEP ? sizeof sides
                                                                     : sizeof *sides);
    }
}

bool fbx_times_finish(buffer *times, const fbx_take *take, arena *memory, fbx_times *result,
                      fln_error *error)
{
    const size_t count = times->size / sizeof(double);
    double *added = (double *)(void *)times->data;
    *result = (fbx_times){.count = 1, .values = ARENA_NEW(memory, double, count + 2)};
    if (times->failed || !result->values) {
        return fail_memory(error);
    }
    if (count > 0) {
        key_times_sort(added, count);
    }
    for (size_t i = 0; i < count && added[i] < take->duration - FBX_SAME_TIME_SECONDS; i++) {
        if (added[i] > result->values[result->count - 1] + FBX_SAME_TIME_SECONDS) {
            result->values[result->count++] = added[i];
        }
    }
    if (take->duration > FBX_SAME_TIME_SECONDS) {
        result->values[result->count++] = take->duration;
    }
    return true;
}
