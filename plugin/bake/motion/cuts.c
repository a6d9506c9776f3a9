#include "bake/motion/cuts.h"

#include "base/buffer.h"
#include "model/timeline/rotation.h"

#include <float.h>
#include <stdlib.h>

/* A jump is an unmarked cut if it is this many times the motion on either side of it. */
#define LONE_RATIO 4.0F
/* At a known cut, a bone that moves this many times as far as on either side jumps too. */
#define JUMP_RATIO 2.0F
/* Keys further apart than this many frames are motion, however far it goes. */
#define LONGEST_CUT_FRAMES 1.5

typedef struct interval {
    double begin;
    double end;
} interval;

typedef struct change {
    float distance;
    float angle;
} change;

/* Files hold times as floats, so a key may be this many seconds from its intended time. */
static double time_slack(const fln_clip *clip, double time)
{
    return 1e-5 + 2 * FLT_EPSILON * (fabs(clip->start) + time);
}

static change change_over(const bone_tracks *tracks, double begin, double end)
{
    const fln_transform from = bone_at(tracks, begin);
    const fln_transform to = bone_at(tracks, end);
    return (change){distance_between(from.translation, to.translation),
                    (float)quat_angle(from.rotation, to.rotation)};
}

/* Whether the bone's change is past `least`, and `ratio` times that of the frames around it. */
static bool stands_out(const timeline *line, const bone_tracks *tracks, interval during,
                       change least, float ratio)
{
    const change jump = change_over(tracks, during.begin, during.end);
    if (jump.distance <= least.distance && jump.angle <= least.angle) {
        return false;
    }
    const change before = change_over(tracks, during.begin - line->frame, during.begin);
    const change after = change_over(tracks, during.end, during.end + line->frame);
    return jump.distance > fmaxf(least.distance, ratio * fmaxf(before.distance, after.distance)) ||
           jump.angle > fmaxf(least.angle, ratio * fmaxf(before.angle, after.angle));
}

static const float *key_value(const fln_track *track, uint32_t key)
{
    const size_t slot = track->interpolation == FLN_INTERPOLATION_CUBIC ? key * 3 + 1 : key;
    return track->values + slot * track->width;
}

static bool key_is_far(const fln_track *track, uint32_t key, change least)
{
    const float *from = key_value(track, key - 1);
    const float *to = key_value(track, key);
    if (track->channel == FLN_CHANNEL_TRANSLATION) {
        return distance_between(from, to) > least.distance;
    }
    return track->channel == FLN_CHANNEL_ROTATION && quat_angle(from, to) > least.angle;
}

static void find_in_track(const timeline *line, const fln_track *track, const bone_tracks *tracks,
                          change least, buffer *found)
{
    for (uint32_t key = 1; key < track->key_count; key++) {
        const double end = track->times[key];
        const double begin =
            track->interpolation == FLN_INTERPOLATION_STEP ? end : track->times[key - 1];
        if (end - begin > LONGEST_CUT_FRAMES * line->frame || !key_is_far(track, key, least)) {
            continue;
        }
        const double slack = time_slack(line->clip, end);
        const interval during = {begin - slack, end + slack};
        const bool within_clip = end > 0 && begin <= line->clip->duration;
        if (within_clip && stands_out(line, tracks, during, least, LONE_RATIO)) {
            buffer_append(found, &during, sizeof during);
        }
    }
}

/* The least jump that counts, in the units of the bone's own keys. */
static change least_jump(const fln_rig *rig, int32_t bone, const bake_settings *settings)
{
    const int32_t parent = rig->parents[bone];
    const float scale = parent == FLN_NONE ? 1 : matrix_scale(rig->rest_matrices[parent].values);
    const float distance = isnan(settings->cut_distance) ? rig->size / 2 : settings->cut_distance;
    return (change){distance > 0 && scale > 0 ? distance / scale : INFINITY,
                    settings->cut_angle > 0 ? glm_rad(settings->cut_angle) : INFINITY};
}

