/* Where the keys fall, and that they hold the solver's own motion. */
#include "bake/hanging_chain.h"

#include <stdio.h>

static const fln_baked *bake_at(const fln_clip *clip, double fps, const char *loop)
{
    char recipe[256];
    snprintf(recipe, sizeof recipe,
             RECIPE(", \"gravity\": [1, -9.81, 0]", ", \"bake\": {\"fps\": %g, \"loop\": \"%s\"}"),
             fps, loop);
    return bake(clip, recipe);
}

TEST_EACH(test_frame_rate_does_not_change_the_motion, 2)
{
    static const double rates[] = {24, 30, 60};
    const char *loop = _i ? "auto" : "off";
    const fln_clip *clip = clip_at_30(sway, 61);
    const fln_baked *finest = bake_at(clip, 120, loop);
    ck_assert_double_gt(joints_apart(baked_at(finest, 1), pose_at(clip, 1)), 0.02);
    for (int rate = 0; rate < 3; rate++) {
        const fln_baked *baked = bake_at(clip, rates[rate], loop);
        for (int frame = 0; frame <= 2 * rates[rate]; frame++) {
            const double time = frame / rates[rate];
            ck_assert_double_lt(joints_apart(baked_at(baked, time), baked_at(finest, time)), 1e-6);
        }
    }
}

TEST(test_keys_fall_on_each_frame_and_on_the_end)
{
    const fln_clip_desc result = simulated_tracks(bake_at(clip_at_30(sway, 12), 24, "off"));
    ck_assert_uint_eq(result.track_count, 5);
    ck_assert_uint_eq(result.tracks[0].key_count, 10);
    for (int key = 0; key < 9; key++) {
        ck_assert_double_eq(result.tracks[0].times[key], key / 24.0);
    }
    ck_assert_double_eq(result.tracks[0].times[9], 11 / 30.0);
}

TEST(test_frame_rate_defaults_to_the_sources)
{
    const fln_clip *clip = keyed_clip("Film", sway, 12, 25, FLN_INTERPOLATION_LINEAR);
    ck_assert_uint_eq(simulated_tracks(bake(clip, RECIPE("", ""))).tracks[0].key_count, 12);
}

TEST_EACH(test_clip_without_length_gets_one_key, 2)
{
    const fln_baked *baked = bake_at(clip_at_30(sway, 1), 30, _i ? "on" : "auto");
    ck_assert_uint_eq(simulated_tracks(baked).tracks[0].key_count, 1);
    ck_assert(json_is_true(json_object_get(report_on(baked), "passed")));
}

static void flick(double time, fln_transform *bones)
{
    sway(time, bones);
    set_rotation(&bones[CHAIN + 1], 0, 40 * sin(9 * TURN * time));
}

TEST(test_weight_of_zero_gives_the_input_also_between_steps)
{
    const fln_clip *clip = keyed_clip("Flick", flick, 40, 24, FLN_INTERPOLATION_LINEAR);
    const fln_baked *baked = bake(clip, RECIPE(", \"weight\": 0", ""));
    for (int frame = 0; frame < 40; frame++) {
        ck_assert_double_lt(
            rotations_apart(baked_at(baked, frame / 24.0), pose_at(clip, frame / 24.0)), 1e-3);
    }
}

static void cartwheel(double time, fln_transform *bones)
{
    set_rotation(&bones[CHAIN], 2, 500 * time);
}

TEST(test_successive_keys_never_change_sign)
{
    const fln_clip_desc result = simulated_tracks(bake_at(clip_at_30(cartwheel, 90), 30, "off"));
    ck_assert_uint_eq(result.track_count, 5);
    for (const fln_track *track = result.tracks; track < result.tracks + result.track_count;
         track++) {
        for (const float *q = track->values + 4; q < track->values + 4 * track->key_count; q += 4) {
            ck_assert_float_gt(q[0] * q[-4] + q[1] * q[-3] + q[2] * q[-2] + q[3] * q[-1], 0);
        }
    }
}

