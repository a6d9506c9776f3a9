#include "viewer/editing.h"

#include "viewer/state/curve_points.h"
#include "viewer/state/form_plan.h"
#include "viewer/state/listing.h"

static GHashTable *set_of(const char *key)
{
    GHashTable *set = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_add(set, (void *)key);
    return set;
}

static void assert_rows(GArray *rows, const char *expected)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < rows->len; i++) {
        const listed_row *row = &g_array_index(rows, listed_row, i);
        g_string_append_printf(text, "%s%.*s%s", i ? " " : "", row->depth, ">>>>", row->text);
    }
    ck_assert_str_eq(text->str, expected);
    g_array_unref(rows);
}

TEST(test_bones_are_listed_as_a_tree_and_found_in_any_width_case_or_kana)
{
    editor *state = editing_open_rig(
        "[{'name': '頭', 'children': [1, 3]}, {'name': '左スカート１', 'children': [2]},"
        " {'name': 'ﾘﾎﾞﾝ', 'translation': [0, 1, 0]}, {'name': 'Ｈａｉｒ'}]",
        "{}");
    g_autoptr(GHashTable) none = set_of("");
    const int32_t skirt = character_find_bone(state->character, "左スカート１");
    g_autofree char *id = g_strdup_printf("%d", skirt);
    g_autoptr(GHashTable) folded = set_of(id);
    assert_rows(listing_bones(state, "", none), "頭 >左スカート１ >>ﾘﾎﾞﾝ >Ｈａｉｒ");
    assert_rows(listing_bones(state, "", folded), "頭 >左スカート１ >Ｈａｉｒ");
    assert_rows(listing_bones(state, "すかーと1", folded), "左スカート１");
    assert_rows(listing_bones(state, "リボ", folded), "ﾘﾎﾞﾝ");
    assert_rows(listing_bones(state, " hAI", folded), "Ｈａｉｒ");
    assert_rows(listing_bones(state, "尻尾", folded), "");
    editing_close(state);
}

