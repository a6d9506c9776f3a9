/* Pairs bones by name. Two files of one skeleton can still differ in two ways: a clip's file may
 * rest in one of its frames, with the same bone axes; or an exporter has turned the bones' axes
 * and kept the pose. The offsets between joints tell which. */
#include "bake/retarget/plan.h"

#include <stdlib.h>
#include <string.h>

#define SAME_OFFSET 0.02F /* of the offset's length */
#define SAME_ANGLE 1e-4   /* radians */

typedef struct named_bone {
    const char *name;
    int32_t bone;
} named_bone;

/* From a paired bone's paired parent to the bone, in each rig. */
typedef struct joint_offset {
    int32_t parent; /* in the target */
    vec3 source;
    vec3 target;
    vec3 source_local; /* along the parent's normalised axes */
    vec3 target_local;
} joint_offset;

typedef struct joint_offsets {
    uint32_t count;
    joint_offset *items;
} joint_offsets;

/* Formats differ in the punctuation that they allow, and some tools change case. */
static int folded(char letter)
{
    if (letter >= 'A' && letter <= 'Z') {
        return letter - 'A' + 'a';
    }
    return letter == '.' || letter == ' ' || letter == '-' ? '_' : (unsigned char)letter;
}

static int compare_names(const char *a, const char *b)
{
    while (*a && folded(*a) == folded(*b)) {
        a++;
        b++;
    }
    return folded(*a) - folded(*b);
}

static int compare_bones(const void *first, const void *second)
{
    const named_bone *a = first;
    const named_bone *b = second;
    const int order = compare_names(a->name, b->name);
    return order ? order : a->bone - b->bone;
}

/* Exporters that cannot write Mixamo's colon drop it or put an underscore. */
static const char *plain_name(const char *name)
{
    static const char prefix[] = "mixamorig";
    name = bone_base_name(name);
    if (strncmp(name, prefix, sizeof prefix - 1) == 0) {
        name += sizeof prefix - 1;
        name += strspn(name, "0123456789_");
    }
    return name;
}

static named_bone *sort_by_name(const fln_rig *rig, arena *memory)
{
    named_bone *sorted = ARENA_NEW(memory, named_bone, rig->bone_count);
    if (sorted) {
        for (uint32_t bone = 0; bone < rig->bone_count; bone++) {
            sorted[bone] = (named_bone){plain_name(rig->names[bone]), (int32_t)bone};
        }
        qsort(sorted, rig->bone_count, sizeof *sorted, compare_bones);
    }
    return sorted;
}

/* A mesh is often named as the bone that it covers: "Head". It is then a node on its own. */
static bool is_lone_node(const rig_survey *survey, int32_t bone)
{
    return survey->bones[bone].branch_size == 1 && !survey->bones[bone].animated &&
           survey->bones[bone].skin == 0;
}

/* Bones that share a name pair in order. */
static uint32_t pair_names(retarget_plan *plan, const named_bone *sources,
                           const named_bone *targets)
{
    const uint32_t source_count = plan->source->rig->bone_count;
    const uint32_t target_count = plan->target->rig->bone_count;
    uint32_t paired = 0;
    for (uint32_t source = 0, target = 0; source < source_count && target < target_count;) {
        int order = compare_names(sources[source].name, targets[target].name);
        if (order == 0 && is_lone_node(plan->target, targets[target].bone) &&
            !is_lone_node(plan->source, sources[source].bone) && target + 1 < target_count &&
            compare_names(targets[target].name, targets[target + 1].name) == 0) {
            order = 1;
        }
        if (order == 0 && targets[target].name[0]) {
            plan->bones[targets[target].bone].source = sources[source].bone;
            paired++;
        }
        source += order <= 0;
        target += order >= 0;
    }
    return paired;
}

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
        offset->parent = target->parents[bone];
        measure_offset(plan->target, bone, offset->target, offset->target_local);
        measure_offset(plan->source, plan->bones[bone].source, offset->source,
                       offset->source_local);
        offsets.count += glm_vec3_norm(offset->target) > 1e-4F * target->size &&
                         glm_vec3_norm(offset->source) > 1e-4F * plan->source->rig->size;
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
    uint32_t equal_locally = 0;
    uint32_t agreeing_locally = 0;
    uint32_t same_axes = 0;
    for (uint32_t index = 0; index < offsets->count; index++) {
        joint_offset *offset = &offsets->items[index];
        equal_locally += offsets_equal(offset->source_local, plan->scale, offset->target_local);
        agreeing_locally += directions_agree(offset->source_local, offset->target_local);
        same_axes += keeps_axes(plan, offset->parent);
    }
    const uint32_t most = offsets->count - offsets->count / 4;
    const bool same_pose = equal_in_pose >= offsets->count - offsets->count / 10;
    plan->same_proportions = same_pose || equal_locally >= most;
    if (agreeing_locally >= most && (!same_pose || 2 * same_axes >= offsets->count)) {
        align_by_axes(plan, offsets, memory);
    }
}

static void choose_how_bones_follow(retarget_plan *plan)
{
    for (int32_t bone = 0; bone < (int32_t)plan->target->rig->bone_count; bone++) {
        bone_plan *follower = &plan->bones[bone];
        if (follower->source == FLN_NONE) {
            continue;
        }
        const bool in_place = parents_pair(plan, bone);
        const bool is_top = plan->target->rig->parents[bone] == FLN_NONE &&
                            plan->source->rig->parents[follower->source] == FLN_NONE &&
                            quat_angle(plan->facing, GLM_QUAT_IDENTITY) < SAME_ANGLE;
        follower->copies =
            keeps_axes(plan, bone) &&
            (is_top || (in_place && keeps_axes(plan, plan->target->rig->parents[bone])));
        follower->turns = !follower->copies;
        const fln_track *moves =
            clip_find_track(plan->clip, follower->source, FLN_CHANNEL_TRANSLATION);
        if (plan->same_proportions || (moves && track_varies(moves))) {
            follower->place = PLACE_AS_SOURCE;
        }
    }
}

uint32_t retarget_plan_by_name(retarget_plan *plan, arena *memory)
{
    const named_bone *sources = sort_by_name(plan->source->rig, memory);
    const named_bone *targets = sort_by_name(plan->target->rig, memory);
    if (!sources || !targets) {
        return 0;
    }
    const uint32_t paired = pair_names(plan, sources, targets);
    const joint_offsets offsets = measure_offsets(plan, memory);
    plan->by_name = true;
    plan->scale = median_scale(&offsets, memory);
    align(plan, &offsets, memory);
    choose_how_bones_follow(plan);
    return paired;
}
