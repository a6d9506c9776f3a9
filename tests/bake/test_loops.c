#include "bake/hanging_chain.h"

#include "bake/motion/loop_pass.h"
#include "model/transform.h"

#include <stdio.h>

static void run_ahead(double time, fln_transform *bones)
{
    sway(time, bones);
    bones[HIPS].translation[2] += (float)(2 * time);
}

static void run_round(double time, fln_transform *bones)
{
    sway(time, bones);
    bones[ROOT].translation[0] = (float)(1 - cos(time));
    bones[ROOT].translation[2] = (float)sin(time);
    set_rotation(&bones[ROOT], 1, time * 360 / TURN);
}

static void run_aslant(double time, fln_transform *bones)
{
    run_ahead(time, bones);
    bones[HIPS].translation[0] += (float)(0.2 * time);
}

static const animation cycles[] = {sway, run_ahead, run_round, run_aslant};

/* After a whole turn, a quaternion comes back as its negative. */
static double sign_beside(const float a[4], const float b[4])
{
    return copysign(1, a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]);
}

/* The acceleration of the chain's local rotations, in a player that repeats `period` frames. */
static double acceleration_at(const fln_baked *baked, int frame, int period)
{
    pose poses[3];
    for (int index = 0; index < 3; index++) {
        poses[index] = baked_at(baked, (frame + index - 1 + period) % period / 30.0);
    }
    double sum = 0;
    for (int bone = CHAIN; bone < TIP; bone++) {
        const float *before = poses[0].bones[bone].rotation;
        const float *now = poses[1].bones[bone].rotation;
        const float *after = poses[2].bones[bone].rotation;
        for (int part = 0; part < 4; part++) {
            sum += pow(sign_beside(before, now) * before[part] - 2 * now[part] +
                           sign_beside(after, now) * after[part],
                       2);
        }
    }
    return sqrt(sum);
}

/* The seam's acceleration over the greatest inside. */
static double kick(const fln_baked *baked, int period)
{
    double inside = 0;
    for (int frame = 1; frame < period - 1; frame++) {
        inside = fmax(inside, acceleration_at(baked, frame, period));
    }
    return fmax(acceleration_at(baked, 0, period), acceleration_at(baked, period - 1, period)) /
           inside;
}

static const fln_baked *bake_damped(const fln_clip *clip, double damping, const char *loop)
{
    char recipe[256];
    snprintf(recipe, sizeof recipe, RECIPE(", \"damping\": %g", ", \"bake\": {\"loop\": \"%s\"}"),
             damping, loop);
    return bake(clip, recipe);
}

TEST_EACH(test_cycle_closes_in_position_and_speed, 8)
{
    const fln_clip *clip = clip_at_30(cycles[_i / 2], 16);
    const double damping = _i % 2 ? 0.01 : 0.1;
    const fln_baked *baked = bake_damped(clip, damping, "auto");
    ck_assert_double_eq(finding(baked, "loop", "period"), 0.5);
    ck_assert_double_eq(finding(baked, "loop", "travels"), _i / 2 > 0);
    ck_assert_double_lt(rotations_apart(baked_at(baked, 0), baked_at(baked, 0.5)), 0.01);
    ck_assert_double_le(kick(baked, 15), 1.05);
    ck_assert_double_le(finding(baked, "seam_kick", "value"), 1.05);

    const fln_baked *once = bake_damped(clip, damping, "off");
    ck_assert_double_gt(rotations_apart(baked_at(once, 0), baked_at(once, 0.5)), 1);
}

