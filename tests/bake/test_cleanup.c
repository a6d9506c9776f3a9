/* A ribbon hangs in front of a leg, which is a wide box. No collider guards it. */
#include "bake/hanging_chain.h"
#include "base/memory.h"
#include "model/timeline/rotation.h"
#include "support/faults.h"

#include <stdlib.h>

enum { ROWS = 21, RIBBON_VERTICES = 2 * ROWS, RIBBON = 2, FRAMES = 61 };

#define ONE_BONE ", \"exclude\": [\"Chain2\"]"
#define DRAFT ", \"bake\": {\"loop\": \"off\", \"clean_up\": false}"

/* In the leg's space: its middle and half its size. */
static const float LEG_BOX[2][3] = {{0, -0.35F, -0.1F}, {0.5F, 0.2F, 0.05F}};
/* Gives the character a height of 1.6 m. */
static const float POLE_BOX[2][3] = {{1, 0.8F, 0}, {0.01F, 0.8F, 0.01F}};

static fln_mesh box_mesh(int32_t bone, const float box[2][3], float positions[24])
{
    static const uint32_t faces[] = {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                                     2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};
    for (int i = 0; i < 24; i++) {
        positions[i] = box[0][i % 3] + box[1][i % 3] * ((i / 3 >> i % 3 & 1) ? 1.0F : -1.0F);
    }
    return (fln_mesh){sizeof(fln_mesh), bone, FLN_NONE, 8, 12, .positions = positions,
                      .indices = faces};
}

static fln_asset *dressed;

static void release_dressed(void)
{
    api.asset->release(dressed);
    dressed = NULL;
    dressed = NULL;
}

static fln_asset *new_asset(void)
{
    float boxes[2][24];
    float positions[RIBBON_VERTICES][3];
    uint32_t joints[RIBBON_VERTICES];
    float weights[RIBBON_VERTICES];
    uint32_t indices[6 * (ROWS - 1)];
    int32_t bones[5];
    mat4 binds[5];
    for (int32_t joint = 0; joint < 5; joint++) {
        bones[joint] = CHAIN + joint;
        glm_mat4_identity(binds[joint]);
        binds[joint][3][1] = 0.1F * (float)joint - 1;
    }
    for (uint32_t vertex = 0; vertex < RIBBON_VERTICES; vertex++) {
        const uint32_t row = vertex / 2;
        glm_vec3_copy((vec3){vertex % 2 ? 0.02F : -0.02F, 1 - 0.025F * (float)row, 0},
                      positions[vertex]);
        joints[vertex] = row == ROWS - 1 ? 4 : row / 4;
        weights[vertex] = 1;
    }
    for (uint32_t i = 0; i < 6 * (ROWS - 1); i++) {
        indices[i] = i / 6 * 2 + (uint32_t)("021123"[i % 6] - '0');
    }
    const fln_mesh meshes[] = {box_mesh(LEG, LEG_BOX, boxes[0]),
                               box_mesh(ROOT, POLE_BOX, boxes[1]),
                               {sizeof(fln_mesh), ROOT, FLN_NONE, RIBBON_VERTICES, 2 * (ROWS - 1),
                                5, 1, .positions = positions[0], .indices = indices,
                                .joint_bones = bones, .inverse_binds = binds[0][0],
                                .joints = joints, .weights = weights}};
    const fln_asset_desc desc = {sizeof desc, 3, .rig = chain_rig(), .meshes = meshes};
    fln_asset *asset = NULL;
    ASSERT_OK(api.asset->create(&desc, &asset, &test_error));
    return asset;
}

static const fln_baked *bake_ribbon(const fln_clip *clip, const char *recipe)
{
    if (!dressed) {
        dressed = new_asset();
        test_at_end(release_dressed);
    }
    fln_asset_desc desc = {sizeof desc};
    ASSERT_OK(api.asset->describe(dressed, &desc, &test_error));
    return bake_dressed(clip, desc.meshes, desc.mesh_count, recipe);
}

