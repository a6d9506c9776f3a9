#include "bake/hanging_chain.h"

#define UNSIMULATED ", \"weight\": 0, \"radius\": 0.01"

static void pass_by(double time, fln_transform *bones)
{
    bones[HIPS].translation[0] = (float)(3 * time);
}

/* The ball is met halfway between frames 10 and 11, by the middle of the third bone. */
TEST(test_penetration_is_found_between_keys_and_between_joints)
{
    const fln_baked *baked =
        bake(clip_at_30(pass_by, 20),
             RECIPE(UNSIMULATED, PLAYED_ONCE
                    ", \"colliders\": [{\"shape\": \"plane\"}, {\"shape\": \"sphere\", \"name\": "
                    "\"ball\", \"offset\": [1.05, 0.75, 0.025], \"radius\": 0.03}], \"quality\": "
                    "{\"penetration_between\": 0.01}"));
    const json_t *worst = json_object_get(report_on(baked), "penetration_between");
    ck_assert_double_eq(finding(baked, "penetration", "value"), 0);
    ck_assert_double_eq_tol(finding(baked, "penetration_between", "value"), 0.03 + 0.01 - 0.025,
                            0.0011);
    ck_assert_double_eq_tol(finding(baked, "penetration_between", "time"), 0.35, 0.003);
    ck_assert_str_eq(json_string_value(json_object_get(worst, "bone")), "Chain2");
    ck_assert_str_eq(json_string_value(json_object_get(worst, "collider_name")), "ball");
    ck_assert_double_eq(finding(baked, "penetration_between", "collider"), 1);
    ck_assert(json_is_false(json_object_get(report_on(baked), "passed")));
}

static void kick_out(double time, fln_transform *bones)
{
    set_rotation(&bones[LEG], 0, 70 * sin(1.5 * TURN * time));
}

#define KICKED(keys)                                                                               \
    RECIPE(", \"gravity\": [0, -9.81, 0]",                                                         \
           ", \"colliders\": [{\"shape\": \"capsule\", \"bone\": \"Leg\", \"offset\": [0, -0.3, "  \
           "-0.09], \"radius\": 0.06, \"length\": 0.3}]"                                           \
           ", \"bake\": {\"loop\": \"off\", \"fps\": 24, \"contact_keys\": " keys "}")

TEST(test_contact_keys_keep_interpolation_out_of_colliders)
{
    const fln_clip *clip = clip_at_30(kick_out, 41);
    const fln_baked *plain = bake(clip, KICKED("false"));
    ck_assert_uint_eq(simulated_tracks(plain).tracks[0].key_count, 33);
    ck_assert_double_gt(finding(plain, "penetration_between", "value"), 0.002);
    ck_assert_double_gt(finding(plain, "penetration_between", "limit"), 0.01);
    const fln_baked *mended = bake(clip, KICKED("true"));
    ck_assert_double_lt(finding(mended, "penetration_between", "value"), 0.001);
    ck_assert_double_eq_tol(finding(mended, "penetration_between", "limit"), 0.001, 1e-9);
    for (int frame = 0; frame < 33; frame++) {
        ck_assert_double_eq(
            rotations_apart(baked_at(plain, frame / 24.0), baked_at(mended, frame / 24.0)), 0);
    }
}

static void sway_and_twist(double time, fln_transform *bones)
{
    sway(time, bones);
    set_rotation(&bones[CHAIN], 1, time);
}

TEST(test_the_gap_that_a_bones_own_keys_have_at_the_seam_is_not_the_bakes)
{
    const fln_baked *baked = bake(clip_at_30(sway_and_twist, 31),
                                  RECIPE(", \"stiffness\": 1", ", \"bake\": {\"loop\": \"on\"}"));
    ck_assert_double_eq_tol(rotations_apart(baked_at(baked, 0), baked_at(baked, 1)), 1, 0.01);
    ck_assert_double_eq(finding(baked, "seam_angle", "passed"), true);
}

static void tremble(double time, fln_transform *bones)
{
    bones[HIPS].translation[0] = lround(time * 30) % 2 ? 0.01F : -0.01F;
}

TEST(test_shaking_on_successive_frames_is_jitter)
{
    ck_assert_double_gt(finding(bake(clip_at_30(tremble, 30), RECIPE("", "")), "jitter", "value"),
                        5);
    ck_assert_double_eq(finding(bake(clip_at_30(sway, 30), RECIPE("", "")), "jitter", "value"), 0);
}

/* Gravity holds the chain straight out, and its weight comes on within one frame. */
TEST(test_snap_of_a_quarter_turn_is_measured_and_judged_by_the_recipes_limit)
{
    const fln_baked *baked = bake(
        clip_at_30(stand_still, 30),
        RECIPE(", \"stiffness\": 0, \"gravity\": [10, 0, 0], "
               "\"over_time\": {\"weight\": [[0.5, 0], [0.52, 1]]}",
               ", \"bake\": {\"loop\": \"off\", \"warm_up\": 10}, \"quality\": {\"flip\": 45}"));
    ck_assert_double_eq_tol(finding(baked, "flip", "value"), 90, 0.1);
    ck_assert_double_eq(finding(baked, "flip", "frame"), 16);
    ck_assert_double_eq(finding(baked, "flip", "passed"), false);
    const json_t *run = json_array_get(json_object_get(report_on(baked), "failures"), 0);
    ck_assert_str_eq(json_string_value(json_object_get(run, "check")), "flip");
    ck_assert_int_eq(json_integer_value(json_object_get(run, "first_frame")), 16);
    ck_assert_int_eq(json_integer_value(json_object_get(run, "last_frame")), 16);
}

