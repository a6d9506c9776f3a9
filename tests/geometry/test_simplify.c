/* An open tube of fine triangles stands along Y. Its upper half is on a bone of its own. */
#include "support/test.h"

#include "geometry/simplify.h"
#include "geometry/tree_queries.h"
#include "model/transform.h"

enum { ROWS = 81, COLUMNS = 64, VERTICES = ROWS * COLUMNS, CORNERS = 6 * (ROWS - 1) * COLUMNS };

#define RADIUS 0.05F
#define HEIGHT 0.4F
#define ERROR 0.0015F

static fln_asset *new_tube(const fln_rig *rig)
{
    static float positions[VERTICES][3];
    static uint32_t joints[VERTICES][2];
    static float weights[VERTICES][2];
    static uint32_t indices[CORNERS];
    for (uint32_t vertex = 0; vertex < VERTICES; vertex++) {
        const uint32_t row = vertex / COLUMNS;
        const float round = 2 * (float)M_PI * (float)(vertex % COLUMNS) / COLUMNS;
        const float up = HEIGHT * ((float)row / (ROWS - 1) - 0.5F);
        store3(positions[vertex], (float3){RADIUS * cosf(round), up, RADIUS * sinf(round)});
        joints[vertex][1] = 1;
        weights[vertex][1] = glm_clamp(0.5F + up / RADIUS, 0, 1);
        weights[vertex][0] = 1 - weights[vertex][1];
    }
    for (uint32_t at = 0; at < CORNERS; at++) {
        const uint32_t row = at / 6 / COLUMNS + (uint32_t)("010011"[at % 6] - '0');
        indices[at] = row * COLUMNS + (at / 6 + (uint32_t)("001101"[at % 6] - '0')) % COLUMNS;
    }
    mat4 binds[2] = {GLM_MAT4_IDENTITY_INIT, GLM_MAT4_IDENTITY_INIT};
    const fln_mesh mesh = {sizeof mesh,
                           0,
                           FLN_NONE,
                           VERTICES,
                           CORNERS / 3,
                           2,
                           2,
                           .positions = positions[0],
                           .indices = indices,
                           .joint_bones = (const int32_t[]){0, 1},
                           .inverse_binds = binds[0][0],
                           .joints = joints[0],
                           .weights = weights[0]};
    const fln_asset_desc desc = {sizeof desc, 1, .rig = rig, .meshes = &mesh};
    return asset_create(&desc, NULL, &test_error);
}

TEST(test_a_tube_keeps_its_shape_rims_and_bend_with_a_tenth_of_the_triangles)
{
    SCRATCH_ARENA(memory, test_context);
    fln_transform pose[2] = {TRANSFORM_IDENTITY, TRANSFORM_IDENTITY};
    const fln_rig_desc bones = {sizeof bones, 2, .names = (const char *const[]){"lower", "upper"},
                                .parents = (const int32_t[]){FLN_NONE, 0}, .rest = pose};
    const fln_rig *rig = rig_create(test_context, &bones, &test_error);
    const fln_asset *asset = new_tube(rig);
    skinned_surface whole;
    skinned_surface simple;
    ck_assert(skinned_surface_gather(&whole, asset, &memory));
    ck_assert(
        skinned_surface_simplify(&simple, &whole, rig, (simplify_limits){ERROR, 0.08F}, &memory));
    ck_assert_uint_lt(simple.triangle_count, whole.triangle_count / 10);
    fitted_tree posed = skinned_surface_at_rest(&simple, &memory);
    for (int degrees = 0; degrees <= 30; degrees += 30) {
        matrix placed[2];
        quat_from_degrees((float[]){(float)degrees, 0, 0}, pose[1].rotation);
        rig_matrices(rig, pose, placed);
        skinned_surface_pose(&simple, placed, &posed);
        for (uint32_t vertex = 0; vertex < VERTICES; vertex++) {
            const float3 point = skinned_vertex(&whole, placed, vertex);
            ck_assert_float_lt(tree_nearest(&posed, point, 1, FLN_NONE).distance, 4 * ERROR);
        }
    }
    object_release(asset);
    object_release(rig);
}