/* Once a second, by 35 degrees. */
static void kick(double time, fln_transform *bones)
{
    set_rotation(&bones[LEG], 0, -17.5 * (1 - cos(TURN * time)));
}

static void kick_at_the_end(double time, fln_transform *bones)
{
    time < 1 ? set_rotation(&bones[LEG], 0, 10 * (1 - cos(2 * TURN * time))) : kick(time, bones);
}

static void nudge(double time, fln_transform *bones)
{
    (void)time;
    set_rotation(&bones[LEG], 0, -10);
}

static void hold_leg_up(double time, fln_transform *bones)
{
    (void)time;
    kick(0.5, bones);
}

/* The most that the ribbon lies inside the leg, on the frames and between them, in metres. */
static double deepest(const fln_baked *baked)
{
    const fln_clip *clip = api.bake->clip(baked);
    double most = 0;
    for (int step = 0; step <= (int)(simulated_tracks(baked).duration * 120); step++) {
        float ribbon[RIBBON_VERTICES][3];
        ASSERT_OK(
            api.asset->deform(dressed, RIBBON, clip, step / 120.0, ribbon[0], NULL, &test_error));
        pose posed = pose_at(clip, step / 120.0);
        posed.bones[LEG].rotation[3] *= -1;
        for (int vertex = 0; vertex < RIBBON_VERTICES; vertex++) {
            ribbon[vertex][1] -= 1;
            quat_rotate(posed.bones[LEG].rotation, ribbon[vertex], ribbon[vertex]);
            double depth = INFINITY;
            for (int axis = 0; axis < 3; axis++) {
                depth =
                    fmin(depth, LEG_BOX[1][axis] - fabsf(ribbon[vertex][axis] - LEG_BOX[0][axis]));
            }
            most = fmax(most, depth);
        }
    }
    return most;
}

static bool is_same(pose a, pose b, int first, int count)
{
    return memcmp(a.bones + first, b.bones + first, count * sizeof(fln_transform)) == 0;
}

/* The last is longer than a window. */
static const struct {
    uint32_t frames;
    double fps;
} lengths[] = {{31, 30}, {121, 120}, {301, 30}};

TEST_EACH(test_a_kick_carries_the_ribbon_on_and_between_frames_and_the_loop_closes,
          COUNT_OF(lengths))
{
    const fln_clip *clip =
        keyed_clip("Kick", kick, lengths[_i].frames, lengths[_i].fps, FLN_INTERPOLATION_LINEAR);
    ck_assert_double_gt(deepest(bake_ribbon(clip, RECIPE("", DRAFT))), 0.03);
    const fln_baked *baked = bake_ribbon(clip, RECIPE("", ", \"bake\": {\"loop\": \"on\"}"));
    ck_assert_double_lt(deepest(baked), 0.002);
    const double end = simulated_tracks(baked).duration;
    ck_assert_double_lt(joints_apart(baked_at(baked, 0), baked_at(baked, end)), 1e-6);
    /* It lies on the leg's front, and has not passed through it. */
    for (int second = 0; second < (int)(end + 0.5); second++) {
        const pose posed = baked_at(baked, second + 0.5);
        float joint[3];
        joint_position(&posed, CHAIN + 4, joint);
        ck_assert_double_gt(joint[2] * cos(TURN * 35 / 360) + (joint[1] - 1) * sin(TURN * 35 / 360),
                            -0.06);
    }
}

