#include "bake/keys/keys.h"

#include "model/timeline/rotation.h"

#include <string.h>

void keys_free(key_table *keys)
{
    buffer_free(&keys->times);
    buffer_free(&keys->rows);
}

bool keys_failed(const key_table *keys)
{
    return keys->times.failed || keys->rows.failed;
}

bool keys_reserve(key_table *keys, uint32_t count)
{
    /* With a margin for contact keys, since growing holds the table twice. */
    const size_t rows = (size_t)count + count / 8;
    return buffer_reserve(&keys->rows, rows * keys->chains->written.count * sizeof(fln_transform));
}

void keys_append(key_table *keys, double time, const fln_transform *row)
{
    buffer_append(&keys->times, &time, sizeof time);
    buffer_append(&keys->rows, row, keys->chains->written.count * sizeof *row);
    keys->count += !keys_failed(keys);
}

static fln_track make_track(const key_table *keys, uint32_t column, uint32_t channel,
                            const bool *kept, arena *memory)
{
    const bool is_rotation = channel == FLN_CHANNEL_ROTATION;
    const uint32_t width = is_rotation ? 4 : 3;
    double *times = ARENA_NEW(memory, double, keys->count);
    float *values = ARENA_NEW(memory, float, (size_t)keys->count *width);
    uint32_t count = 0;
    for (uint32_t key = 0; !memory->failed && key < keys->count; key++) {
        if (kept && !kept[(size_t)column * keys->count + key]) {
            continue;
        }
        const fln_transform *local = &keys_row(keys, key)[column];
        float *value = values + (size_t)count * width;
        const float *const channels[] = {local->translation, local->rotation, local->scale};
        memcpy(value, channels[channel], width * sizeof *value);
        if (is_rotation && count > 0) {
            quat_align(value - width, value);
        }
        times[count++] = keys_time(keys, key);
    }
    return (fln_track){.size = sizeof(fln_track),
                       .bone = keys->chains->written.items[column],
                       .channel = channel,
                       .interpolation = FLN_INTERPOLATION_LINEAR,
                       .width = width,
                       .key_count = count,
                       .times = times,
                       .values = values};
}

fln_clip *keys_to_clip(const key_table *keys, const bool *kept, const fln_clip *source, double fps,
                       fln_error *error)
{
    SCRATCH_ARENA(scratch, source->base.context);
    const chain_set *chains = keys->chains;
    fln_track *tracks = ARENA_NEW(&scratch, fln_track, 3 * (size_t)chains->written.count);
    uint32_t count = 0;
    for (uint32_t column = 0; tracks && column < chains->written.count; column++) {
        const chain_point *point =
            &chains->points[chains->bone_points[chains->written.items[column]]];
        const unsigned added = keys->added_channels ? keys->added_channels[column] : 0;
        if (point->moves || added >> FLN_CHANNEL_TRANSLATION & 1) {
            tracks[count++] = make_track(keys, column, FLN_CHANNEL_TRANSLATION, kept, &scratch);
        }
        if (point->turns || added >> FLN_CHANNEL_ROTATION & 1) {
            tracks[count++] = make_track(keys, column, FLN_CHANNEL_ROTATION, kept, &scratch);
        }
        if (point->scales) {
            tracks[count++] = make_track(keys, column, FLN_CHANNEL_SCALE, kept, &scratch);
        }
    }
    if (scratch.failed) {
        fail_memory(error);
        return NULL;
    }
    const fln_clip_desc desc = {.size = sizeof desc,
                                .track_count = count,
                                .name = source->name,
                                .tracks = tracks,
                                .duration = source->duration,
                                .start = source->start,
                                .fps = fps};
    return clip_create(source->rig, &desc, error);
}
