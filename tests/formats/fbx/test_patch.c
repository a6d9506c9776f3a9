/* Writes made-up simulated tracks into FBX files, and reads them back. */
#include "bake/rebake.h"
#include "base/context.h"
#include "formats/fbx/scenes.h"
#include "formats/fbx/take.h"
#include "formats/fbx/write.h"
#include "model/bake_history.h"
#include "model/transform.h"
#include "support/faults.h"

#include <stdio.h>
#include <unistd.h>

enum { FRAMES = 24 };

typedef struct bake {
    fln_clip *simulated;
    fln_clip *whole;
    bool between_frames;
} bake;

/* Spins `bone` about a fixed axis for a second, with `spans` + 1 keys. */
static bake spin(const fln_clip *clip, const char *bone, vec3 axis, float degrees, uint32_t spans)
{
    double times[FRAMES + 1];
    versor rotations[FRAMES + 1];
    for (uint32_t i = 0; i <= spans; i++) {
        times[i] = (double)i / spans;
        glm_quatv(rotations[i], glm_rad(degrees) * (float)times[i], axis);
    }
    const fln_track track = {sizeof track,
                             rig_lookup(clip->rig, bone),
                             FLN_CHANNEL_ROTATION,
                             FLN_INTERPOLATION_LINEAR,
                             4,
                             spans + 1,
                             times,
                             (float *)rotations};
    const fln_clip_desc desc = {sizeof desc, 1, clip->name, &track, .duration = 1};
    bake made = {clip_create(clip->rig, &desc, &test_error)};
    ck_assert_msg(made.simulated, "%s", test_error.message);
    made.whole = rebake_result(clip, made.simulated, &test_error);
    return made;
}

static bake tumble(const fln_clip *clip, const char *bone)
{
    return spin(clip, bone, (vec3){1, 2, 3}, 700, FRAMES);
}

static void release_bake(bake made)
{
    object_release(made.whole);
    object_release(made.simulated);
}

static bool write_bake(const fln_asset *asset, bake made)
{
    const fbx_baked_clip clip = {made.whole, made.simulated, .between_frames = made.between_frames};
    return fbx_write(asset, &clip, 1, &(write_options){0}, scratch_path("out.fbx"), NULL,
                     &test_error);
}

static fln_asset *write_and_load(const fln_asset *asset, bake made)
{
    ck_assert_msg(write_bake(asset, made), "%s", test_error.message);
    return load_file(scratch_path("out.fbx"));
}

/* The greatest difference in the tip's matrix, at `steps` + 1 times. */
static double tip_difference(const fln_asset *asset, const fln_clip *clip, const fln_asset *other,
                             const fln_clip *other_clip, int steps)
{
    double worst = 0;
    for (int step = 0; step <= steps; step++) {
        const matrix a = posed_matrix(asset, clip, (double)step / steps, "Tip");
        const matrix b = posed_matrix(other, other_clip, (double)step / steps, "Tip");
        worst = fmax(worst, matrix_difference(&a, &b));
    }
    return worst;
}

/* Also releases the asset and the bake. */
static void assert_survives(fln_asset *asset, bake made, int steps, double tolerance)
{
    fln_asset *result = write_and_load(asset, made);
    ck_assert_double_lt(tip_difference(asset, made.whole, result, result->clips[0], steps),
                        tolerance);
    api.asset->release(result);
    release_bake(made);
    api.asset->release(asset);
}

typedef struct tail_scene {
    test_scene scene;
    int tail;
    int take;
    int layer;
} tail_scene;

static tail_scene make_tail(const char *settings, const char *hips_properties,
                            const char *tail_properties)
{
    tail_scene made = {scene_start(settings)};
    const int hips = scene_model(&made.scene, "Hips", 0, hips_properties);
    made.tail = scene_model(&made.scene, "Tail", hips, tail_properties);
    scene_model(&made.scene, "Tip", made.tail, P("Lcl Translation", "0,1,0"));
    made.take = scene_take(&made.scene, "Take", 0.5, 1.5);
    made.layer = scene_layer(&made.scene, made.take, "");
    scene_ramp(&made.scene, made.layer, hips, "Lcl Rotation", (double[]){0, 0, 0},
               (double[]){0, 90, 0});
    return made;
}

static fln_asset *load_tail(const char *settings, const char *hips, const char *tail)
{
    tail_scene made = make_tail(settings, hips, tail);
    return scene_load(&made.scene);
}

