#include "rigging/find/figure.h"

#include "model/skin.h"

#include <string.h>

#define LEG_WORDS (WORD_RANGE(LEG, TOE))
#define ARM_WORDS (WORD_RANGE(ARM, HAND) | WORD_RANGE(WING, INDEX))
#define ARM_RADIUS 0.05F
#define OFF_MIDDLE 0.02F  /* a creature's bone this far to one side is in a limb */
#define WAIST_SHARE 0.35F /* of the way from the hip joints to the shoulders */

static const float3 UP = {0, 1, 0};

static float3 rest_joint(const figure *body, int32_t bone)
{
    return load3(body->survey.bones[bone].position);
}

static float3 between_sides(const figure *body, limb_part part)
{
    return 0.5F * (rest_joint(body, body->parts.limbs[SIDE_LEFT][part]) +
                   rest_joint(body, body->parts.limbs[SIDE_RIGHT][part]));
}

float3 figure_from_component(const figure *body, float3 point)
{
    const float3 offset = (point - body->origin) / body->unit;
    return (float3){dot3(offset, cross3(UP, body->forward)), offset[1],
                    dot3(offset, body->forward)};
}

float3 figure_to_component(const figure *body, float3 point)
{
    const float3 axes[] = {cross3(UP, body->forward), UP, body->forward};
    return body->origin + combine3(axes, point) * body->unit;
}

float3 figure_joint(const figure *body, int32_t bone)
{
    return figure_from_component(body, rest_joint(body, bone));
}

static bool carries_rigid_mesh_only(const figure *body, int32_t bone)
{
    return body->zones[bone] == ZONE_COUNT;
}

int32_t figure_holder(const figure *body, int32_t node)
{
    while (carries_rigid_mesh_only(body, node)) {
        node = body->survey.rig->parents[node];
    }
    return node;
}

/* The box round the skinned meshes, or round all if none is skinned. */
static bool measure_skin(const fln_asset *asset, bool any_skinned, float3 box[2], fln_error *error)
{
    box[0] = splat4(INFINITY);
    box[1] = splat4(-INFINITY);
    for (const fln_mesh *mesh = asset->meshes; mesh < asset->meshes + asset->mesh_count; mesh++) {
        SCRATCH_ARENA(scratch, asset->base.context);
        if (any_skinned && mesh->joint_count == 0) {
            continue;
        }
        float *points = ARENA_NEW(&scratch, float, 3 * (size_t)mesh->vertex_count);
        if (!points || !skin_mesh_at(asset->rig, mesh, NULL, 0, points, NULL, error)) {
            return fail_memory(error);
        }
        for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
            box[0] = min4(box[0], load3(points + 3 * vertex));
            box[1] = max4(box[1], load3(points + 3 * vertex));
        }
    }
    return true;
}

static void frame_person(figure *body, float ground)
{
    const int32_t *trunk = body->parts.trunk;
    const int32_t *left = body->parts.limbs[SIDE_LEFT];
    const float3 hips = between_sides(body, LIMB_UPPER_LEG);
    const float3 shoulders = between_sides(body, LIMB_UPPER_ARM);
    body->pelvis = humanoid_pelvis(&body->survey, &body->parts);
    body->head = trunk[TRUNK_HEAD] != FLN_NONE ? trunk[TRUNK_HEAD] : trunk[TRUNK_NECK];
    body->origin =
        (float3){hips[0], fminf(ground, between_sides(body, LIMB_LOWER_LEG)[1]), hips[2]};
    body->forward = unit3(cross3(rest_joint(body, left[LIMB_UPPER_LEG]) - hips, UP));
    const float head = body->head == FLN_NONE ? 0 : rest_joint(body, body->head)[1];
    body->unit = fmaxf(head, shoulders[1]) - body->origin[1];
    body->hip_y = figure_from_component(body, hips)[1];
    body->shoulder_y = figure_from_component(body, shoulders)[1];
    body->waist_y = glm_lerp(body->hip_y, body->shoulder_y, WAIST_SHARE);
    body->head_y = 1;
    body->thigh =
        survey_distance(&body->survey, left[LIMB_UPPER_LEG], left[LIMB_LOWER_LEG]) / body->unit;
}

