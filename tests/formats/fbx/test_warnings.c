/* What Flounce does not evaluate is named, with its node. */
#include "formats/fbx/scenes.h"

typedef struct tail_scene {
    test_scene scene;
    int node;
    int mesh;
    int layer;
} tail_scene;

static tail_scene make_tail(const char *properties)
{
    tail_scene made = {scene_start("")};
    made.node = scene_model(&made.scene, "Tail", 0, properties);
    made.mesh = scene_triangle(&made.scene, made.node);
    made.layer = scene_layer(&made.scene, scene_take(&made.scene, "Take", 0, 1), "");
    scene_ramp(&made.scene, made.layer, made.node, "Lcl Rotation", (double[]){0, 0, 0},
               (double[]){50, 0, 0});
    return made;
}

/* NULL words: there is to be no warning. */
static void assert_warns(tail_scene *made, const char *words, const char *name)
{
    fln_asset *asset = scene_load(&made->scene);
    ck_assert_msg(asset->warning_count == (words != NULL), "%u warnings: %s", asset->warning_count,
                  asset->warning_count ? asset->warnings[0] : "");
    if (words) {
        ASSERT_CONTAINS(asset->warnings[0], words);
        ASSERT_CONTAINS(asset->warnings[0], name);
    }
    api.asset->release(asset);
}

static const char *const settings[][2] = {
    {P("RotationOrder", "6"), "SphericXYZ"},
    {P("QuaternionInterpolate", "1"), "quaternion interpolation"},
    {ROTATION_ACTIVE P("RotationMaxX", "1") P("RotationMax", "45,0,0"), "limits"},
    {ROTATION_ACTIVE P("RotationMaxX", "1") P("RotationMax", "55,0,0"), NULL},
};

TEST_EACH(test_a_setting_that_would_change_the_pose_warns, COUNT_OF(settings))
{
    tail_scene made = make_tail(settings[_i][0]);
    assert_warns(&made, settings[_i][1], "\"Tail\"");
}

static const char *const deformers[][3] = {
    {"Skin", "SkinningType: \"DualQuaternion\"", "dual-quaternion"},
    {"Skin", "SkinningType: \"Blend\"\nBlendWeights: *2 {\na: 0,0.5\n}", "dual-quaternion"},
    {"Skin", "SkinningType: \"Blend\"\nBlendWeights: *2 {\na: 0,0\n}", NULL},
    {"VertexCacheDeformer", "", "vertex cache"},
};

TEST_EACH(test_a_deformer_that_would_change_the_mesh_warns, COUNT_OF(deformers))
{
    tail_scene made = make_tail("");
    scene_object(&made.scene, "Deformer", "", deformers[_i][0], made.mesh, deformers[_i][1]);
    assert_warns(&made, deformers[_i][2], "\"Tail\"");
}

static const char *const constraints[][5] = {
    {"Aim", "", "Constrained Object", "constraint", "\"Tail\""},
    {"Parent-Child", "", "Constrained object (Child)", "constraint", "\"Tail\""},
    {"Aim", "Properties70: {\n" P("Active", "0") "}", "Constrained Object"},
    {"Relation", "", "Box", "constraint", "\"Rule\""},
    {"Character", "Properties70: {\n" P("Active", "1") "}", "HipsLink", "HumanIK", "\"Rule\""},
    {"Character", "", "HipsLink"},
};

TEST_EACH(test_an_active_constraint_warns, COUNT_OF(constraints))
{
    const char *const *row = constraints[_i];
    tail_scene made = make_tail("");
    scene_link(&made.scene, made.node,
               scene_object(&made.scene, "Constraint", "Rule", row[0], -1, row[1]), row[2]);
    assert_warns(&made, row[3], row[4]);
}

TEST(test_a_look_at_target_warns_unless_it_aims_a_camera)
{
    tail_scene made = make_tail("");
    scene_link(&made.scene, scene_model(&made.scene, "Target", 0, ""), made.node, "LookAtProperty");
    scene_link(&made.scene, made.node, scene_object(&made.scene, "Model", "Shot", "Camera", 0, ""),
               "LookAtProperty");
    assert_warns(&made, "look-at", "node \"Tail\":");
}

TEST(test_a_keyed_geometric_transform_warns)
{
    tail_scene made = make_tail("");
    scene_ramp(&made.scene, made.layer, made.node, "GeometricTranslation", (double[]){0, 0, 0},
               (double[]){1, 0, 0});
    assert_warns(&made, "geometric transform", "\"Tail\"");
}
