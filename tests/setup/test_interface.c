/* The set-up interface as a host calls it. */
#include "support/faults.h"

#include "model/transform.h"

static const struct {
    const char *name;
    int32_t parent;
    float offset[3];
} person[] = {
    {"Hips", FLN_NONE, {0, 1, 0}},    {"Spine", 0, {0, 0.3F, 0}},
    {"Head", 1, {0, 0.25F, 0}},       {"LeftArm", 1, {0.2F, 0.1F, 0}},
    {"LeftForeArm", 3, {0.3F, 0, 0}}, {"RightArm", 1, {-0.2F, 0.1F, 0}},
    {"RightForeArm", 5, {-0.3F}},     {"LeftUpLeg", 0, {0.1F, 0, 0}},
    {"LeftLeg", 7, {0, -0.5F, 0}},    {"RightUpLeg", 0, {-0.1F, 0, 0}},
    {"RightLeg", 9, {0, -0.5F, 0}},   {"Braid", 2, {0, 0.1F, -0.1F}},
    {"Braid", 11, {0, -0.2F, -0.1F}}, {"Braid", 12, {0, -0.2F, 0}},
};

enum { BONES = sizeof person / sizeof *person };

/* No meshes, and one clip in which the spine bends. */
static fln_asset *host_character(fln_context *context)
{
    const char *names[BONES];
    int32_t parents[BONES];
    fln_transform rest[BONES];
    for (int bone = 0; bone < BONES; bone++) {
        names[bone] = person[bone].name;
        parents[bone] = person[bone].parent;
        rest[bone] = TRANSFORM_IDENTITY;
        memcpy(rest[bone].translation, person[bone].offset, sizeof person[bone].offset);
    }
    fln_rig *rig = NULL;
    fln_clip *clip = NULL;
    fln_asset *asset = NULL;
    const fln_rig_desc bones = {sizeof bones, BONES, "host", names, parents, rest};
    ASSERT_OK(api.rig->create(context, &bones, &rig, &test_error));
    const fln_track bend = {
        sizeof bend, 1, FLN_CHANNEL_ROTATION, FLN_INTERPOLATION_LINEAR,
        4,           2, (double[]){0, 1},     (float[]){0, 0, 0, 1, 0.6F, 0, 0, 0.8F}};
    const fln_clip_desc bow = {sizeof bow, 1, "Bow", &bend, 1};
    ASSERT_OK(api.clip->create(rig, &bow, &clip, &test_error));
    const fln_asset_desc parts = {
        .size = sizeof parts, .clip_count = 1, .rig = rig, .clips = (const fln_clip *[]){clip}};
    ASSERT_OK(api.asset->create(&parts, &asset, &test_error));
    api.clip->release(clip);
    api.rig->release(rig);
    return asset;
}

static fln_asset_desc parts_of(const fln_asset *asset)
{
    fln_asset_desc parts = {.size = sizeof parts};
    ASSERT_OK(api.asset->describe(asset, &parts, &test_error));
    return parts;
}

TEST(test_a_host_rig_with_repeated_names_gets_a_recipe_that_a_solver_takes)
{
    fln_asset *asset = host_character(test_context);
    fln_recipe *recipe = NULL;
    fln_blob *explanation = NULL;
    fln_solver *solver = NULL;
    ASSERT_OK(api.setup->make_recipe(asset, NULL, NULL, &recipe, &explanation, &test_error));
    ASSERT_CONTAINS(api.context->blob_data(explanation), "ponytail, by name");
    ASSERT_OK(api.solver->create(parts_of(asset).rig, recipe, &solver, &test_error));
    uint32_t count = 0;
    ck_assert_int_eq(api.solver->bones(solver, &count)[0], 11);
    ck_assert_uint_eq(count, 3);
    api.solver->release(solver);
    api.context->blob_release(explanation);
    api.recipe->release(recipe);
    api.asset->release(asset);
}

TEST(test_bad_arguments_and_cancelling_leave_no_result)
{
    fln_asset *asset = host_character(test_context);
    fln_recipe *recipe = NULL;
    fln_clip *clip = NULL;
    long countdown = 0;
    const fln_progress stop = cancelling_progress(&countdown);
    const fln_setup_desc flags = {sizeof flags, 2};
    fln_retarget_desc method = {sizeof method, 3};
    ASSERT_FAILS(api.setup->make_recipe(NULL, NULL, NULL, &recipe, NULL, &test_error),
                 FLN_ERROR_ARGUMENT, "asset");
    ASSERT_FAILS(api.setup->make_recipe(asset, &flags, NULL, &recipe, NULL, &test_error),
                 FLN_ERROR_ARGUMENT, "flags");
    ASSERT_FAILS(api.setup->retarget(asset, 1, asset, NULL, NULL, &clip, NULL, &test_error),
                 FLN_ERROR_ARGUMENT, "no clip 1");
    ASSERT_FAILS(api.setup->retarget(asset, 0, asset, &method, NULL, &clip, NULL, &test_error),
                 FLN_ERROR_ARGUMENT, "method");
    method.method = FLN_RETARGET_HUMANOID;
    ck_assert_int_eq(api.setup->make_recipe(asset, NULL, &stop, &recipe, NULL, NULL),
                     FLN_ERROR_CANCELLED);
    countdown = 0;
    ck_assert_int_eq(api.setup->retarget(asset, 0, asset, &method, &stop, &clip, NULL, NULL),
                     FLN_ERROR_CANCELLED);
    ck_assert(!recipe && !clip);
    api.asset->release(asset);
}

