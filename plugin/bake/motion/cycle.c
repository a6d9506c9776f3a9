/* Each frame is a vector of features of all animated bones, so the clip is a curve in that space.
 * Its ends meet if the gap between them is zero, or about one frame's motion. Root motion is left
 * out of the features. A clip whose ends meet is a cycle, unless it is a one-shot. */
#include "bake/motion/cycle.h"

#include "bake/motion/one_shot.h"
#include "bake/motion/travel.h"
#include "model/timeline/rotation.h"

#define RADIANS_PER_RIG_SIZE 3.0F
#define STILL_RADIANS 0.01

/* A longer clip is a cycle only if its ends are equal. */
enum { MOST_FRAMES = 1 << 17 };

/* Squared lengths, summed over the bones. */
typedef struct clip_curve {
    uint32_t frame_count;
    double gap;
    double last_step;
    double first_step;
    double excess_gap; /* the gap, less the motion that a missing frame would hold */
    double *steps;
    double *bends;
    double *excursions;
} clip_curve;

typedef struct cycle_search {
    const timeline *line;
    const bone_tracks *bones;
    const matrix *first_matrices;
    bone_path path;   /* of the current bone */
    uint8_t *travels; /* the travel bits of each bone */
    bool *swings;     /* for each bone */
    clip_curve curve;
} cycle_search;

typedef enum cycle_kind { CYCLE_NONE, CYCLE_CLOSED, CYCLE_LACKS_CLOSING_FRAME } cycle_kind;

/* Counts from the nearer end, so that the frames beside the seam are whole ones. */
static double frame_time(const cycle_search *search, uint32_t frame)
{
    const timeline *line = search->line;
    const uint32_t from_end = search->path.frame_count - 1 - frame;
    return frame < from_end ? frame * line->frame : line->clip->duration - from_end * line->frame;
}

static void describe_frames(cycle_search *search, int32_t bone, const matrix *parent)
{
    const float weight = RADIANS_PER_RIG_SIZE / search->line->clip->rig->size;
    for (uint32_t frame = 0; frame < search->path.frame_count; frame++) {
        fln_transform *local = &search->path.locals[frame];
        float *values = search->path.series[frame].values;
        *local = bone_at(&search->bones[bone], frame_time(search, frame));
        quat_align(search->path.locals[frame > 0 ? frame - 1 : 0].rotation, local->rotation);
        matrix_vector(parent->values, local->translation, values + POSITION);
        glm_vec3_scale(values + POSITION, weight, values + POSITION);
        glm_vec3_copy(local->scale, values + SCALE);
        for (int part = 0; part < 4; part++) {
            values[ORIENTATION + part] = 2 * local->rotation[part];
        }
    }
}

static const matrix *parent_space(const cycle_search *search, int32_t bone)
{
    static const matrix identity = {GLM_MAT4_IDENTITY_INIT};
    const int32_t parent = search->line->clip->rig->parents[bone];
    return parent == FLN_NONE ? &identity : &search->first_matrices[parent];
}

static double squared(double value)
{
    return value * value;
}

/* `sign` is -1 for the parts of a quaternion that has come round to its own negative. */
static void add_feature(clip_curve *curve, const features *series, int feature, float sign)
{
    const uint32_t last = curve->frame_count - 1;
    double previous_step = 0;
    for (uint32_t frame = 1; frame <= last; frame++) {
        const double step = series[frame].values[feature] - series[frame - 1].values[feature];
        curve->steps[frame] += squared(step);
        curve->bends[frame] += frame > 1 ? squared(step - previous_step) : 0;
        curve->excursions[frame] +=
            squared(series[frame].values[feature] - series[0].values[feature]);
        previous_step = step;
    }
    const double gap = sign * series[0].values[feature] - series[last].values[feature];
    const double first_step = sign * (series[1].values[feature] - series[0].values[feature]);
    curve->gap += squared(gap);
    curve->first_step += squared(first_step);
    curve->last_step += squared(previous_step);
    curve->excess_gap += squared(gap - (first_step + previous_step) / 2);
}

static bool feature_changes(const bone_path *path, int feature)
{
    for (uint32_t frame = 1; frame < path->frame_count; frame++) {
        if (path->series[frame].values[feature] != path->series[0].values[feature]) {
            return true;
        }
    }
    return false;
}

