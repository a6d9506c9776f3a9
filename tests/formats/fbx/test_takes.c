/* Curves, layers and time spans, against values worked out by hand. */
#include "formats/fbx/scenes.h"

#include <math.h>

static const double zero[3] = {0, 0, 0};

static double x_at(const fln_asset *asset, uint32_t clip, double time)
{
    return (double)posed_matrix(asset, asset->clips[clip], time, "Node").columns[3][0];
}

#define AFTER(mode) "Post-Extrapolation: {\nType: " mode "\nRepetition: -1\n}"

static const struct {
    test_curve curve;
    double time;
    double expected;
} curves[] = {
    {{2, {0, 1}, {1, 3}, LINEAR}, 0.3, 1.6},
    {{2, {0, 1}, {1, 3}, CONSTANT}, 0.999, 1},
    {{2, {0, 1}, {1, 3}, CONSTANT}, 1, 3},
    {{2, {0, 1}, {1, 3}, CONSTANT_NEXT}, 0.001, 3},
    /* A key between frames is reached. */
    {{3, {0, 0.51, 1}, {0, 1, 0}, LINEAR}, 0.51, 1},
    /* Hermite's basis at a quarter: 5/32 of the rise, 9/64 and -3/64 of the slopes. */
    {{2, {0, 1}, {0, 1}, CUBIC, {4, -2}}, 0.25, 5.0 / 32 + 36.0 / 64 + 6.0 / 64},
    /* Halfway along the Bezier with handles (2/3, 2/3) and (8/9, 1). */
    {{2, {0, 1}, {0, 1}, CUBIC, {1, 0}, {2.0 / 3, 1.0 / 9}}, 17.0 / 24, 0.75},
    {{2, {0, 1}, {1, 3}}, 2.25, 3},
    {{2, {0, 1}, {1, 3}, .records = AFTER("K")}, 2.25, 5.5},
    {{2, {0, 1}, {1, 3}, .records = AFTER("R")}, 2.25, 1.5},
    {{2, {0, 1}, {1, 3}, .records = AFTER("M")}, 1.25, 2.5},
    {{3, {0, 0.5, 1}, {0, 3, 1}, .records = AFTER("A")}, 2.5, 5},
};

TEST_EACH(test_a_curve_has_its_value, COUNT_OF(curves))
{
    test_scene scene = scene_start("");
    const int node = scene_model(&scene, "Node", 0, "");
    const int layer = scene_layer(&scene, scene_take(&scene, "Take", 0, 3), "");
    scene_curve(&scene, scene_driver(&scene, layer, node, "Lcl Translation"), "d|X",
                curves[_i].curve);
    fln_asset *asset = scene_load(&scene);
    ck_assert_double_eq_tol(x_at(asset, 0, curves[_i].time), curves[_i].expected, 1e-5);
    api.asset->release(asset);
}

static fln_asset *load_layers(const char *property, const double below[3], const double above[3],
                              const char *settings, bool fades_in)
{
    test_scene scene = scene_start("");
    const int node = scene_model(&scene, "Node", 0, ROTATION_ACTIVE P("RotationOrder", "2"));
    const int take = scene_take(&scene, "Take", 0, 1);
    scene_ramp(&scene, scene_layer(&scene, take, ""), node, property, below, below);
    const int layer = scene_layer(&scene, take, settings);
    scene_ramp(&scene, layer, node, property, above, above);
    if (fades_in) {
        scene_curve(&scene, scene_driver(&scene, layer, layer, "Weight"), "d|Weight",
                    (test_curve){2, {0, 1}, {0, 100}});
    }
    return scene_load(&scene);
}

static const struct {
    const char *property;
    const char *settings;
    int element; /* of the matrix */
    double expected;
} blends[] = {
    {"Lcl Translation", "", 12, 6},
    {"Lcl Translation", P("Weight", "25"), 12, 3},
    {"Lcl Translation", P("Mute", "1"), 12, 2},
    {"Lcl Translation", P("BlendMode", "1"), 12, 4},
    {"Lcl Translation", P("BlendMode", "2") P("Weight", "25"), 12, 2.5},
    {"Lcl Scaling", P("Weight", "50"), 0, 4},
    {"Lcl Scaling", P("ScaleAccumulationMode", "1"), 0, 6},
};

TEST_EACH(test_a_layer_blends_by_its_mode_and_weight, COUNT_OF(blends))
{
    fln_asset *asset = load_layers(blends[_i].property, (double[]){2, 2, 2}, (double[]){4, 4, 4},
                                   blends[_i].settings, false);
    const matrix node = posed_matrix(asset, asset->clips[0], 0.5, "Node");
    ck_assert_double_eq_tol(node.values[blends[_i].element], blends[_i].expected, 1e-5);
    api.asset->release(asset);
}

