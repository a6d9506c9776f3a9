/* What Flounce does not evaluate is named, with its node. */
#include "formats/fbx/scenes.h"

typedef struct stage {
    test_scene scene;
    int node;
    int mesh;
    int layer;
} stage;

static stage set_stage(const char *properties)
{
    stage set = {scene_start("")};
    set.node = scene_model(&set.scene, "Tail", 0, properties);
    set.mesh = scene_triangle(&set.scene, set.node);
    set.layer = scene_layer(&set.scene, scene_take(&set.scene, "Take", 0, 1), "");
    scene_ramp(&set.scene, set.layer, set.node, "Lcl Rotation", (double[]){0, 0, 0},
               (double[]){50, 0, 0});
    return set;
}

/* NULL words: there is to be no warning. */
static void assert_warns(stage *set, const char *words, const char *name)
{
    fln_asset *asset = scene_load(&set->scene);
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
    stage set = set_stage(settings[_i][0]);
    assert_warns(&set, settings[_i][1], "\"Tail\"");
}

static const char *const deformers[][3] = {
    {"Skin", "SkinningType: \"DualQuaternion\"", "dual-quaternion"},
    {"Skin", "SkinningType: \"Blend\"\nBlendWeights: *2 {\na: 0,0.5\n}", "dual-quaternion"},
    {"Skin", "SkinningType: \"Blend\"\nBlendWeights: *2 {\na: 0,0\n}", NULL},
    {"VertexCacheDeformer", "", "vertex cache"},
};

TEST_EACH(test_a_deformer_that_would_change_the_mesh_warns, COUNT_OF(deformers))
{
    stage set = set_stage("");
    scene_object(&set.scene, "Deformer", "", deformers[_i][0], set.mesh, deformers[_i][1]);
    assert_warns(&set, deformers[_i][2], "\"Tail\"");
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
    stage set = set_stage("");
    scene_link(&set.scene, set.node,
               scene_object(&set.scene, "Constraint", "Rule", row[0], -1, row[1]), row[2]);
    assert_warns(&set, row[3], row[4]);
}

TEST(test_a_look_at_target_warns_unless_it_aims_a_camera)
{
    stage set = set_stage("");
    scene_link(&set.scene, scene_model(&set.scene, "Target", 0, ""), set.node, "LookAtProperty");
    scene_link(&set.scene, set.node, scene_object(&set.scene, "Model", "Shot", "Camera", 0, ""),
               "LookAtProperty");
    assert_warns(&set, "look-at", "node \"Tail\":");
}

TEST(test_a_keyed_geometric_transform_warns)
{
    stage set = set_stage("");
    scene_ramp(&set.scene, set.layer, set.node, "GeometricTranslation", (double[]){0, 0, 0},
               (double[]){1, 0, 0});
    assert_warns(&set, "geometric transform", "\"Tail\"");
}
