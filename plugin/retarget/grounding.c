/* In order: a head that would go through the floor tilts the trunk; the hips rise or sink until the
 * body lies as near to the floor as the source's does; feet and hands are planted. */
#include "retarget/grounding.h"

#include "retarget/body_hull.h"
#include "retarget/planting.h"

#define LARGEST_TILT 0.45F /* radians */
#define TILT_SECONDS 0.15
#define LIFT_SECONDS 0.04

typedef struct grounder {
    poser *figure;
    const key_span *span;
    body_hull source_hull;
    body_hull target_hull;
    float *tilts[3];
    float *lifts;
    float *spare;
    planter *limbs;
} grounder;

/* How far to raise a point at `height` whose source is at `wanted`, both above the floor. It
 * touches the floor when its source does, and otherwise is only kept above it. */
static float needed_lift(const stance *target, float height, float wanted)
{
    if (!isfinite(height) || !isfinite(wanted)) {
        return 0;
    }
    const float touch = 1 - glm_smoothstep(0.03F, 0.2F, fabsf(wanted) / target->leg_length);
    const float least = fmaxf(fminf(wanted, 0) - height, 0) * floor_presence(target, wanted);
    return glm_lerp(least, wanted - height, touch);
}

typedef struct body_lows {
    hull_lows source; /* scaled to the target */
    hull_lows target;
} body_lows;

static body_lows measure_lows(const grounder *job)
{
    body_lows lows = {body_hull_lows(&job->source_hull, job->figure->source_matrices),
                      body_hull_lows(&job->target_hull, job->figure->matrices)};
    for (int region = 0; region < HULL_REGION_COUNT; region++) {
        lows.source.heights[region] *= job->figure->plan->scale;
    }
    return lows;
}

/* A tilt helps only while the head is to one side of the hips. */
static void find_tilt(const grounder *job, const body_lows *lows, vec3 tilt)
{
    const stance *target = &job->figure->plan->target_stance;
    const int32_t head = target->parts->trunk[TRUNK_HEAD];
    const float *wanted = lows->source.heights;
    if (head == FLN_NONE) {
        return;
    }
    matrix *matrices = job->figure->matrices;
    vec3 pivot;
    vec3 lever;
    glm_vec3_center(matrices[limb_joints(target->parts, 0)[0]].columns[3],
                    matrices[limb_joints(target->parts, 1)[0]].columns[3], pivot);
    glm_vec3_sub(matrices[head].columns[3], pivot, lever);
    glm_vec3_normalize(lever);
    glm_vec3_cross(lever, (vec3){target->up[0], target->up[1], target->up[2]}, tilt);
    const float lift = needed_lift(target, lows->target.heights[HULL_TRUNK], wanted[HULL_TRUNK]);
    const float angle =
        body_hull_head_tilt(&job->target_hull, matrices, pivot, fminf(wanted[HULL_HEAD], 0) - lift);
    const float share = glm_smoothstep(0.5F, 0.9F, glm_vec3_norm(tilt)) *
                        floor_presence(target, wanted[HULL_TRUNK]);
    glm_vec3_scale_as(tilt, share * fminf(angle, LARGEST_TILT), tilt);
}

static void note_key(grounder *job, uint32_t key, const body_lows *lows)
{
    const float *heights = lows->target.heights;
    const float *wanted = lows->source.heights;
    job->lifts[key] = needed_lift(&job->figure->plan->target_stance,
                                  fminf(heights[HULL_TRUNK], heights[HULL_HEAD]),
                                  fminf(wanted[HULL_TRUNK], wanted[HULL_HEAD]));
    planter_record(job->limbs, job->figure, key);
}

static bool report(const key_span *span, uint32_t key, const fln_progress *progress,
                   fln_error *error)
{
    return key % KEYS_BETWEEN_REPORTS != 0 ||
           progress_report(progress, "plant feet", (double)key / span->count, error);
}

static bool watch_keys(grounder *job, const fln_progress *progress, fln_error *error)
{
    const key_span *span = job->span;
    for (uint32_t key = 0; key < span->count; key++) {
        if (!report(span, key, progress, error)) {
            return false;
        }
        poser_pose_without_ik(job->figure, span->times[key], &NO_CORRECTION);
        const body_lows lows = measure_lows(job);
        vec3 tilt = {0};
        find_tilt(job, &lows, tilt);
        for (int axis = 0; axis < 3; axis++) {
            job->tilts[axis][key] = tilt[axis];
        }
        note_key(job, key, &lows);
    }
    return true;
}

/* Smooths the tilts, and measures again each key that has one. */
static bool apply_tilts(grounder *job, const fln_progress *progress, fln_error *error)
{
    const key_span *span = job->span;
    for (int axis = 0; axis < 3; axis++) {
        series_blur(span, job->tilts[axis], TILT_SECONDS, job->spare);
    }
    for (uint32_t key = 0; key < span->count; key++) {
        pose_correction *correction = &span->corrections[key];
        for (int axis = 0; axis < 3; axis++) {
            correction->tilt[axis] = job->tilts[axis][key];
        }
        if (glm_vec3_norm2(correction->tilt) == 0) {
            continue;
        }
        if (!report(span, key, progress, error)) {
            return false;
        }
        poser_pose_without_ik(job->figure, span->times[key], correction);
        const body_lows lows = measure_lows(job);
        note_key(job, key, &lows);
    }
    return true;
}

bool ground_keys(poser *figure, const key_span *span, const fln_progress *progress,
                 fln_error *error)
{
    const retarget_plan *plan = figure->plan;
    SCRATCH_ARENA(scratch, plan->target->rig->base.context);
    grounder job = {.figure = figure,
                    .span = span,
                    .source_hull = body_hull_make(&plan->source_stance, &scratch),
                    .target_hull = body_hull_make(&plan->target_stance, &scratch),
                    .lifts = ARENA_NEW(&scratch, float, span->count),
                    .spare = ARENA_NEW(&scratch, float, span->count),
                    .limbs = planter_create(plan, span, &scratch)};
    for (int axis = 0; axis < 3; axis++) {
        job.tilts[axis] = ARENA_NEW(&scratch, float, span->count);
    }
    if (scratch.failed) {
        return fail_memory(error);
    }
    if (!watch_keys(&job, progress, error) || !apply_tilts(&job, progress, error)) {
        return false;
    }
    series_envelope(span, job.lifts, LIFT_SECONDS, job.spare);
    for (uint32_t key = 0; key < span->count; key++) {
        span->corrections[key].lift = job.lifts[key];
    }
    planter_plant(job.limbs);
    return true;
}
