#include "bake/preview/cast.h"

#include "bake/repeating.h"

#include <string.h>

double cast_clip_time(const cast *players, double time)
{
    return players->period > 0 ? clip_place_at(players->input->duration, players->period, time).time
                               : time;
}

void cast_sample(const cast *players, const fln_clip *clip, double time, fln_transform *pose)
{
    const fln_rig *rig = players->asset->rig;
    if (clip) {
        clip_sample(clip, cast_clip_time(players, time), pose);
    } else {
        memcpy(pose, rig->rest, rig->bone_count * sizeof pose[0]);
    }
}

void cast_pose(const cast *players, const fln_clip *clip, double time)
{
    cast_sample(players, clip, time, players->pose);
    rig_matrices(players->asset->rig, players->pose, players->bones);
}