/* A thin arm hangs in a sleeve, and the leg swings into both. */
TEST(test_a_sleeve_that_is_pressed_stays_on_its_arm)
{
    static const float arm[2][3] = {{0, 0.75F, 0}, {0.02F, 0.3F, 0.02F}};
    static const float sleeve[2][3] = {{0, -0.25F, 0}, {0.03F, 0.25F, 0.03F}};
    float boxes[4][24];
    fln_mesh meshes[] = {box_mesh(LEG, LEG_BOX, boxes[0]), box_mesh(ROOT, POLE_BOX, boxes[1]),
                         box_mesh(ROOT, arm, boxes[2]), box_mesh(CHAIN, sleeve, boxes[3])};
    static const uint32_t sides[] = {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6,
                                     0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};
    meshes[3].indices = sides;
    meshes[3].triangle_count = 8;
    const fln_baked *baked =
        bake_dressed(clip_at_30(nudge, 2), meshes, COUNT_OF(meshes), RECIPE(ONE_BONE, PLAYED_ONCE));
    const pose posed = baked_at(baked, 0);
    float cuff[3];
    joint_position(&posed, TIP, cuff);
    ck_assert_float_gt(cuff[2], 0.005F);
    ck_assert_float_lt(cuff[2], sleeve[1][2]);
}

#define BESIDE(collider) RECIPE("", PLAYED_ONCE ", \"colliders\": [{" collider "}]")

/* Each begins 8 cm in front of the ribbon, and the leg would carry that more than twice as far. */
static const char *const walls[] = {
    BESIDE("\"shape\": \"plane\", \"offset\": [0, 0, 0.08], \"normal\": [0, 0, -1]"),
    BESIDE("\"shape\": \"box\", \"offset\": [0, 1, 0.58], \"size\": [1, 4, 4], "
           "\"rotation\": [0, 90, 0]"),
    BESIDE("\"shape\": \"sphere\", \"offset\": [0, 0.7, 50.08], \"radius\": 50"),
    BESIDE("\"shape\": \"capsule\", \"offset\": [0, 1, -0.92], \"radius\": 1, \"length\": 4, "
           "\"inside\": true")};

static float furthest_forward(const fln_baked *baked)
{
    float ribbon[RIBBON_VERTICES][3];
    ASSERT_OK(api.asset->deform(dressed, RIBBON, api.bake->clip(baked), 0.5, ribbon[0], NULL,
                                &test_error));
    float most = -INFINITY;
    for (int vertex = 0; vertex < RIBBON_VERTICES; vertex++) {
        most = fmaxf(most, ribbon[vertex][2]);
    }
    return most;
}

TEST_EACH(test_a_garment_is_not_pushed_into_a_collider_that_has_no_bone, COUNT_OF(walls))
{
    const fln_clip *clip = clip_at_30(kick, 16);
    ck_assert_float_gt(furthest_forward(bake_ribbon(clip, RECIPE("", PLAYED_ONCE))), 0.16F);
    ck_assert_float_lt(furthest_forward(bake_ribbon(clip, walls[_i])), 0.09F);
}

TEST(test_a_mirrored_clip_is_cleared_too)
{
    const fln_clip *plain = clip_at_30(kick, 31);
    fln_clip_desc desc = {sizeof desc};
    ASSERT_OK(api.clip->describe(plain, &desc, &test_error));
    fln_track tracks[2 * BONE_COUNT + 1] = {{sizeof(fln_track), ROOT, FLN_CHANNEL_SCALE,
                                             FLN_INTERPOLATION_LINEAR, 3, 1, (const double[]){0},
                                             (const float[]){-1, 1, 1}}};
    memcpy(tracks + 1, desc.tracks, desc.track_count++ * sizeof *tracks);
    desc.tracks = tracks;
    fln_clip *mirrored = NULL;
    ASSERT_OK(api.clip->create(chain_rig(), &desc, &mirrored, &test_error));
    ck_assert_double_lt(deepest(bake_ribbon(mirrored, RECIPE("", ""))), 0.002);
    api.clip->release(mirrored);
}

/* The leg is up from one frame to the next, as the character jumps aside. */
static void cut_to_leg_up(double time, fln_transform *bones)
{
    if (time > 0.49) {
        bones[ROOT].translation[0] = 5;
        kick(0.5, bones);
    }
}

