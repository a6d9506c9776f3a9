#include "bake/vrma/t_pose.h"

#include "anatomy/humanoid.h"
#include "formats/vrm/vrm.h"

#include <math.h>
#include <string.h>

static const float NO_TURN[4] = {0, 0, 0, 1};

typedef struct t_pose_maker {
    t_pose *pose;
    const humanoid *found; /* in the character's rig */
    bool is_posed;         /* a VRM's rest pose is the T-pose by definition */
    int32_t *places;       /* for each bone of the character, 1 + its index here, or 0 */
} t_pose_maker;

/* From one bone of the character to another at rest, with the character faced forward. */
static void rest_offset(const t_pose *pose, int32_t from, int32_t to, vec3 offset)
{
    const matrix *rest = pose->source->rest_matrices;
    glm_vec3_copy((float *)rest[to].columns[3], offset);
    if (from != FLN_NONE) {
        glm_vec3_sub(offset, (float *)rest[from].columns[3], offset);
    }
    quat_rotate(pose->facing, offset, offset);
}

/* A facing that is nearly along an axis is snapped to it. */
static void choose_facing(t_pose *pose, const humanoid *found)
{
    vec3 left;
    memcpy(pose->facing, NO_TURN, sizeof NO_TURN);
    rest_offset(pose, found->limbs[SIDE_RIGHT][LIMB_UPPER_ARM],
                found->limbs[SIDE_LEFT][LIMB_UPPER_ARM], left);
    const float degrees = glm_deg(atan2f(left[2], left[0]));
    const float square = 90 * roundf(degrees / 90);
    quat_from_degrees((vec3){0, fabsf(degrees - square) < 10 ? square : degrees, 0}, pose->facing);
}

/* Returns its index, or FLN_NONE if the character lacks the bone or it is used already. */
static int32_t add_bone(const t_pose_maker *maker, int32_t source, int32_t parent)
{
    t_pose *pose = maker->pose;
    if (source == FLN_NONE || maker->places[source]) {
        return FLN_NONE;
    }
    const t_pose_bone above =
        parent == FLN_NONE ? (t_pose_bone){FLN_NONE, .raised = {0, 0, 0, 1}} : pose->bones[parent];
    t_pose_bone *bone = &pose->bones[pose->bone_count++];
    *bone = above;
    bone->source = source;
    bone->parent = parent;
    vec3 offset;
    rest_offset(pose, above.source, source, offset);
    quat_rotate(above.raised, offset, offset);
    glm_vec3_add(bone->place, offset, bone->place);
    maker->places[source] = (int32_t)pose->bone_count;
    return (int32_t)pose->bone_count - 1;
}

/* Turns a bone by the shortest arc, until the way to the character's bone `end` is `wanted`. With
 * `keeps_depth` it turns about Z alone. */
static void aim(const t_pose_maker *maker, int32_t index, int32_t end, const vec3 wanted,
                bool keeps_depth)
{
    if (maker->is_posed || index == FLN_NONE || end == FLN_NONE) {
        return;
    }
    t_pose_bone *bone = &maker->pose->bones[index];
    vec3 way;
    float turn[4];
    rest_offset(maker->pose, bone->source, end, way);
    quat_rotate(bone->raised, way, way);
    way[2] = keeps_depth ? 0 : way[2];
    quat_between(way, wanted, turn);
    quat_multiply(turn, bone->raised, bone->raised);
}

static int32_t first_of(int32_t bone, int32_t other)
{
    return bone != FLN_NONE ? bone : other;
}

/* Returns the bone that the arms hang on. */
static int32_t add_trunk(const t_pose_maker *maker)
{
    int32_t *made = maker->pose->parts.trunk;
    int32_t last = FLN_NONE;
    for (int part = 0; part < TRUNK_PART_COUNT; part++) {
        const bool may_exist = part != TRUNK_UPPER_CHEST || made[TRUNK_CHEST] != FLN_NONE;
        made[part] = may_exist ? add_bone(maker, maker->found->trunk[part], last) : FLN_NONE;
        last = first_of(made[part], last);
    }
    return first_of(made[TRUNK_UPPER_CHEST], first_of(made[TRUNK_CHEST], made[TRUNK_SPINE]));
}

