#include "model/timeline/section.h"

#include "base/buffer.h"
#include "model/bind_frame.h"
#include "model/timeline/rotation.h"

#include <float.h>

/* Files hold times as floats, so a key is only about on its frame. */
static double frame_slack(const fln_clip *clip)
{
    const double rounding = 1e-5 + 2 * FLT_EPSILON * (fabs(clip->start) + clip->duration);
    return fmin(rounding, 0.25 / clip_frame_rate(clip));
}

static fln_clip *clip_like(const fln_clip *model, const fln_track *tracks, double start,
                           double duration, fln_error *error)
{
    const fln_clip_desc desc = {.size = sizeof desc,
                                .track_count = model->track_count,
                                .name = model->name,
                                .tracks = tracks,
                                .duration = duration,
                                .start = start,
                                .fps = model->fps};
    return clip_create(model->rig, &desc, error);
}

/* Keeps the keys in the span, and the one beyond each end that has no key of its own. */
static fln_track cut_track(const fln_track *track, double begin, double end, double slack,
                           arena *memory)
{
    uint32_t first = 0;
    uint32_t last = track->key_count - 1;
    while (first < last && track->times[first + 1] <= begin + slack) {
        first++;
    }
    while (last > first && track->times[last - 1] >= end - slack) {
        last--;
    }
    fln_track cut = *track;
    cut.key_count = last - first + 1;
    cut.values +=
        (size_t)first * track->width * (track->interpolation == FLN_INTERPOLATION_CUBIC ? 3 : 1);
    double *times = ARENA_NEW(memory, double, cut.key_count);
    for (uint32_t key = 0; times && key < cut.key_count; key++) {
        const double time = track->times[first + key];
        times[key] = (fabs(time - begin) <= slack ? begin
                      : fabs(time - end) <= slack ? end
                                                  : time) -
                     begin;
    }
    cut.times = times;
    return cut;
}

/* The keys from `begin` to `end`, as a clip whose time starts at 0. */
static fln_clip *clip_cut(const fln_clip *clip, double begin, double end, fln_error *error)
{
    SCRATCH_ARENA(scratch, clip->base.context);
    fln_track *tracks = ARENA_NEW(&scratch, fln_track, clip->track_count);
    for (uint32_t index = 0; tracks && index < clip->track_count; index++) {
        tracks[index] = cut_track(&clip->tracks[index], begin, end, frame_slack(clip), &scratch);
    }
    if (scratch.failed) {
        fail_memory(error);
        return NULL;
    }
    return clip_like(clip, tracks, clip->start + begin, end - begin, error);
}

/* Narrows `begin` and `end` to the recipe's range. */
static bool apply_range(const fln_clip *clip, const fln_recipe *recipe, double *begin, double *end,
                        fln_error *error)
{
    const bake_settings *settings = &recipe->settings.bake;
    const double *frames = settings->range.items;
    if (settings->range.count != 2 || frames[0] > frames[1]) {
        return recipe_fail(recipe, &settings->place, "range", error,
                           "expected the first frame and then the last, as [10, 40]");
    }
    const double rate = clip_frame_rate(clip);
    const double slack = frame_slack(clip);
    const double first = frames[0] / rate - clip->start;
    const double last = frames[1] / rate - clip->start;
    if (first > *end + slack || last < -slack) {
        return recipe_fail(recipe, &settings->place, "range", error,
                           "lies outside clip \"%s\", which has the frames %.0f to %.0f; change "
                           "the range, or set it for other clips only",
                           clip->name, round(clip->start * rate),
                           round((clip->start + clip->duration) * rate));
    }
    *end = last < *end - slack ? fmax(last, 0) : *end;
    *begin = first > *begin + slack ? fmin(first, *end) : fmin(*begin, *end);
    return true;
}

static double first_played_time(const fln_clip *clip)
{
    const double frame = 1 / clip_frame_rate(clip);
    return clip_starts_with_bind_frame(clip, frame) ? frame : 0;
}

const fln_recipe *clip_recipe(const fln_clip *clip, const fln_recipe *recipe, fln_error *error)
{
    const frame_clock clock = {clip_frame_rate(clip), clip->start,
                               recipe->uses_frames ? first_played_time(clip) : 0};
    return recipe_for_clip(recipe, clip->name, &clock, error);
}

