/* Pairs the parts of two humanoids, allowing for rest pose, facing and leg length. */
#include "bake/retarget/plan.h"

#include <math.h>

enum { STANCE_SAMPLES = 64 };

/* How a humanoid rests. Both rotations take X, Y and Z to its left, up and forward. */
typedef struct stance {
    versor body;
    versor stage; /* of the world that it moves in */
    vec3 pivot;   /* between the thighs */
    float leg_length;
    bool
        neutral; /* straight and symmetric, as a T-pose or A-pose is and a frame of a clip is not */
    const rig_survey *survey;
    const humanoid *parts;
} stance;

static float *position_of(const stance *figure, int side, limb_part part)
{
    return figure->survey->bones[figure->parts->limbs[side][part]].position;
}

static limb_part ankle_part(const humanoid *parts)
{
    const bool has_feet = parts->limbs[SIDE_LEFT][LIMB_FOOT] != FLN_NONE &&
                          parts->limbs[SIDE_RIGHT][LIMB_FOOT] != FLN_NONE;
    return has_feet ? LIMB_FOOT : LIMB_LOWER_LEG;
}

/* A modelled figure leans a little; its axes do not. */
static void snap_to_axis(vec3 direction)
{
    for (int axis = 0; axis < 3; axis++) {
        if (fabsf(direction[axis]) > 0.85F) {
            const float sign = copysignf(1, direction[axis]);
            glm_vec3_zero(direction);
            direction[axis] = sign;
        }
    }
}

static void frame_from(vec3 left, vec3 up, versor frame)
{
    vec3 forward;
    vec3 turned;
    versor spin;
    glm_vec3_cross(left, up, forward);
    quat_between(GLM_YUP, up, frame);
    quat_rotate(frame, GLM_ZUP, turned);
    vec3 across;
    glm_vec3_cross(turned, forward, across);
    glm_quatv(spin, atan2f(glm_vec3_dot(across, up), glm_vec3_dot(turned, forward)), up);
    quat_multiply(spin, frame, frame);
}

static bool is_neutral(const stance *figure, vec3 left, vec3 up)
{
    static const limb_part joints[] = {LIMB_LOWER_LEG, LIMB_FOOT, LIMB_UPPER_ARM, LIMB_LOWER_ARM,
                                       LIMB_HAND};
    for (size_t index = 0; index < COUNT_OF(joints); index++) {
        const limb_part part = joints[index];
        if (figure->parts->limbs[0][part] == FLN_NONE ||
            figure->parts->limbs[1][part] == FLN_NONE) {
            continue;
        }
        vec3 across;
        glm_vec3_sub(position_of(figure, SIDE_LEFT, part), position_of(figure, SIDE_RIGHT, part),
                     across);
        glm_vec3_muladds(left, -glm_vec3_dot(across, left), across);
        if (glm_vec3_norm(across) > 0.08F * figure->leg_length) {
            return false;
        }
    }
    vec3 thigh;
    glm_vec3_sub(position_of(figure, SIDE_LEFT, LIMB_UPPER_LEG),
                 position_of(figure, SIDE_LEFT, LIMB_LOWER_LEG), thigh);
    return glm_vec3_dot(thigh, up) > 0.7F * glm_vec3_norm(thigh);
}