TEST(test_a_layers_weight_can_be_keyed)
{
    fln_asset *asset = load_layers("Lcl Translation", zero, (double[]){4, 0, 0}, "", true);
    ck_assert_double_eq_tol(x_at(asset, 0, 0.25), 1, 1e-5);
    api.asset->release(asset);
}

/* In the order YZX: Rz Ry Rx as rotations, and Rx Rz Ry angle by angle. */
TEST_EACH(test_layered_rotations_add_as_rotations_or_angle_by_angle, 2)
{
    fln_asset *asset = load_layers("Lcl Rotation", (double[]){0, 90, 90}, (double[]){90, 0, 0},
                                   _i ? P("RotationAccumulationMode", "1") : "", false);
    const matrix node = posed_matrix(asset, asset->clips[0], 0, "Node");
    ASSERT_NEAR(node.columns[0], 0, _i ? 1 : 0, _i ? 0 : -1);
    ASSERT_NEAR(node.columns[1], _i ? -1 : 0, _i ? 0 : 1, 0);
    api.asset->release(asset);
}

/* Maya stores the pose of the frame that it was showing as each node's unkeyed transform. */
TEST(test_three_layers_of_cubic_keys_come_to_the_pose_that_maya_stored)
{
    const char *path = asset_path("fbx/maya_anim_layers_over_acc_orders_7500_binary.fbx");
    if (!path) {
        return;
    }
    fln_asset *asset = load_file(path);
    const fln_clip *clip = asset->clips[0];
    for (uint32_t bone = 0; bone < asset->rig->bone_count; bone++) {
        const char *name = asset->rig->names[bone];
        const matrix stored = posed_matrix(asset, NULL, 0, name);
        const matrix shown = posed_matrix(asset, clip, 18 / clip->fps - clip->start, name);
        const matrix earlier = posed_matrix(asset, clip, 12 / clip->fps - clip->start, name);
        ck_assert_double_lt(matrix_difference(&shown, &stored), 1e-4);
        ck_assert_double_gt(matrix_difference(&earlier, &stored), 0.1);
    }
    api.asset->release(asset);
}

TEST(test_each_take_has_its_own_span_or_that_of_its_keys)
{
    test_scene scene = scene_start(P("TimeMode", "14") P("CustomFrameRate", "12.5"));
    const int node = scene_model(&scene, "Node", 0, "");
    const int takes[] = {scene_take(&scene, "Part", 0.25, 0.75), scene_take(&scene, "Keys", 0, 0),
                         scene_take(&scene, "Pose", 0.5, 0.5)};
    for (size_t i = 0; i < COUNT_OF(takes); i++) {
        scene_ramp(&scene, scene_layer(&scene, takes[i], ""), node, "Lcl Translation", zero,
                   (double[]){8, 0, 0});
    }
    fln_asset *asset = scene_load(&scene);
    ck_assert_double_eq(asset->clips[0]->fps, 12.5);
    ck_assert_double_eq(asset->clips[0]->start, 0.25);
    ck_assert_double_eq(asset->clips[0]->duration, 0.5);
    ck_assert_double_eq_tol(x_at(asset, 0, 0), 2, 1e-6);
    ck_assert_double_eq(asset->clips[1]->duration, 1);
    ck_assert_double_eq(asset->clips[2]->duration, 0);
    ck_assert_double_eq_tol(x_at(asset, 2, 0), 4, 1e-6);
    api.asset->release(asset);
}

TEST(test_the_dancers_fbx_has_the_poses_of_its_glb)
{
    fln_asset *fbx = load_file(source_path("fixtures/dancer.fbx"));
    fln_asset *glb = load_file(source_path("fixtures/dancer.glb"));
    const fln_mesh *skinned = glb->meshes;
    double worst = 0;
    ck_assert_uint_eq(fbx->clip_count, glb->clip_count);
    ck_assert_uint_eq(fbx->warning_count, 0);
    ck_assert_uint_gt(skinned->joint_count, 50);
    for (uint32_t i = 0; i < glb->clip_count; i++) {
        const fln_clip *wanted = glb->clips[i];
        const int32_t found = asset_find_clip(fbx, wanted->name, &test_error);
        ck_assert_int_ne(found, FLN_NONE);
        ck_assert_double_eq_tol(fbx->clips[found]->duration, wanted->duration, 1e-5);
        for (int frame = 0; frame / fbx->clips[found]->fps <= wanted->duration; frame += 3) {
            const double time = frame / fbx->clips[found]->fps;
            for (uint32_t joint = 0; joint < skinned->joint_count; joint++) {
                const char *name = glb->rig->names[skinned->joint_bones[joint]];
                const matrix ours = posed_matrix(fbx, fbx->clips[found], time, name);
                const matrix theirs = posed_matrix(glb, wanted, time, name);
                worst = fmax(worst, matrix_difference(&ours, &theirs));
            }
        }
    }
    ck_assert_double_lt(worst, 1e-4);
    api.asset->release(fbx);
    api.asset->release(glb);
}
