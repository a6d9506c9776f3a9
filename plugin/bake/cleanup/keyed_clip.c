#include "bake/cleanup/keyed_clip.h"

#include "model/timeline/rotation.h"

#include <string.h>

static uint32_t last_key_until(const key_table *keys, double time)
{
    uint32_t low = 0;
    for (uint32_t high = keys->count; high - low > 1;) {
        const uint32_t middle = low + (high - low) / 2;
        *(keys_time(keys, middle) <= time ? &low : &high) = middle;
    }
    return low;
}

void keyed_clip_sample(const keyed_clip *clip, double time, fln_transform *pose)
{
    const key_table *keys = clip->keys;
    memcpy(pose, clip->line.first_pose, clip->line.clip->rig->bone_count * sizeof *pose);
    timeline_sample_keys(&clip->line, time, pose);
    const uint32_t key = last_key_until(keys, time);
    const double past = time - keys_time(keys, key);
    if (past <= 0 || key + 1 == keys->count) {
        clip_run_write_row(clip->played, keys_row(keys, key), pose);
        return;
    }
    const float share = (float)(past / (keys_time(keys, key + 1) - keys_time(keys, key)));
    const bone_list *written = &keys->chains->written;
    for (uint32_t column = 0; column < written->count; column++) {
        pose[written->items[column]] =
            transform_blend(&keys_row(keys, key)[column], &keys_row(keys, key + 1)[column], share);
    }
}