/* The number of keys in the X angle's curve, and the greatest step between keys of any angle. */
static double largest_euler_step(uint32_t *key_count)
{
    SCRATCH_ARENA(scratch, test_context);
    size_t size;
    const char *bytes = file_bytes(&scratch, scratch_path("out.fbx"), &size);
    fbx_scene scene;
    fbx_take take;
    fbx_channel channel;
    double largest = 0;
    ck_assert(fbx_scene_read(&scratch, bytes, size, &scene, &test_error));
    ck_assert(fbx_take_open(&scratch, &scene, 0, &take, &test_error));
    ck_assert(
        fbx_channel_read(&take, scene.models[1].object, "Lcl Rotation", &channel, &test_error));
    *key_count = channel.inputs->curves->key_count;
    for (int axis = 0; axis < 3; axis++) {
        const fbx_curve *angle = &channel.inputs->curves[axis];
        for (uint32_t i = 1; i < angle->key_count; i++) {
            largest = fmax(largest, fabs(angle->keys[i].value - angle->keys[i - 1].value));
        }
    }
    return largest;
}

TEST_EACH(test_angles_follow_the_bones_order_pivots_and_pre_rotation_without_a_flip, 6)
{
    char properties[600];
    uint32_t key_count;
    (void)snprintf(properties, sizeof properties, "%s" P("RotationOrder", "%d"),
                   ROTATION_ACTIVE P("PreRotation", "10,-70,30") P("PostRotation", "5,15,100")
                       P("RotationPivot", "1,2,3") P("Lcl Translation", "0,4,0"),
                   _i);
    fln_asset *asset = load_tail(P("UnitScaleFactor", "2.54"), "", properties);
    assert_survives(asset, tumble(asset->clips[0], "Tail"), FRAMES, 1e-5);
    ck_assert_double_lt(largest_euler_step(&key_count), 90);
}

TEST_EACH(test_a_top_level_bone_is_written_in_the_files_axes, 2)
{
    fln_asset *asset = load_tail(_i ? P("CoordAxisSign", "-1")
                                    : P("UpAxis", "2") P("FrontAxis", "1") P("FrontAxisSign", "-1"),
                                 P("Lcl Translation", "1,2,3"), "");
    assert_survives(asset, tumble(asset->clips[0], "Hips"), FRAMES, 1e-5);
}

TEST(test_a_bone_under_a_helper_is_written_to_its_own_model)
{
    fln_asset *asset = load_tail("", P("Lcl Scaling", "1,2,3"),
                                 P("InheritType", "2") P("Lcl Translation", "0,1,0"));
    ck_assert_uint_eq(asset->rig->bone_count, 4);
    assert_survives(asset, tumble(asset->clips[0], "Tail"), FRAMES, 1e-5);
}

/* Stretches and squashes "Tail" for a second. */
static bake squash(const fln_clip *clip)
{
    const double times[] = {0, 0.5, 1};
    const float scales[] = {1, 1, 1, 0.8F, 1.5F, 0.8F, 1.1F, 0.8F, 1.1F};
    const fln_track track = {sizeof track,
                             rig_lookup(clip->rig, "Tail"),
                             FLN_CHANNEL_SCALE,
                             FLN_INTERPOLATION_LINEAR,
                             3,
                             3,
                             times,
                             scales};
    const fln_clip_desc desc = {sizeof desc, 1, clip->name, &track, .duration = 1};
    bake made = {clip_create(clip->rig, &desc, &test_error)};
    made.whole = rebake_result(clip, made.simulated, &test_error);
    return made;
}

/* The tail has a scaling pivot, and a bent child that inherits scale in that mode. */
static tail_scene make_bent_tail(int inheritance)
{
    char properties[200];
    tail_scene made = {scene_start("")};
    made.tail = scene_model(&made.scene, "Tail", 0, P("ScalingPivot", "1,2,3"));
    (void)snprintf(properties, sizeof properties,
                   P("InheritType", "%d") P("Lcl Translation", "0,1,0") P("Lcl Rotation", "0,0,40"),
                   inheritance);
    const int bend = scene_model(&made.scene, "Bend", made.tail, properties);
    scene_model(&made.scene, "Tip", bend, properties);
    made.take = scene_take(&made.scene, "Take", 0.5, 1.5);
    made.layer = scene_layer(&made.scene, made.take, "");
    return made;
}

