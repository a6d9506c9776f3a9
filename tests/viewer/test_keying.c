#include "viewer/editing.h"

#include "viewer/state/form.h"
#include "viewer/state/holds.h"
#include "viewer/state/keying.h"
#include "viewer/state/variations.h"

static editor *open_tail(const char *recipe, const char *section, int item, int frame)
{
    editor *state = editing_open_dancer(recipe);
    selection_set(&state->selection, section, item);
    playhead_seek(&state->player.head, frame);
    return state;
}

static GArray *tracks_of(editor *state)
{
    editor_update(state, 0);
    json_auto_t *schema = form_schema(state->host);
    return keying_tracks(state, schema);
}

TEST(test_a_setting_is_keyed_frame_by_frame_and_keeps_its_curve)
{
    editor *state = open_tail("{'bake': {'clean_up': false}, 'chains': [{'root': 'Tail_0', "
                              "'damping': {'value': 0.25, 'curve': [[0, 1], [1, 2]]}}]}",
                              "chains", 0, 10);
    keying_toggle(state, "/damping");
    playhead_seek(&state->player.head, 30);
    keying_set(state, "/damping", json_pack("{sf s[[ii][ii]]}", "value", 0.5, "curve", 0, 1, 1, 2));
    ASSERT_SETTING(state, "/chains/0/damping",
                   "{'value': [['10f', 0.25], ['30f', 0.5]], 'curve': [[0, 1], [1, 2]]}");
    playhead_seek(&state->player.head, 20);
    json_auto_t *between = keying_shown(state, "/damping");
    assert_json(value_at(between, "/value"), "0.375");
    for (int frame = 10; frame <= 30; frame += 20) {
        playhead_seek(&state->player.head, frame);
        keying_toggle(state, "/damping");
    }
    ASSERT_SETTING(state, "/chains/0/damping", "{'value': 0.5, 'curve': [[0, 1], [1, 2]]}");
    editing_close(state);
}

TEST(test_frames_count_as_in_the_clip_s_file)
{
    json_auto_t *keys = json_pack("[[s[iii]][f[iii]]]", "1013f", 4, 0, 0, 1.5, 0, 0, 2);
    const key_clock clock = {24, 1001 / 24.0};
    json_auto_t *between = setting_at(keys, 1, clock);
    assert_json(between, "[2, 0, 1]");
    json_auto_t *added = setting_with_key(keys, 1, clock, between);
    assert_json(value_at(added, "/1"), "['1025f', [2, 0, 1]]");
}

TEST(test_the_timeline_has_what_is_keyed_in_this_clip_and_a_key_moves_where_it_is_written)
{
    editor *state = open_tail(
        "{'bake': {'clean_up': false}, 'wind': {'velocity': [[0, [1, 0, 0]], [1, [0, 0, 1]]]},"
        " 'chains': [{'root': 'Tail_0', 'radius': {'curve': [[0, 1], [1, 2]]}}], 'clips': ["
        "{'name': 'Dance', 'set': {'/chains/0/weight': [['20f', 1], ['40f', 0]]}},"
        "{'name': 'Run', 'set': {'/chains/0/weight': [['20f', 1], ['40f', 0]],"
        " '/chains/0/wind': [[0, 1]]}}]}",
        "", -1, 0);
    g_autoptr(GArray) tracks = tracks_of(state);
    ck_assert_uint_eq(tracks->len, 2);
    for (guint i = 0; i < tracks->len; i++) {
        const key_track *track = &g_array_index(tracks, key_track, i);
        ck_assert_str_eq(track->label, track->item < 0 ? "Wind: velocity" : "Tail_0: weight");
        ck_assert(keying_move(state, track, 1, 0.5));
    }
    ASSERT_SETTING(state, "/wind/velocity/1/0", "'15f'");
    ASSERT_SETTING(state, "/clips/0/set", "{'/chains/0/weight': [['20f', 1], ['20f', 0]]}");
    assert_json(
        json_object_get(value_at(state->document.given, "/clips/1/set"), "/chains/0/weight"),
        "[['20f', 1], ['40f', 0]]");
    editing_close(state);
}

TEST(test_each_variation_is_the_bake_that_picking_it_gives)
{
    editor *state =
        open_tail("{'bake': {'clean_up': false}, 'chains': [{'root': 'Tail_0', 'damping': 0.125}]}",
                  "chains", 0, 40);
    json_auto_t *schema = form_schema(state->host);
    variation_row *row = &state->variations;
    row->size = (vec2s){{64, 64}};
    variations_toggle(state, "/damping",
                      value_at(schema, "/properties/chains/items/properties/damping"));
    editing_wait(state);
    ck_assert_str_eq(row->items[1].label, "0.125 (now)");
    ck_assert_str_eq(row->items[2].label, "0.25");
    const size_t bytes = (size_t)4 * 64 * 64;
    ck_assert_mem_ne(row->items[0].pixels, row->items[1].pixels, bytes);
    ck_assert_mem_ne(row->items[1].pixels, row->items[2].pixels, bytes);
    g_autofree uint8_t *offered = g_memdup2(row->items[2].pixels, bytes);
    ASSERT_SETTING(state, "/chains/0/damping", "0.125");

    variations_pick(state, 2);
    editing_wait(state);
    ASSERT_SETTING(state, "/chains/0/damping", "0.25");
    ck_assert_mem_eq(row->items[1].pixels, offered, bytes);
    selection_set(&state->selection, "wind", -1);
    editing_wait(state);
    ck_assert_ptr_null(row->key);
    editing_close(state);
}