static stance measure_stance(const rig_survey *survey, const humanoid *parts)
{
    stance figure = {.stage = {0, 0, 0, 1}, .survey = survey, .parts = parts};
    vec3 left;
    vec3 up;
    glm_vec3_center(position_of(&figure, 0, LIMB_UPPER_LEG),
                    position_of(&figure, 1, LIMB_UPPER_LEG), figure.pivot);
    glm_vec3_center(position_of(&figure, 0, LIMB_UPPER_ARM),
                    position_of(&figure, 1, LIMB_UPPER_ARM), up);
    glm_vec3_sub(up, figure.pivot, up);
    glm_vec3_normalize(up);
    glm_vec3_sub(position_of(&figure, SIDE_LEFT, LIMB_UPPER_LEG),
                 position_of(&figure, SIDE_RIGHT, LIMB_UPPER_LEG), left);
    if (glm_vec3_norm(left) < 1e-4F * survey->rig->size) {
        glm_vec3_sub(position_of(&figure, SIDE_LEFT, LIMB_UPPER_ARM),
                     position_of(&figure, SIDE_RIGHT, LIMB_UPPER_ARM), left);
    }
    glm_vec3_normalize(left);
    float *knee = position_of(&figure, 0, LIMB_LOWER_LEG);
    const float thigh = glm_vec3_distance(position_of(&figure, 0, LIMB_UPPER_LEG), knee);
    const float shin = glm_vec3_distance(knee, position_of(&figure, 0, ankle_part(parts)));
    figure.leg_length = thigh + (shin > 0 ? shin : thigh);
    figure.neutral = is_neutral(&figure, left, up);
    if (figure.neutral) {
        snap_to_axis(up);
    }
    if (glm_vec3_norm2(up) > 0) {
        frame_from(left, up, figure.body);
    } else {
        glm_quat_identity(figure.body);
    }
    if (figure.neutral) {
        glm_vec4_copy(figure.body, figure.stage);
    }
    return figure;
}

/* What the clip shows of the world that it was made in. */
typedef struct clip_stance {
    vec3 up; /* the sum over the samples */
    vec3 ankles[STANCE_SAMPLES][SIDE_COUNT];
} clip_stance;

static bool watch_clip(const fln_clip *clip, const humanoid *parts, arena *memory,
                       clip_stance *seen)
{
    fln_transform *pose = ARENA_NEW(memory, fln_transform, clip->rig->bone_count);
    matrix *matrices = ARENA_NEW(memory, matrix, clip->rig->bone_count);
    if (!pose || !matrices) {
        return false;
    }
    glm_vec3_zero(seen->up);
    for (int sample = 0; sample < STANCE_SAMPLES; sample++) {
        clip_sample(clip, clip->duration * sample / (STANCE_SAMPLES - 1), pose);
        rig_matrices(clip->rig, pose, matrices);
        for (int side = 0; side < SIDE_COUNT; side++) {
            const int32_t *limbs = parts->limbs[side];
            float *ankle = matrices[limbs[ankle_part(parts)]].columns[3];
            glm_vec3_copy(ankle, seen->ankles[sample][side]);
            glm_vec3_subadd(matrices[limbs[LIMB_UPPER_ARM]].columns[3], ankle, seen->up);
        }
    }
    return true;
}

/* A skeleton that rests along Z may move in a Z-up world, or be stood up by its keys. */
static void settle_stage(stance *figure, clip_stance *seen)
{
    vec3 up;
    quat_rotate(figure->stage, GLM_YUP, up);
    if (up[1] < 0.5F && seen->up[1] > glm_vec3_dot(seen->up, up)) {
        glm_quat_identity(figure->stage);
        figure->neutral = false;
    }
}

/* How high the ankles are when the figure stands. Many skeletons rest with their hips at the
 * origin; the clip's lowest step then shows the floor. */
static float standing_ankle_height(const stance *figure, clip_stance *seen)
{
    vec3 up;
    quat_rotate(figure->stage, GLM_YUP, up);
    const float resting = glm_vec3_dot(position_of(figure, 0, ankle_part(figure->parts)), up);
    const bool on_floor =
        resting > -0.05F * figure->leg_length && resting < 0.6F * figure->leg_length;
    if (!seen || (figure->neutral && on_floor)) {
        return resting;
    }
    float lowest = INFINITY;
    for (int sample = 0; sample < STANCE_SAMPLES; sample++) {
        for (int side = 0; side < SIDE_COUNT; side++) {
            lowest = fminf(lowest, glm_vec3_dot(seen->ankles[sample][side], up));
        }
    }
    return lowest;
}