static fln_status make_and_release(const fln_asset *asset, bool retargets)
{
    fln_recipe *recipe = NULL;
    fln_clip *clip = NULL;
    fln_blob *text = NULL;
    const fln_retarget_desc desc = {sizeof desc, FLN_RETARGET_HUMANOID};
    const fln_status status =
        retargets ? api.setup->retarget(asset, 0, asset, &desc, NULL, &clip, &text, NULL)
                  : api.setup->make_recipe(asset, NULL, NULL, &recipe, &text, NULL);
    ck_assert((status == FLN_OK) == (text && (recipe || clip)));
    api.context->blob_release(text);
    api.recipe->release(recipe);
    api.clip->release(clip);
    return status;
}

/* A trial takes long, so this skips through those of the first case: see slow_trials.c. */
TEST_EACH(test_each_allocation_may_fail, 4)
{
    test_heap limit;
    fln_context *context = heap_context(&limit);
    fln_asset *asset = NULL;
    ASSERT_OK(api.asset->load(context,
                              source_path(_i < 2 ? "fixtures/dancer.glb" : "fixtures/dancer.vrm"),
                              NULL, NULL, &asset, &test_error));
    const long loaded = limit.held;
    for (long allowed = 0; limit.countdown < 0; allowed += _i == 0 && allowed > 20 ? 37 : 1) {
        limit.countdown = allowed;
        const fln_status status = make_and_release(asset, _i % 2);
        ck_assert_int_eq(status, limit.countdown < 0 ? FLN_ERROR_MEMORY : FLN_OK);
        ck_assert_int_eq(limit.held, loaded);
    }
    api.asset->release(asset);
    api.context->release(context);
}

static fln_asset *load(const char *path)
{
    fln_asset *asset = NULL;
    ASSERT_OK(api.asset->load(test_context, path, NULL, NULL, &asset, &test_error));
    return asset;
}

static void joint_position(const fln_asset *asset, const fln_clip *clip, double time,
                           const char *name, vec3 position)
{
    static fln_transform pose[256];
    static float matrices[256][16];
    const fln_rig *rig = parts_of(asset).rig;
    int32_t bone = FLN_NONE;
    ASSERT_OK(api.rig->find_bone(rig, name, &bone, &test_error));
    ASSERT_OK(api.clip->sample(clip, time, pose, &test_error));
    ASSERT_OK(api.rig->matrices(rig, pose, matrices[0], &test_error));
    glm_vec3_copy(&matrices[bone][12], position);
}

/* Each joint of the fitted clip is where the clip's own file has it. */
static void assert_plays_alike(const char *character_path, const char *clip_path,
                               const char *const *joints)
{
    fln_asset *character = load(character_path);
    fln_asset *source = load(clip_path);
    fln_clip *clip = NULL;
    ASSERT_OK(api.setup->retarget(source, 0, character, NULL, NULL, &clip, NULL, &test_error));
    for (; *joints; joints++) {
        for (int tenth = 0; tenth < 8; tenth++) {
            vec3 ours;
            vec3 theirs;
            joint_position(character, clip, tenth / 10.0, *joints, ours);
            joint_position(source, parts_of(source).clips[0], tenth / 10.0, *joints, theirs);
            ck_assert_float_lt(glm_vec3_distance(ours, theirs), 1e-4F);
        }
    }
    api.clip->release(clip);
    api.asset->release(source);
    api.asset->release(character);
}

TEST(test_a_clip_passes_between_the_fbx_and_glb_of_one_character)
{
    static const char *const joints[] = {"Hips", "Head", "Hand_L", "Toes_R", "Tail_6", NULL};
    assert_plays_alike(source_path("fixtures/dancer.glb"), source_path("fixtures/dancer.fbx"),
                       joints);
    assert_plays_alike(source_path("fixtures/dancer.fbx"), source_path("fixtures/dancer.glb"),
                       joints);
}

TEST(test_a_clip_only_fbx_plays_on_its_character)
{
    const char *character = asset_path("fbx/maya_game_sausage_7500_binary.fbx");
    if (character) {
        assert_plays_alike(character, asset_path("fbx/maya_game_sausage_7500_binary_wiggle.fbx"),
                           (const char *[]){"joint1", "joint2", "joint3", NULL});
    }
}
