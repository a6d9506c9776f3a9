#include "bake/preview/cast.h"

#include "model/transform.h"

#include <math.h>
#include <string.h>

double cast_clip_time(const cast *players, double time)
{
    return playback_place(&players->play, time).time;
}

void cast_sample(const cast *players, const fln_clip *clip, double time, fln_transform *pose)
{
    const fln_rig *rig = players->asset->rig;
    if (clip) {
        playback_sample(&players->play, clip, time, pose);
    } else {
        memcpy(pose, rig->rest, rig->bone_count * sizeof pose[0]);
    }
}

void cast_pose(const cast *players, const fln_clip *clip, double time)
{
    cast_sample(players, clip, time, players->pose);
    rig_matrices(players->asset->rig, players->pose, players->bones);
}

void cast_travel(const cast *players, double time, float travel[3])
{
    const playback *play = &players->play;
    const double repeats = floor(time / play->period);
    const double times[3] = {0, repeats * play->period, (repeats + 1) * play->period};
    vec3 places[3];
    for (int index = 0; index < 3; index++) {
        cast_pose(players, play->input, times[index]);
        glm_vec3_copy(players->bones[play->travels[play->travel_count - 1].bone].columns[3],
                      places[index]);
    }
    glm_vec3_lerp(places[1], places[2], (float)(time / play->period - repeats), travel);
    glm_vec3_sub(travel, places[0], travel);
}