/* It faces along the level axis on which its head lies, or else along +Z. */
static void frame_creature(figure *body, const float3 box[2])
{
    const float3 size = box[1] - box[0];
    float count = 0;
    body->origin = (float3){0};
    for (int32_t bone = 0; bone < (int32_t)body->survey.rig->bone_count; bone++) {
        if (body->survey.bones[bone].skin > 0) {
            body->origin += (rest_joint(body, bone) - body->origin) / ++count;
        }
    }
    body->origin[1] = box[0][1];
    body->unit = fmaxf(size[0], fmaxf(size[1], size[2]));
    body->forward = (float3){0, 0, 1};
    body->head = FLN_NONE;
    for (int32_t bone = (int32_t)body->survey.rig->bone_count; bone-- > 0;) {
        const surveyed_bone *facts = &body->survey.bones[bone];
        body->head = (facts->words & WORD(HEAD)) && facts->branch_skin > 0 ? bone : body->head;
    }
    if (body->head != FLN_NONE) {
        const float3 ahead = rest_joint(body, body->head) - body->origin;
        const int axis = fabsf(ahead[0]) > fabsf(ahead[2]) + 0.1F * body->unit ? 0 : 2;
        body->forward = (float3){0};
        body->forward[axis] = ahead[axis] < -0.1F * body->unit ? -1 : 1;
    }
}

/* The zone that a bone's name gives, or else `inherited`. */
static body_zone zone_of_words(word_set words, body_zone inherited)
{
    if (words & (SWING_WORDS | WORD(RIGID) | WORD(ORNAMENT))) {
        return ZONE_OWN;
    }
    if (words & (LEG_WORDS | ARM_WORDS)) {
        return words & LEG_WORDS ? ZONE_LEG : ZONE_ARM;
    }
    if (words & (WORD(HEAD) | WORD(FACE))) {
        return ZONE_HEAD;
    }
    return words & (WORD_RANGE(HIPS, NECK) | WORD(SHOULDER)) ? ZONE_TRUNK : inherited;
}

/* Marks the humanoid's parts, and the bones that lie between them. Others stay ZONE_COUNT. */
static void zone_parts(figure *body)
{
    const fln_rig *rig = body->survey.rig;
    for (int index = 0; index < HUMANOID_PART_COUNT; index++) {
        const int limb = (index - TRUNK_PART_COUNT) % LIMB_PART_COUNT;
        const int32_t bone = *humanoid_part(&body->parts, index);
        if (bone != FLN_NONE) {
            const bool is_trunk = index < TRUNK_PART_COUNT || limb == LIMB_SHOULDER;
            const body_zone of_limb = limb <= LIMB_TOES ? ZONE_LEG : ZONE_ARM;
            body->zones[bone] = bone == body->head ? ZONE_HEAD : is_trunk ? ZONE_TRUNK : of_limb;
        }
    }
    for (uint32_t bone = rig->bone_count; bone-- > 0;) {
        const int32_t parent = rig->parents[bone];
        if (parent != FLN_NONE && body->zones[bone] != ZONE_COUNT &&
            body->zones[parent] == ZONE_COUNT) {
            body->zones[parent] = ZONE_OWN;
        }
    }
    for (uint32_t bone = 0; bone < rig->bone_count; bone++) {
        if (body->zones[bone] == ZONE_OWN) {
            body->zones[bone] =
                rig->parents[bone] == FLN_NONE ? ZONE_TRUNK : body->zones[rig->parents[bone]];
        }
    }
}

/* On a person an unnamed bone beside the skeleton is a garment's or a prop's, unless it is on a
 * limb. On a creature it is flesh. */
static body_zone zone_of_other(const figure *body, int32_t bone)
{
    const int32_t parent = body->survey.rig->parents[bone];
    const body_zone above =
        parent == FLN_NONE ? ZONE_TRUNK : body->zones[figure_holder(body, parent)];
    const word_set words = body->survey.bones[bone].words;
    if (body->is_person) {
        const bool inherits = above == ZONE_ARM || above == ZONE_LEG || (words & WORD(HELPER));
        return zone_of_words(words, inherits ? above : ZONE_OWN);
    }
    const bool is_aside = fabsf(figure_joint(body, bone)[0]) > OFF_MIDDLE;
    const body_zone named = zone_of_words(words, above);
    return named == ZONE_TRUNK && is_aside && body->survey.bones[bone].skin > 0 ? ZONE_LEG : named;
}

