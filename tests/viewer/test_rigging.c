#include "viewer/editing.h"

#include "viewer/state/overlay.h"

static void add_chain(editor *state, const char *root)
{
    editing_select_bone(state, root);
    command_add_chain(state);
}

TEST(test_a_chain_inside_another_is_cut_out_of_it)
{
    editor *state = editing_open_dancer("{'chains': [{'root': 'Tail_0', 'exclude': ['Tail_4']}]}");
    add_chain(state, "Tail_2");
    ASSERT_SETTING(state, "/chains",
                   "[{'root': 'Tail_0', 'exclude': ['Tail_2']},"
                   " {'root': 'Tail_2', 'exclude': ['Tail_4']}]");
    ck_assert_int_eq(selection_first(&state->selection, "chains"), 1);
    editing_close(state);
}

TEST(test_a_chain_above_others_leaves_them_out)
{
    editor *state = editing_open_dancer("{'chains': [{'root': 'Hair_L_0'}, {'root': 'Hair_R_2'}]}");
    add_chain(state, "Neck");
    ASSERT_SETTING(state, "/chains/2", "{'root': 'Neck', 'exclude': ['Hair_L_0', 'Hair_R_2']}");
    editing_close(state);
}

TEST(test_excluding_a_bone_stills_all_below_it_and_can_be_taken_back)
{
    editor *state = editing_open_dancer("{'chains': [{'root': 'Tail_0'}]}");
    editing_select_bone(state, "Tail_3");
    command_toggle_exclusion(state);
    editor_update(state, 0);
    ck_assert_int_eq(state->roles[character_find_bone(state->character, "Tail_2")].chain, 0);
    ck_assert_int_eq(state->roles[character_find_bone(state->character, "Tail_4")].chain, FLN_NONE);
    command_toggle_exclusion(state);
    ASSERT_SETTING(state, "/chains", "[{'root': 'Tail_0'}]");
    editing_select_bone(state, "Head");
    command_toggle_exclusion(state);
    ASSERT_CONTAINS(last_notice(state), "is in no chain");
    editing_close(state);
}

TEST(test_a_bone_with_a_namesake_is_written_as_a_path)
{
    editor *state = editing_open_rig(
        "[{'name': 'Top', 'children': [1, 3]}, {'name': 'A', 'children': [2]}, {'name': 'End'},"
        " {'name': 'B', 'children': [4]}, {'name': 'End', 'translation': [0, 1, 0]}]",
        "{}");
    add_chain(state, "B/End");
    ASSERT_SETTING(state, "/chains/0/root", "'B/End'");
    editing_close(state);
}

TEST(test_a_new_capsule_runs_from_its_bone_to_the_child)
{
    editor *state = editing_open_rig("[{'name': 'Arm', 'rotation': [0, 0, 0.6, 0.8], 'scale': "
                                     "[0.01, 0.01, 0.01], 'children': [1]},"
                                     " {'name': 'Hand', 'translation': [30, -20, 40]}]",
                                     "{}");
    editing_select_bone(state, "Arm");
    command_add_collider(state, "capsule");
    editor_update(state, 0);
    gizmo held;
    ck_assert(overlay_gizmo(state, &held));
    const int32_t hand = character_find_bone(state->character, "Hand");
    const vec3s end =
        point_along(vector_of(held.shape.position), held.own_axes.col[1], held.shape.length / 2);
    ck_assert_float_lt(glms_vec3_distance(end, glms_vec3(state->player.matrices[hand].col[3])),
                       1e-3);
    editing_close(state);
}

TEST(test_effects_alone_take_a_collider)
{
    editor *state = editing_open((const char *[]){NULL});
    command_add_collider(state, "sphere");
    ASSERT_SETTING(state, "/colliders", "[{'name': 'sphere', 'shape': 'sphere', 'radius': 0.04}]");
    editing_close(state);
}

TEST(test_chains_follow_a_collider_that_is_added_renamed_and_removed)
{
    editor *state = editing_open_dancer(
        "{'chains': [{'root': 'Tail_0', 'colliders': ['Hips']}, {'root': 'Hair_L_0'},"
        "            {'root': 'Hair_R_0', 'colliders': []}],"
        " 'colliders': [{'name': 'Hips', 'shape': 'plane'}]}");
    editing_select_bone(state, "Hips");
    command_add_collider(state, "sphere");
    ASSERT_SETTING(state, "/chains/0/colliders", "['Hips', 'Hips 2']");
    ASSERT_SETTING(state, "/chains/1/colliders", NULL);
    ASSERT_SETTING(state, "/chains/2/colliders", "[]");
    command_set(state, "/name", json_string("腰"));
    ASSERT_SETTING(state, "/chains/0/colliders", "['Hips', '腰']");
    command_remove(state);
    ASSERT_SETTING(state, "/chains/0/colliders", "['Hips']");
    editing_close(state);
}

TEST(test_removing_chains_mends_links_and_overrides)
{
    editor *state = editing_open_dancer(
        "{'chains': [{'root': 'Hair_L_0'}, {'root': 'Hair_R_0'}, {'root': 'Skirt_00_0'},"
        "            {'root': 'Skirt_01_0'}, {'root': 'Skirt_02_0'}],"
        " 'links': [{'chains': ['Hair_*']}, {'chains': ['Skirt_00_0', 'Skirt_01_0', "
        "'Skirt_02_0']}],"
        " 'clips': [{'name': 'Run', 'set': {'/chains/0/damping': 0.3, '/chains/3/damping': 0.4,"
        "            '/chains/*/wind': 2, '/links/1/ring': false}}]}");
    selection_set(&state->selection, "chains", 0);
    selection_add(&state->selection, 2);
    command_remove(state);
    ASSERT_SETTING(state, "/links", "[{'chains': ['Skirt_01_0', 'Skirt_02_0']}]");
    ASSERT_SETTING(state, "/clips/0/set",
                   "{'/chains/1/damping': 0.4, '/chains/*/wind': 2, '/links/0/ring': false}");
    selection_set(&state->selection, "chains", 2);
    selection_add(&state->selection, 1);
    command_link_chains(state);
    ASSERT_SETTING(state, "/links/1", "{'chains': ['Skirt_02_0', 'Skirt_01_0']}");
    editing_close(state);
}

TEST(test_the_last_two_selected_bones_are_linked_until_one_stops_swinging)
{
    editor *state = editing_open_dancer("{'chains': [{'root': 'Hair_L_0'}, {'root': 'Tail_0'}]}");
    editing_select_bone(state, "Hand_L");
    command_link_bones(state);
    ck_assert_ptr_null(json_object_get(state->document.given, "links"));
    editing_select_bone(state, "Tail_6");
    command_link_bones(state);
    ASSERT_SETTING(state, "/links", "[{'bones': ['Hand_L', 'Tail_6']}]");
    selection_set(&state->selection, "chains", 1);
    command_remove(state);
    ck_assert_ptr_null(json_object_get(state->document.given, "links"));
    editing_close(state);
}
