/* Warm-up, starting from another clip, and cuts. */
#include "bake/hanging_chain.h"

#define LEANING ", \"gravity\": [4, -9.81, 0], \"damping\": 0.03"

static const double HELD = 64 / 30.0;

static void hold_then_sway(double time, fln_transform *bones)
{
    sway(fmax(0, time - HELD), bones);
}

TEST(test_warm_up_is_as_held_frames_trimmed)
{
    const fln_baked *held = bake(clip_at_30(hold_then_sway, 64 + 20), RECIPE(LEANING, PLAYED_ONCE));
    const fln_clip *clip = clip_at_30(sway, 20);
    const fln_baked *warmed =
        bake(clip, RECIPE(LEANING, ", \"bake\": {\"loop\": \"off\", \"warm_up\": 2.1333}"));
    ck_assert_double_gt(joints_apart(baked_at(warmed, 0), pose_at(clip, 0)), 0.01);
    for (int frame = 0; frame < 20; frame++) {
        ck_assert_double_lt(
            joints_apart(baked_at(warmed, frame / 30.0), baked_at(held, HELD + frame / 30.0)),
            1e-6);
    }
}

static void sway_on_elsewhere(double time, fln_transform *bones)
{
    sway(time + 0.7, bones);
    bones[ROOT].translation[0] = 3;
}

TEST(test_clip_goes_on_from_the_end_state_of_another)
{
    const fln_clip *parts[] = {
        keyed_clip("Land", sway_on_elsewhere, 20, 30, FLN_INTERPOLATION_LINEAR),
        keyed_clip("Leap", sway, 22, 30, FLN_INTERPOLATION_LINEAR)};
    const fln_baked *whole = bake(clip_at_30(sway, 41), RECIPE(LEANING, PLAYED_ONCE));
    const fln_baked *second = bake_among(
        parts, 2, 0,
        RECIPE(LEANING, PLAYED_ONCE
               ", \"clips\": [{\"name\": \"Land\", \"set\": {\"/bake/start_from\": \"Leap\"}}]"));
    for (int frame = 0; frame < 20; frame++) {
        ck_assert_double_lt(
            rotations_apart(baked_at(second, frame / 30.0), baked_at(whole, 0.7 + frame / 30.0)),
            0.01);
    }
}

static void sway_with_chain_lifted(double time, fln_transform *bones)
{
    sway(time, bones);
    set_rotation(&bones[CHAIN], 0, 50);
    set_rotation(&bones[CHAIN + 2], 1, 70);
}

/* The earlier clip ends on a step, between two, or is a loop. The later one ignores `warm_up`. */
TEST_EACH(test_clip_begins_on_the_last_pose_of_another_whatever_its_own_keys, 3)
{
    const uint32_t frames = _i == 2 ? 13 : 20;
    const double fps = _i == 0 ? 30 : 24;
    const fln_clip *parts[] = {
        keyed_clip("Land", sway, 30, 30, FLN_INTERPOLATION_LINEAR),
        keyed_clip("Leap", sway_with_chain_lifted, frames, fps, FLN_INTERPOLATION_LINEAR)};
    const char *recipe = RECIPE(LEANING, ", \"bake\": {\"start_from\": \"Leap\", \"warm_up\": 1}");
    const fln_baked *earlier = bake_among(parts, 2, 1, recipe);
    const fln_baked *later = bake_among(parts, 2, 0, recipe);
    ck_assert_int_eq(json_is_object(json_object_get(report_on(earlier), "loop")), _i == 2);
    ck_assert_double_lt(rotations_apart(baked_at(later, 0), baked_at(earlier, (frames - 1) / fps)),
                        0.01);
    for (int frame = 1; frame < 10; frame++) {
        ck_assert_double_lt(
            rotations_apart(baked_at(later, frame / 30.0), baked_at(later, (frame - 1) / 30.0)),
            35);
    }
}

TEST_EACH(test_start_from_an_unknown_clip_or_a_ring_is_refused, 2)
{
    const fln_clip *clips[] = {keyed_clip("Land", sway, 5, 30, FLN_INTERPOLATION_LINEAR),
                               keyed_clip("Leap", sway, 5, 30, FLN_INTERPOLATION_LINEAR)};
    fln_recipe *recipe = test_recipe(
        _i == 0 ? RECIPE("", ", \"bake\": {\"start_from\": \"Leep\"}")
                : RECIPE("", ", \"bake\": {\"start_from\": \"Leap\"}, \"clips\": [{\"name\": "
                             "\"Leap\", \"set\": {\"/bake/start_from\": \"Land\"}}]"));
    fln_baked *baked[2];
    ASSERT_FAILS(api.bake->bake(clips, 2, recipe, NULL, NULL, baked, &test_error), FLN_ERROR_RECIPE,
                 _i == 0 ? "did you mean \"Leap\"?" : "form a ring");
    ck_assert_str_eq(test_error.path, "/bake/start_from");
    ck_assert(!baked[0] && !baked[1]);
    api.recipe->release(recipe);
}

static void walk(double time, fln_transform *bones)
{
    bones[HIPS].translation[0] = (float)(0.05 * sin(TURN * time));
    bones[HIPS].translation[2] = (float)(1.2 * time);
}