/* The hips fork, and swing far between two keys. */
static void spin(double time, fln_transform *bones)
{
    bones[CHAIN].translation[0] = 0.2F;
    bones[LEG].translation[0] = -0.2F;
    bones[ROOT].translation[2] = (float)(0.5 * sin(2 * TURN * time));
}

TEST(test_a_fork_does_not_stretch_between_keys)
{
    const fln_baked *baked =
        bake(clip_at_30(spin, 31), "{\"chains\": [{\"root\": \"Hips\"}], \"bake\": {\"fps\": 10}}");
    double most = 0;
    for (int probe = 0; probe <= 1000; probe++) {
        const pose posed = baked_at(baked, probe / 1000.0);
        for (int bone = LEG; bone <= CHAIN; bone++) {
            const float *offset = posed.bones[bone].translation;
            most = fmax(most, fabs(hypotf(hypotf(offset[0], offset[1]), offset[2]) / 0.2 - 1));
        }
    }
    ck_assert_double_lt(most, 1e-6);
    ck_assert_double_eq(finding(baked, "stretch", "value"), 0);
    ck_assert_double_gt(finding(baked, "flip", "value"), 10);
}

static void shake_up_and_down(double time, fln_transform *bones)
{
    bones[ROOT].translation[0] = (float)(0.1 * sin(3 * TURN * time));
    bones[ROOT].translation[1] = (float)(0.1 * sin(2 * TURN * time));
}

static double bone_length(const pose *posed, int end)
{
    float joints[2][3];
    joint_position(posed, end - 1, joints[0]);
    joint_position(posed, end, joints[1]);
    return hypotf(hypotf(joints[1][0] - joints[0][0], joints[1][1] - joints[0][1]),
                  joints[1][2] - joints[0][2]);
}

TEST(test_the_stretch_that_a_recipe_asks_for_passes)
{
    const fln_baked *baked =
        bake(clip_at_30(shake_up_and_down, 31), RECIPE(", \"stretch\": 0.6", ""));
    double longest = 0;
    for (int frame = 0; frame <= 30; frame++) {
        const pose posed = baked_at(baked, frame / 30.0);
        longest = fmax(longest, bone_length(&posed, CHAIN + 1));
    }
    ck_assert_double_gt(longest, 0.11);
    ck_assert_double_lt(finding(baked, "stretch", "value"), 0.02);
}

/* Between keys, a bone's scale no longer quite undoes its parent's. */
TEST(test_a_rigid_bone_below_one_that_stretches_is_measured_between_keys)
{
    const fln_baked *baked =
        bake(clip_at_30(shake_up_and_down, 31),
             RECIPE(", \"stretch\": {\"value\": 0.8, \"curve\": [[0.25, 1], [0.3, 0]]}",
                    ", \"bake\": {\"fps\": 10}"));
    double most = 0;
    for (int probe = 0; probe <= 1000; probe++) {
        const pose posed = baked_at(baked, probe / 1000.0);
        for (int end = CHAIN + 2; end <= TIP; end++) {
            most = fmax(most, fabs(bone_length(&posed, end) / 0.1 - 1));
        }
    }
    ck_assert_double_gt(most, 0.02);
    ck_assert_double_eq_tol(finding(baked, "stretch", "value"), most, 0.03 * most);
}

TEST(test_penetration_is_measured_with_radii_that_follow_the_scale)
{
    const fln_track half = {sizeof half, HIPS, FLN_CHANNEL_SCALE, FLN_INTERPOLATION_LINEAR,
                            3,           1,    (double[]){0},     (float[]){0.5F, 0.5F, 0.5F}};
    const fln_clip_desc desc = {sizeof desc, 1, "Shrunk", &half, .duration = 0.1};
    fln_clip *shrunk = NULL;
    ASSERT_OK(api.clip->create(chain_rig(), &desc, &shrunk, &test_error));
    const fln_baked *baked =
        bake(shrunk,
             RECIPE(", \"weight\": 0, \"radius\": 0.02",
                    ", \"colliders\": [{\"shape\": \"sphere\", \"bone\": \"Chain2\", \"offset\": "
                    "[0.04, 0, 0], \"radius\": 0.05}]"));
    ck_assert_double_eq_tol(finding(baked, "penetration", "value"), (0.02 + 0.05 - 0.04) / 2, 5e-5);
    api.clip->release(shrunk);
}

TEST(test_report_lists_the_worst_clip_first)
{
    const fln_baked *both[] = {bake(clip_at_30(sway, 31), RECIPE("", "")),
                               bake(clip_at_30(tremble, 30), RECIPE("", ""))};
    fln_blob *text = NULL;
    ASSERT_OK(api.bake->report(both, 2, &text, &test_error));
    json_t *report = json_loads(api.context->blob_data(text), 0, NULL);
    const json_t *clips = json_object_get(report, "clips");
    ck_assert(json_is_false(json_object_get(report, "passed")));
    ck_assert_int_eq(json_integer_value(json_object_get(json_array_get(clips, 0), "index")), 1);
    ck_assert(json_is_true(json_object_get(json_array_get(clips, 1), "passed")));
    json_decref(report);
    api.context->blob_release(text);
}