/* Rigid pieces may hang on a chain of nodes, such as Hair_0, Hair_1 and Hair_2. */
static bool is_in_named_chain(const figure *body, int32_t bone)
{
    const fln_rig *rig = body->survey.rig;
    for (int32_t child = rig->first_children[bone]; child != FLN_NONE;
         child = rig->next_siblings[child]) {
        if (body->survey.bones[child].reach > 0 &&
            (body->survey.bones[child].words & body->survey.bones[bone].words & SWING_WORDS)) {
            return true;
        }
    }
    return false;
}

/* Any other node that is neither a joint nor animated keeps ZONE_COUNT: it only rides on its
 * parent. */
static void zone_bones(figure *body, const bool *is_joint)
{
    const fln_rig *rig = body->survey.rig;
    memset(body->zones, ZONE_COUNT, rig->bone_count);
    if (body->is_person) {
        zone_parts(body);
    }
    for (int32_t bone = 0; bone < (int32_t)rig->bone_count; bone++) {
        const bool counts = is_joint[bone] || body->survey.bones[bone].animated ||
                            rig->parents[bone] == FLN_NONE || is_in_named_chain(body, bone);
        if (counts && body->zones[bone] == ZONE_COUNT) {
            body->zones[bone] = (uint8_t)zone_of_other(body, bone);
        }
    }
}

static bool is_own_with_skin(const figure *body, int32_t bone)
{
    const surveyed_bone *facts = &body->survey.bones[bone];
    return body->zones[bone] == ZONE_OWN && facts->skin > 0 && !(facts->words & WORD(BUST));
}

/* A garment's bones form a chain, or are named as such and have keys or stand side by side. One
 * bone that is none of these only holds a mesh, or helps the body to bend. */
static void find_garment_bones(figure *body)
{
    const fln_rig *rig = body->survey.rig;
    for (int32_t bone = 0; bone < (int32_t)rig->bone_count; bone++) {
        word_set seen = 0;
        word_set repeated = 0;
        for (int32_t child = rig->first_children[bone]; child != FLN_NONE;
             child = rig->next_siblings[child]) {
            if (is_own_with_skin(body, child)) {
                repeated |= seen & body->survey.bones[child].words;
                seen |= body->survey.bones[child].words;
                body->swings[child] = is_own_with_skin(body, bone);
                body->swings[bone] |= body->swings[child];
            }
        }
        for (int32_t child = rig->first_children[bone]; child != FLN_NONE;
             child = rig->next_siblings[child]) {
            const surveyed_bone *facts = &body->survey.bones[child];
            const word_set named = facts->words & SWING_WORDS;
            body->swings[child] |=
                is_own_with_skin(body, child) && (facts->animated ? named : named & repeated);
        }
    }
}

static void find_creature_pelvis(figure *body)
{
    body->pelvis = 0;
    float rear = INFINITY;
    for (int32_t bone = 0; bone < (int32_t)body->survey.rig->bone_count; bone++) {
        const float3 joint = figure_joint(body, bone);
        if (body->zones[bone] == ZONE_TRUNK && body->survey.bones[bone].skin > 0 &&
            joint[2] < rear) {
            rear = joint[2];
            body->pelvis = bone;
        }
    }
}

static bool stands_upright(const figure *body)
{
    const float3 trunk = between_sides(body, LIMB_UPPER_ARM) - between_sides(body, LIMB_UPPER_LEG);
    return trunk[1] > 0.7F * length3(trunk);
}

