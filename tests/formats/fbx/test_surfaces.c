/* Meshes, skins and blend shapes: by hand, and against meshes that Maya and Max posed. */
#include "formats/fbx/scenes.h"
#include "formats/gltf/write.h"

#include <math.h>
#include <stdlib.h>

#define IDENTITY_ROWS "1,0,0,0,0,1,0,0,0,0,1,0,"

static void assert_corner(const fln_asset *asset, double time, int corner, double x, double y,
                          double z)
{
    SCRATCH_BUFFER(vertices, test_context);
    posed_vertices(asset, asset->clip_count ? asset->clips[0] : NULL, time, &vertices);
    ASSERT_NEAR((float *)(void *)vertices.data + 3 * asset->meshes->indices[corner], x, y, z);
}

TEST(test_a_geometric_transform_moves_the_mesh_and_not_the_children)
{
    test_scene scene = scene_start("");
    const int node = scene_model(&scene, "Node", 0,
                                 P("GeometricTranslation", "0,0,5") P("GeometricRotation", "0,0,90")
                                     P("GeometricScaling", "2,1,1"));
    scene_triangle(&scene, node);
    scene_model(&scene, "Child", node, P("Lcl Translation", "1,0,0"));
    fln_asset *asset = scene_load(&scene);
    assert_corner(asset, 0, 0, 0, 2, 5);
    ASSERT_NEAR(posed_matrix(asset, NULL, 0, "Child").columns[3], 1, 0, 0);
    api.asset->release(asset);
}

TEST(test_a_skin_finds_its_bone_among_namesakes_and_leaves_unweighted_vertices_on_the_mesh)
{
    test_scene scene = scene_start("");
    const int node = scene_model(&scene, "Same", 0, P("Lcl Translation", "0,0,3"));
    scene_model(&scene, "Same", 0, P("Lcl Translation", "9,9,9"));
    const int bone = scene_model(&scene, "Same", 0, P("Lcl Translation", "0,7,0"));
    const int skin = scene_object(&scene, "Deformer", "", "Skin", scene_triangle(&scene, node), "");
    const int cluster = scene_object(&scene, "Deformer", "", "Cluster", skin,
                                     "Indexes: *1 {\na: 0\n}\nWeights: *1 {\na: 0.5\n}\n"
                                     "Transform: *16 {\na: " IDENTITY_ROWS "0,-2,0,1\n}\n"
                                     "TransformLink: *16 {\na: " IDENTITY_ROWS "0,2,0,1\n}");
    scene_link(&scene, bone, cluster, NULL);
    fln_asset *asset = scene_load(&scene);
    assert_corner(asset, 0, 0, 1, 5, 0);
    assert_corner(asset, 0, 1, 0, 1, 3);
    api.asset->release(asset);
}

TEST(test_blend_shapes_pass_through_their_in_betweens)
{
    test_scene scene = scene_start("");
    const int mesh = scene_triangle(&scene, scene_model(&scene, "Face", 0, ""));
    const int deformer = scene_object(&scene, "Deformer", "", "BlendShape", mesh, "");
    const int smile = scene_object(&scene, "Deformer", "Smile", "BlendShapeChannel", deformer,
                                   "FullWeights: *2 {\na: 50,100\n}");
    const int blink = scene_object(&scene, "Deformer", "Blink", "BlendShapeChannel", deformer,
                                   "DeformPercent: 50");
    scene_object(&scene, "Geometry", "Half", "Shape", smile,
                 "Indexes: *1 {\na: 0\n}\nVertices: *3 {\na: 0,2,0\n}");
    scene_object(&scene, "Geometry", "Whole", "Shape", smile,
                 "Indexes: *1 {\na: 0\n}\nVertices: *3 {\na: 0,0,4\n}");
    scene_object(&scene, "Geometry", "Shut", "Shape", blink,
                 "Indexes: *1 {\na: 1\n}\nVertices: *3 {\na: 6,0,0\n}");
    const int layer = scene_layer(&scene, scene_take(&scene, "Take", 0, 1), "");
    scene_curve(&scene, scene_driver(&scene, layer, smile, "DeformPercent"), "d|DeformPercent",
                (test_curve){2, {0, 1}, {0, 100}});
    fln_asset *asset = scene_load(&scene);
    assert_corner(asset, 0.25, 0, 1, 1, 0);
    assert_corner(asset, 0.75, 0, 1, 1, 2);
    assert_corner(asset, 0.75, 1, 3, 1, 0);
    ck_assert_str_eq(asset->meshes->morph_names[2], "Blink");
    api.asset->release(asset);
}

#define SAUSAGE(encoding) "maya_game_sausage_7500_" encoding "_combined"
#define SAUSAGE_FRAMES(encoding)                                                                   \
    {SAUSAGE(encoding), "maya_game_sausage_wiggle_10", 10, "wiggle"},                              \
        {SAUSAGE(encoding), "maya_game_sausage_wiggle_18", 18, "wiggle"},                          \
        {SAUSAGE(encoding), "maya_game_sausage_spin_7", 27, "spin"},                               \
        {SAUSAGE(encoding), "maya_game_sausage_spin_15", 35, "spin"},                              \
        {SAUSAGE(encoding), "maya_game_sausage_deform_8", 48, "deform"},                           \
    {                                                                                              \
        SAUSAGE(encoding), "maya_game_sausage_deform_15", 55, "deform"                             \
    }

