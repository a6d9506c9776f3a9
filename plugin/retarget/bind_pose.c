#include "retarget/bind_pose.h"

#include "retarget/matrices.h"

#include <string.h>

/* The first of the meshes with the most joints. */
static const fln_mesh *find_body_mesh(const fln_asset *asset)
{
    const fln_mesh *body = NULL;
    for (const fln_mesh *mesh = asset->meshes; mesh < asset->meshes + asset->mesh_count; mesh++) {
        body = mesh->joint_count > (body ? body->joint_count : 0) ? mesh : body;
    }
    return body;
}

/* The hand or foot that a helper, such as an IK target, rests on; or FLN_NONE. */
static int32_t find_held_end(const stance *resting, int32_t bone)
{
    static const limb_part ends[] = {LIMB_FOOT, LIMB_HAND};
    const rig_survey *survey = resting->survey;
    for (int side = 0; side < SIDE_COUNT && (survey->bones[bone].words & WORD(HELPER)); side++) {
        for (size_t index = 0; index < COUNT_OF(ends); index++) {
            const int32_t end = resting->parts->limbs[side][ends[index]];
            if (end != FLN_NONE && !survey_in_branch(survey, bone, end) &&
                survey_distance(survey, bone, end) < SAME_PLACE * survey->size) {
                return end;
            }
        }
    }
    return FLN_NONE;
}

/* Takes a bone that the skin does not bind along with the hand or foot that it rests on, if any. */
static bool place_helper(const stance *resting, const bool *is_joint, int32_t bone, fln_rig *bound)
{
    const int32_t end = find_held_end(resting, bone);
    if (end == FLN_NONE || !is_joint[end]) {
        return false;
    }
    matrix *rest = resting->survey->rig->rest_matrices;
    matrix *placed = &bound->rest_matrices[bone];
    glm_mat4_inv(rest[end].columns, placed->columns);
    glm_mat4_mul(placed->columns, rest[bone].columns, placed->columns);
    glm_mat4_mul(bound->rest_matrices[end].columns, placed->columns, placed->columns);
    return true;
}

/* Puts each joint of the meshes on the body's node where it was bound, given the `space` of their
 * vertices. Other bones keep their own transforms, but for helpers on a hand or foot. */
static void pose_as_bound(const stance *resting, matrix *space, fln_rig *bound, bool *is_joint)
{
    const fln_asset *asset = resting->survey->asset;
    const fln_rig *rig = asset->rig;
    const int32_t node = find_body_mesh(asset)->bone;
    for (const fln_mesh *mesh = asset->meshes; mesh < asset->meshes + asset->mesh_count; mesh++) {
        for (size_t joint = 0; mesh->bone == node && joint < mesh->joint_count; joint++) {
            matrix *placed = &bound->rest_matrices[mesh->joint_bones[joint]];
            memcpy(placed->values, mesh->inverse_binds + 16 * joint, sizeof placed->values);
            glm_mat4_inv(placed->columns, placed->columns);
            glm_mat4_mul(space->columns, placed->columns, placed->columns);
            is_joint[mesh->joint_bones[joint]] = true;
        }
    }
    for (uint32_t bone = 0; bone < rig->bone_count; bone++) {
        matrix parent = {.columns = GLM_MAT4_IDENTITY_INIT};
        matrix local;
        if (rig->parents[bone] != FLN_NONE) {
            parent = bound->rest_matrices[rig->parents[bone]];
        }
        bound->rest[bone] = rig->rest[bone];
        const bool is_placed =
            is_joint[bone] || place_helper(resting, is_joint, (int32_t)bone, bound);
        glm_mat4_inv(parent.columns, local.columns);
        glm_mat4_mul(local.columns, bound->rest_matrices[bone].columns, local.columns);
        if (is_placed && floats_are_finite(local.values, 16)) {
            transform_from_matrix(local.values, &bound->rest[bone]);
            glm_vec3_copy(rig->rest[bone].scale, bound->rest[bone].scale);
        }
        transform_to_matrix(&bound->rest[bone], local.columns);
        glm_mat4_mul(parent.columns, local.columns, bound->rest_matrices[bone].columns);
    }
}

void survey_take_bind_pose(rig_survey *survey, const humanoid *parts, arena *memory)
{
    const fln_rig *rig = survey->rig;
    const fln_mesh *body = find_body_mesh(survey->asset);
    const stance resting = stance_measure(survey, parts);
    if (!body || resting.neutral) {
        return;
    }
    fln_rig *bound = ARENA_COPY(memory, rig, 1);
    bool *is_joint = ARENA_NEW(memory, bool, rig->bone_count);
    fln_transform *pose = ARENA_NEW(memory, fln_transform, rig->bone_count);
    matrix *matrices = ARENA_COPY(memory, rig->rest_matrices, rig->bone_count);
    rig_survey other = *survey;
    other.rig = bound;
    other.bones = ARENA_COPY(memory, survey->bones, rig->bone_count);
    if (memory->failed) {
        return;
    }
    bound->rest = pose;
    bound->rest_matrices = matrices;
    /* FBX binds vertices in the space of their node, and glTF in the scene's. */
    matrix spaces[] = {{.columns = GLM_MAT4_IDENTITY_INIT}, {.columns = GLM_MAT4_IDENTITY_INIT}};
    if (body->bone != FLN_NONE) {
        spaces[0] = rig->rest_matrices[body->bone];
    }
    for (size_t index = 0; index < COUNT_OF(spaces); index++) {
        pose_as_bound(&resting, &spaces[index], bound, is_joint);
        for (uint32_t bone = 0; bone < rig->bone_count; bone++) {
            glm_vec3_copy(matrices[bone].columns[3], other.bones[bone].position);
        }
        const stance standing = stance_measure(&other, parts);
        if (standing.rests_on_floor && standing.up[1] > 0.9F &&
            fabsf(standing.leg_length - resting.leg_length) < 0.1F * resting.leg_length) {
            *survey = other;
            return;
        }
    }
}