TEST(test_a_correction_does_not_reach_back_across_a_cut)
{
    const fln_clip *clip = clip_at_30(cut_to_leg_up, 31);
    const fln_baked *draft = bake_ribbon(clip, RECIPE("", DRAFT));
    const fln_baked *baked = bake_ribbon(clip, RECIPE("", PLAYED_ONCE));
    ck_assert(is_same(baked_at(draft, 14 / 30.0), baked_at(baked, 14 / 30.0), 0, BONE_COUNT));
    ck_assert_double_gt(joints_apart(baked_at(draft, 0.5), baked_at(baked, 0.5)), 0.01);
}

TEST(test_clear_motion_keeps_its_bits)
{
    const fln_baked *clear = bake_ribbon(clip_at_30(kick_at_the_end, 30), RECIPE("", PLAYED_ONCE));
    ck_assert_uint_eq(simulated_tracks(clear).track_count, 5);
    const fln_clip *clip = clip_at_30(kick_at_the_end, FRAMES);
    const fln_baked *draft = bake_ribbon(clip, RECIPE("", DRAFT));
    const fln_baked *baked = bake_ribbon(clip, RECIPE("", PLAYED_ONCE));
    for (int frame = 0; frame < 20; frame++) {
        ck_assert(
            is_same(baked_at(draft, frame / 30.0), baked_at(baked, frame / 30.0), 0, BONE_COUNT));
    }
    ck_assert_double_gt(joints_apart(baked_at(draft, 1.5), baked_at(baked, 1.5)), 0.1);
}

TEST(test_a_still_clip_is_cleared_and_stays_still)
{
    const fln_baked *baked = bake_ribbon(clip_at_30(hold_leg_up, FRAMES), RECIPE("", ""));
    ck_assert_double_lt(deepest(baked), 0.002);
    for (int frame = 1; frame < FRAMES; frame++) {
        ck_assert_double_lt(joints_apart(baked_at(baked, 0), baked_at(baked, frame / 30.0)), 1e-6);
    }
}

TEST(test_the_correction_follows_the_weight)
{
    const fln_clip *clip = clip_at_30(hold_leg_up, 5);
    const pose animated = pose_at(clip, 0);
    const pose whole = baked_at(bake_ribbon(clip, RECIPE("", PLAYED_ONCE)), 0);
    const pose half = baked_at(bake_ribbon(clip, RECIPE(", \"weight\": 0.5", PLAYED_ONCE)), 0);
    ck_assert_double_gt(rotations_apart(animated, whole), 5);
    ck_assert_double_eq_tol(rotations_apart(animated, half), rotations_apart(animated, whole) / 2,
                            0.1);
    ck_assert(is_same(animated, baked_at(bake_ribbon(clip, RECIPE(", \"weight\": 0", "")), 0), 0,
                      BONE_COUNT));
    const fln_baked *fading =
        bake_ribbon(clip, RECIPE(", \"over_time\": {\"weight\": [[0, 1], [0.1, 0]]}", PLAYED_ONCE));
    ck_assert_double_lt(joints_apart(baked_at(fading, 0), whole), 1e-3);
    ck_assert_double_lt(joints_apart(baked_at(fading, 0.1), animated), 1e-6);
}

TEST(test_excluded_bones_and_vrm_chains_are_left_alone)
{
    const fln_clip *clip = clip_at_30(hold_leg_up, 5);
    const pose cut = baked_at(bake_ribbon(clip, RECIPE(", \"exclude\": [\"Chain3\"]", "")), 0);
    ck_assert_double_gt(rotations_apart(pose_at(clip, 0), cut), 5);
    ck_assert(is_same(pose_at(clip, 0), cut, CHAIN + 3, 3));
    ck_assert_double_gt(deepest(bake_ribbon(clip, RECIPE(", \"model\": \"vrm\"", ""))), 0.02);
}