TEST_EACH(test_a_baked_scale_reaches_the_children_however_they_inherited_it, 3)
{
    tail_scene made = make_bent_tail(_i);
    fln_asset *asset = scene_load(&made.scene);
    const bake baked = squash(asset->clips[0]);
    fln_asset *result = write_and_load(asset, baked);
    ck_assert_uint_eq(result->rig->bone_count, asset->rig->bone_count);
    ck_assert_double_eq(
        tip_difference(asset, asset->clips[0], result, clip_unbaked(result->clips[0]), FRAMES), 0);
    api.asset->release(result);
    assert_survives(asset, baked, FRAMES, 1e-5);
}

TEST(test_a_child_keeps_its_inheritance_if_another_take_depends_on_it)
{
    tail_scene made = make_bent_tail(2);
    scene_ramp(&made.scene, scene_layer(&made.scene, scene_take(&made.scene, "Other", 0, 1), ""),
               made.tail, "Lcl Scaling", (double[]){1, 1, 1}, (double[]){2, 2, 2});
    fln_asset *asset = scene_load(&made.scene);
    const bake baked = squash(asset->clips[0]);
    fln_asset *result = write_and_load(asset, baked);
    ck_assert_double_lt(tip_difference(asset, asset->clips[1], result, result->clips[1], FRAMES),
                        1e-5);
    api.asset->release(result);
    release_bake(baked);
    api.asset->release(asset);
}

TEST_EACH(test_upper_layers_no_longer_scale_a_baked_bone, 2)
{
    tail_scene made = make_bent_tail(1);
    const int upper =
        scene_layer(&made.scene, made.take,
                    _i ? P("ScaleAccumulationMode", "1") : P("ScaleAccumulationMode", "0"));
    scene_ramp(&made.scene, upper, made.tail, "Lcl Scaling", (double[]){1, 1, 1},
               (double[]){2, 3, 2});
    fln_asset *asset = scene_load(&made.scene);
    assert_survives(asset, squash(asset->clips[0]), FRAMES, 1e-5);
}

TEST(test_a_bone_that_does_not_inherit_scale_gets_its_parents_back)
{
    fln_asset *asset = load_tail("", P("Lcl Scaling", "2,2,2"), P("InheritType", "2"));
    assert_survives(asset, squash(asset->clips[0]), FRAMES, 1e-5);
}

static const float gimbal_misses[] = {0, 0.001F, 0.02F, 0.1F};

TEST_EACH(test_near_gimbal_lock_even_keys_stray_by_less_than_half_a_frames_turn, 3)
{
    uint32_t key_count;
    fln_asset *asset = load_tail("", "", "");
    const bake made =
        spin(asset->clips[0], "Tail", (vec3){gimbal_misses[_i + 1], 1, 0}, 340, FRAMES);
    assert_survives(asset, made, 60, (double)glm_rad(340.0F / FRAMES / 2));
    largest_euler_step(&key_count);
    ck_assert_uint_eq(key_count, FRAMES + 1);
}

TEST_EACH(test_keys_between_frames_stop_a_wobble_near_gimbal_lock, 4)
{
    fln_asset *asset = load_tail("", "", "");
    bake made = spin(asset->clips[0], "Tail", (vec3){gimbal_misses[_i], 1, 0}, 340, FRAMES);
    made.between_frames = true;
    assert_survives(asset, made, 60, (double)glm_rad(1));
}

TEST_EACH(test_reduced_keys_gain_only_the_frames_that_euler_angles_need, 2)
{
    uint32_t key_count;
    fln_asset *asset = load_tail("", "", "");
    assert_survives(asset, spin(asset->clips[0], "Tail", (vec3){1, (float)_i, 0}, 80, 1), FRAMES,
                    1e-4);
    largest_euler_step(&key_count);
    ck_assert_uint_eq(key_count, _i ? FRAMES + 1 : 2);
}

TEST(test_upper_layers_no_longer_turn_a_baked_bone)
{
    tail_scene made = make_tail("", "", "");
    const int upper = scene_layer(&made.scene, made.take, P("Weight", "50"));
    scene_ramp(&made.scene, upper, made.tail, "Lcl Rotation", (double[]){9, 9, 9},
               (double[]){50, 0, 0});
    scene_ramp(&made.scene, upper, made.tail, "Lcl Translation", (double[]){0, 0, 0},
               (double[]){1, 0, 0});
    fln_asset *asset = scene_load(&made.scene);
    assert_survives(asset, tumble(asset->clips[0], "Tail"), FRAMES, 1e-5);
}