static bool swings(const cycle_search *search)
{
    for (uint32_t frame = 1; frame < search->path.frame_count; frame++) {
        if (quat_angle(search->path.locals[0].rotation, search->path.locals[frame].rotation) >
            STILL_RADIANS) {
            return true;
        }
    }
    return false;
}

/* A bone below one that swings is part of the body, so its drift is not travel. */
static void note_travel(cycle_search *search, int32_t bone, const matrix *space)
{
    const int32_t *parents = search->line->clip->rig->parents;
    int32_t above = parents[bone];
    while (above != FLN_NONE && !search->swings[above]) {
        above = parents[above];
    }
    search->swings[bone] = above != FLN_NONE || swings(search);
    search->travels[bone] = above == FLN_NONE ? travel_remove(&search->path, space) : 0;
}

static void add_bone(cycle_search *search, int32_t bone)
{
    const matrix *space = parent_space(search, bone);
    describe_frames(search, bone, space);
    note_travel(search, bone, space);

    const float *first = search->path.series[0].values + ORIENTATION;
    const float *last = search->path.series[search->path.frame_count - 1].values + ORIENTATION;
    float dot = 0;
    for (int part = 0; part < 4; part++) {
        dot += first[part] * last[part];
    }
    for (int feature = 0; feature < FEATURE_COUNT; feature++) {
        const bool negated = dot < 0 && feature >= ORIENTATION && feature < SCALE;
        if (negated || feature_changes(&search->path, feature)) {
            add_feature(&search->curve, search->path.series, feature, negated ? -1.0F : 1.0F);
        }
    }
}

static double longest(const double *squares, uint32_t count)
{
    double most = 0;
    for (uint32_t index = 0; index < count; index++) {
        most = fmax(most, squares[index]);
    }
    return sqrt(most);
}

static cycle_kind judge(const clip_curve *curve)
{
    const double gap = sqrt(curve->gap);
    const double first_step = sqrt(curve->first_step);
    const double last_step = sqrt(curve->last_step);
    if (gap <= NO_GAP || gap <= 0.1 * (first_step + last_step)) {
        return CYCLE_CLOSED;
    }
    const double range = longest(curve->excursions, curve->frame_count);
    const bool fits_one_frame =
        gap <= 2.5 * fmax(first_step, last_step) && gap <= 0.6 * range &&
        sqrt(curve->excess_gap) <= 1.25 * longest(curve->bends, curve->frame_count);
    const bool is_small_hitch =
        gap <= 0.1 * range && gap <= 1.5 * longest(curve->steps, curve->frame_count);
    return fits_one_frame || is_small_hitch ? CYCLE_LACKS_CLOSING_FRAME : CYCLE_NONE;
}

/* The common case, which needs no look at the frames between. */
static bool ends_are_equal(const cycle_search *search)
{
    const fln_clip *clip = search->line->clip;
    for (uint32_t bone = 0; bone < clip->rig->bone_count; bone++) {
        const fln_transform *first = search->bones[bone].first;
        fln_transform last = bone_at(&search->bones[bone], clip->duration);
        quat_align(first->rotation, last.rotation);
        const float size = distance_between(first->translation, (float[3]){0});
        if (distance_between(first->translation, last.translation) > 1e-6F * size ||
            distance_between(first->scale, last.scale) > 1e-6F ||
            quat_angle(first->rotation, last.rotation) > 1e-6) {
            return false;
        }
    }
    return true;
}

static bool trace_curve(cycle_search *search, arena *scratch)
{
    const timeline *line = search->line;
    const fln_rig *rig = line->clip->rig;
    const uint32_t count = search->path.frame_count;
    matrix *matrices = ARENA_NEW(scratch, matrix, rig->bone_count);
    search->first_matrices = matrices;
    search->path.locals = ARENA_NEW(scratch, fln_transform, count);
    search->path.series = ARENA_NEW(scratch, features, count);
    search->swings = ARENA_NEW(scratch, bool, rig->bone_count);
    search->path.strides = ARENA_NEW(scratch, float, count);
    search->curve = (clip_curve){
        .frame_count = count,
        .steps = ARENA_NEW(scratch, double, count),
        .bends = ARENA_NEW(scratch, double, count),
        .excursions = ARENA_NEW(scratch, double, count),
    };
    if (scratch->failed) {
        return false;
    }
    rig_matrices(rig, line->first_pose, matrices);
    for (uint32_t bone = 0; bone < rig->bone_count; bone++) {
        if (bone_is_animated(&search->bones[bone])) {
            add_bone(search, (int32_t)bone);
        }
    }
    return true;
}