static void add_leg(const t_pose_maker *maker, body_side side)
{
    const int32_t *found = maker->found->limbs[side];
    int32_t *made = maker->pose->parts.limbs[side];
    made[LIMB_UPPER_LEG] = add_bone(maker, found[LIMB_UPPER_LEG], 0);
    aim(maker, made[LIMB_UPPER_LEG], found[LIMB_FOOT], (vec3){0, -1, 0}, true);
    made[LIMB_LOWER_LEG] = add_bone(maker, found[LIMB_LOWER_LEG], made[LIMB_UPPER_LEG]);
    made[LIMB_FOOT] = add_bone(maker, found[LIMB_FOOT], made[LIMB_LOWER_LEG]);
    if (made[LIMB_FOOT] != FLN_NONE) {
        /* The foot keeps its rest rotation, in which the sole is flat. */
        memcpy(maker->pose->bones[made[LIMB_FOOT]].raised, NO_TURN, sizeof NO_TURN);
    }
    made[LIMB_TOES] = add_bone(maker, found[LIMB_TOES], made[LIMB_FOOT]);
}

static void add_arm(const t_pose_maker *maker, body_side side, int32_t chest)
{
    enum { MIDDLE_FINGER = LIMB_FINGERS + 2 * FINGER_JOINTS };
    const int32_t *found = maker->found->limbs[side];
    int32_t *made = maker->pose->parts.limbs[side];
    const vec3 outward = {side == SIDE_LEFT ? 1 : -1, 0, 0};
    made[LIMB_SHOULDER] = add_bone(maker, found[LIMB_SHOULDER], chest);
    for (int part = LIMB_UPPER_ARM; part <= LIMB_HAND; part++) {
        made[part] = add_bone(maker, found[part], first_of(made[part - 1], chest));
        aim(maker, made[part], found[part == LIMB_HAND ? MIDDLE_FINGER : part + 1], outward, false);
    }
    for (int part = LIMB_FINGERS; part < LIMB_PART_COUNT; part++) {
        const int joint = (part - LIMB_FINGERS) % FINGER_JOINTS;
        const int32_t parent = made[joint == 0 ? LIMB_HAND : part - 1];
        const bool is_thumb = part < LIMB_FINGERS + FINGER_JOINTS;
        made[part] = parent == FLN_NONE ? FLN_NONE : add_bone(maker, found[part], parent);
        if (joint + 1 < FINGER_JOINTS) {
            aim(maker, made[part], found[part + 1], (vec3){outward[0], 0, is_thumb}, false);
        }
    }
}

static const char *missing_part(const humanoid *parts)
{
    for (int side = 0; side < SIDE_COUNT; side++) {
        const int32_t *limbs = parts->limbs[side];
        for (int part = LIMB_UPPER_LEG; part <= LIMB_HAND; part++) {
            if (limbs[part] == FLN_NONE && part != LIMB_TOES && part != LIMB_SHOULDER) {
                return part <= LIMB_FOOT ? "a whole leg with its foot"
                                         : "a whole arm with its hand";
            }
        }
    }
    if (parts->trunk[TRUNK_SPINE] == FLN_NONE) {
        return "a spine";
    }
    return parts->trunk[TRUNK_HEAD] == FLN_NONE ? "a head" : NULL;
}

static bool is_above(const t_pose *pose, int32_t low, int32_t high)
{
    vec3 way;
    rest_offset(pose, low, high, way);
    return way[1] > hypotf(way[0], way[2]);
}

static bool stands_upright(const t_pose *pose, const humanoid *found)
{
    const int32_t *leg = found->limbs[SIDE_LEFT];
    return is_above(pose, leg[LIMB_UPPER_LEG], found->trunk[TRUNK_HEAD]) &&
           is_above(pose, leg[LIMB_FOOT], leg[LIMB_UPPER_LEG]);
}