static const struct reference {
    const char *file;
    const char *mesh;
    double frame;
    const char *clip; /* NULL: the first, if any */
} references[] = {
    SAUSAGE_FRAMES("binary"),
    SAUSAGE_FRAMES("ascii"),
    {"max_transformed_skin_7500_binary", "max_transformed_skin_5", 5},
    {"max_transformed_skin_7500_binary", "max_transformed_skin_15", 15},
    {"max_transformed_skin_7500_ascii", "max_transformed_skin_5", 5},
    {"max_transformed_skin_7500_ascii", "max_transformed_skin_15", 15},
    {"maya_advanced_skinned_pivot_7700_binary", "maya_advanced_skinned_pivot", 0},
    {"maya_child_pivots_7700_ascii", "maya_child_pivots_6", 6},
    {"maya_child_pivots_7700_ascii", "maya_child_pivots_12", 12},
    {"maya_kenney_character_7700_binary", "maya_kenney_character_4", 4},
    {"maya_kenney_character_7700_binary", "maya_kenney_character_9", 9},
    {"maya_mixed_inherit_mode_7700_ascii", "maya_mixed_inherit_mode_0", 0},
    {"maya_mixed_inherit_mode_7700_ascii", "maya_mixed_inherit_mode_3", 3},
    {"maya_mixed_inherit_mode_7700_ascii", "maya_mixed_inherit_mode_7", 7},
};

/* All are in centimetres, and Max's have Z up. */
static void read_obj(const char *path, bool from_max, buffer *vertices)
{
    SCRATCH_ARENA(scratch, test_context);
    size_t size;
    for (char *at = (char *)file_bytes(&scratch, path, &size); (at = strstr(at, "\nv "));) {
        const float x = strtof(at + 3, &at);
        const float y = strtof(at, &at);
        const float z = strtof(at, &at);
        const float maya[3] = {x / 100, y / 100, z / 100};
        const float max[3] = {x / 100, z / 100, -y / 100};
        buffer_append(vertices, from_max ? max : maya, sizeof maya);
    }
}

typedef struct cloud {
    const float (*points)[3];
    size_t count;
} cloud;

static cloud cloud_of(const buffer *vertices)
{
    return (cloud){(const void *)vertices->data, vertices->size / sizeof(float[3])};
}

static float farthest_from(cloud these, cloud those)
{
    float farthest = 0;
    for (size_t i = 0; i < these.count; i++) {
        float nearest = INFINITY;
        for (size_t k = 0; k < those.count; k++) {
            float squared = 0;
            for (int axis = 0; axis < 3; axis++) {
                const float gap = these.points[i][axis] - those.points[k][axis];
                squared += gap * gap;
            }
            nearest = squared < nearest ? squared : nearest;
        }
        farthest = fmaxf(farthest, nearest);
    }
    return sqrtf(farthest);
}

static float longest_side(cloud mesh)
{
    float longest = 0;
    for (int axis = 0; axis < 3; axis++) {
        float low = INFINITY;
        float high = -INFINITY;
        for (size_t i = 0; i < mesh.count; i++) {
            low = fminf(low, mesh.points[i][axis]);
            high = fmaxf(high, mesh.points[i][axis]);
        }
        longest = fmaxf(longest, high - low);
    }
    return longest;
}

static void assert_matches(const fln_asset *asset, int32_t clip, double time, cloud wanted)
{
    SCRATCH_BUFFER(posed, test_context);
    posed_vertices(asset, asset->clip_count ? asset->clips[clip] : NULL, time, &posed);
    const float gap =
        fmaxf(farthest_from(cloud_of(&posed), wanted), farthest_from(wanted, cloud_of(&posed)));
    ck_assert_float_lt(gap / longest_side(wanted), 0.001F);
}

TEST_EACH(test_a_file_and_its_glb_match_the_mesh_that_its_program_posed, COUNT_OF(references))
{
    SCRATCH_ARENA(scratch, test_context);
    SCRATCH_BUFFER(wanted, test_context);
    const struct reference *row = &references[_i];
    const char *path = asset_path(arena_format(&scratch, "fbx/%s.fbx", row->file));
    if (!path) {
        return;
    }
    const bool from_max = strstr(row->file, "max_");
    read_obj(asset_path(arena_format(&scratch, "fbx/reference/%s.obj", row->mesh)), from_max,
             &wanted);
    fln_asset *asset = load_file(path);
    const int32_t clip = row->clip ? asset_find_clip(asset, row->clip, &test_error) : 0;
    const double start = asset->clip_count ? asset->clips[clip]->start : 0;
    const double time = row->frame / (from_max ? 30 : 24) - start;
    assert_matches(asset, clip, time, cloud_of(&wanted));

    ck_assert_msg(gltf_write_asset(asset, NULL, 0, scratch_path("out.glb"), NULL, &test_error),
                  "%s", test_error.message);
    fln_asset *converted = load_file(scratch_path("out.glb"));
    assert_matches(converted, clip, time, cloud_of(&wanted));
    api.asset->release(converted);
    api.asset->release(asset);
}
