#include "formats/fbx/times.h"

#include <math.h>
#include <stdlib.h>

static void add_grid(buffer *times, double first, double rate, double duration)
{
    for (uint32_t i = 0; first + i / rate < duration; i++) {
        const double time = first + i / rate;
        buffer_append(times, &time, sizeof time);
    }
}

void fbx_times_add_steps(buffer *times, const fbx_take *take, double rate)
{
    add_grid(times, 0, rate, take->duration);
}

void fbx_times_add_frames(buffer *times, const fbx_take *take)
{
    const double fps = take->scene->fps;
    const double first = ceil(take->start * fps) / fps - take->start;
    add_grid(times, 0, fps, take->duration);
    if (first > FBX_SAME_TIME_SECONDS && first < 1 / fps - FBX_SAME_TIME_SECONDS) {
        add_grid(times, first, fps, take->duration);
    }
}

static int compare_times(const void *first, const void *second)
{
    const double a = *(const double *)first;
    const double b = *(const double *)second;
    return (a > b) - (a < b);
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
        qsort(added, count, sizeof(double), compare_times);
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
