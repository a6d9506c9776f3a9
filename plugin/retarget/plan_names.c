/* Plans for bones that are paired by name. Two files of one skeleton can still differ in two ways:
 * a clip's file may rest in one of its frames, with the same bone axes; or an exporter has turned
 * the bones' axes and kept the pose. The offsets between joints tell which. */
#include "retarget/plan.h"

#define SAME_OFFSET 0.02F /* of the offset's length */
#define SAME_ANGLE 1e-4   /* radians */
#define SAME_AIM 0.05     /* radians */

/* From a paired bone's paired parent to the bone, in each rig. */
typedef struct joint_offset {
    int32_t bone; /* these two are the target's */
    int32_t parent;
    vec3 source;
    vec3 target;
    vec3 source_local; /* along the parent's normalised axes */
    vec3 target_local;
} joint_offset;

typedef struct joint_offsets {
    uint32_t count;
    joint_offset *items;
} joint_offsets;

static bool parents_pair(const retarget_plan *plan, int32_t bone)
{
    const int32_t parent = plan->target->rig->parents[bone];
    return parent != FLN_NONE && plan->bones[parent].source != FLN_NONE &&
           plan->bones[parent].source == plan->source->rig->parents[plan->bones[bone].source];
}

static void measure_offset(const rig_survey *survey, int32_t bone, vec3 offset, vec3 local)
{
    const int32_t parent = survey->rig->parents[bone];
    glm_vec3_sub(survey->bones[bone].position, survey->bones[parent].position, offset);
    for (int axis = 0; axis < 3; axis++) {
        local[axis] = survey->rig->rest[bone].translation[axis] *
                      axis_length(&survey->rig->rest_matrices[parent], axis);
    }
}

static joint_offsets measure_offsets(const retarget_plan *plan, arena *memory)
{
    const fln_rig *target = plan->target->rig;
    joint_offsets offsets = {.items = ARENA_NEW(memory, joint_offset, target->bone_count)};
    for (int32_t bone = 0; offsets.items && bone < (int32_t)target->bone_count; bone++) {
        if (plan->bones[bone].source == FLN_NONE || !parents_pair(plan, bone)) {
            continue;
        }
        joint_offset *offset = &offsets.items[offsets.count];
        offset->bone = bone;
        offset->parent = target->parents[bone];
        measure_offset(plan->target, bone, offset->target, offset->target_local);
        measure_offset(plan->source, plan->bones[bone].source, offset->source,
                       offset->source_local);
        offsets.count += glm_vec3_norm(offset->target) > 1e-4F * plan->target->size &&
                         glm_vec3_norm(offset->source) > 1e-4F * plan->source->size;
    }
    return offsets;
}

static float median_scale(const joint_offsets *offsets, arena *memory)
{
    float *ratios = ARENA_NEW(memory, float, offsets->count);
    if (!ratios || offsets->count == 0) {
        return 1;
    }
    for (uint32_t index = 0; index < offsets->count; index++) {
        joint_offset *offset = &offsets->items[index];
        ratios[index] = glm_vec3_norm(offset->target) / glm_vec3_norm(offset->source);
    }
    const float median = percentile(ratios, offsets->count, 0.5F);
    return fabsf(median - 1) < 1e-4F ? 1 : median;
}

static bool offsets_equal(vec3 source, float scale, vec3 target)
{
    vec3 scaled;
    glm_vec3_scale(source, scale, scaled);
    return glm_vec3_distance(scaled, target) <= SAME_OFFSET * glm_vec3_norm(target);
}

static bool directions_agree(vec3 a, vec3 b)
{
    return glm_vec3_dot(a, b) > 0.9F * glm_vec3_norm(a) * glm_vec3_norm(b);
}

/* Tries the 24 ways in which two files' axes can differ, and returns the best one's number of
 * equal offsets. `facing` is set if that turn is what makes most directions agree. */
static uint32_t find_facing(const joint_offsets *offsets, float scale, versor facing)
{
    static const float tilts[][3] = {{0, 0, 0},   {90, 0, 0}, {-90, 0, 0},
                                     {180, 0, 0}, {0, 0, 90}, {0, 0, -90}};
    uint32_t best_equal = 0;
    uint32_t best_score = 0;
    for (size_t way = 0; way < 4 * COUNT_OF(tilts); way++) {
        versor tilt;
        versor turn;
        quat_from_degrees(tilts[way / 4], tilt);
        quat_from_degrees((vec3){0, 90.0F * (float)(way % 4), 0}, turn);
        quat_multiply(turn, tilt, turn);
        uint32_t equal = 0;
        uint32_t agreeing = 0;
        for (uint32_t index = 0; index < offsets->count; index++) {
            vec3 turned;
            quat_rotate(turn, offsets->items[index].source, turned);
            equal += offsets_equal(turned, scale, offsets->items[index].target);
            agreeing += directions_agree(turned, offsets->items[index].target);
        }
        if (equal + agreeing > best_score && (way == 0 || 5 * agreeing >= 4 * offsets->count)) {
            best_score = equal + agreeing;
            best_equal = equal;
            glm_vec4_copy(turn, facing);
        }
    }
    return best_equal;
}

