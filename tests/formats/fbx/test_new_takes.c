/* Adds made-up clips to FBX files as new takes, and reads them back. */
#include "formats/fbx/scenes.h"
#include "formats/fbx/write.h"
#include "model/transform.h"

#include <stdio.h>

enum { FPS = 30, KEYS = 4, BONES = 3, TANGENTS = 3 };

static const double key_times[KEYS] = {0, 0.21, 0.5, 1};
static const char *const bone_names[BONES] = {"Hips", "Arm", "Hand"};

static float random_number(uint32_t *seed)
{
    *seed = *seed * 1664525U + 1013904223U;
    return (float)(*seed >> 8) / (1 << 23) - 1;
}

/* Three nested models with every part of a transform set, and a tip. */
static fln_asset *load_arm(int order, int inheritance, const char *settings, const char *scaling)
{
    char properties[900];
    test_scene scene = scene_start(settings);
    int parent = 0;
    (void)snprintf(properties, sizeof properties,
                   "%s" P("RotationOrder", "%d") P("InheritType", "%d") P("Lcl Scaling", "%s"),
                   ROTATION_ACTIVE P("PreRotation", "10,-70,30") P("PostRotation", "5,15,100")
                       P("RotationPivot", ".1,.2,.3") P("RotationOffset", ".2,0,.1")
                           P("ScalingPivot", ".3,.1,0") P("ScalingOffset", "0,.1,.2")
                               P("Lcl Translation", "0,.4,0") P("Lcl Rotation", "20,30,40"),
                   order, inheritance, scaling);
    for (int i = 0; i < BONES; i++) {
        parent = scene_model(&scene, bone_names[i], parent, properties);
    }
    scene_model(&scene, "Tip", parent, P("Lcl Translation", "0,1,0"));
    return scene_load(&scene);
}

static void random_value(uint32_t *seed, const fln_transform *rest, uint32_t channel, float *value)
{
    const float growth = 1 + 0.3F * random_number(seed);
    for (int i = 0; i < (channel == FLN_CHANNEL_ROTATION ? 4 : 3); i++) {
        value[i] = channel == FLN_CHANNEL_SCALE ? rest->scale[i] * growth : random_number(seed);
    }
    if (channel == FLN_CHANNEL_ROTATION) {
        quat_normalize(value);
    }
}

/* Each channel of each bone has random keys, or none. */
static fln_clip *random_clip(const fln_rig *rig, uint32_t seed, uint32_t interpolation)
{
    const size_t stride = interpolation == FLN_INTERPOLATION_CUBIC ? TANGENTS : 1;
    float values[3 * BONES][4 * KEYS * TANGENTS] = {0};
    fln_track tracks[3 * BONES];
    uint32_t count = 0;
    for (uint32_t i = 0; i < 3 * BONES; i++) {
        const int32_t bone = rig_lookup(rig, bone_names[i / 3]);
        const uint32_t width = i % 3 == FLN_CHANNEL_ROTATION ? 4 : 3;
        for (size_t key = 0; key < KEYS; key++) {
            random_value(&seed, &rig->rest[bone], i % 3,
                         &values[i][(key * stride + stride / 2) * width]);
        }
        tracks[count] = (fln_track){sizeof(fln_track), bone,     i % 3, interpolation, width, KEYS,
                                    key_times,         values[i]};
        count += random_number(&seed) > -0.4F;
    }
    const fln_clip_desc desc = {sizeof desc, count, "New", tracks, .duration = 1, .fps = FPS};
    fln_clip *clip = clip_create(rig, &desc, &test_error);
    ck_assert_msg(clip, "%s", test_error.message);
    return clip;
}

static fln_asset *add_and_load(const fln_asset *asset, const fln_clip *clip, write_options options)
{
    fln_clip *nothing = clip_derive(clip, 0, &test_error);
    const fbx_baked_clip baked = {clip, nothing};
    const char *path = scratch_path("out.fbx");
    ck_assert_msg(fbx_write(asset, &baked, 1, &options, path, NULL, &test_error), "%s",
                  test_error.message);
    object_release(nothing);
    return load_file(path);
}

