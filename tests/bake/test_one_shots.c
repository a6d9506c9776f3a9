/* Which clips that end as they began are closed as loops. */
#include "bake/hanging_chain.h"

/* Rises from 0 to 1 and falls again between the two times, with no speed at either. */
static double pulse(double time, double begin, double end)
{
    return time > begin && time < end ? pow(sin(M_PI * (time - begin) / (end - begin)), 2) : 0;
}

static void lunge_between_holds(double time, fln_transform *bones)
{
    bones[HIPS].translation[2] = (float)(0.6 * pulse(time, 0.55, 0.95));
}

static void lunge_throughout(double time, fln_transform *bones)
{
    bones[HIPS].translation[2] = (float)(0.6 * pulse(time, 0, 1));
}

static void lean(double time, fln_transform *bones)
{
    bones[HIPS].translation[2] = (float)(0.05 * pulse(time, 0.2, 0.6));
}

/* It leaves the ground and lands at full speed. */
static void hop(double time, fln_transform *bones)
{
    bones[HIPS].translation[1] += (float)(2 * time * (1 - time));
}

static void breathe(double time, fln_transform *bones)
{
    bones[HIPS].translation[1] += (float)(0.01 * pulse(time, 0, 1));
}

static void bounce_three_times(double time, fln_transform *bones)
{
    bones[HIPS].translation[1] += (float)(0.2 * pulse(fmod(3 * time, 1), 0, 1));
}

static const struct {
    animation animate;
    const char *name;
    bool loops;
} cases[] = {
    {lunge_between_holds, "Clip", false},
    {lunge_throughout, "Clip", false},
    {hop, "Clip", false},
    {breathe, "Clip", true},
    {bounce_three_times, "Clip", true},
    {stand_still, "Clip", true},
    /* Clear motion outweighs a name, unless that says "loop". */
    {lunge_between_holds, "Idle", false},
    {sway, "Attack", true},
    {lunge_between_holds, "Lunge_Loop", true},
    /* Where the motion could be either, the name's last known word decides. */
    {lunge_throughout, "Armature|WALK02", true},
    {lunge_throughout, "JumpIdle", true},
    {lunge_throughout, "run_attack", false},
    {lunge_throughout, "Prune", false},
    {lunge_throughout, "待機01", true},
    {breathe, "Hit", false},
    /* Any other word in -ing makes a loop only of a clip that keeps its posture. */
    {lean, "Block", false},
    {lean, "Blocking", true},
    {lunge_throughout, "Kneeling", false},
};

TEST_EACH(test_one_shot_starts_at_rest_and_cycle_closes, sizeof cases / sizeof *cases)
{
    const fln_clip *clip =
        keyed_clip(cases[_i].name, cases[_i].animate, 31, 30, FLN_INTERPOLATION_LINEAR);
    const fln_baked *baked = bake(clip, RECIPE("", ""));
    ck_assert_int_eq(json_is_object(json_object_get(report_on(baked), "loop")), cases[_i].loops);
    const pose expected = cases[_i].loops ? baked_at(baked, 1) : pose_at(clip, 0);
    ck_assert_double_lt(joints_apart(baked_at(baked, 0), expected), 1e-4);
}

TEST_EACH(test_clip_of_morphs_alone_loops_only_if_they_end_as_they_began, 2)
{
    const double times[] = {0, 0.5, 1};
    const float weights[] = {0, 1, _i ? 0 : 1};
    const fln_track track = {sizeof track, HIPS, FLN_CHANNEL_MORPH, 0, 1, 3, times, weights};
    const fln_clip_desc desc = {sizeof desc, 1, "Smile", &track, 1, 0, 30};
    fln_clip *clip = NULL;
    ASSERT_OK(api.clip->create(chain_rig(), &desc, &clip, &test_error));
    const json_t *loop = json_object_get(report_on(bake(clip, RECIPE("", ""))), "loop");
    ck_assert_int_eq(json_is_object(loop), _i);
    api.clip->release(clip);
}
