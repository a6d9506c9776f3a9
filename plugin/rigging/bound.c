#include "rigging/bound.h"

#include "geometry/float3.h"
#include "model/transform.h"

#include <string.h>

#define SAME_POSE 1e-4F /* of the rig's size, and in radians */
#define NEARLY_ON_AXIS 0.85F

/* glTF allows no rounding in a bind matrix's last row. */
static matrix exactly_affine(matrix given)
{
    for (int column = 0; column < 4; column++) {
        given.columns[column][3] = column == 3;
    }
    return given;
}

matrix matrix_product(matrix first, matrix second)
{
    glm_mat4_mul(first.columns, second.columns, first.columns);
    return exactly_affine(first);
}

matrix matrix_inverse(matrix given)
{
    glm_mat4_inv(given.columns, given.columns);
    return exactly_affine(given);
}

static matrix inverse_bind_of(const fln_mesh *mesh, uint32_t joint)
{
    matrix inverse_bind;
    memcpy(inverse_bind.values, mesh->inverse_binds + 16 * (size_t)joint, sizeof inverse_bind);
    return inverse_bind;
}

matrix joint_palette(const matrix *bones, const fln_mesh *mesh, uint32_t joint)
{
    return matrix_product(bones[mesh->joint_bones[joint]], inverse_bind_of(mesh, joint));
}

static float *sum_weights(const fln_mesh *mesh, arena *memory)
{
    float *sums = ARENA_NEW(memory, float, mesh->joint_count);
    for (size_t i = 0; sums && i < (size_t)mesh->vertex_count * mesh->influence_count; i++) {
        sums[mesh->joints[i]] += mesh->weights[i];
    }
    return sums;
}

int32_t mesh_heaviest_joint(const fln_mesh *mesh, arena *memory)
{
    const float *sums = sum_weights(mesh, memory);
    int32_t heaviest = sums ? 0 : FLN_NONE;
    for (int32_t joint = 1; sums && joint < (int32_t)mesh->joint_count; joint++) {
        heaviest = sums[joint] > sums[heaviest] ? joint : heaviest;
    }
    return heaviest;
}

/* The pose has most likely tilted the joint a little, and the mesh was modelled upright. The joint
 * stays where it is. */
static matrix straightened(const fln_rig *rig, const fln_mesh *mesh, uint32_t joint)
{
    const matrix palette = joint_palette(rig->rest_matrices, mesh, joint);
    matrix straight = {.columns[3][3] = 1};
    for (int column = 0; column < 3; column++) {
        const float3 axis = matrix_axis(&palette, column);
        int row = 0;
        while (row < 3 && !(fabsf(axis[row]) > NEARLY_ON_AXIS * length3(axis))) {
            row++;
        }
        if (row == 3) {
            return palette;
        }
        straight.columns[column][row] = copysignf(length3(axis), axis[row]);
    }
    const matrix placed = matrix_product(straight, matrix_inverse(inverse_bind_of(mesh, joint)));
    store3(straight.columns[3],
           matrix_axis(&rig->rest_matrices[mesh->joint_bones[joint]], 3) - matrix_axis(&placed, 3));
    return straight;
}

static bool is_same_pose(const matrix *a, const matrix *b, float size)
{
    bool is_same = true;
    for (int column = 0; column < 4; column++) {
        const float scale = column < 3 ? length3(matrix_axis(a, column)) : size;
        is_same &= length3(matrix_axis(a, column) - matrix_axis(b, column)) <= SAME_POSE * scale;
    }
    return is_same;
}

typedef struct bind_pose {
    const fln_rig *rig;
    matrix *matrices;
    bool *is_placed;
    bool differs; /* from the rest pose */
} bind_pose;

/* A mesh is put beside those before it by a joint that they share, or else by its topmost. Joints
 * with no weight are passed over, as exporters give them any matrix. */