TEST(test_bake_has_the_bytes_of_live_stepping_at_60_hz)
{
    static const char text[] =
        RECIPE(", \"gravity\": [0, -9.81, 0], \"limit_angle\": 50",
               ", \"colliders\": [{\"shape\": \"sphere\", \"bone\": \"Leg\", \"offset\": [0.03, "
               "-0.3, 0.1], \"radius\": 0.06}]"
               ", \"wind\": {\"velocity\": [1, 0, 0], \"gust\": 1}"
               ", \"bake\": {\"loop\": \"off\", \"fps\": 60, \"contact_keys\": false}");
    const fln_clip *clip = clip_at_30(flick, 61);
    const fln_clip_desc result = simulated_tracks(bake(clip, text));
    ck_assert_uint_eq(result.track_count, 5);
    fln_recipe *recipe = test_recipe(text);
    fln_solver *solver = NULL;
    ASSERT_OK(api.solver->create(chain_rig(), recipe, &solver, &test_error));
    fln_frame frame = FLN_FRAME_INIT;
    frame.elapsed = 1.0 / 60;
    for (int step = 0; step <= 120; step++) {
        pose live = pose_at(clip, step / 60.0);
        ASSERT_OK(api.solver->step(solver, &frame, live.bones, &test_error));
        for (const fln_track *track = result.tracks; track < result.tracks + result.track_count;
             track++) {
            ck_assert_mem_eq(track->values + 4 * step, live.bones[track->bone].rotation,
                             4 * sizeof(float));
        }
    }
    api.solver->release(solver);
    api.recipe->release(recipe);
}

TEST(test_overrides_apply_only_to_the_clips_that_they_name)
{
    const fln_clip *clips[] = {keyed_clip("Run_Fast", sway, 20, 30, FLN_INTERPOLATION_LINEAR),
                               keyed_clip("Walk", sway, 20, 30, FLN_INTERPOLATION_LINEAR)};
    static const char recipe[] = RECIPE("", ", \"clips\": [{\"name\": \"Run*\", \"set\": "
                                            "{\"/chains/*/damping\": 0.4, \"/bake/fps\": 60}}]");
    const fln_baked *run = bake_among(clips, 2, 0, recipe);
    const fln_baked *walk = bake_among(clips, 2, 1, recipe);
    ck_assert_uint_eq(simulated_tracks(run).tracks[0].key_count, 39);
    ck_assert_double_eq(
        rotations_apart(baked_at(run, 0.5),
                        baked_at(bake(clips[0], RECIPE(", \"damping\": 0.4", "")), 0.5)),
        0);
    ck_assert_double_eq(
        rotations_apart(baked_at(walk, 0.5), baked_at(bake(clips[1], RECIPE("", "")), 0.5)), 0);
    ck_assert_double_gt(rotations_apart(baked_at(run, 0.5), baked_at(walk, 0.5)), 1);
}

TEST(test_clips_baked_together_on_many_threads_do_not_disturb_each_other)
{
    api.context->release(test_context);
    test_context = test_context_with(NULL, 8);
    const fln_clip *a = clip_at_30(sway, 61);
    const fln_clip *b = clip_at_30(flick, 45);
    const fln_clip *clips[] = {a, b, a, b, a, b, a, b, a};
    const fln_clip_desc alone = simulated_tracks(bake(a, RECIPE("", "")));
    ck_assert_uint_eq(alone.track_count, 5);
    for (uint32_t index = 0; index < 9; index += 2) {
        const fln_clip_desc among = simulated_tracks(bake_among(clips, 9, index, RECIPE("", "")));
        for (uint32_t track = 0; track < alone.track_count; track++) {
            ck_assert_mem_eq(among.tracks[track].values, alone.tracks[track].values,
                             61 * sizeof(float[4]));
        }
    }
}
