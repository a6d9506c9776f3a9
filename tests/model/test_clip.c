#include "support/test.h"

#include "model/transform.h"

static const double times[] = {1, 3};

static fln_status create(fln_track track, fln_clip **clip)
{
    const fln_rig_desc one_bone = {
        sizeof one_bone,    1, NULL, (const char *[]){"Bone"}, (int32_t[]){FLN_NONE},
        &TRANSFORM_IDENTITY};
    fln_rig *rig = NULL;
    ASSERT_OK(api.rig->create(test_context, &one_bone, &rig, &test_error));
    track.size = sizeof track;
    track.key_count = 2;
    track.times = track.times ? track.times : times;
    track.width = track.channel == FLN_CHANNEL_ROTATION ? 4 : 3;
    const fln_clip_desc desc = {sizeof desc, 1, "Wave", &track, 4};
    const fln_status status = api.clip->create(rig, &desc, clip, &test_error);
    api.rig->release(rig);
    return status;
}

static fln_transform sampled(fln_track track, double time)
{
    fln_clip *clip = NULL;
    fln_transform pose;
    ASSERT_OK(create(track, &clip));
    ASSERT_OK(api.clip->sample(clip, time, &pose, &test_error));
    api.clip->release(clip);
    return pose;
}

TEST(test_linear_keys_blend_and_hold_their_ends)
{
    const fln_track track = {.values = (float[]){10, 0, 0, 20, 0, 0}};
    ck_assert_float_eq(sampled(track, 0).translation[0], 10);
    ck_assert_float_eq(sampled(track, 1.5).translation[0], 12.5F);
    ck_assert_float_eq(sampled(track, 9).translation[0], 20);
    ck_assert_float_eq(sampled(track, 2).scale[0], 1);
}

TEST(test_a_step_changes_at_its_key)
{
    const fln_track track = {.interpolation = FLN_INTERPOLATION_STEP,
                             .values = (float[]){10, 0, 0, 20, 0, 0}};
    ck_assert_float_eq(sampled(track, 2.999).translation[0], 10);
    ck_assert_float_eq(sampled(track, 3).translation[0], 20);
}

TEST(test_cubic_keys_of_t_cubed_give_t_cubed)
{
    const fln_track track = {.interpolation = FLN_INTERPOLATION_CUBIC,
                             .values =
                                 (float[]){0, 0, 0, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 0, 0, 0, 0, 0}};
    ck_assert_float_eq_tol(sampled(track, 1.5).translation[0], 3.375F, 1e-5F);
}

TEST(test_rotations_blend_along_the_arc)
{
    const fln_track track = {.channel = FLN_CHANNEL_ROTATION,
                             .values = (float[]){0, 0, 0, 1, 0, sinf(1.2F), 0, cosf(1.2F)}};
    ck_assert_float_eq_tol(sampled(track, 1.5).rotation[1], sinf(0.3F), 1e-6F);
}

TEST(test_bad_tracks_are_refused_with_the_clips_name)
{
    const float values[6] = {0};
    fln_clip *clip = NULL;
    ASSERT_FAILS(create((fln_track){.bone = 1, .values = values}, &clip), FLN_ERROR_ARGUMENT,
                 "Wave");
    ASSERT_FAILS(create((fln_track){.times = (double[]){2, 1}, .values = values}, &clip),
                 FLN_ERROR_ARGUMENT, "Wave");
    ASSERT_FAILS(create((fln_track){.values = (float[6]){INFINITY}}, &clip), FLN_ERROR_ARGUMENT,
                 "Wave");
}
