#include "viewer/editing.h"

#include "viewer/state/document_file.h"

#define TAIL "{'chains': [{'root': 'Tail_0', 'damping': 0.2}]}"

static editor *open_tail(const char *recipe)
{
    editor *state = editing_open_dancer(recipe);
    selection_set(&state->selection, "chains", 0);
    return state;
}

static char *read_scratch(const char *name)
{
    char *text = NULL;
    ck_assert(g_file_get_contents(scratch_path(name), &text, NULL, NULL));
    return text;
}

TEST(test_undo_and_redo_walk_the_history_and_a_new_edit_ends_it)
{
    editor *state = open_tail(TAIL);
    command_set(state, "/damping", json_real(0.3));
    command_set(state, "/limit_angle", json_integer(30));
    ck_assert_str_eq(document_step_label(&state->document, -1), "Change Limit angle");
    command_step_history(state, -1);
    ASSERT_SETTING(state, "/chains/0", "{'root': 'Tail_0', 'damping': 0.3}");
    command_step_history(state, -1);
    ck_assert(!document_is_modified(&state->document));
    ck_assert_ptr_null(document_step_label(&state->document, -1));
    command_step_history(state, 1);
    ck_assert(document_is_modified(&state->document));
    command_set(state, "/damping", NULL);
    ck_assert_ptr_null(document_step_label(&state->document, 1));
    ck_assert_double_eq(number_at(state, "/chains/0/damping"), 0.1);
    editing_close(state);
}

TEST(test_a_gesture_is_one_step_or_none)
{
    editor *state = open_tail(TAIL);
    document *file = &state->document;
    const double ends[] = {0.2, 0.5};
    for (size_t i = 0; i < 2; i++) {
        document_begin_gesture(file);
        command_set(state, "/damping", json_real(0.9));
        command_set(state, "/damping", json_real(ends[i]));
        document_end_gesture(file);
        ck_assert_uint_eq(file->history->len, 1 + i);
    }
    document_begin_gesture(file);
    command_set(state, "/damping", json_real(0.7));
    document_cancel_gesture(file);
    ck_assert_double_eq(number_at(state, "/chains/0/damping"), 0.5);
    ck_assert_ptr_null(document_step_label(file, 1));
    editing_close(state);
}

TEST(test_a_refused_value_is_told_and_changes_nothing)
{
    editor *state = open_tail(TAIL);
    ck_assert(!command_set(state, "/damping", json_integer(7)));
    ASSERT_CONTAINS(last_notice(state), "/chains/0/damping");
    ck_assert(!command_set(state, "/root", json_string("Tial_0")));
    ASSERT_CONTAINS(last_notice(state), "did you mean \"Tail_0\"");
    command_add_effect(state, "spheres");
    ck_assert(!command_set(state, "/bone", json_string("Nowhere")));
    command_step_history(state, -1);
    ASSERT_SETTING(state, "", TAIL);
    editing_close(state);
}

TEST(test_comments_and_notes_are_saved_in_place_after_edits_and_undoing)
{
    editor *state = open_tail("{'chains': [\n// swishy\n{'root': 'Tail_0', 'note': 'cat',\n"
                              "'damping': 0.2 // not more\n}]}");
    command_remove(state);
    command_step_history(state, -1);
    selection_set(&state->selection, "chains", 0);
    command_set(state, "/damping", json_real(0.35));
    for (int i = 0; i < 2; i++) {
        ck_assert(command_save_recipe(state, scratch_path("recipe.json")));
    }
    ck_assert(!document_is_modified(&state->document));
    g_autofree char *saved = read_scratch("recipe.json");
    ck_assert_str_eq(saved, "{\n  \"chains\": [\n    // swishy\n    {\n"
                            "      \"root\": \"Tail_0\",\n      \"note\": \"cat\",\n"
                            "      \"damping\": 0.35 // not more\n    }\n  ]\n}\n");
    ck_assert(!g_file_test(scratch_path("recipe.json.bak"), G_FILE_TEST_EXISTS));
    editing_close(state);
}

