#include "preview/character.h"

#include "model/transform.h"

#include <math.h>
#include <string.h>

double preview_character_clip_time(const preview_character *character, double time)
{
    return playback_place(&character->play, time).time;
}

void preview_character_sample(const preview_character *character, const fln_clip *clip, double time,
                              fln_transform *pose)
{
    const fln_rig *rig = character->asset->rig;
    if (clip) {
        playback_sample(&character->play, clip, time, pose);
    } else {
        memcpy(pose, rig->rest, rig->bone_count * sizeof pose[0]);
    }
}

void preview_character_pose(const preview_character *character, const fln_clip *clip, double time)
{
    preview_character_sample(character, clip, time, character->pose);
    rig_matrices(character->asset->rig, character->pose, character->bones);
}

void preview_character_travel(const preview_character *character, double time, float travel[3])
{
    const playback *play = &character->play;
    const double repeats = floor(time / play->period);
    const double times[3] = {0, repeats * play->period, (repeats + 1) * play->period};
    vec3 places[3];
    for (int index = 0; index < 3; index++) {
        preview_character_pose(character, play->input, times[index]);
        glm_vec3_copy(character->bones[play->travels[play->travel_count - 1].bone].columns[3],
                      places[index]);
    }
    glm_vec3_lerp(places[1], places[2], (float)(time / play->period - repeats), travel);
    glm_vec3_sub(travel, places[0], travel);
}
