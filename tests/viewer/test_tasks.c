#include "viewer/editing.h"

TEST(test_a_bad_character_leaves_the_open_one_and_its_edits)
{
    editor *state = editing_open_dancer("{}");
    command_add_collider(state, "plane");
    task_open_character(state, write_scratch("broken.glb", "glTF but no more"));
    editing_wait(state);
    ASSERT_CONTAINS(last_notice(state), "broken.glb");
    ASSERT_CONTAINS(state->character->path, "dancer.glb");
    ASSERT_SETTING(state, "/colliders/0/shape", "'plane'");
    editing_close(state);
}

TEST(test_automatic_set_up_keeps_the_wind_and_is_one_step)
{
    editor *state = editing_open_dancer("{'chains': [{'root': 'Head'}], 'wind': {'gust': 2}}");
    task_set_up(state);
    editing_wait(state);
    ck_assert_int_ne(state->roles[character_find_bone(state->character, "Tail_2")].chain, FLN_NONE);
    ck_assert_int_eq(state->roles[character_find_bone(state->character, "Head")].chain, FLN_NONE);
    ASSERT_SETTING(state, "/wind/gust", "2");
    command_step_history(state, -1);
    ASSERT_SETTING(state, "/chains", "[{'root': 'Head'}]");
    editing_close(state);
}

TEST(test_using_the_clips_of_another_file_keeps_the_recipe_and_its_history)
{
    editor *state = editing_open_dancer("{}");
    const fln_asset *before = state->character->asset;
    editing_select_bone(state, "Tail_0");
    command_add_chain(state);
    task_use_clips_from(state, source_path("fixtures/dancer.fbx"));
    editing_wait(state);
    ck_assert_ptr_ne(state->character->asset, before);
    ck_assert_uint_eq(state->character->clips.made_count, 5);
    ck_assert_ptr_nonnull(player_baked_clip(&state->player));
    ck_assert_str_eq(document_step_label(&state->document, -1), "Add Chain");
    editing_close(state);
}

TEST(test_a_cancelled_bake_writes_nothing)
{
    editor *state = editing_open_dancer(NULL);
    selection_set(&state->selection, "bake", -1);
    command_set(state, "/warm_up", json_integer(600));
    task_export_clips(state, scratch_path("out.glb"), true);
    task_cancel(state);
    while (state->task) {
        g_usleep(2000);
        task_update(state);
    }
    ck_assert_str_eq(last_notice(state), "Baking was cancelled.");
    ck_assert(!g_file_test(scratch_path("out.glb"), G_FILE_TEST_EXISTS));
    editing_close(state);
}

TEST(test_a_bake_does_not_replace_the_open_model)
{
    editor *dancer = editing_open_dancer(NULL);
    task_export_clips(dancer, scratch_path("model.glb"), false);
    editing_wait(dancer);
    editing_close(dancer);
    editor *state = editing_open((const char *[]){scratch_path("model.glb"), NULL});
    task_export_clips(state, scratch_path("./model.glb"), true);
    ck_assert_ptr_null(state->task);
    ASSERT_CONTAINS(last_notice(state), "belongs to the open model");
    ck_assert(!command_save_recipe(state, scratch_path("model.glb")));
    editing_close(state);
}

TEST(test_a_bake_says_which_clips_it_looped)
{
    editor *state =
        editing_open_dancer("{'chains': [{'root': 'Tail_0'}], 'bake': {'loop': 'off'}, "
                            "'clips': [{'name': 'Run', 'set': {'/bake/loop': 'auto'}}]}");
    task_export_clips(state, scratch_path("out.glb"), true);
    editing_wait(state);
    ASSERT_CONTAINS(last_notice(state), "\nLooped: Run.\nPlayed once: ");
    editing_close(state);
}

TEST(test_checking_gives_every_clip_a_verdict)
{
    editor *state = editing_open_dancer(
        "{'chains': [{'root': 'Hair_L_0'}], 'quality': {'clipping': 1e9}, 'clips': "
        "[{'name': 'Spin', 'set': {'/quality/flip': 0.01}}]}");
    ck_assert_int_eq(state->verdicts[0], VERDICT_PASSES);
    ck_assert_int_eq(state->verdicts[2], VERDICT_UNKNOWN);
    task_check_clips(state);
    editing_wait(state);
    ck_assert_int_eq(state->verdicts[2], VERDICT_FAILS);
    ck_assert_int_eq(state->verdicts[4], VERDICT_PASSES);
    ASSERT_CONTAINS(last_notice(state), "worst first: Spin");
    editing_close(state);
}

TEST(test_effects_play_and_export_with_no_character)
{
    const char *recipe = "{'effects': [{'type': 'spheres', 'count': 50, 'life': 1.5}]}";
    editor *state =
        editing_open((const char *[]){"--recipe", write_scratch("a.json", recipe), NULL});
    ck_assert_double_eq_tol(state->player.head.duration, 1.5, 0.05);
    task_export_effects(state, scratch_path("out.usda"));
    editing_wait(state);
    g_autofree char *text = NULL;
    ck_assert_msg(g_file_get_contents(scratch_path("out.usda"), &text, NULL, NULL), "%s",
                  last_notice(state));
    ASSERT_CONTAINS(text, "endTimeCode = 45\n");
    ASSERT_CONTAINS(text, ",48,49]");
    editing_close(state);
}

TEST(test_rigging_opens_a_copy_whose_garments_swing)
{
    g_autofree char *bytes = NULL;
    gsize size = 0;
    ck_assert(g_file_get_contents(source_path("fixtures/boneless.glb"), &bytes, &size, NULL));
    ck_assert(g_file_set_contents(scratch_path("model.glb"), bytes, (gssize)size, NULL));
    editor *state = editing_open((const char *[]){scratch_path("model.glb"), NULL});
    task_rig_garments(state, scratch_path("model.glb"));
    editing_wait(state);
    ASSERT_CONTAINS(last_notice(state), "that it is made from");
    task_rig_garments(state, scratch_path("rigged.glb"));
    editing_wait(state);
    ASSERT_CONTAINS(state->character->path, "rigged.glb");
    const int32_t hem = character_find_bone(state->character, "Flounce_Skirt_03_1");
    ck_assert_int_ne(state->roles[hem].chain, FLN_NONE);
    editing_close(state);
}
