#include "model/timeline/timeline.h"

#include "model/timeline/rotation.h"
#include "model/timeline/section.h"

#include <string.h>

static bool track_changes(const fln_track *track)
{
    if (track->interpolation == FLN_INTERPOLATION_CUBIC) {
        return track->key_count > 1;
    }
    const size_t shifted = (size_t)(track->key_count - 1) * track->width;
    return memcmp(track->values, track->values + track->width, shifted * sizeof(float)) != 0;
}

bool timeline_init(timeline *line, const fln_clip *clip, const bool *matters, arena *memory)
{
    *line = (timeline){
        .clip = clip,
        .frame = 1 / clip_frame_rate(clip),
        .first_pose = ARENA_NEW(memory, fln_transform, clip->rig->bone_count),
        .tracks = ARENA_NEW(memory, const fln_track *, clip->track_count),
    };
    if (memory->failed) {
        return false;
    }
    clip_sample(clip, 0, line->first_pose);
    for (uint32_t index = 0; index < clip->track_count; index++) {
        const fln_track *track = &clip->tracks[index];
        const bool wanted = !matters || matters[track->bone];
        if (wanted && track->channel != FLN_CHANNEL_MORPH && track_changes(track)) {
            line->tracks[line->track_count++] = track;
        }
    }
    return true;
}

void timeline_sample_keys(const timeline *line, double time, fln_transform *pose)
{
    for (uint32_t index = 0; index < line->track_count; index++) {
        track_apply(line->tracks[index], time, pose);
    }
}

const bridge *timeline_bridge_at(const timeline *line, double time)
{
    uint32_t low = 0;
    uint32_t high = line->bridge_count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (line->bridges[middle].end <= time) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < line->bridge_count && line->bridges[low].begin < time ? &line->bridges[low] : NULL;
}

bool timeline_sample(const timeline *line, double time, fln_transform *pose)
{
    timeline_sample_keys(line, time, pose);
    const bridge *across = timeline_bridge_at(line, time);
    if (!across) {
        return false;
    }
    const float share = (float)((time - across->begin) / (across->end - across->begin));
    for (uint32_t index = 0; index < across->bone_count; index++) {
        const bridge_bone *way = &across->bones[index];
        pose[way->bone] = transform_blend(&way->departure, &way->arrival, share);
    }
    return true;
}

bool bridge_makes_jump(const bridge *across, int32_t bone)
{
    for (uint32_t index = 0; index < across->bone_count; index++) {
        if (across->bones[index].bone == bone) {
            return across->bones[index].jumps;
        }
    }
    return false;
}

void bridge_cross_bone(const bridge_bone *way, fln_transform *pose)
{
    fln_transform *moved = &pose[way->bone];
    float turn[4];
    float offset[3];
    rotation_from_to(way->arrival.rotation, way->landing.rotation, turn);
    for (int axis = 0; axis < 3; axis++) {
        offset[axis] = moved->translation[axis] - way->arrival.translation[axis];
    }
    quat_rotate(turn, offset, offset);
    for (int axis = 0; axis < 3; axis++) {
        moved->translation[axis] = way->landing.translation[axis] + offset[axis];
        moved->scale[axis] += way->landing.scale[axis] - way->arrival.scale[axis];
    }
    quat_multiply(turn, moved->rotation, moved->rotation);
}

void bridge_cross(const bridge *across, fln_transform *pose)
{
    for (uint32_t index = 0; index < across->bone_count; index++) {
        bridge_cross_bone(&across->bones[index], pose);
    }
}

bone_tracks *timeline_tracks_by_bone(const timeline *line, arena *memory)
{
    const uint32_t bone_count = line->clip->rig->bone_count;
    bone_tracks *bones = ARENA_NEW(memory, bone_tracks, bone_count);
    if (!bones) {
        return NULL;
    }
    for (uint32_t bone = 0; bone < bone_count; bone++) {
        bones[bone].first = &line->first_pose[bone];
    }
    for (uint32_t index = 0; index < line->track_count; index++) {
        const fln_track *track = line->tracks[index];
        bones[track->bone].channels[track->channel] = track;
    }
    return bones;
}

bool bone_is_animated(const bone_tracks *tracks)
{
    return tracks->channels[0] || tracks->channels[1] || tracks->channels[2];
}

fln_transform bone_at(const bone_tracks *tracks, double time)
{
    fln_transform local = *tracks->first;
    float *const values[3] = {local.translation, local.rotation, local.scale};
    for (int channel = 0; channel < 3; channel++) {
        if (tracks->channels[channel]) {
            track_sample(tracks->channels[channel], time, values[channel]);
        }
    }
    return local;
}

/* A bone's motion over one span: its shift in its parent's space, and its turn in its own. */
typedef struct stride {
    float shift[3];
    float turn[3];
} stride;

static stride stride_from(const bone_tracks *tracks, double time, double span)
{
    const fln_transform from = bone_at(tracks, time);
    const fln_transform to = bone_at(tracks, time + span);
    stride result;
    for (int axis = 0; axis < 3; axis++) {
        result.shift[axis] = to.translation[axis] - from.translation[axis];
    }
    rotation_step(from.rotation, to.rotation, result.turn);
    return result;
}

fln_transform bone_arrival(const bone_tracks *tracks, double departure_time, double landing_time,
                           double span, int reach)
{
    /* Weights that interpolate the missing stride from its neighbours (Lagrange interpolation). */
    static const float weights[4][3] = {{0}, {0.5F}, {2.0F / 3, -1.0F / 6}, {0.75F, -0.3F, 0.05F}};
    stride before = {0};
    stride after = {0};
    for (int index = 0; index < reach; index++) {
        stride early = stride_from(tracks, departure_time - (index + 1) * span, span);
        stride late = stride_from(tracks, landing_time + index * span, span);
        glm_vec3_muladds(early.shift, weights[reach][index], before.shift);
        glm_vec3_muladds(late.shift, weights[reach][index], after.shift);
        glm_vec3_muladds(early.turn, weights[reach][index], before.turn);
        glm_vec3_muladds(late.turn, weights[reach][index], before.turn);
    }
    fln_transform arrival = bone_at(tracks, departure_time);
    const fln_transform landing = bone_at(tracks, landing_time);
    rotation_advance(arrival.rotation, before.turn, arrival.rotation);

    float back[4];
    rotation_from_to(landing.rotation, arrival.rotation, back);
    quat_rotate(back, after.shift, after.shift);
    glm_vec3_add(before.shift, after.shift, before.shift);
    glm_vec3_add(arrival.translation, before.shift, arrival.translation);
    return arrival;
}
