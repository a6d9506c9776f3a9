#include "retarget/stance.h"

#include <math.h>

enum { CLIP_SAMPLES = 128 };

/* Of a leg's length. */
#define USUAL_ANKLE_HEIGHT 0.1F

limb_part stance_ankle_part(const stance *figure)
{
    const bool has_feet = figure->parts->limbs[SIDE_LEFT][LIMB_FOOT] != FLN_NONE &&
                          figure->parts->limbs[SIDE_RIGHT][LIMB_FOOT] != FLN_NONE;
    return has_feet ? LIMB_FOOT : LIMB_LOWER_LEG;
}

/* Snaps a direction to the nearest axis, since a modelled figure leans a little. */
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
        glm_vec3_sub(stance_joint(figure, SIDE_LEFT, part), stance_joint(figure, SIDE_RIGHT, part),
                     across);
        glm_vec3_muladds(left, -glm_vec3_dot(across, left), across);
        if (glm_vec3_norm(across) > 0.08F * figure->leg_length) {
            return false;
        }
    }
    vec3 thigh;
    glm_vec3_sub(stance_joint(figure, SIDE_LEFT, LIMB_UPPER_LEG),
                 stance_joint(figure, SIDE_LEFT, LIMB_LOWER_LEG), thigh);
    return glm_vec3_dot(thigh, up) > 0.7F * glm_vec3_norm(thigh);
}

static void stand_at(stance *figure, float ankle_level)
{
    const float height = stance_ankle_part(figure) == LIMB_FOOT ? USUAL_ANKLE_HEIGHT : 0.55F;
    figure->ankle_level = ankle_level;
    figure->floor_level = figure->rests_on_floor ? 0 : ankle_level - height * figure->leg_length;
}

static void find_floor_at_rest(stance *figure)
{
    const limb_part ankle = stance_ankle_part(figure);
    quat_rotate(figure->world_axes, GLM_YUP, figure->up);
    const float level = fminf(stance_level(figure, stance_joint(figure, SIDE_LEFT, ankle)),
                              stance_level(figure, stance_joint(figure, SIDE_RIGHT, ankle)));
    figure->rests_on_floor =
        figure->neutral && level > -0.05F * figure->leg_length && level < 0.6F * figure->leg_length;
    stand_at(figure, level);
}

stance stance_measure(const rig_survey *survey, const humanoid *parts)
{
    stance figure = {
        .body = {0, 0, 0, 1}, .world_axes = {0, 0, 0, 1}, .survey = survey, .parts = parts};
    float *thighs[] = {stance_joint(&figure, SIDE_LEFT, LIMB_UPPER_LEG),
                       stance_joint(&figure, SIDE_RIGHT, LIMB_UPPER_LEG)};
    float *arms[] = {stance_joint(&figure, SIDE_LEFT, LIMB_UPPER_ARM),
                     stance_joint(&figure, SIDE_RIGHT, LIMB_UPPER_ARM)};
    vec3 left;
    vec3 up;
    glm_vec3_center(thighs[0], thighs[1], figure.pivot);
    glm_vec3_center(arms[0], arms[1], up);
    glm_vec3_sub(up, figure.pivot, up);
    figure.trunk_length = glm_vec3_norm(up);
    glm_vec3_normalize(up);
    glm_vec3_sub(thighs[0], thighs[1], left);
    if (glm_vec3_norm(left) < 1e-4F * survey->size) {
        glm_vec3_sub(arms[0], arms[1], left);
    }
    glm_vec3_normalize(left);
    float *knee = stance_joint(&figure, SIDE_LEFT, LIMB_LOWER_LEG);
    const float thigh = glm_vec3_distance(thighs[0], knee);
    const float shin =
        glm_vec3_distance(knee, stance_joint(&figure, SIDE_LEFT, stance_ankle_part(&figure)));
    figure.leg_length = thigh + (shin > 0 ? shin : thigh);
    figure.neutral = is_neutral(&figure, left, up);
    if (figure.neutral) {
        snap_to_axis(up);
    }
    if (glm_vec3_norm2(up) > 0) {
        frame_from(left, up, figure.body);
    }
    if (figure.neutral) {
        glm_vec4_copy(figure.body, figure.world_axes);
    }
    find_floor_at_rest(&figure);
    return figure;
}