/* Where a travelling bone would be on the closing frame that its clip lacks. In all that does not
 * travel, that is where it began. */
static fln_transform closing_frame(const cycle_search *search, const bone_tracks *tracks,
                                   int32_t bone)
{
    const timeline *line = search->line;
    fln_transform arrival = bone_arrival(tracks, line->clip->duration, 0, line->frame, 3);
    travel_confine(search->travels[bone], parent_space(search, bone), tracks->first, &arrival);
    return arrival;
}

static bool travels(const cycle_search *search)
{
    uint8_t any = 0;
    for (uint32_t bone = 0; bone < search->line->clip->rig->bone_count; bone++) {
        any |= search->travels[bone];
    }
    return any;
}

/* The way across the seam for each of those bones that is animated, or only each that travels. */
static bridge build_seam(const cycle_search *search, const bone_tracks *bones, double gap,
                         bool only_travel, arena *memory)
{
    const fln_clip *clip = search->line->clip;
    bridge seam = {clip->duration, clip->duration + gap, 0,
                   ARENA_NEW(memory, bridge_bone, search->line->track_count)};
    for (uint32_t bone = 0; seam.bones && bone < clip->rig->bone_count; bone++) {
        if (!bone_is_animated(&bones[bone]) || (only_travel && !search->travels[bone])) {
            continue;
        }
        bridge_bone *way = &seam.bones[seam.bone_count++];
        *way = (bridge_bone){.bone = (int32_t)bone,
                             .jumps = search->travels[bone],
                             .departure = bone_at(&bones[bone], clip->duration),
                             .landing = *bones[bone].first};
        way->arrival = gap == 0     ? way->departure
                       : way->jumps ? closing_frame(search, &bones[bone], (int32_t)bone)
                                    : way->landing;
    }
    return seam;
}

static bool add_seam(timeline *line, const cycle_search *search, double gap, arena *memory)
{
    const bone_tracks *bones = timeline_tracks_by_bone(line, memory);
    if (!bones) {
        return false;
    }
    line->bridges[line->bridge_count++] = build_seam(search, bones, gap, false, memory);
    line->period = line->clip->duration + gap;
    line->travel = build_seam(search, search->bones, gap, true, memory);
    /* A last frame that is only nearly the first must not tilt or lift each repeat further. */
    for (uint32_t index = 0; index < line->travel.bone_count; index++) {
        bridge_bone *way = &line->travel.bones[index];
        travel_confine(search->travels[way->bone], parent_space(search, way->bone), &way->landing,
                       &way->arrival);
    }
    return !memory->failed;
}

bool cycle_find(timeline *line, bool forced, arena *memory)
{
    const fln_clip *clip = line->clip;
    const double frames = round(clip->duration / line->frame) + 1;
    if (frames < 2) {
        return true;
    }
    /* Whether a clip loops is judged on all bones, since legs show it better than chain roots. */
    SCRATCH_ARENA(scratch, memory->context);
    timeline whole;
    if (!timeline_init(&whole, clip, NULL, &scratch)) {
        return false;
    }
    cycle_search search = {
        .line = &whole,
        .bones = timeline_tracks_by_bone(&whole, &scratch),
        .path.frame_count = (uint32_t)fmin(frames, MOST_FRAMES),
        .travels = ARENA_NEW(&scratch, uint8_t, clip->rig->bone_count),
    };
    if (scratch.failed) {
        return false;
    }
    cycle_kind kind = ends_are_equal(&search) ? CYCLE_CLOSED : CYCLE_NONE;
    if (kind == CYCLE_NONE && frames >= 4 && frames <= MOST_FRAMES) {
        if (!trace_curve(&search, &scratch)) {
            return false;
        }
        kind = judge(&search.curve);
    }
    const clip_ends ends = kind == CYCLE_NONE ? ENDS_DIFFER
                           : travels(&search) ? ENDS_MEET_AFTER_TRAVEL
                                              : ENDS_MEET;
    bool is_one_shot = false;
    if (!forced && !one_shot_judge(&whole, ends, &is_one_shot)) {
        return false;
    }
    if (is_one_shot) {
        return true;
    }
    return add_seam(line, &search, kind == CYCLE_LACKS_CLOSING_FRAME ? line->frame : 0, memory);
}