static void assert_same_motion(const fln_asset *asset, const fln_clip *clip,
                               const fln_asset *result)
{
    ck_assert_double_eq(result->clips[0]->fps, FPS);
    ck_assert(result->clips[0]->was_added);
    for (int frame = 0; frame <= FPS; frame++) {
        const double time = (double)frame / FPS;
        const matrix wanted = posed_matrix(asset, clip, time, "Tip");
        const matrix got = posed_matrix(result, result->clips[0], time, "Tip");
        ck_assert_double_lt(matrix_difference(&wanted, &got), 1e-4);
    }
}

TEST_EACH(test_a_new_take_is_right_under_every_order_inheritance_unit_and_axis, 18)
{
    static const char *const settings[] = {"",
                                           P("UnitScaleFactor", "2.54") P("UpAxis", "2")
                                               P("FrontAxis", "1") P("FrontAxisSign", "-1"),
                                           P("CoordAxisSign", "-1")};
    fln_asset *asset = load_arm(_i % 6, _i / 6, settings[_i / 2 % 3], "1.2,1.2,1.2");
    fln_clip *clip = random_clip(asset->rig, 77U * (uint32_t)_i, (uint32_t)_i % 3);
    fln_asset *result = add_and_load(asset, clip, (write_options){0});
    assert_same_motion(asset, clip, result);
    api.asset->release(result);
    object_release(clip);
    api.asset->release(asset);
}

TEST_EACH(test_helper_bones_are_folded_into_their_models_or_kept_in_a_new_skeleton, 4)
{
    fln_asset *asset = load_arm(0, _i % 2 * 2, "", "1,1.3,0.8");
    fln_asset from_arrays = *asset;
    from_arrays.source = NULL;
    fln_clip *clip = random_clip(asset->rig, 5, FLN_INTERPOLATION_LINEAR);
    fln_asset *result =
        add_and_load(_i < 2 ? asset : &from_arrays, clip, (write_options){.animation_only = true});
    ck_assert_uint_eq(result->rig->bone_count, BONES + 3);
    assert_same_motion(asset, clip, result);
    api.asset->release(result);
    object_release(clip);
    api.asset->release(asset);
}

TEST(test_morph_weights_become_the_percentages_of_their_channels)
{
    test_scene scene = scene_start("");
    const int mesh = scene_triangle(&scene, scene_model(&scene, "Face", 0, ""));
    const int deformer = scene_object(&scene, "Deformer", "", "BlendShape", mesh, "");
    const int smile = scene_object(&scene, "Deformer", "Smile", "BlendShapeChannel", deformer,
                                   "FullWeights: *2 {\na: 40,100\n}");
    const int blink = scene_object(&scene, "Deformer", "Blink", "BlendShapeChannel", deformer, "");
    for (int i = 0; i < 3; i++) {
        scene_object(&scene, "Geometry", "", "Shape", i < 2 ? smile : blink,
                     "Indexes: *1 {\na: 0\n}\nVertices: *3 {\na: 0,2,0\n}");
    }
    fln_asset *asset = scene_load(&scene);
    static const double times[KEYS] = {0, 0.2, 0.5, 1};
    static const float weights[KEYS][3] = {{0, 0, 1}, {1, 0, 0.5F}, {0.25F, 0.75F, 0}, {0, 1, 0}};
    const fln_track track = {sizeof track, 0, FLN_CHANNEL_MORPH, 0, 3, KEYS, times, weights[0]};
    const fln_clip_desc desc = {sizeof desc, 1, "Say \"hi\"", &track, .duration = 1, .fps = FPS};
    fln_clip *clip = clip_create(asset->rig, &desc, &test_error);
    fln_asset *result = add_and_load(asset, clip, (write_options){0});
    ck_assert_str_eq(result->clips[0]->name, desc.name);
    for (int frame = 0; frame <= FPS; frame++) {
        float wanted[3];
        float got[3];
        track_sample(&track, (double)frame / FPS, wanted);
        track_sample(clip_find_track(result->clips[0], 0, FLN_CHANNEL_MORPH), (double)frame / FPS,
                     got);
        ASSERT_NEAR(got, wanted[0], wanted[1], wanted[2]);
    }
    api.asset->release(result);
    object_release(clip);
    api.asset->release(asset);
}