TEST(test_a_pinned_end_stays_where_it_is)
{
    const fln_clip *clip = clip_at_30(kick, 31);
    const fln_baked *draft = bake_ribbon(clip, RECIPE(", \"pin\": {}", DRAFT));
    const fln_baked *baked = bake_ribbon(clip, RECIPE(", \"pin\": {}", PLAYED_ONCE));
    double moved = 0;
    for (int frame = 0; frame < 31; frame++) {
        const pose poses[2] = {baked_at(draft, frame / 30.0), baked_at(baked, frame / 30.0)};
        float ends[2][3];
        joint_position(&poses[0], TIP, ends[0]);
        joint_position(&poses[1], TIP, ends[1]);
        ck_assert_float_lt(distance_between(ends[0], ends[1]), 1e-5F);
        moved = fmax(moved, joints_apart(poses[0], poses[1]));
    }
    ck_assert_double_gt(moved, 0.01);
}

/* The ribbon hangs aslant from 10 cm above the floor, with the leg out of its way. */
static void sit_down(double time, fln_transform *bones)
{
    (void)time;
    bones[HIPS].translation[1] = 0.1F;
    bones[LEG].translation[1] = 1;
    set_rotation(&bones[CHAIN], 0, 10);
}

TEST(test_a_garment_is_lifted_out_of_the_floor)
{
    const pose posed = baked_at(bake_ribbon(clip_at_30(sit_down, 2), RECIPE("", "")), 0);
    for (int bone = CHAIN; bone < BONE_COUNT; bone++) {
        float joint[3];
        joint_position(&posed, bone, joint);
        ck_assert_float_gt(joint[1], -0.005F);
    }
}

TEST_EACH(test_no_bone_turns_or_moves_past_its_limit, 2)
{
    static const char *const recipes[] = {
        RECIPE(ONE_BONE, PLAYED_ONCE),
        RECIPE(ONE_BONE, ", \"bake\": {\"loop\": \"off\", \"clean_up_shift\": 0}")};
    const fln_clip *clip = clip_at_30(sit_down, 2);
    const fln_baked *draft = bake_ribbon(clip, RECIPE(ONE_BONE, DRAFT));
    const fln_baked *baked = bake_ribbon(clip, recipes[_i]);
    const pose poses[2] = {baked_at(draft, 0), baked_at(baked, 0)};
    ck_assert_double_eq_tol(rotations_apart(poses[0], poses[1]), 59.5, 0.5);
    const float moved =
        distance_between(poses[0].bones[CHAIN].translation, poses[1].bones[CHAIN].translation);
    ck_assert_float_le(moved, _i ? 0 : 0.06F);
    ck_assert_float_ge(moved, _i ? 0 : 0.01F);
    ck_assert_uint_eq(simulated_tracks(baked).track_count, _i ? 1 : 2);
}

TEST_EACH(test_each_allocation_of_the_clean_up_may_fail_and_it_can_be_cancelled, 2)
{
    static test_heap heap;
    api.context->release(test_context);
    test_context = heap_context(&heap);
    const fln_clip *clip = clip_at_30(hold_leg_up, 2);
    fln_recipe *recipe = test_recipe(RECIPE("", ""));
    const long before = heap.held;
    long calls_left = NEVER;
    const fln_progress progress = cancelling_progress(&calls_left);
    long turn = 0;
    for (bool struck = true; struck; turn++) {
        fln_asset *asset = new_asset();
        fln_baked *baked = NULL;
        calls_left = _i ? turn : NEVER;
        heap.countdown = _i ? NEVER : turn;
        const fln_status status =
            api.bake->bake(&clip, 1, recipe, &(fln_bake_desc){sizeof(fln_bake_desc), 0, asset},
                           &progress, &baked, &test_error);
        struck = calls_left < 0 && heap.countdown < 0;
        heap.countdown = NEVER;
        ck_assert_int_eq(status, !struck ? FLN_OK : _i ? FLN_ERROR_CANCELLED : FLN_ERROR_MEMORY);
        api.bake->release(baked);
        api.asset->release(asset);
        ck_assert_int_eq(heap.held, before);
    }
    ck_assert_int_gt(turn, 15);
    api.recipe->release(recipe);
}