const fln_clip *section_create(const fln_clip *clip, const fln_recipe *recipe, double *begin,
                               fln_error *error)
{
    double end = clip->duration;
    *begin = first_played_time(clip);
    if (recipe->settings.bake.range.count > 0 && !apply_range(clip, recipe, begin, &end, error)) {
        return NULL;
    }
    if (*begin > 0 || end < clip->duration) {
        return clip_cut(clip, *begin, end, error);
    }
    object_retain(clip);
    return clip;
}

/* One track while it is put back. */
typedef struct splice {
    const fln_clip *clip;
    const fln_track *inside;
    const fln_track *own; /* the clip's; NULL if it leaves the channel at rest */
    buffer times;
    buffer values;
} splice;

static void append_own_key(splice *work, double time)
{
    const fln_transform *rest = &work->clip->rig->rest[work->inside->bone];
    float value[4];
    if (work->own) {
        track_sample(work->own, time, value);
    }
    const bool turns = work->inside->channel == FLN_CHANNEL_ROTATION;
    buffer_append(&work->times, &time, sizeof time);
    buffer_append(&work->values,
                  work->own ? value
                  : turns   ? rest->rotation
                            : rest->translation,
                  work->inside->width * sizeof(float));
}

/* Keys both times, and between them a linear track's own keys, or each frame of another. */
static void append_own_motion(splice *work, double from, double to)
{
    const double slack = frame_slack(work->clip);
    const double rate = clip_frame_rate(work->clip);
    append_own_key(work, from);
    if (work->own && work->own->interpolation == FLN_INTERPOLATION_LINEAR) {
        for (uint32_t key = 0; key < work->own->key_count; key++) {
            const double time = work->own->times[key];
            if (time > from + slack && time < to - slack) {
                append_own_key(work, time);
            }
        }
    } else if (work->own && work->own->key_count > 1) {
        for (uint32_t frame = 1; from + frame / rate < to - slack; frame++) {
            append_own_key(work, from + frame / rate);
        }
    }
    if (to > from + slack) {
        append_own_key(work, to);
    }
}

static fln_track put_track_back(splice *work, double begin, double end, arena *memory)
{
    const fln_clip *clip = work->clip;
    const fln_track *inside = work->inside;
    const double frame = 1 / clip_frame_rate(clip);
    work->times.size = work->values.size = 0;
    if (begin > 0) {
        append_own_motion(work, 0, fmax(begin - frame, 0));
    }
    for (uint32_t key = 0; key < inside->key_count; key++) {
        const double time = begin + inside->times[key];
        buffer_append(&work->times, &time, sizeof time);
    }
    buffer_append(&work->values, inside->values,
                  (size_t)inside->key_count * inside->width * sizeof(float));
    if (end < clip->duration - frame_slack(clip)) {
        append_own_motion(work, fmin(end + frame, clip->duration), clip->duration);
    }
    fln_track whole = *inside;
    float *values = arena_copy(memory, work->values.data, work->values.size, 1);
    whole.key_count = (uint32_t)(work->values.size / sizeof(float) / whole.width);
    whole.times = arena_copy(memory, work->times.data, work->times.size, 1);
    whole.values = values;
    const bool turns = values && whole.channel == FLN_CHANNEL_ROTATION;
    for (size_t key = 1; turns && key < whole.key_count; key++) {
        quat_align(values + 4 * (key - 1), values + 4 * key);
    }
    return whole;
}

fln_clip *section_put_back(const fln_clip *section, const fln_clip *clip, double begin,
                           fln_error *error)
{
    fln_context *context = clip->base.context;
    SCRATCH_ARENA(scratch, context);
    fln_track *tracks = ARENA_NEW(&scratch, fln_track, section->track_count);
    const fln_track **own = ARENA_NEW(&scratch, const fln_track *, rig_slot_count(clip->rig));
    for (uint32_t index = 0; own && index < clip->track_count; index++) {
        const fln_track *track = &clip->tracks[index];
        own[track_slot(track->bone, track->channel)] = track;
    }
    splice work = {clip, .times.context = context, .values.context = context};
    for (uint32_t index = 0; !scratch.failed && index < section->track_count; index++) {
        work.inside = &section->tracks[index];
        work.own = own[track_slot(work.inside->bone, work.inside->channel)];
        tracks[index] = put_track_back(&work, begin, begin + section->duration, &scratch);
    }
    const bool failed = scratch.failed || work.times.failed || work.values.failed;
    buffer_free(&work.times);
    buffer_free(&work.values);
    if (failed) {
        fail_memory(error);
        return NULL;
    }
    return clip_like(section, tracks, clip->start, clip->duration, error);
}