static void add_marked(const timeline *line, const bake_settings *settings, buffer *found)
{
    for (uint32_t index = 0; index < settings->cuts.count; index++) {
        /* A typed time such as 1.033 is snapped to the frame that it is near. */
        const double time = settings->cuts.items[index] - line->begin;
        const double end = ceil(time / line->frame - 0.25) * line->frame;
        const double slack = time_slack(line->clip, end);
        const interval during = {end - line->frame - slack, end + slack};
        if (end > 0 && end <= line->clip->duration + slack) {
            buffer_append(found, &during, sizeof during);
        }
    }
}

static int compare_intervals(const void *first, const void *second)
{
    const interval *a = first;
    const interval *b = second;
    return (a->begin > b->begin) - (a->begin < b->begin);
}

static uint32_t merge_overlapping(interval *cuts, size_t count)
{
    if (count == 0) {
        return 0;
    }
    qsort(cuts, count, sizeof *cuts, compare_intervals);
    uint32_t last = 0;
    for (size_t index = 1; index < count; index++) {
        if (cuts[index].begin <= cuts[last].end) {
            cuts[last].end = fmax(cuts[last].end, cuts[index].end);
        } else {
            cuts[++last] = cuts[index];
        }
    }
    return last + 1;
}

/* `clean` is the time around the cut that holds no other cut. */
static bool build_bridge(const timeline *line, const bone_tracks *bones, interval cut,
                         interval clean, bridge *across, arena *memory)
{
    const double span = cut.end - cut.begin;
    const int reach =
        (int)fmax(0, fmin(2, fmin(cut.begin - clean.begin, clean.end - cut.end) / span));
    SCRATCH_BUFFER(ways, memory->context);
    for (uint32_t bone = 0; bone < line->clip->rig->bone_count; bone++) {
        const bone_tracks *tracks = &bones[bone];
        if (bone_is_animated(tracks) && stands_out(line, tracks, cut, (change){0}, JUMP_RATIO)) {
            const bridge_bone way = {
                .bone = (int32_t)bone,
                .jumps = true,
                .departure = bone_at(tracks, cut.begin),
                .arrival = bone_arrival(tracks, cut.begin, cut.end, span, reach),
                .landing = bone_at(tracks, cut.end),
            };
            buffer_append(&ways, &way, sizeof way);
        }
    }
    *across = (bridge){cut.begin, cut.end, (uint32_t)(ways.size / sizeof(bridge_bone)),
                       arena_copy(memory, ways.data, ways.size, 1)};
    return !ways.failed && !memory->failed;
}

bool cuts_find(timeline *line, const bake_settings *settings, const bool *carries, arena *memory)
{
    const bone_tracks *bones = timeline_tracks_by_bone(line, memory);
    if (!bones) {
        return false;
    }
    SCRATCH_BUFFER(found, memory->context);
    add_marked(line, settings, &found);
    for (uint32_t index = 0; index < line->track_count; index++) {
        const fln_track *track = line->tracks[index];
        if (carries[track->bone]) {
            const change least = least_jump(line->clip->rig, track->bone, settings);
            find_in_track(line, track, &bones[track->bone], least, &found);
        }
    }
    interval *cuts = (interval *)(void *)found.data;
    const uint32_t count = merge_overlapping(cuts, found.size / sizeof *cuts);
    line->bridges = ARENA_NEW(memory, bridge, count + 1);
    if (found.failed || !line->bridges) {
        return false;
    }
    for (uint32_t index = 0; index < count; index++) {
        const interval clean = {index > 0 ? cuts[index - 1].end : 0,
                                index + 1 < count ? cuts[index + 1].begin : line->clip->duration};
        if (!build_bridge(line, bones, cuts[index], clean, &line->bridges[index], memory)) {
            return false;
        }
    }
    line->cut_count = count;
    line->bridge_count = count;
    return true;
}