TEST(test_lost_comments_and_unread_changes_each_get_a_backup_of_their_own)
{
    editor *state = open_tail("{'chains': [{'root': 'Tail_0'} // swishy\n]}");
    command_remove(state);
    ck_assert(command_save_recipe(state, scratch_path("recipe.json")));
    write_scratch("recipe.json", TAIL);
    ck_assert(command_save_recipe(state, scratch_path("recipe.json")));
    ASSERT_CONTAINS(last_notice(state), "recipe.json.2.bak");
    g_autofree char *first = read_scratch("recipe.json.bak");
    g_autofree char *second = read_scratch("recipe.json.2.bak");
    ASSERT_CONTAINS(first, "// swishy");
    ASSERT_CONTAINS(second, "damping");
    editing_close(state);
}

TEST(test_a_recipe_that_is_saved_in_another_folder_goes_on_with_the_same_files)
{
    write_scratch("camera.gltf", "{'asset': {'version': '2.0'}, 'nodes': [{'camera': 0}], "
                                 "'cameras': [{'type': 'perspective', 'perspective': "
                                 "{'yfov': 1, 'znear': 0.1}}]}");
    editor *state = open_tail("{'preview': {'camera': {'file': 'camera.gltf'}}}");
    ck_assert(command_save_recipe(state, scratch_path("shots/moved.json")));
    ASSERT_SETTING(state, "/preview/camera/file", "'../camera.gltf'");
    ck_assert(!document_is_modified(&state->document));
    editing_close(state);
}

TEST(test_a_failed_save_leaves_the_edits_unsaved)
{
    editor *state = open_tail(TAIL);
    command_set(state, "/damping", json_real(0.35));
    ck_assert(!command_save_recipe(state, scratch_path("recipe.json/inside.json")));
    ck_assert(document_is_modified(&state->document));
    ck_assert_str_eq(state->document.path, scratch_path("recipe.json"));
    editing_close(state);
}

TEST(test_a_change_on_disk_is_loaded_unless_it_is_bad_or_would_push_edits_aside)
{
    editor *state = open_tail(TAIL);
    write_scratch("recipe.json", "{'chains': [{'root': 'Tail_0', 'damping': 0.4}]}");
    ck_assert(command_follow_disk(state));
    ck_assert_double_eq(number_at(state, "/chains/0/damping"), 0.4);

    write_scratch("recipe.json", "{'chains': [{'root': ");
    ck_assert(command_follow_disk(state));
    ASSERT_CONTAINS(last_notice(state), "recipe.json");
    ck_assert_double_eq(number_at(state, "/chains/0/damping"), 0.4);

    command_set(state, "/damping", json_real(0.6));
    write_scratch("recipe.json", TAIL);
    ck_assert(!command_follow_disk(state));
    ck_assert_double_eq(number_at(state, "/chains/0/damping"), 0.6);
    command_reload(state);
    ck_assert_double_eq(number_at(state, "/chains/0/damping"), 0.2);
    command_step_history(state, -1);
    ck_assert_double_eq(number_at(state, "/chains/0/damping"), 0.6);
    editing_close(state);
}

TEST(test_a_bad_recipe_still_opens_the_character_and_loads_once_it_is_mended)
{
    editor *state = editing_open_dancer("{'chains': [{'root': 'Tial_0'}]}");
    ASSERT_CONTAINS(last_notice(state), "Tial_0");
    ck_assert_uint_eq(state->character->clips.count, 5);
    write_scratch("recipe.json", TAIL);
    ck_assert(command_follow_disk(state));
    ASSERT_SETTING(state, "", TAIL);
    editing_close(state);
}

TEST(test_settings_from_the_command_line_are_unsaved_edits)
{
    editor *state = editing_open((const char *[]){source_path("fixtures/dancer.glb"), "--recipe",
                                                  write_scratch("recipe.json", TAIL), "--set",
                                                  "/chains/0/damping=0.5", "--clip", "Run", NULL});
    ck_assert_double_eq(number_at(state, "/chains/0/damping"), 0.5);
    ck_assert(document_is_modified(&state->document));
    ck_assert_uint_eq(state->character->clips.count, 1);
    editing_close(state);
}
