/* A range of frames, and a lone bind-pose frame at the start. */
#include "bake/hanging_chain.h"

#define RANGE(text) RECIPE("", ", \"bake\": {\"range\": " text "}")

static void sway_with_keyed_chain(double time, fln_transform *bones)
{
    sway(0.9 * time, bones);
    set_rotation(&bones[CHAIN + 1], 0, 30 * sin(5 * time));
}

static void from_frame_ten(double time, fln_transform *bones)
{
    sway_with_keyed_chain(time + 10 / 30.0, bones);
}

/* The same keys, on a timeline that starts at that frame. */
static fln_clip *starting_at(const fln_clip *clip, int frame)
{
    fln_clip_desc desc = {.size = sizeof desc};
    fln_clip *moved = NULL;
    ASSERT_OK(api.clip->describe(clip, &desc, &test_error));
    desc.start = frame / 30.0;
    ASSERT_OK(api.clip->create(chain_rig(), &desc, &moved, &test_error));
    return moved;
}

TEST_EACH(test_range_is_baked_as_a_clip_of_its_own_and_other_frames_keep_their_motion, 4)
{
    const uint32_t interpolation = _i % 2 ? FLN_INTERPOLATION_STEP : FLN_INTERPOLATION_LINEAR;
    fln_clip *clip =
        starting_at(keyed_clip("Clip", sway_with_keyed_chain, 50, 30, interpolation), _i / 2 * 100);
    const fln_baked *part = bake(clip, _i / 2 ? RANGE("[110, 135]") : RANGE("[10, 35]"));
    const fln_baked *alone =
        bake(keyed_clip("Clip", from_frame_ten, 26, 30, interpolation), RECIPE("", ""));
    ck_assert_double_gt(joints_apart(baked_at(part, 1), pose_at(clip, 1)), 0.01);
    ck_assert_double_eq(simulated_tracks(part).duration, 49 / 30.0);
    for (int frame = 0; frame < 50; frame++) {
        const pose expected = frame >= 10 && frame <= 35 ? baked_at(alone, (frame - 10) / 30.0)
                                                         : pose_at(clip, frame / 30.0);
        ck_assert_double_lt(joints_apart(baked_at(part, frame / 30.0), expected), 1e-5);
    }
    api.clip->release(clip);
}

TEST(test_range_that_holds_one_cycle_is_a_loop)
{
    const fln_baked *baked = bake(clip_at_30(sway, 40), RANGE("[7, 22]"));
    ck_assert_double_eq_tol(finding(baked, "loop", "period"), 0.5, 1e-6);
    ck_assert_double_lt(joints_apart(baked_at(baked, 7 / 30.0), baked_at(baked, 22 / 30.0)), 1e-5);
}

TEST(test_recipe_and_report_count_time_from_the_start_of_the_whole_clip)
{
    const fln_clip *clip = clip_at_30(sway, 40);
    const fln_baked *baked =
        bake(clip, RECIPE(", \"over_time\": {\"weight\": [[0.9, 1], [1, 0]]}",
                          ", \"bake\": {\"range\": [20, 1000], \"cuts\": [0.8]}"));
    const json_t *cut = json_array_get(json_object_get(report_on(baked), "cuts"), 0);
    ck_assert_int_eq(json_integer_value(json_object_get(cut, "frame")), 24);
    ck_assert_double_gt(joints_apart(baked_at(baked, 0.9), pose_at(clip, 0.9)), 0.01);
    ck_assert_double_lt(joints_apart(baked_at(baked, 1.1), pose_at(clip, 1.1)), 1e-5);
}

TEST_EACH(test_range_that_is_malformed_or_outside_the_clip_is_refused, 3)
{
    static const char *const recipes[] = {RANGE("[5]"), RANGE("[9, 5]"), RANGE("[20, 30]")};
    const fln_clip *clip = clip_at_30(sway, 16);
    fln_recipe *recipe = test_recipe(recipes[_i]);
    fln_baked *baked = NULL;
    ASSERT_FAILS(api.bake->bake(&clip, 1, recipe, NULL, NULL, &baked, &test_error),
                 FLN_ERROR_RECIPE, _i < 2 ? "as [10, 40]" : "has the frames 0 to 15");
    ck_assert_str_eq(test_error.path, "/bake/range");
    api.recipe->release(recipe);
}

static void crouched_run(double time, fln_transform *bones)
{
    sway(time, bones);
    bones[HIPS].translation[1] -= 0.2F;
    set_rotation(&bones[LEG], 0, 80 + 20 * sin(2 * TURN * time));
}

static void run_after_bind_pose(double time, fln_transform *bones)
{
    if (time > 0) {
        crouched_run(time - 1 / 30.0, bones);
    }
}

/* A bind pose that differs from the rest pose, as a T-pose does on an A-pose character. */
static void run_after_another_bind_pose(double time, fln_transform *bones)
{
    set_rotation(&bones[LEG], 2, 30);
    run_after_bind_pose(time, bones);
}

TEST_EACH(test_lone_bind_pose_frame_is_kept_but_is_no_motion, 2)
{
    const fln_clip *clip = clip_at_30(_i ? run_after_another_bind_pose : run_after_bind_pose, 17);
    const fln_baked *baked = bake(clip, RECIPE("", ""));
    const fln_baked *clean = bake(clip_at_30(crouched_run, 16), RECIPE("", ""));
    ck_assert_double_eq_tol(finding(baked, "loop", "period"), 0.5, 1e-6);
    ck_assert_uint_eq(json_array_size(json_object_get(report_on(baked), "cuts")), 0);
    ck_assert_double_lt(joints_apart(baked_at(baked, 0), pose_at(clip, 0)), 1e-6);
    for (int frame = 0; frame < 16; frame++) {
        ck_assert_double_lt(
            joints_apart(baked_at(baked, (frame + 1) / 30.0), baked_at(clean, frame / 30.0)), 1e-5);
    }
}

static void recoil(double time, fln_transform *bones)
{
    set_rotation(&bones[HIPS], 0, time > 0 ? 30 * (1 - 2 * time) : 0);
}

static void bend_over(double time, fln_transform *bones)
{
    set_rotation(&bones[HIPS], 0, 300 * time);
}

TEST_EACH(test_motion_that_sets_out_from_the_rest_pose_is_simulated_from_its_first_frame, 2)
{
    const fln_clip *clip = clip_at_30(_i ? recoil : bend_over, 16);
    const fln_baked *baked = bake(clip, RECIPE("", ""));
    ck_assert_double_gt(joints_apart(baked_at(baked, 1 / 30.0), pose_at(clip, 1 / 30.0)), 0.01);
}