TEST_EACH(test_loop_is_the_motion_that_many_passes_settle_into, 8)
{
    const uint32_t frames = _i % 2 ? 15 : 16;
    const fln_baked *loop = bake_damped(clip_at_30(cycles[_i / 2], frames), 0.1, "auto");
    const fln_baked *passes = bake_damped(clip_at_30(cycles[_i / 2], 301), 0.1, "off");
    ck_assert_double_eq(finding(loop, "loop", "closing_frame"), frames == 16);
    ck_assert_double_eq(finding(loop, "loop", "period"), 0.5);
    ck_assert_uint_eq(simulated_tracks(loop).tracks[0].key_count, frames);
    for (uint32_t frame = 0; frame < frames; frame++) {
        ck_assert_double_lt(
            rotations_apart(baked_at(loop, frame / 30.0), baked_at(passes, 9.5 + frame / 30.0)),
            0.05);
    }
}

/* Four repeats on, and halfway between two frames, which for some is in the gap at the seam. */
TEST_EACH(test_loop_is_played_on_from_where_it_has_travelled_to, 8)
{
    const fln_baked *baked = bake_damped(clip_at_30(cycles[_i / 2], 15 + _i % 2), 0.1, "auto");
    const fln_clip *passes = clip_at_30(cycles[_i / 2], 90);
    for (int half_frame = 120; half_frame < 152; half_frame++) {
        pose played;
        ASSERT_OK(api.playback->sample(baked, FLN_PLAYBACK_INPUT, half_frame / 60.0, played.bones,
                                       &test_error));
        ck_assert_double_lt(joints_apart(played, pose_at(passes, half_frame / 60.0)), 0.002);
    }
}

static void sit_down(double time, fln_transform *bones)
{
    const double eased = time * time * (3 - 2 * time);
    bones[HIPS].translation[1] -= (float)(0.5 * eased);
    set_rotation(&bones[LEG], 0, 90 * eased);
}

static void step_aside(double time, fln_transform *bones)
{
    bones[HIPS].translation[0] = (float)(time * time * (3 - 2 * time));
}

static void sway_and_a_half(double time, fln_transform *bones)
{
    sway(0.75 * time, bones);
}

TEST_EACH(test_clip_that_ends_elsewhere_is_played_once, 3)
{
    static const animation others[] = {sit_down, step_aside, sway_and_a_half};
    const fln_clip *clip = clip_at_30(others[_i], 31);
    const fln_baked *baked = bake_damped(clip, 0.1, "auto");
    ck_assert(json_is_null(json_object_get(report_on(baked), "loop")));
    ck_assert_double_lt(rotations_apart(baked_at(baked, 0), pose_at(clip, 0)), 1e-3);

    const fln_baked *forced = bake_damped(clip, 0.1, "on");
    ck_assert_double_lt(rotations_apart(baked_at(forced, 0), baked_at(forced, 1)), 0.01);
}

TEST(test_wind_repeats_over_a_loop)
{
    const fln_baked *baked = bake(clip_at_30(stand_still, 71),
                                  RECIPE("", ", \"wind\": {\"velocity\": [2, 0, 0], \"sway\": 0.5, "
                                             "\"gust\": 0.7, \"ripple\": 0.3}"));
    ck_assert_double_gt(rotations_apart(baked_at(baked, 0), baked_at(baked, 1)), 0.5);
    ck_assert_double_lt(rotations_apart(baked_at(baked, 0), baked_at(baked, 70 / 30.0)), 0.01);
    ck_assert_double_le(kick(baked, 70), 1.05);
}

TEST(test_period_that_is_no_whole_number_of_steps_closes)
{
    const fln_baked *baked =
        bake_damped(keyed_clip("Film", sway, 14, 26, FLN_INTERPOLATION_LINEAR), 0.1, "auto");
    ck_assert_double_lt(rotations_apart(baked_at(baked, 0), baked_at(baked, 0.5)), 0.01);
    const fln_baked *odd =
        bake_damped(keyed_clip("Odd", sway, 14, 24, FLN_INTERPOLATION_LINEAR), 0.1, "on");
    ck_assert_double_lt(rotations_apart(baked_at(odd, 0), baked_at(odd, 13 / 24.0)), 0.01);
}