TEST(test_a_family_is_a_name_without_its_numbers_and_sides)
{
    static const char *const cases[][2] = {{"Skirt_03_0", "Skirt"}, {"Hair_L_0", "Hair"},
                                           {"ear.R.001", "ear"},    {"LeftEar", "Ear"},
                                           {"右髪１", "髪"},        {"Leg_Ribbon", "Leg Ribbon"},
                                           {"hairL2", "hair"},      {"12", "12"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *family = bone_family(cases[i][0]);
        ck_assert_str_eq(family, cases[i][1]);
    }
}

TEST(test_a_family_of_chains_is_selected_and_tuned_as_one)
{
    editor *state = editing_open_dancer(NULL);
    json_auto_t *schema = form_schema(state->host);
    g_autoptr(GHashTable) none = set_of("");
    g_autoptr(GArray) rows = listing_outline(state, schema, none);
    listed_row *skirt = &g_array_index(rows, listed_row, 2);
    ck_assert_str_eq(skirt->text, "Skirt");
    skirt->selected = true;
    listing_select_outline(state, rows, skirt);
    ck_assert_uint_eq(state->selection.items->len, 12);
    command_apply_preset(state, value_at(schema, "/properties/chains/items/properties/preset"),
                         "rope");
    ASSERT_SETTING(state, "/chains/13/stiffness", NULL);
    ck_assert_double_eq(number_at(state, "/chains/2/stiffness"), 0);
    ck_assert_double_eq(number_at(state, "/chains/14/stiffness"), 0.12);
    ck_assert(!form_is_mixed(state, "/stiffness"));
    selection_add(&state->selection, 14);
    ck_assert(form_is_mixed(state, "/stiffness"));
    editing_close(state);
}

static bool plan_has(const editor *state, const json_t *schema, const char *open, const char *key)
{
    g_autoptr(GHashTable) unfolded = set_of(open);
    g_autoptr(GArray) plan = form_plan(state, schema, unfolded);
    bool found = false;
    for (guint i = 0; i < plan->len; i++) {
        found |= strcmp(g_array_index(plan, form_line, i).key, key) == 0;
    }
    return found;
}

TEST(test_the_panel_shows_only_the_keys_that_apply)
{
    editor *state = editing_open_dancer(NULL);
    json_auto_t *schema = form_schema(state->host);
    selection_set(&state->selection, "chains", 0);
    ck_assert(plan_has(state, schema, "", "/damping") && !plan_has(state, schema, "", "/drag"));
    ck_assert(plan_has(state, schema, "/pin", "/pin/bone") &&
              !plan_has(state, schema, "", "/pin/bone"));
    command_set(state, "/model", json_string("vrm"));
    ck_assert(!plan_has(state, schema, "", "/damping") && plan_has(state, schema, "", "/drag"));
    ck_assert(plan_has(state, schema, "", "/root"));
    selection_add(&state->selection, 1);
    ck_assert(!plan_has(state, schema, "", "/root"));
    editing_close(state);
}

static void tick(editor *state, const char *collider, bool met)
{
    json_auto_t *settings = form_meeting_settings(state, collider, met);
    ck_assert(command_set_keys(state, settings, "Tick"));
    ck_assert(form_meets_collider(state, collider) == met);
}

TEST(test_ticking_colliders_keeps_the_order_of_the_rest)
{
    editor *state = editing_open_dancer("{'chains': [{'root': 'Tail_0'}, {'root': 'Hair_L_0', "
                                        "'colliders': ['c', 'a']}], 'colliders': ["
                                        "{'name': 'a', 'shape': 'plane'}, {'name': 'b', 'shape': "
                                        "'plane'}, {'name': 'c', 'shape': 'plane'}]}");
    selection_set(&state->selection, "chains", 0);
    tick(state, "b", false);
    ASSERT_SETTING(state, "/chains/0", "{'root': 'Tail_0', 'ignore_colliders': ['b']}");
    tick(state, "b", true);
    ASSERT_SETTING(state, "/chains/0", "{'root': 'Tail_0'}");
    selection_set(&state->selection, "chains", 1);
    tick(state, "b", true);
    tick(state, "a", false);
    ASSERT_SETTING(state, "/chains/1", "{'root': 'Hair_L_0', 'colliders': ['c', 'b']}");
    editing_close(state);
}

TEST(test_an_effect_with_no_collider_ticked_meets_none)
{
    editor *state = editing_open_dancer("{'effects': [{'type': 'spheres'}], 'colliders': ["
                                        "{'name': 'a', 'shape': 'plane'}, "
                                        "{'name': 'b', 'shape': 'plane'}]}");
    selection_set(&state->selection, "effects", 0);
    tick(state, "a", false);
    tick(state, "b", false);
    ASSERT_SETTING(state, "/effects/0", "{'type': 'spheres', 'collide': false}");
    tick(state, "a", true);
    ASSERT_SETTING(state, "/effects/0", "{'type': 'spheres', 'colliders': ['a']}");
    editing_close(state);
}

TEST(test_an_override_of_the_clip_on_show_is_noticed)
{
    editor *state = editing_open_dancer("{'chains': [{'root': 'Tail_0'}], 'clips': [{'name': "
                                        "'Run', 'set': {'/chains/0/damping': 0.5}}]}");
    selection_set(&state->selection, "chains", 0);
    ck_assert(!form_is_overridden(state));
    editor_set_clip(state, 1);
    editor_update(state, 0);
    ck_assert(form_is_overridden(state));
    editing_close(state);
}

TEST(test_a_colour_is_removed_from_a_default_palette)
{
    editor *state = editing_open((const char *[]){NULL});
    command_add_effect(state, "confetti");
    json_auto_t *expected = json_deep_copy(form_value(state, "/palette"));
    ck_assert_int_eq(json_array_remove(expected, 2), 0);
    command_set(state, "/palette/2", NULL);
    ck_assert(json_equal(form_given(state, "/palette"), expected));
    editing_close(state);
}

TEST(test_curve_points_stay_in_order_and_in_the_box)
{
    const curve_box box = {1, 0, 2};
    json_auto_t *points = json_pack("[[ii][ii]]", 0, 1, 1, 1);
    ck_assert_uint_eq(curve_insert_point(points, 0.404, 0.257, &box), 1);
    assert_json(points, "[[0, 1], [0.4, 0.26], [1, 1]]");
    ck_assert_uint_eq(curve_insert_point(points, 1.2, 1.5, &box), 2);
    curve_move_point(points, 1, 5, 5, &box);
    assert_json(points, "[[0, 1], [0.99, 2], [1, 1.5]]");
    for (int i = 0; i < 3; i++) {
        curve_remove_point(points, 0);
    }
    assert_json(points, "[[1, 1.5]]");
}