/* At each sample, the places of the ankles and the toes, which are the ankles where none are. */
typedef struct seen_feet {
    vec3 up; /* the sum over the samples */
    vec3 ankles[CLIP_SAMPLES][SIDE_COUNT];
    vec3 toes[CLIP_SAMPLES][SIDE_COUNT];
} seen_feet;

static int32_t toe_bone(const stance *figure, int side)
{
    const int32_t *limbs = figure->parts->limbs[side];
    const int32_t ankle = limbs[stance_ankle_part(figure)];
    const int32_t toes = limbs[LIMB_TOES] != FLN_NONE ? limbs[LIMB_TOES]
                                                      : figure->survey->rig->first_children[ankle];
    return figure->neutral && toes != FLN_NONE ? toes : ankle;
}

static void watch_feet(const stance *figure, const fln_clip *clip, fln_transform *pose,
                       matrix *matrices, seen_feet *seen)
{
    for (int sample = 0; sample < CLIP_SAMPLES; sample++) {
        /* Never the first frame, which may be a bind pose. */
        clip_sample(clip, clip->duration * (sample + 1) / CLIP_SAMPLES, pose);
        rig_matrices(clip->rig, pose, matrices);
        for (int side = 0; side < SIDE_COUNT; side++) {
            const int32_t *limbs = figure->parts->limbs[side];
            float *ankle = matrices[limbs[stance_ankle_part(figure)]].columns[3];
            glm_vec3_copy(ankle, seen->ankles[sample][side]);
            glm_vec3_copy(matrices[toe_bone(figure, side)].columns[3], seen->toes[sample][side]);
            glm_vec3_subadd(matrices[limbs[LIMB_UPPER_ARM]].columns[3], ankle, seen->up);
        }
    }
}

/* Many skeletons rest with their hips at the origin. The clip's low steps then show the floor. */
static void find_floor_in_clip(stance *figure, const seen_feet *seen)
{
    vec3 body_up;
    float levels[CLIP_SAMPLES];
    quat_rotate(figure->body, GLM_YUP, body_up);
    for (int sample = 0; sample < CLIP_SAMPLES; sample++) {
        levels[sample] = INFINITY;
        for (int side = 0; side < SIDE_COUNT; side++) {
            vec3 foot;
            glm_vec3_sub(stance_joint(figure, side, stance_ankle_part(figure)),
                         figure->survey->bones[toe_bone(figure, side)].position, foot);
            const float by_toes =
                stance_level(figure, seen->toes[sample][side]) + glm_vec3_dot(foot, body_up);
            const float by_ankle = stance_level(figure, seen->ankles[sample][side]);
            levels[sample] = fminf(levels[sample], fminf(by_ankle, by_toes));
        }
    }
    stand_at(figure, percentile(levels, CLIP_SAMPLES, 0.1F));
}

void stance_adjust_to_clip(stance *figure, const fln_clip *clip, arena *memory)
{
    fln_transform *pose = ARENA_NEW(memory, fln_transform, clip->rig->bone_count);
    matrix *matrices = ARENA_NEW(memory, matrix, clip->rig->bone_count);
    seen_feet *seen = ARENA_NEW(memory, seen_feet, 1);
    if (memory->failed) {
        return;
    }
    watch_feet(figure, clip, pose, matrices, seen);
    /* A skeleton that rests along Z may move in a Z-up world, or be stood up by its keys. */
    figure->stood_up = figure->up[1] < 0.5F && seen->up[1] > glm_vec3_dot(seen->up, figure->up);
    if (figure->stood_up) {
        glm_quat_identity(figure->world_axes);
        glm_vec3_copy(GLM_YUP, figure->up);
        figure->rests_on_floor = false;
    }
    if (!figure->rests_on_floor) {
        find_floor_in_clip(figure, seen);
    }
}