/* The tail has keys from 0 to 2 s in two layers, and the take runs from 0.5 to 1.5 s. */
static const char *save_layered_tail(int blend_mode)
{
    static const char *const axes[] = {"d|X", "d|Y", "d|Z"};
    char properties[200];
    tail_scene made = make_tail("", "", "");
    (void)snprintf(properties, sizeof properties, P("Weight", "50") P("BlendMode", "%d"),
                   blend_mode);
    const int layers[] = {made.layer, scene_layer(&made.scene, made.take, properties)};
    for (int i = 0, driver = 0; i < 6; i++) {
        driver =
            i % 3 ? driver : scene_driver(&made.scene, layers[i / 3], made.tail, "Lcl Rotation");
        scene_curve(&made.scene, driver, axes[i % 3],
                    (test_curve){3, {0, 1, 2}, {10.0 * i, -20, 40}, CUBIC, {30, -15}});
    }
    return scene_save(&made.scene, "layered.fbx");
}

static void tail_angles(const char *path, double time, double degrees[3])
{
    SCRATCH_ARENA(scratch, test_context);
    size_t size;
    const char *bytes = file_bytes(&scratch, path, &size);
    fbx_scene scene;
    fbx_take take;
    fbx_motion motion;
    fbx_parts parts;
    ck_assert(fbx_scene_read(&scratch, bytes, size, &scene, &test_error));
    ck_assert(fbx_take_open(&scratch, &scene, 0, &take, &test_error));
    ck_assert(fbx_motion_read(&take, &scene.models[1], &motion, &test_error));
    fbx_motion_sample(&motion, time, &parts);
    memcpy(degrees, parts.values[FBX_ROTATION], sizeof parts.values[FBX_ROTATION]);
}

TEST_EACH(test_motion_outside_the_take_or_the_range_stays_in_every_layer, 6)
{
    const char *source = save_layered_tail(_i % 3);
    fln_asset *asset = load_file(source);
    const bake made = tumble(asset->clips[0], "Tail");
    const int skipped = _i < 3 ? 0 : 6;
    const fbx_baked_clip clip = {made.whole, made.simulated, {skipped / 24.0, skipped / 24.0}};
    const char *output = scratch_path("out.fbx");
    ck_assert(fbx_write(asset, &clip, 1, &(write_options){0}, output, NULL, &test_error));
    fln_asset *result = load_file(output);
    for (int frame = -12; frame <= 36; frame++) {
        const double time = frame / 24.0;
        double before[3];
        double after[3];
        tail_angles(source, 0.5 + time, before);
        tail_angles(output, 0.5 + time, after);
        const matrix wanted = posed_matrix(asset, made.whole, time, "Tip");
        const matrix got = posed_matrix(result, result->clips[0], time, "Tip");
        if (frame >= skipped && frame <= 24 - skipped) {
            ck_assert_double_lt(matrix_difference(&wanted, &got), 1e-5);
        } else {
            ASSERT_NEAR(after, before[0], before[1], before[2]);
        }
    }
    ck_assert_double_eq(
        tip_difference(asset, asset->clips[0], result, clip_unbaked(result->clips[0]), FRAMES), 0);
    api.asset->release(result);
    release_bake(made);
    api.asset->release(asset);
}

TEST(test_a_take_that_shared_the_bones_curves_keeps_them)
{
    tail_scene made = make_tail("", "", "");
    const int driver = scene_ramp(&made.scene, made.layer, made.tail, "Lcl Rotation",
                                  (double[]){0, 0, 0}, (double[]){50, 0, 0});
    scene_link(&made.scene, driver,
               scene_layer(&made.scene, scene_take(&made.scene, "Other", 0, 1), ""), NULL);
    fln_asset *asset = scene_load(&made.scene);
    const bake baked = tumble(asset->clips[0], "Tail");
    fln_asset *result = write_and_load(asset, baked);
    ck_assert_double_eq(tip_difference(asset, asset->clips[1], result, result->clips[1], FRAMES),
                        0);
    ck_assert_int_eq(clip_bone_state(result->clips[0], 1), BONE_BAKED);
    ck_assert_int_eq(clip_bone_state(result->clips[1], 1), BONE_NOT_BAKED);
    ck_assert_double_eq(
        tip_difference(asset, asset->clips[0], result, clip_unbaked(result->clips[0]), FRAMES), 0);
    api.asset->release(result);
    assert_survives(asset, baked, FRAMES, 1e-5);
}

TEST(test_a_take_with_no_layer_gains_one)
{
    test_scene scene = scene_start("");
    scene_model(&scene, "Tip", 0, "");
    scene_take(&scene, "Empty", 0, 1);
    fln_asset *asset = scene_load(&scene);
    assert_survives(asset, tumble(asset->clips[0], "Tip"), FRAMES, 1e-5);
}