TEST(test_undamped_loop_with_contacts_closes_and_stays_clear)
{
    const fln_baked *baked =
        bake(clip_at_30(sway, 16),
             RECIPE(", \"damping\": 0.005, \"stiffness\": 0.01, \"gravity\": [0, -9.81, 0]",
                    ", \"colliders\": [{\"shape\": \"capsule\", \"bone\": \"Leg\", \"offset\": "
                    "[0.02, -0.3, 0.1], \"radius\": 0.06, \"length\": 0.3}]"));
    ck_assert_double_lt(rotations_apart(baked_at(baked, 0), baked_at(baked, 0.5)), 0.01);
    ck_assert_double_lt(finding(baked, "penetration", "value"), 0.001);
}

/* The leg rocks, and ends 3 mm further into the chain than it began. */
static void rock_and_drift(double time, fln_transform *bones)
{
    bones[LEG].translation[0] = (float)(0.02 * sin(TURN * time) - 0.003 * time);
    set_rotation(&bones[LEG], 1, 30 * sin(TURN * time));
}

TEST(test_loop_that_nearly_closes_is_clear_at_both_ends)
{
    const fln_baked *baked = bake(
        clip_at_30(rock_and_drift, 31),
        RECIPE(", \"radius\": 0.01, \"stiffness\": 0.5",
               ", \"colliders\": [{\"shape\": \"sphere\", \"bone\": \"Leg\", "
               "\"offset\": [0.05, -0.3, 0], \"radius\": 0.1}], \"bake\": {\"loop\": \"on\"}"));
    ck_assert_double_lt(finding(baked, "penetration", "value"), 0.001);
    ck_assert_double_lt(rotations_apart(baked_at(baked, 0), baked_at(baked, 1)), 0.01);
}

/* The earlier pass drifts from 60 degrees off at the end to 300 off at the start of the fade. */
TEST(test_passes_that_drift_over_half_a_turn_apart_fade_without_a_jump)
{
    enum { ROWS = 60 };
    fln_transform later[ROWS] = {0};
    fln_transform earlier[ROWS] = {0};
    for (int row = 0; row < ROWS; row++) {
        set_rotation(&later[row], 0, 0);
        set_rotation(&earlier[row], 0, 300 - 240.0 * row / (ROWS - 1));
    }
    loop_pass_fade_into(&(loop_pass){later, ROWS - 1, 1}, earlier, (loop_fade){0, ROWS});
    ck_assert_double_eq(quat_angle(later[0].rotation, TRANSFORM_IDENTITY.rotation), 0);
    ck_assert_mem_eq(&later[ROWS - 1], &earlier[ROWS - 1], sizeof *later);
    /* By the shortest way in each row, it would jump by 170 degrees where they are opposite. */
    for (int row = 1; row < ROWS; row++) {
        ck_assert_double_lt(quat_angle(later[row - 1].rotation, later[row].rotation), TURN / 30);
    }
}

/* The passes are 90 degrees apart, except from row 20 to row 49. */
TEST(test_passes_that_never_repeat_fade_where_they_meet)
{
    enum { ROWS = 120, FADED = 30 };
    fln_transform later[ROWS];
    fln_transform earlier[ROWS];
    for (int row = 0; row < ROWS; row++) {
        later[row] = earlier[row] = TRANSFORM_IDENTITY;
        set_rotation(&earlier[row], 0, row >= 20 && row < 20 + FADED ? 1 : 90);
    }
    const loop_pass pass = {later, ROWS - 1, 1};
    const loop_fade ending = {ROWS - FADED, FADED, 1};
    const loop_fade fade = loop_pass_best_fade(&pass, earlier, ending, (float[ROWS]){0});
    ck_assert_uint_eq(fade.first, 20);
    ck_assert_double_eq_tol(fade.mismatch, TURN / 360, 1e-5);
    loop_pass_fade_into(&pass, earlier, fade);
    ck_assert_mem_eq(&later[19], &TRANSFORM_IDENTITY, sizeof *later);
    ck_assert_mem_eq(&later[49], &earlier[49], (ROWS - 49) * sizeof *later);
}