/* The turn that lays the target bone's resting axes on the source bone's. */
static void align_axes(const retarget_plan *plan, int32_t bone, versor alignment)
{
    versor source;
    versor target;
    rotation_of(&plan->source->rig->rest_matrices[plan->bones[bone].source], source);
    rotation_of(&plan->target->rig->rest_matrices[bone], target);
    glm_quat_conjugate(target, target);
    quat_multiply(source, target, alignment);
}

static bool keeps_axes(const retarget_plan *plan, int32_t bone)
{
    versor alignment;
    align_axes(plan, bone, alignment);
    return quat_angle(alignment, plan->bones[bone].alignment) < SAME_ANGLE;
}

/* Each bone is taken to rest in the same pose as its source. */
static void align_by_pose(retarget_plan *plan)
{
    for (uint32_t bone = 0; bone < plan->target->rig->bone_count; bone++) {
        glm_quat_conjugate(plan->facing, plan->bones[bone].alignment);
    }
}

/* A bone most of whose children lie elsewhere in its space has other axes after all, as an
 * armature's top node often has. */
static void align_by_axes(retarget_plan *plan, const joint_offsets *offsets, arena *memory)
{
    int32_t *votes = ARENA_NEW(memory, int32_t, plan->target->rig->bone_count);
    for (uint32_t index = 0; votes && index < offsets->count; index++) {
        joint_offset *offset = &offsets->items[index];
        votes[offset->parent] +=
            directions_agree(offset->source_local, offset->target_local) ? 1 : -1;
    }
    for (int32_t bone = 0; votes && bone < (int32_t)plan->target->rig->bone_count; bone++) {
        if (plan->bones[bone].source != FLN_NONE && votes[bone] >= 0) {
            align_axes(plan, bone, plan->bones[bone].alignment);
        }
    }
}

static void align(retarget_plan *plan, const joint_offsets *offsets, arena *memory)
{
    const uint32_t equal_in_pose = find_facing(offsets, plan->scale, plan->facing);
    align_by_pose(plan);
    uint32_t agreeing_locally = 0;
    uint32_t same_axes = 0;
    for (uint32_t index = 0; index < offsets->count; index++) {
        joint_offset *offset = &offsets->items[index];
        agreeing_locally += directions_agree(offset->source_local, offset->target_local);
        same_axes += keeps_axes(plan, offset->parent);
    }
    const uint32_t most = offsets->count - offsets->count / 4;
    const bool same_pose = equal_in_pose >= offsets->count - offsets->count / 10;
    if (agreeing_locally >= most && (!same_pose || 2 * same_axes >= offsets->count)) {
        align_by_axes(plan, offsets, memory);
    }
}

void retarget_align_by_name(retarget_plan *plan, arena *memory)
{
    for (uint32_t bone = 0; bone < plan->target->rig->bone_count; bone++) {
        plan->bones[bone].source = plan->bones[bone].namesake;
    }
    const joint_offsets offsets = measure_offsets(plan, memory);
    plan->by_name = true;
    plan->scale = median_scale(&offsets, memory);
    align(plan, &offsets, memory);
}

/* Whether a bone's offset is a length of the body, and not the body's place in the world. */
static bool *mark_body_offsets(const rig_survey *target, int32_t hips, arena *memory)
{
    bool *body_offsets = ARENA_NEW(memory, bool, target->rig->bone_count);
    for (int32_t bone = 0; body_offsets && bone < (int32_t)target->rig->bone_count; bone++) {
        const int32_t parent = target->rig->parents[bone];
        body_offsets[bone] =
            parent != FLN_NONE && !survey_in_branch(target, bone, hips) &&
            (body_offsets[parent] || parent == hips || target->bones[parent].skin > 0);
    }
    return body_offsets;
}

static float offset_length(const rig_survey *survey, int32_t bone)
{
    const int32_t parent = survey->rig->parents[bone];
    return parent == FLN_NONE ? glm_vec3_norm(survey->bones[bone].position)
                              : survey_distance(survey, parent, bone);
}

static bool lengths_equal(const retarget_plan *plan, int32_t bone)
{
    const float own = offset_length(plan->target, bone);
    const float other = plan->scale * offset_length(plan->source, plan->bones[bone].source);
    return fabsf(own - other) <= 0.005F * own + 1e-4F * plan->target->size;
}

/* Turns each bone that is modelled another way than its source until it points at its child as the
 * source does. A bone with no one child to point at is turned as its parent is. */