static vec3s place_of(editor *state, const char *bone, const char *seen_from)
{
    const mat4s *matrices = state->player.matrices;
    return glms_mat4_mulv3(
        glms_mat4_inv(matrices[character_find_bone(state->character, seen_from)]),
        glms_vec3(matrices[character_find_bone(state->character, bone)].col[3]), 1);
}

static vec3s place_at(editor *state, int frame, const char *bone, const char *seen_from)
{
    playhead_seek(&state->player.head, frame);
    editing_wait(state);
    return place_of(state, bone, seen_from);
}

TEST(test_a_chain_is_held_still_over_some_frames_of_one_clip_baked_and_live)
{
    editor *state =
        open_tail("{'bake': {'clean_up': false}, 'chains': [{'root': 'Tail_0'}]}", "chains", 0, 0);
    holds_freeze(state, 40, 20);
    editing_wait(state);
    holds_freeze(state, 0, 5);
    ASSERT_SETTING(state, "/clips",
                   "[{'name': 'Dance', 'set': {'/chains/0/freeze': [['-3f', 0], ['0f', 1],"
                   " ['5f', 1], ['12f', 0], ['17f', 0], ['20f', 1], ['40f', 1], ['47f', 0]]}}]");
    const vec3s held = place_at(state, 21, "Tail_5", "Hips");
    ck_assert_float_lt(glms_vec3_distance(place_at(state, 39, "Tail_5", "Hips"), held), 1e-3);
    ck_assert_float_gt(glms_vec3_distance(place_at(state, 60, "Tail_5", "Hips"), held), 0.02);

    /* A live solver that starts in the middle of the clip meets the keys at their frames. */
    place_at(state, 22, "Tail_5", "Hips");
    playhead_set_playing(&state->player.head, true);
    player_hold(&state->player, GLMS_VEC3_ZERO);
    editing_run(state, 10);
    const vec3s live = place_of(state, "Tail_5", "Hips");
    editing_run(state, 20);
    ck_assert_float_eq(state->player.live_share, 1);
    ck_assert_float_lt(glms_vec3_distance(place_of(state, "Tail_5", "Hips"), live), 1e-3);
    editing_close(state);
}

TEST(test_a_joint_is_pinned_to_a_bone_over_some_frames_of_one_clip)
{
    editor *state = open_tail("{'bake': {'clean_up': false}, 'chains': [{'root': 'Hair_R_0'}]}",
                              "chains", 0, 0);
    holds_pin(state, 20, 40);
    ck_assert_ptr_nonnull(strstr(last_notice(state), "Select a joint"));
    editing_select_bone(state, "Hair_R_6");
    editing_select_bone(state, "Hand_R");
    for (int frame = 20; frame < 100; frame += 50) {
        holds_pin(state, frame, frame + 10);
        editing_wait(state);
    }
    ASSERT_SETTING(state, "/chains/0/pins",
                   "[{'joint': 'Hair_R_6', 'bone': 'Hand_R', 'weight': 0}]");
    for (int frame = 25; frame <= 75; frame += 25) {
        const float apart = glms_vec3_norm(place_at(state, frame, "Hair_R_6", "Hand_R"));
        ck_assert_msg((apart < 0.02) == (frame != 50), "%g m at frame %d", apart, frame);
    }
    editing_close(state);
}

TEST(test_a_fit_finds_the_settings_of_a_bake_as_a_step_that_can_be_undone)
{
    editor *state = editing_open_dancer(
        "{'bake': {'clean_up': false}, 'chains': [{'root': 'Tail_0', 'damping': 0.25}]}");
    g_autofree char *shot = g_strdup(write_scratch("shot.glb", ""));
    remove(shot);
    task_export_clips(state, shot, false);
    editing_wait(state);
    editing_close(state);

    state = editing_open((const char *[]){shot, "--recipe", scratch_path("recipe.json"), "--set",
                                          "/chains/0/damping=0.1", NULL});
    json_auto_t *before = json_deep_copy(state->document.given);
    task_fit(state);
    editing_wait(state);
    ck_assert_msg(strstr(last_notice(state), "Fitted to Dance: error 0."), "%s",
                  last_notice(state));
    ASSERT_SETTING(state, "/chains/0/damping", "0.25");
    command_step_history(state, -1);
    ck_assert(json_equal(state->document.given, before));
    editing_close(state);
}
