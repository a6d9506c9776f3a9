/* Node transforms, against the matrix products of Autodesk's documentation. */
#include "formats/fbx/scenes.h"
#include "model/transform.h"

#include <stdio.h>

static matrix product(const matrix *factors, size_t count)
{
    matrix result = factors[0];
    for (size_t i = 1; i < count; i++) {
        matrix next = factors[i];
        glm_mat4_mul(result.columns, next.columns, result.columns);
    }
    return result;
}

#define PRODUCT(...) product((matrix[]){__VA_ARGS__}, COUNT_OF(((matrix[]){__VA_ARGS__})))

static matrix move(float x, float y, float z)
{
    return (matrix){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {x, y, z, 1}}};
}

static matrix stretch(float x, float y, float z)
{
    return (matrix){{{x, 0, 0, 0}, {0, y, 0, 0}, {0, 0, z, 0}, {0, 0, 0, 1}}};
}

static matrix turn(const char *order, float x, float y, float z)
{
    const float degrees[3] = {x, y, z};
    matrix result = stretch(1, 1, 1);
    for (; *order; order++) {
        const int axis = *order - 'X';
        const int from = (axis + 1) % 3;
        const int to = (axis + 2) % 3;
        matrix step = stretch(1, 1, 1);
        step.columns[from][from] = step.columns[to][to] = cosf(glm_rad(degrees[axis]));
        step.columns[from][to] = sinf(glm_rad(degrees[axis]));
        step.columns[to][from] = -step.columns[from][to];
        result = PRODUCT(step, result);
    }
    return result;
}

static matrix inverse(matrix given)
{
    matrix result;
    glm_mat4_inv(given.columns, result.columns);
    return result;
}

static void assert_posed(const fln_asset *asset, double time, const char *bone, matrix expected)
{
    const matrix found =
        posed_matrix(asset, asset->clip_count ? asset->clips[0] : NULL, time, bone);
    ck_assert_double_lt(matrix_difference(&found, &expected), 3e-5);
}

TEST_EACH(test_an_animated_node_obeys_pivots_offsets_and_its_rotation_order, 6)
{
    static const char *const orders[] = {"XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX"};
    char properties[1000];
    (void)snprintf(properties, sizeof properties, "%s" P("RotationOrder", "%d"),
                   ROTATION_ACTIVE P("PreRotation", "10,20,30") P("PostRotation", "-40,15,70")
                       P("RotationOffset", "0.1,0.2,0.3") P("RotationPivot", "1,-1,0.5")
                           P("ScalingOffset", "0.3,0,-0.2") P("ScalingPivot", "0,2,1")
                               P("Lcl Translation", "1,2,3") P("Lcl Scaling", "2,0.5,-1"),
                   _i);
    test_scene scene = scene_start("");
    const int node = scene_model(&scene, "Node", 0, properties);
    const int layer = scene_layer(&scene, scene_take(&scene, "Take", 0, 1), "");
    scene_ramp(&scene, layer, node, "Lcl Rotation", (double[]){0, 0, 0},
               (double[]){100, -260, 500});
    fln_asset *asset = scene_load(&scene);
    assert_posed(asset, 0.5, "Node",
                 PRODUCT(move(1, 2, 3), move(0.1F, 0.2F, 0.3F), move(1, -1, 0.5F),
                         turn("XYZ", 10, 20, 30), turn(orders[_i], 50, -130, 250),
                         inverse(turn("XYZ", -40, 15, 70)), move(-1, 1, -0.5F),
                         move(0.3F, 0, -0.2F), move(0, 2, 1), stretch(2, 0.5F, -1),
                         move(0, -2, -1)));
    api.asset->release(asset);
}

TEST(test_pre_rotation_and_order_need_rotation_active)
{
    test_scene scene = scene_start("");
    scene_model(&scene, "Node", 0,
                P("RotationActive", "0") P("PreRotation", "10,20,30") P("RotationOrder", "5")
                    P("Lcl Rotation", "30,40,50"));
    fln_asset *asset = scene_load(&scene);
    assert_posed(asset, 0, "Node", turn("XYZ", 30, 40, 50));
    api.asset->release(asset);
}

/* The parent's scale is keyed linearly from 1, and is `scale` at 0.5 s. */
static fln_asset *load_family(int inherit_type, const double scale[3])
{
    char properties[300];
    (void)snprintf(properties, sizeof properties,
                   P("InheritType", "%d") P("Lcl Translation", "1,1,0") P("Lcl Rotation", "0,30,60")
                       P("Lcl Scaling", "1,1.5,1"),
                   inherit_type);
    test_scene scene = scene_start("");
    const int parent = scene_model(&scene, "Parent", 0, P("Lcl Rotation", "20,0,0"));
    scene_model(&scene, "Child", parent, properties);
    scene_ramp(&scene, scene_layer(&scene, scene_take(&scene, "Take", 0, 1), ""), parent,
               "Lcl Scaling", (double[]){1, 1, 1},
               (double[]){2 * scale[0] - 1, 2 * scale[1] - 1, 2 * scale[2] - 1});
    return scene_load(&scene);
}

TEST_EACH(test_scale_is_inherited_in_each_mode, 6)
{
    const bool even = _i >= 3;
    const double size[3] = {2, even ? 2 : 3, even ? 2 : 0.75};
    const matrix scale = stretch((float)size[0], (float)size[1], (float)size[2]);
    const matrix rotation = turn("XYZ", 0, 30, 60);
    const matrix modes[] = {PRODUCT(rotation, scale), PRODUCT(scale, rotation), rotation};
    fln_asset *asset = load_family(_i % 3, size);
    assert_posed(asset, 0.5, "Child",
                 PRODUCT(turn("XYZ", 20, 0, 0), move((float)size[0], (float)size[1], 0),
                         modes[_i % 3], stretch(1, 1.5F, 1)));
    ck_assert_int_eq(rig_lookup(asset->rig, "Child_unscale") != FLN_NONE, !even && _i != 1);
    api.asset->release(asset);
}

TEST(test_a_compensating_child_outlives_its_parents_zero_scale)
{
    fln_asset *asset = load_family(2, (double[]){0, 0, 0});
    assert_posed(asset, 0.5, "Child",
                 PRODUCT(turn("XYZ", 20, 0, 0), turn("XYZ", 0, 30, 60), stretch(1, 1.5F, 1)));
    api.asset->release(asset);
}

TEST_EACH(test_units_and_axes_become_metres_and_y_up, 3)
{
    static const struct {
        const char *settings;
        double expected[3];
    } cases[] = {{P("UnitScaleFactor", "1"), {0.01, 0.02, 0.03}},
                 {P("UnitScaleFactor", "2.54") P("UpAxis", "2") P("FrontAxis", "1")
                      P("FrontAxisSign", "-1"),
                  {0.0254, 0.0762, -0.0508}},
                 {P("CoordAxisSign", "-1"), {-1, 2, 3}}};
    test_scene scene = scene_start(cases[_i].settings);
    scene_model(&scene, "Child", scene_model(&scene, "Top", 0, P("Lcl Translation", "1,0,1")),
                P("Lcl Translation", "0,2,2"));
    fln_asset *asset = scene_load(&scene);
    const matrix child = posed_matrix(asset, NULL, 0, "Child");
    ASSERT_NEAR(child.columns[3], cases[_i].expected[0], cases[_i].expected[1],
                cases[_i].expected[2]);
    api.asset->release(asset);
}