static void plan_travel(retarget_plan *plan, stance *source, stance *target, clip_stance *seen)
{
    versor from_source;
    glm_quat_conjugate(source->stage, from_source);
    quat_multiply(target->stage, from_source, plan->facing);
    plan->scale = source->leg_length > 0 ? target->leg_length / source->leg_length : 1;
    if (source->neutral && target->neutral) {
        quat_rotate(plan->facing, source->pivot, plan->shift);
        glm_vec3_scale(plan->shift, -plan->scale, plan->shift);
        glm_vec3_add(plan->shift, target->pivot, plan->shift);
    }
    vec3 up;
    quat_rotate(target->stage, GLM_YUP, up);
    const float lift =
        standing_ankle_height(target, NULL) - plan->scale * standing_ankle_height(source, seen);
    glm_vec3_muladds(up, lift - glm_vec3_dot(plan->shift, up), plan->shift);
    for (int side = 0; side < SIDE_COUNT; side++) {
        plan->source_thighs[side] = source->parts->limbs[side][LIMB_UPPER_LEG];
        plan->target_thighs[side] = target->parts->limbs[side][LIMB_UPPER_LEG];
    }
}

/* One part in both rigs. */
typedef struct part_pair {
    int32_t source;
    int32_t target;
} part_pair;

static const part_pair no_pair = {FLN_NONE, FLN_NONE};

static bool is_whole(part_pair pair)
{
    return pair.source != FLN_NONE && pair.target != FLN_NONE;
}

/* Pairs one part, starting from the alignment `start` and then pointing it at `aim` as the source
 * does. Returns the bone that carries what comes next. */
static int32_t pair_part(retarget_plan *plan, part_pair part, part_pair aim, int32_t carrier,
                         versor start)
{
    if (!is_whole(part) || plan->bones[part.target].source != FLN_NONE) {
        return carrier;
    }
    bone_plan *follower = &plan->bones[part.target];
    follower->source = part.source;
    follower->turns = true;
    glm_vec4_copy(start, follower->alignment);
    if (carrier != FLN_NONE && !survey_in_branch(plan->target, carrier, part.target)) {
        follower->place = PLACE_CARRIED;
        follower->carrier = carrier;
    }
    if (is_whole(aim)) {
        vec3 wanted;
        vec3 resting;
        versor swing;
        glm_vec3_sub(plan->source->bones[aim.source].position,
                     plan->source->bones[part.source].position, wanted);
        glm_vec3_sub(plan->target->bones[aim.target].position,
                     plan->target->bones[part.target].position, resting);
        quat_rotate(start, resting, resting);
        quat_between(resting, wanted, swing);
        quat_multiply(swing, start, follower->alignment);
    }
    return part.target;
}

static int32_t top_of_trunk(const humanoid *parts, trunk_part highest)
{
    int part = (int)highest;
    while (part > TRUNK_HIPS && parts->trunk[part] == FLN_NONE) {
        part--;
    }
    return parts->trunk[part];
}

/* Spines curve differently in each rig, so they are not aligned: rest is taken for rest. The top
 * of the trunk always follows the source's top, however many bones each has. Returns it. */
static int32_t pair_trunk(retarget_plan *plan, const stance *source, const stance *target,
                          versor body)
{
    const int32_t hips = target->parts->trunk[TRUNK_HIPS];
    const int32_t top = top_of_trunk(target->parts, TRUNK_UPPER_CHEST);
    int32_t carrier =
        pair_part(plan, (part_pair){humanoid_pelvis(source->survey, source->parts), hips}, no_pair,
                  FLN_NONE, body);
    plan->bones[hips].place = PLACE_AS_HIPS;
    for (trunk_part part = TRUNK_SPINE; part < TRUNK_PART_COUNT; part++) {
        part_pair pair = {source->parts->trunk[part], target->parts->trunk[part]};
        if (part <= TRUNK_UPPER_CHEST) {
            pair.source =
                top_of_trunk(source->parts, pair.target == top ? TRUNK_UPPER_CHEST : part);
        }
        carrier = pair_part(plan, pair, no_pair, carrier, body);
    }
    return top;
}

static part_pair limb_pair(const stance *source, const stance *target, int side, int part)
{
    return (part_pair){source->parts->limbs[side][part], target->parts->limbs[side][part]};
}