static void place_joints(bind_pose *pose, const fln_mesh *mesh, const float *sums)
{
    int32_t anchor = FLN_NONE;
    int64_t best = INT64_MAX;
    for (uint32_t joint = 0; joint < mesh->joint_count; joint++) {
        const int32_t bone = mesh->joint_bones[joint];
        const int64_t rank = bone + (pose->is_placed[bone] ? 0 : (int64_t)INT32_MAX);
        if (sums[joint] > 0 && rank < best) {
            best = rank;
            anchor = (int32_t)joint;
        }
    }
    if (anchor == FLN_NONE) {
        return;
    }
    const matrix resting = joint_palette(pose->rig->rest_matrices, mesh, anchor);
    const matrix space = pose->is_placed[mesh->joint_bones[anchor]]
                             ? joint_palette(pose->matrices, mesh, anchor)
                             : straightened(pose->rig, mesh, anchor);
    for (uint32_t joint = 0; joint < mesh->joint_count; joint++) {
        const int32_t bone = mesh->joint_bones[joint];
        const matrix bind = matrix_inverse(inverse_bind_of(mesh, joint));
        const matrix placed = matrix_product(space, bind);
        const matrix carried = matrix_product(resting, bind);
        if (sums[joint] > 0 && !pose->is_placed[bone] && floats_are_finite(placed.values, 16)) {
            pose->matrices[bone] = placed;
            pose->is_placed[bone] = true;
            pose->differs |=
                !is_same_pose(&pose->rig->rest_matrices[bone], &carried, pose->rig->size);
        }
    }
}

/* The mesh with the most joints goes first, as it is most likely the body. */
static void place_meshes(bind_pose *pose, const fln_asset *asset, arena *memory)
{
    const fln_mesh *body = asset->meshes;
    for (uint32_t i = 0; i < asset->mesh_count; i++) {
        body = asset->meshes[i].joint_count > body->joint_count ? &asset->meshes[i] : body;
    }
    for (uint32_t i = 0; i < asset->mesh_count; i++) {
        const fln_mesh *mesh = &asset->meshes[(body - asset->meshes + i) % asset->mesh_count];
        const float *sums = sum_weights(mesh, memory);
        if (sums) {
            place_joints(pose, mesh, sums);
        }
    }
}

/* Bones that no skin places keep their own transforms. */
static void find_locals(const bind_pose *pose, fln_transform *locals)
{
    const fln_rig *rig = pose->rig;
    for (uint32_t bone = 0; bone < rig->bone_count; bone++) {
        const matrix parent = rig->parents[bone] == FLN_NONE
                                  ? (matrix){.columns = GLM_MAT4_IDENTITY_INIT}
                                  : pose->matrices[rig->parents[bone]];
        matrix local = matrix_product(matrix_inverse(parent), pose->matrices[bone]);
        if (pose->is_placed[bone] && floats_are_finite(local.values, 16)) {
            transform_from_matrix(local.values, &locals[bone]);
        }
        transform_to_matrix(&locals[bone], local.columns);
        pose->matrices[bone] = matrix_product(parent, local);
    }
}

const fln_asset *asset_as_bound(const fln_asset *asset, fln_error *error)
{
    const fln_rig *rig = asset->rig;
    SCRATCH_ARENA(scratch, asset->base.context);
    bind_pose pose = {rig, ARENA_NEW(&scratch, matrix, rig->bone_count),
                      ARENA_NEW(&scratch, bool, rig->bone_count)};
    fln_transform *locals = ARENA_COPY(&scratch, rig->rest, rig->bone_count);
    if (!scratch.failed) {
        place_meshes(&pose, asset, &scratch);
    }
    if (scratch.failed) {
        fail_memory(error);
        return NULL;
    }
    if (!pose.differs) {
        object_retain(asset);
        return asset;
    }
    find_locals(&pose, locals);
    fln_rig *bound = object_derive(rig, sizeof *bound, error);
    fln_asset *view = bound ? object_derive(asset, sizeof *view, error) : NULL;
    if (view) {
        bound->rest = ARENA_COPY(&view->base.memory, locals, rig->bone_count);
        bound->rest_matrices = ARENA_COPY(&view->base.memory, pose.matrices, rig->bone_count);
        view->rig = bound;
        object_hold(view, bound);
        view = object_finish_creating(view, true, error);
    }
    object_release(bound);
    return view;
}