TEST(test_a_bake_past_the_nodes_limits_warns)
{
    fln_asset *asset = load_tail("", "", ROTATION_ACTIVE P("RotationMaxZ", "1"));
    assert_survives(asset, tumble(asset->clips[0], "Tail"), FRAMES, 1e-5);
    ASSERT_CONTAINS(test_log(), "\"Tail\" past the limits");
}

/* A character, and a bake that is bound for a clip's file whose "rig:hips" has these properties,
 * and whose "rig:tail" has those; with NULL, it has no tail. */
static bake bake_for_clip_file(fln_asset **character, const char *tail_properties)
{
    test_scene scene = scene_start(P("UnitScaleFactor", "1"));
    const int hips =
        scene_model(&scene, "rig:hips", scene_model(&scene, "Armature.001", 0, ""), "");
    if (tail_properties) {
        const int tail = scene_model(&scene, "rig:tail", hips, tail_properties);
        scene_model(&scene, "Tip", tail, P("Lcl Translation", "0,100,0"));
    }
    scene_ramp(&scene, scene_layer(&scene, scene_take(&scene, "Take", 0.5, 1.5), ""), hips,
               "Lcl Rotation", (double[]){0, 0, 0}, (double[]){0, 90, 0});
    fln_asset *clips = load_file(scene_save(&scene, "clip.fbx"));
    *character = load_tail("", "", P("Lcl Translation", "0,0,1"));
    const bake made = tumble((*character)->clips[0], "Tail");
    ck_assert(clip_set_origin(made.whole, clips->source, 0, &test_error));
    api.asset->release(clips);
    return made;
}

TEST_EACH(test_a_clips_file_is_patched_by_name_and_gains_the_bones_that_it_lacks, 2)
{
    fln_asset *character;
    const bake made = bake_for_clip_file(&character, _i ? NULL : P("Lcl Translation", "0,0,100"));
    assert_survives(character, made, FRAMES, 1e-5);
}

TEST(test_a_clips_file_with_other_bone_axes_gives_way_to_the_character_unless_it_is_asked_for)
{
    fln_asset *character;
    const bake made = bake_for_clip_file(&character, P("Lcl Translation", "100,0,0"));
    const fbx_baked_clip clip = {made.whole, made.simulated, .between_frames = made.between_frames};
    ck_assert(!fbx_write(character, &clip, 1, &(write_options){.into = INTO_CLIP},
                         scratch_path("out.fbx"), NULL, &test_error));
    ASSERT_CONTAINS(test_error.message, "clip.fbx: the character's bone \"Tail\" has other axes");
    ck_assert_int_ne(access(scratch_path("out.fbx"), F_OK), 0);

    fln_asset *result = write_and_load(character, made);
    ck_assert_str_eq(result->clips[1]->name, "Take");
    ck_assert_double_lt(tip_difference(character, made.whole, result, result->clips[1], FRAMES),
                        1e-5);
    api.asset->release(result);
    release_bake(made);
    api.asset->release(character);
}

TEST_EACH(test_each_allocation_may_fail, 4)
{
    static const write_options options[] = {
        {0}, {0}, {.into = INTO_CHARACTER}, {.animation_only = true}};
    test_heap memory;
    fln_context *plain = test_context;
    test_context = heap_context(&memory);
    fln_asset *asset = _i ? NULL : load_file(source_path("fixtures/dancer.fbx"));
    const bake made = _i ? bake_for_clip_file(&asset, NULL) : tumble(asset->clips[0], "Head");
    const long live = memory.held;
    long failures = 0;
    const fbx_baked_clip clip = {made.whole, made.simulated, .between_frames = made.between_frames};
    const char *path = scratch_path("out.fbx");
    /* A sanitized build allocates each record alone, so the large file skips some late ones. */
    memory.countdown = 0;
    while (!fbx_write(asset, &clip, 1, &options[_i], path, NULL, &test_error)) {
        ck_assert_int_eq(test_error.code, FLN_ERROR_MEMORY);
        ck_assert_int_eq(memory.held, live);
        ck_assert_int_ne(access(path, F_OK), 0);
        failures += 1 + (_i ? 0 : failures / 128 * 16);
        memory.countdown = failures;
    }
    ck_assert_int_gt(failures, 5);
    ck_assert_int_ge(memory.countdown, 0);
    release_bake(made);
    api.asset->release(asset);
    api.context->release(test_context);
    test_context = plain;
}
