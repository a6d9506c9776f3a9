/* A joint is intact if it lies where the bone above it would carry it. Keyed scale moves both
 * alike, and a gap that the source has too is the animator's, so neither is a fault. */
#include "retarget/limb_check.h"

enum { MOST_SAMPLES = 200, MOST_JOINTS = 6 * LIMB_COUNT };

/* Of the length of the limb's upper part. */
#define LARGEST_GAP 0.1F

typedef struct checked_joint {
    int32_t above;
    int32_t bone;
    float tolerance;
    float worst_gap; /* beyond the source's */
    double worst_time;
} checked_joint;

typedef struct limb_check {
    const retarget_plan *plan;
    int count;
    checked_joint joints[MOST_JOINTS];
} limb_check;

/* The nearest bone above that has skin, unless that is above the hips too, as an IK root is. */
static int32_t skinned_parent(const retarget_plan *plan, int32_t bone)
{
    const rig_survey *target = plan->target;
    do {
        bone = target->rig->parents[bone];
    } while (bone != FLN_NONE && target->bones[bone].skin == 0);
    return survey_in_branch(target, bone, plan->target_map->parts.trunk[TRUNK_HIPS]) ? FLN_NONE
                                                                                     : bone;
}

static void add_joint(limb_check *check, int32_t above, int32_t bone, float tolerance)
{
    if (above != FLN_NONE && survey_moves_skin(check->plan->target, bone)) {
        check->joints[check->count++] =
            (checked_joint){.above = above, .bone = bone, .tolerance = tolerance};
    }
}

static void add_limbs(limb_check *check, const body_map *body, bool with_parents)
{
    const rig_survey *target = check->plan->target;
    for (int limb = 0; body->evidence && limb < LIMB_COUNT; limb++) {
        const int32_t *joints = limb_joints(&body->parts, limb);
        const float tolerance =
            LARGEST_GAP * survey_distance(target, joints[0], joints[1]) + SAME_PLACE * target->size;
        for (int joint = 1; joint < 3 && joints[joint] != FLN_NONE; joint++) {
            add_joint(check, joints[joint - 1], joints[joint], tolerance);
            if (with_parents && check->plan->bones[joints[joint]].place == PLACE_CARRIED) {
                add_joint(check, skinned_parent(check->plan, joints[joint]), joints[joint],
                          tolerance);
            }
        }
    }
}

static float gap_at(const rig_survey *survey, matrix *matrices, int32_t above, int32_t bone)
{
    vec3 carried;
    carry_point(survey->rig, matrices, above, survey->bones[bone].position, carried);
    return glm_vec3_distance(carried, matrices[bone].columns[3]);
}

static float intended_gap(const retarget_plan *plan, matrix *source, const checked_joint *joint)
{
    const int32_t above = plan->bones[joint->above].source;
    const int32_t bone = plan->bones[joint->bone].source;
    if (above == FLN_NONE || bone == FLN_NONE || plan->bones[joint->bone].is_given ||
        plan->bones[joint->bone].place == PLACE_CARRIED ||
        !(plan->by_name || survey_in_branch(plan->source, above, bone))) {
        return 0;
    }
    /* A source that turns a bone between the two opens a gap in proportion to its length. */
    const float source_length = survey_distance(plan->source, above, bone);
    const float ratio = survey_distance(plan->target, joint->above, joint->bone) / source_length;
    return gap_at(plan->source, source, above, bone) *
           fmaxf(plan->scale, source_length > 0 ? ratio : 0);
}

static bool report(const limb_check *check, const fln_clip *result, fln_error *error)
{
    const checked_joint *worst = NULL;
    for (const checked_joint *joint = check->joints; joint < check->joints + check->count;
         joint++) {
        if (joint->worst_gap > joint->tolerance &&
            (!worst || joint->worst_gap > worst->worst_gap)) {
            worst = joint;
        }
    }
    return !worst ||
           fail(error, FLN_ERROR_FORMAT,
                "%s: clip \"%s\" would tear a limb of %s: at %.2f s, \"%s\" is %.3g cm from its "
                "place on \"%s\"; correct the bones with --bone-map (`flounce inspect CHARACTER "
                "--clips-from CLIP --map` prints the map to edit)",
                check->plan->source->rig->name, result->name, result->rig->name, worst->worst_time,
                result->rig->names[worst->bone], 100 * (double)worst->worst_gap,
                result->rig->names[worst->above]);
}

bool check_limbs(const retarget_plan *plan, const body_map *unmapped, const fln_clip *result,
                 fln_error *error)
{
    limb_check check = {.plan = plan};
    add_limbs(&check, plan->target_map, true);
    if (plan->target_map->is_edited) {
        add_limbs(&check, unmapped, false);
    }
    SCRATCH_ARENA(scratch, result->base.context);
    const fln_clip *clips[] = {plan->clip, result};
    fln_transform *poses[2];
    matrix *matrices[2];
    for (int side = 0; side < 2; side++) {
        poses[side] = ARENA_NEW(&scratch, fln_transform, clips[side]->rig->bone_count);
        matrices[side] = ARENA_NEW(&scratch, matrix, clips[side]->rig->bone_count);
    }
    if (scratch.failed) {
        return fail_memory(error);
    }
    /* On frames, since bones that are not parent and child may part a little between keys. */
    const double fps = retarget_frame_rate(plan);
    const double frames = floor(result->duration * fps + 1e-3);
    const int samples = (int)fmin(frames, MOST_SAMPLES);
    for (int sample = 0; check.count > 0 && sample <= samples; sample++) {
        const double time = sample > 0 ? round(frames * sample / samples) / fps : 0;
        for (int side = 0; side < 2; side++) {
            clip_sample(clips[side], time, poses[side]);
            rig_matrices(clips[side]->rig, poses[side], matrices[side]);
        }
        for (checked_joint *joint = check.joints; joint < check.joints + check.count; joint++) {
            const float gap = gap_at(plan->target, matrices[1], joint->above, joint->bone) -
                              intended_gap(plan, matrices[0], joint);
            if (gap > joint->worst_gap) {
                joint->worst_gap = gap;
                joint->worst_time = time;
            }
        }
    }
    return report(&check, result, error);
}