/* Pairs `count` parts in a row, each pointing at the next. Returns the last that both have. */
static int32_t pair_run(retarget_plan *plan, const stance *source, const stance *target, int side,
                        int first, int count, int32_t carrier)
{
    for (int part = first; part < first + count; part++) {
        const bool aims = part + 1 < first + count || part == LIMB_LOWER_LEG;
        carrier = pair_part(plan, limb_pair(source, target, side, part),
                            aims ? limb_pair(source, target, side, part + 1) : no_pair, carrier,
                            plan->bones[carrier].alignment);
    }
    return carrier;
}

static void pair_side(retarget_plan *plan, const stance *source, const stance *target, int side,
                      int32_t chest, versor body)
{
    int32_t carrier =
        pair_run(plan, source, target, side, LIMB_UPPER_LEG, 2, target->parts->trunk[TRUNK_HIPS]);
    /* Standing feet are flat on the floor, however the legs are spread. In a rest pose that is a
     * frame of some clip they are not, and are aimed like any limb. */
    if (source->neutral && target->neutral) {
        for (int part = LIMB_FOOT; part <= LIMB_TOES; part++) {
            carrier =
                pair_part(plan, limb_pair(source, target, side, part), no_pair, carrier, body);
        }
    } else {
        pair_run(plan, source, target, side, LIMB_FOOT, 2, carrier);
    }
    carrier = pair_run(plan, source, target, side, LIMB_SHOULDER, 1, chest);
    const int32_t hand = pair_run(plan, source, target, side, LIMB_UPPER_ARM, 3, carrier);
    for (int finger = 0; finger < FINGER_COUNT; finger++) {
        pair_run(plan, source, target, side, LIMB_FINGERS + finger * FINGER_JOINTS, FINGER_JOINTS,
                 hand);
    }
}

/* Whether `bone` is a second copy of the paired `part`, in a hierarchy of its own. */
static bool doubles(const rig_survey *target, int32_t bone, int32_t part)
{
    const word_set telling = BODY_WORDS | SIDE_WORDS | SWING_WORDS;
    const word_set words = target->bones[bone].words & telling;
    return (words & BODY_WORDS) && words == (target->bones[part].words & telling) &&
           survey_distance(target, bone, part) < SAME_PLACE * target->rig->size &&
           !survey_in_branch(target, part, bone) && !survey_in_branch(target, bone, part);
}

/* Rigify hangs the face, hair and skirt on `ORG-` copies of the trunk, which constraints keep in
 * step. A file has no constraints, so the copies that carry skin need keys too. */
static void pair_doubles(retarget_plan *plan, int32_t part)
{
    const rig_survey *target = plan->target;
    if (part == FLN_NONE || !plan->bones[part].turns) {
        return;
    }
    for (int32_t bone = 0; bone < (int32_t)target->rig->bone_count; bone++) {
        bone_plan *follower = &plan->bones[bone];
        if (!follower->turns && survey_moves_skin(target, bone) && doubles(target, bone, part)) {
            *follower = plan->bones[part];
            follower->place = PLACE_CARRIED;
            follower->carrier = part;
        }
    }
}

void retarget_plan_humanoid(retarget_plan *plan, const humanoid *source_parts,
                            const humanoid *target_parts, arena *memory)
{
    stance source = measure_stance(plan->source, source_parts);
    stance target = measure_stance(plan->target, target_parts);
    clip_stance seen;
    if (!watch_clip(plan->clip, source_parts, memory, &seen)) {
        return;
    }
    settle_stage(&source, &seen);
    plan_travel(plan, &source, &target, &seen);
    versor body;
    glm_quat_conjugate(target.body, body);
    quat_multiply(source.body, body, body);
    const int32_t chest = pair_trunk(plan, &source, &target, body);
    for (int side = 0; side < SIDE_COUNT; side++) {
        pair_side(plan, &source, &target, side, chest, body);
    }
    for (int part = 0; part < TRUNK_PART_COUNT; part++) {
        pair_doubles(plan, target_parts->trunk[part]);
    }
    for (int side = 0; side < SIDE_COUNT; side++) {
        for (int part = 0; part < LIMB_FINGERS; part++) {
            pair_doubles(plan, target_parts->limbs[side][part]);
        }
    }
}