static void aim_bones(retarget_plan *plan, const joint_offsets *offsets, const bool *body_offsets,
                      arena *memory)
{
    const fln_rig *rig = plan->target->rig;
    uint32_t *child_counts = ARENA_NEW(memory, uint32_t, rig->bone_count);
    versor *swings = ARENA_NEW(memory, versor, rig->bone_count);
    if (memory->failed) {
        return;
    }
    for (uint32_t index = 0; index < offsets->count; index++) {
        joint_offset *offset = &offsets->items[index];
        if (body_offsets[offset->bone] &&
            !translation_varies(plan, plan->bones[offset->bone].source)) {
            vec3 laid;
            quat_rotate(plan->bones[offset->parent].alignment, offset->target, laid);
            quat_between(laid, offset->source, swings[offset->parent]);
            child_counts[offset->parent]++;
        }
    }
    for (int32_t bone = 0; bone < (int32_t)rig->bone_count; bone++) {
        bone_plan *follower = &plan->bones[bone];
        const bool is_keyed = follower->source != FLN_NONE &&
                              plan->tracks[track_slot(follower->source, FLN_CHANNEL_ROTATION)];
        if (body_offsets[bone] && (child_counts[bone] != 1 || !is_keyed)) {
            glm_vec4_copy(swings[rig->parents[bone]], swings[bone]);
        } else if (!body_offsets[bone] || quat_angle(swings[bone], GLM_QUAT_IDENTITY) < SAME_AIM) {
            glm_quat_identity(swings[bone]);
        }
        quat_multiply(swings[bone], follower->alignment, follower->alignment);
        plan->keeps_pose = plan->keeps_pose && swings[bone][3] == 1;
    }
}

/* Whether the source's resting translation would put the bone where it rests itself. */
static bool rests_as_source(const retarget_plan *plan, int32_t bone)
{
    if (!parents_pair(plan, bone) || !lengths_equal(plan, bone)) {
        return false;
    }
    joint_offset offset;
    measure_offset(plan->target, bone, offset.target, offset.target_local);
    measure_offset(plan->source, plan->bones[bone].source, offset.source, offset.source_local);
    quat_rotate(plan->bones[plan->target->rig->parents[bone]].alignment, offset.target,
                offset.target);
    return offsets_equal(offset.source, plan->scale, offset.target) ||
           glm_vec3_norm(offset.target) < 1e-4F * plan->target->size;
}

/* A bone takes its source's translation only where that cannot change the target's proportions. */
static placement choose_place(const retarget_plan *plan, int32_t bone, bool is_body_offset,
                              bool same_build)
{
    const int32_t source = plan->bones[bone].source;
    const bool varies = translation_varies(plan, source);
    if (rests_as_source(plan, bone) || (same_build && (varies || !is_body_offset))) {
        return PLACE_AS_SOURCE;
    }
    if (!varies) {
        return PLACE_AT_REST;
    }
    const bool rests_at_origin =
        offset_length(plan->source, source) < SAME_PLACE * plan->source->size;
    return is_body_offset || (parents_pair(plan, bone) && !rests_at_origin) ? PLACE_FROM_REST
                                                                            : PLACE_AS_SOURCE;
}

static bool has_same_build(const retarget_plan *plan, const joint_offsets *offsets,
                           const bool *body_offsets)
{
    for (uint32_t index = 0; index < offsets->count; index++) {
        const int32_t bone = offsets->items[index].bone;
        if (body_offsets[bone] && !lengths_equal(plan, bone) &&
            !translation_varies(plan, plan->bones[bone].source)) {
            return false;
        }
    }
    return true;
}

void retarget_plan_by_name(retarget_plan *plan, bool same_body, arena *memory)
{
    const fln_rig *rig = plan->target->rig;
    const joint_offsets offsets = measure_offsets(plan, memory);
    const bool *body_offsets =
        mark_body_offsets(plan->target, plan->target_map->parts.trunk[TRUNK_HIPS], memory);
    if (memory->failed) {
        return;
    }
    const bool same_build = has_same_build(plan, &offsets, body_offsets);
    plan->keeps_pose = same_body || same_build;
    if (!same_body) {
        aim_bones(plan, &offsets, body_offsets, memory);
    }
    for (int32_t bone = 0; bone < (int32_t)rig->bone_count; bone++) {
        bone_plan *follower = &plan->bones[bone];
        if (follower->source == FLN_NONE) {
            continue;
        }
        const bool is_top = rig->parents[bone] == FLN_NONE &&
                            plan->source->rig->parents[follower->source] == FLN_NONE &&
                            quat_angle(plan->facing, GLM_QUAT_IDENTITY) < SAME_ANGLE &&
                            plan->root_motion != FLN_ROOT_MOTION_STRIP;
        const bool in_place = parents_pair(plan, bone) && keeps_axes(plan, rig->parents[bone]);
        follower->copies = keeps_axes(plan, bone) && (is_top || in_place);
        follower->turns = !follower->copies;
        follower->place = choose_place(plan, bone, body_offsets[bone],
                                       same_build || (same_body && !body_offsets[bone]));
    }
}