/* Players scale travel by the height of the hips. The ankles keep their height, unless the feet
 * are below the floor, as in a motion file whose hips rest at the origin. */
static void stand_on_floor(t_pose *pose)
{
    const int32_t *leg = pose->parts.limbs[SIDE_LEFT];
    const t_pose_bone *foot = &pose->bones[leg[LIMB_FOOT]];
    const t_pose_bone *toes = &pose->bones[first_of(leg[LIMB_TOES], leg[LIMB_FOOT])];
    const float ankle = pose->source->rest_matrices[foot->source].columns[3][1];
    const float rise = ankle < 0 ? -fminf(foot->place[1], toes->place[1]) : ankle - foot->place[1];
    for (uint32_t bone = 0; bone < pose->bone_count; bone++) {
        pose->bones[bone].place[1] += rise;
    }
}

static bool build(const t_pose_maker *maker, fln_error *error)
{
    t_pose *pose = maker->pose;
    choose_facing(pose, maker->found);
    const int32_t chest = add_trunk(maker);
    for (body_side side = 0; side < SIDE_COUNT; side++) {
        add_leg(maker, side);
        add_arm(maker, side, chest);
    }
    pose->part_count = pose->bone_count;
    if (missing_part(&pose->parts)) {
        return fail(error, FLN_ERROR_UNSUPPORTED, "%s lacks %s", pose->source->name,
                    missing_part(&pose->parts));
    }
    if (!maker->is_posed && !stands_upright(pose, maker->found)) {
        return fail(error, FLN_ERROR_UNSUPPORTED, "%s does not stand upright at rest",
                    pose->source->name);
    }
    for (int32_t bone = 0; (uint32_t)bone < pose->source->bone_count; bone++) {
        const int32_t parent = pose->source->parents[bone];
        if (parent != FLN_NONE && maker->places[parent]) {
            add_bone(maker, bone, maker->places[parent] - 1);
        }
    }
    stand_on_floor(pose);
    return true;
}

bool t_pose_make(const fln_asset *character, arena *memory, t_pose *pose, fln_error *error)
{
    const fln_rig *rig = character->rig;
    rig_survey survey;
    found_humanoid found;
    humanoid mapped;
    if (!rig_survey_make(character, memory, &survey, error) ||
        !humanoid_find(&survey, &found, error) ||
        !vrm_read_humanoid(character->source, &mapped, error)) {
        return false;
    }
    if (!found.evidence) {
        return fail(error, FLN_ERROR_UNSUPPORTED, "no humanoid was found in %s", rig->name);
    }
    *pose = (t_pose){.source = rig, .bones = ARENA_NEW(memory, t_pose_bone, rig->bone_count)};
    const t_pose_maker maker = {pose, &found.parts, mapped.trunk[TRUNK_HIPS] != FLN_NONE,
                                ARENA_NEW(memory, int32_t, rig->bone_count)};
    return memory->failed ? fail_memory(error) : build(&maker, error);
}

fln_rig *t_pose_rig(const t_pose *pose, fln_error *error)
{
    SCRATCH_ARENA(scratch, pose->source->base.context);
    const char **names = ARENA_NEW(&scratch, const char *, pose->bone_count);
    int32_t *parents = ARENA_NEW(&scratch, int32_t, pose->bone_count);
    fln_transform *rest = ARENA_NEW(&scratch, fln_transform, pose->bone_count);
    if (scratch.failed) {
        fail_memory(error);
        return NULL;
    }
    for (uint32_t index = 0; index < pose->bone_count; index++) {
        t_pose_bone *bone = &pose->bones[index];
        names[index] = pose->source->names[bone->source];
        parents[index] = bone->parent;
        rest[index] = TRANSFORM_IDENTITY;
        glm_vec3_sub(bone->place, index == 0 ? (vec3){0} : pose->bones[bone->parent].place,
                     rest[index].translation);
    }
    const fln_rig_desc desc = {sizeof desc, pose->bone_count, pose->source->name,
                               names,       parents,          rest};
    return rig_create(pose->source->base.context, &desc, error);
}
