#include "bake/playback.h"

#include "model/timeline/rotation.h"

#include <stdlib.h>

/* A clip's length comes from floats, and may be just off the time of its last frame. */
#define SEAM_SLACK_SECONDS 1e-4
#define MOST_REPEATS 1e9

static void move_by(const bone_travel *travel, float translation[3], float rotation[4])
{
    quat_rotate(travel->turn, translation, translation);
    glm_vec3_add(translation, (float *)travel->shift, translation);
    quat_multiply(travel->turn, rotation, rotation);
    quat_normalize(rotation);
}

static bone_travel travel_between(int32_t bone, const fln_transform *from, const fln_transform *to)
{
    bone_travel travel = {bone};
    rotation_from_to(from->rotation, to->rotation, travel.turn);
    quat_rotate(travel.turn, from->translation, travel.shift);
    glm_vec3_sub((float *)to->translation, travel.shift, travel.shift);
    return travel;
}

/* By repeated squaring, so that the cost does not grow with the time played. */
static void add_travel(const playback *play, int32_t repeats, fln_transform *pose)
{
    for (uint32_t index = 0; index < play->travel_count; index++) {
        bone_travel travel = play->travels[index];
        fln_transform *local = &pose[travel.bone];
        if (repeats < 0) {
            fln_transform moved = TRANSFORM_IDENTITY;
            move_by(&travel, moved.translation, moved.rotation);
            travel = travel_between(travel.bone, &moved, &TRANSFORM_IDENTITY);
        }
        for (int32_t left = abs(repeats); left > 0; left /= 2) {
            const bone_travel once = travel;
            if (left % 2) {
                move_by(&once, local->translation, local->rotation);
            }
            move_by(&once, travel.shift, travel.turn);
        }
    }
}

bool playback_init(playback *play, const timeline *line, const fln_clip *result, arena *memory)
{
    *play = (playback){line->clip, result, line->begin, line->period};
    if (line->period == 0) {
        return true;
    }
    const bridge *travel = &line->travel;
    play->travels = ARENA_NEW(memory, bone_travel, travel->bone_count);
    for (uint32_t index = 0; play->travels && index < travel->bone_count; index++) {
        const bridge_bone *way = &travel->bones[index];
        play->travels[play->travel_count++] =
            travel_between(way->bone, &way->landing, &way->arrival);
    }
    const fln_clip *clips[] = {play->input, play->result};
    for (int side = 0; side < 2 && line->period > result->duration; side++) {
        play->closing_poses[side] = ARENA_NEW(memory, fln_transform, result->rig->bone_count);
        if (play->closing_poses[side]) {
            clip_sample(clips[side], 0, play->closing_poses[side]);
            add_travel(play, 1, play->closing_poses[side]);
        }
    }
    return !memory->failed;
}

/* A time on a seam counts as the end of the earlier repeat, if the clip has a closing frame. */
clip_place playback_place(const playback *play, double time)
{
    const double duration = play->input ? play->input->duration : 0;
    const double period = play->period;
    const bool ends_on_seam = period < duration + SEAM_SLACK_SECONDS && time > SEAM_SLACK_SECONDS;
    const double nudged = ends_on_seam ? time - SEAM_SLACK_SECONDS : time + SEAM_SLACK_SECONDS;
    const double repeats =
        period > 0 ? fmin(fmax(floor(nudged / period), -MOST_REPEATS), MOST_REPEATS) : 0;
    return (clip_place){(int32_t)repeats, fmin(fmax(time - repeats * period, 0), duration)};
}

void playback_sample(const playback *play, const fln_clip *clip, double time, fln_transform *pose)
{
    const clip_place place = playback_place(play, time);
    clip_sample(clip, place.time, pose);
    const fln_transform *closing = play->closing_poses[clip == play->result];
    const double past_end = time - place.repeats * play->period - clip->duration;
    if (closing && past_end > SEAM_SLACK_SECONDS) {
        const float share = (float)fmin(past_end / (play->period - clip->duration), 1);
        for (uint32_t bone = 0; bone < clip->rig->bone_count; bone++) {
            pose[bone] = transform_blend(&pose[bone], &closing[bone], share);
        }
    }
    add_travel(play, place.repeats, pose);
}
