#include "support/test.h"

#include "model/skin.h"

#include <math.h>
#include <stdlib.h>

enum { BONES = 7, VERTICES = 9001, INFLUENCES = 5, FLOATS = 3 * VERTICES };

static float positions[FLOATS];
static float normals[FLOATS];
static float offsets[FLOATS];
static uint32_t joints[VERTICES * INFLUENCES];
static float weights[VERTICES * INFLUENCES];

static float scattered(size_t index)
{
    return (float)(index * 2654435761U % 2001) / 1000 - 1;
}

/* Bone n lies n metres along X, with this scale. */
static fln_asset *make_asset(fln_context *context, const float scale[3])
{
    static const char *const names[BONES] = {"a", "b", "c", "d", "e", "f", "g"};
    static const int32_t parents[BONES] = {-1, -1, -1, -1, -1, -1, -1};
    static const int32_t bones[BONES] = {0, 1, 2, 3, 4, 5, 6};
    fln_transform rest[BONES];
    float binds[BONES][16] = {0};
    for (size_t i = 0; i < BONES; i++) {
        rest[i] = (fln_transform){{(float)i, 0, 0}, {0, 0, 0, 1}, {scale[0], scale[1], scale[2]}};
        binds[i][0] = binds[i][5] = binds[i][10] = binds[i][15] = 1;
    }
    for (size_t i = 0; i < FLOATS; i++) {
        positions[i] = scattered(i);
        offsets[i] = scattered(i + 77);
        normals[i] = i % 3 == 2 ? 0 : sqrtf(0.5F);
    }
    for (size_t i = 0; i < COUNT_OF(joints); i++) {
        joints[i] = (uint32_t)(i * i % BONES);
        weights[i] = (float)(i % INFLUENCES + 1) / 15;
    }
    fln_rig *rig = NULL;
    const fln_rig_desc skeleton = {sizeof skeleton, BONES, "rig", names, parents, rest};
    ASSERT_OK(api.rig->create(context, &skeleton, &rig, &test_error));
    const fln_mesh mesh = {.size = sizeof mesh,
                           .material = FLN_NONE,
                           .vertex_count = VERTICES,
                           .joint_count = BONES,
                           .influence_count = INFLUENCES,
                           .morph_count = 1,
                           .positions = positions,
                           .normals = normals,
                           .joint_bones = bones,
                           .inverse_binds = binds[0],
                           .joints = joints,
                           .weights = weights,
                           .morph_weights = &(float){0.5F},
                           .morph_positions = offsets};
    const fln_asset_desc desc = {.size = sizeof desc, .mesh_count = 1, .rig = rig, .meshes = &mesh};
    fln_asset *asset = NULL;
    ASSERT_OK(api.asset->create(&desc, &asset, &test_error));
    api.rig->release(rig);
    return asset;
}

static float result[2][FLOATS];

static void deform_with(fln_context *context, const float scale[3], float into[2][FLOATS])
{
    fln_asset *asset = make_asset(context, scale);
    ASSERT_OK(api.asset->deform(asset, 0, NULL, 0, into[0], into[1], &test_error));
    api.asset->release(asset);
}

TEST(test_vertices_are_morphed_and_then_follow_their_weighted_bones)
{
    const float scale[3] = {2, 3, 4};
    deform_with(test_context, scale, result);
    double worst = 0;
    for (size_t i = 0; i < FLOATS; i++) {
        double expected = ((double)positions[i] + 0.5 * (double)offsets[i]) * (double)scale[i % 3];
        const size_t first = i / 3 * INFLUENCES;
        for (size_t k = first; i % 3 == 0 && k < first + INFLUENCES; k++) {
            expected += (double)weights[k] * joints[k];
        }
        worst = fmax(worst, fabs(expected - (double)result[0][i]));
    }
    ck_assert_double_lt(worst, 1e-5);
}

TEST(test_normals_stay_upright_on_a_stretched_and_mirrored_surface)
{
    deform_with(test_context, (float[]){-3, 4, 1}, result);
    ck_assert_float_eq_tol(result[1][0], -0.8F, 1e-6F);
    ck_assert_float_eq_tol(result[1][1], 0.6F, 1e-6F);
}

TEST(test_a_collapsed_mesh_has_no_normals_and_no_nan)
{
    deform_with(test_context, (float[]){0, 0, 0}, result);
    ck_assert(result[1][0] == 0 && result[1][1] == 0 && result[1][2] == 0);
}

TEST(test_every_isa_and_thread_count_gives_the_same_bytes)
{
    static float other[2][FLOATS];
    const float scale[3] = {0.3F, -1.7F, 1.1F};
    deform_with(test_context, scale, result);
    for (uint32_t i = 0; test_isas()[i]; i++) {
        fln_context *context = test_context_with(test_isas()[i], i + 1);
        deform_with(context, scale, other);
        ck_assert_mem_eq(other, result, sizeof result);
        api.context->release(context);
    }
}

TEST(test_chosen_vertices_match_the_whole_mesh)
{
    const float scale[3] = {0.3F, -1.7F, 1.1F};
    const uint32_t chosen[] = {VERTICES - 1, 5, 4096, 5, 0};
    float some[2][3 * COUNT_OF(chosen)];
    deform_with(test_context, scale, result);
    fln_asset *asset = make_asset(test_context, scale);
    SCRATCH_ARENA(scratch, test_context);
    mesh_pose pose = mesh_pose_create(&scratch, asset->meshes);
    mesh_pose_set(&pose, asset->rig->rest_matrices, NULL, 0);
    skin_vertices(test_context, &pose, chosen, COUNT_OF(chosen), some[0], some[1]);
    for (size_t i = 0; i < 2 * COUNT_OF(chosen); i++) {
        ck_assert_mem_eq(some[i % 2] + i / 2 * 3, result[i % 2] + 3 * (size_t)chosen[i / 2],
                         3 * sizeof(float));
    }
    api.asset->release(asset);
}

TEST(test_deform_refuses_a_missing_mesh_and_a_bad_time)
{
    fln_asset *asset = make_asset(test_context, (float[]){1, 1, 1});
    ASSERT_FAILS(api.asset->deform(asset, 1, NULL, 0, result[0], NULL, &test_error),
                 FLN_ERROR_ARGUMENT, "no mesh 1");
    ASSERT_FAILS(api.asset->deform(asset, 0, NULL, NAN, result[0], NULL, &test_error),
                 FLN_ERROR_ARGUMENT, "not finite");
    api.asset->release(asset);
}