bool figure_create(figure *body, const fln_asset *asset, arena *memory, fln_error *error)
{
    const fln_rig *rig = asset->rig;
    *body = (figure){.zones = ARENA_NEW(memory, uint8_t, rig->bone_count),
                     .swings = ARENA_NEW(memory, bool, rig->bone_count)};
    bool *is_joint = ARENA_NEW(memory, bool, rig->bone_count);
    bool any_skinned = false;
    found_humanoid human;
    float3 box[2];
    if (memory->failed) {
        return fail_memory(error);
    }
    for (const fln_mesh *mesh = asset->meshes; mesh < asset->meshes + asset->mesh_count; mesh++) {
        for (uint32_t joint = 0; joint < mesh->joint_count; joint++) {
            any_skinned = is_joint[mesh->joint_bones[joint]] = true;
        }
    }
    if (!rig_survey_make(asset, memory, &body->survey, error) ||
        !humanoid_find(&body->survey, &human, error) ||
        !measure_skin(asset, any_skinned, box, error)) {
        return false;
    }
    body->parts = human.parts;
    body->is_person = human.evidence && stands_upright(body);
    if (!body->survey.has_skin || !(any_skinned || body->is_person)) {
        return fail(error, FLN_ERROR_UNSUPPORTED, "%s %s", rig->name,
                    body->survey.has_skin
                        ? "has no skin: its meshes follow no skeleton. Rig and skin its body first"
                        : "has no mesh, so it has no garment; give the character's own file");
    }
    if (body->is_person) {
        frame_person(body, box[0][1]);
    } else {
        frame_creature(body, box);
    }
    if (!isnormal(body->unit) || !isfinite(length3(box[1] - box[0]))) {
        return fail(error, FLN_ERROR_UNSUPPORTED,
                    "%s has no size at rest, or an endless one; check the scale of its nodes",
                    rig->name);
    }
    zone_bones(body, is_joint);
    find_garment_bones(body);
    if (!body->is_person) {
        find_creature_pelvis(body);
    }
    return true;
}

/* Along the bones, which run downward and may be FLN_NONE; straight up and down past their ends. */
static float3 line_at(const figure *body, const int32_t *bones, size_t count, float y)
{
    float3 above = {0};
    bool has_above = false;
    for (size_t i = 0; i < count; i++) {
        if (bones[i] == FLN_NONE) {
            continue;
        }
        const float3 joint = figure_joint(body, bones[i]);
        if (joint[1] < y) {
            return has_above ? joint + (above - joint) * ((y - joint[1]) / (above[1] - joint[1]))
                             : (float3){joint[0], y, joint[2]};
        }
        above = joint;
        has_above = true;
    }
    return (float3){above[0], y, above[2]};
}

float3 figure_leg_at(const figure *body, body_side side, float y)
{
    return line_at(body, body->parts.limbs[side], LIMB_FOOT + 1, y);
}

float3 figure_middle_at(const figure *body, float y)
{
    if (!body->is_person) {
        return (float3){0, y, 0};
    }
    if (y < body->hip_y) {
        return 0.5F * (figure_leg_at(body, SIDE_LEFT, y) + figure_leg_at(body, SIDE_RIGHT, y));
    }
    const int32_t *trunk = body->parts.trunk;
    const int32_t downward[] = {trunk[TRUNK_HEAD],  trunk[TRUNK_NECK],  trunk[TRUNK_UPPER_CHEST],
                                trunk[TRUNK_CHEST], trunk[TRUNK_SPINE], body->pelvis};
    return line_at(body, downward, COUNT_OF(downward), y);
}

float3 nearest_on_segment(float3 point, float3 from, float3 to)
{
    const float3 along = to - from;
    return from + along * glm_clamp_zo(dot3(point - from, along) / (dot3(along, along) + 1e-20F));
}

bool figure_is_on_arm(const figure *body, float3 point)
{
    for (int side = 0; body->is_person && side < SIDE_COUNT; side++) {
        const int32_t *limb = body->parts.limbs[side];
        const float3 shoulder = figure_joint(body, limb[LIMB_UPPER_ARM]);
        const float3 elbow = figure_joint(body, limb[LIMB_LOWER_ARM]);
        const float3 wrist = limb[LIMB_HAND] == FLN_NONE ? 2 * elbow - shoulder
                                                         : figure_joint(body, limb[LIMB_HAND]);
        const float3 fingers = wrist + 0.7F * (wrist - elbow);
        if (length3(nearest_on_segment(point, shoulder, elbow) - point) < ARM_RADIUS ||
            length3(nearest_on_segment(point, elbow, fingers) - point) < ARM_RADIUS) {
            return true;
        }
    }
    return false;
}