/* From frame 20 on, the same walk 10 m away and facing the other way. */
static void walk_with_cut(double time, fln_transform *bones)
{
    walk(time, bones);
    if (time > 19.5 / 30) {
        bones[HIPS].translation[0] = 10 - bones[HIPS].translation[0];
        bones[HIPS].translation[2] = -bones[HIPS].translation[2];
        set_rotation(&bones[HIPS], 1, 180);
    }
}

static void walk_with_small_cut(double time, fln_transform *bones)
{
    walk(time, bones);
    bones[HIPS].translation[0] += time > 19.5 / 30 ? 0.3F : 0;
}

static double most_apart(const fln_baked *a, const fln_baked *b)
{
    double most = 0;
    for (int frame = 0; frame < 45; frame++) {
        most = fmax(most, rotations_apart(baked_at(a, frame / 30.0), baked_at(b, frame / 30.0)));
    }
    return most;
}

static size_t cut_count(const fln_baked *baked)
{
    return json_array_size(json_object_get(report_on(baked), "cuts"));
}

TEST(test_cut_on_the_hips_leaves_local_motion_as_without_it)
{
    const fln_clip *clip = clip_at_30(walk_with_cut, 45);
    const fln_baked *smooth = bake(clip_at_30(walk, 45), RECIPE("", PLAYED_ONCE));
    const fln_baked *cut = bake(clip, RECIPE("", PLAYED_ONCE));
    ck_assert_double_lt(most_apart(cut, smooth), 0.01);
    ck_assert_uint_eq(cut_count(cut), 1);
    ck_assert_int_eq(json_integer_value(json_object_get(
                         json_array_get(json_object_get(report_on(cut), "cuts"), 0), "frame")),
                     20);

    const fln_baked *flung = bake(
        clip, RECIPE("", ", \"bake\": {\"loop\": \"off\", \"cut_distance\": 0, \"cut_angle\": 0}"));
    ck_assert_double_gt(most_apart(flung, smooth), 20);
}

static void stand_with_cut(double time, fln_transform *bones)
{
    bones[HIPS].translation[0] = time > 0.5 ? 10 : 0;
    set_rotation(&bones[HIPS], 1, time > 0.5 ? 180 : 0);
}

TEST_EACH(test_cut_of_a_still_character_moves_nothing, 2)
{
    const fln_clip *clip = keyed_clip("Cut", stand_with_cut, 45, 30,
                                      _i ? FLN_INTERPOLATION_STEP : FLN_INTERPOLATION_LINEAR);
    const fln_baked *still = bake(clip_at_30(stand_still, 45), RECIPE("", ""));
    ck_assert_double_lt(most_apart(bake(clip, RECIPE("", "")), still), 0.01);
}

TEST(test_small_cut_counts_once_it_is_marked)
{
    const fln_clip *clip = clip_at_30(walk_with_small_cut, 45);
    const fln_baked *smooth = bake(clip_at_30(walk, 45), RECIPE("", PLAYED_ONCE));
    ck_assert_double_gt(most_apart(bake(clip, RECIPE("", PLAYED_ONCE)), smooth), 10);
    const fln_baked *marked =
        bake(clip, RECIPE("", ", \"bake\": {\"loop\": \"off\", \"cuts\": [0.667]}"));
    ck_assert_double_lt(most_apart(marked, smooth), 0.01);
}

static void dash(double time, fln_transform *bones)
{
    bones[HIPS].translation[2] = (float)(30 * time * time);
    set_rotation(&bones[HIPS], 1, 2000 * time * time);
}

TEST(test_fast_motion_is_no_cut)
{
    ck_assert_uint_eq(cut_count(bake(clip_at_30(dash, 30), RECIPE("", ""))), 0);
}

static void sit(double time, fln_transform *bones)
{
    (void)time;
    set_rotation(&bones[LEG], 0, -80);
}

/* At rest the shelf hangs behind the chain; in the clip it is raised in front of it. */
#define WITH_SHELF(bake)                                                                           \
    RECIPE(", \"gravity\": [0, -9.81, 0], \"stiffness\": 0, \"radius\": 0.01",                     \
           ", \"colliders\": [{\"shape\": \"box\", \"bone\": \"Leg\", \"offset\": [0, -0.4, "      \
           "-0.05], \"size\": [1, 0.6, 0.04]}]"                                                    \
           ", \"bake\": {\"loop\": \"off\"" bake "}")

TEST(test_lead_in_lets_a_raised_limb_lift_the_chain)
{
    const fln_clip *clip = clip_at_30(sit, 3);
    float tip[3];
    pose start = baked_at(bake(clip, WITH_SHELF("")), 0);
    joint_position(&start, TIP, tip);
    ck_assert_float_eq_tol(tip[1], 0.5F, 1e-4F);
    start = baked_at(bake(clip, WITH_SHELF(", \"lead_in\": 1")), 0);
    joint_position(&start, TIP, tip);
    ck_assert_float_gt(tip[1], 0.85F);
    ck_assert_float_gt(tip[2], 0.45F);
}
