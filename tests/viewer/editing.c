#include "viewer/editing.h"

static host plugin;
static editor opened;

static char *double_quoted(const char *text)
{
    return g_strdelimit(g_strdup(text), "'", '"');
}

const char *write_scratch(const char *name, const char *text)
{
    const char *path = scratch_path(name);
    g_autofree char *json = double_quoted(text);
    ck_assert(g_file_set_contents_full(path, json, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    return path;
}

void editing_wait(editor *state)
{
    editor_update(state, 0);
    while (state->task || baker_is_busy(&state->player.baker) || state->variations.job ||
           state->effects_lag) {
        g_usleep(2000);
        editor_update(state, 0);
    }
}

void editing_run(editor *state, int frames)
{
    for (int frame = 0; frame < frames; frame++) {
        editor_update(state, 1.0 / 60);
    }
}

editor *editing_open(const char *const *words)
{
    ck_assert(host_open(&plugin, &api, 1, NULL, &test_error));
    editor_init(&opened, &plugin);
    opened.size = (vec2s){{800, 600}};
    opened.pixel_ratio = 0.125F;
    task_open(&opened, words);
    while (opened.task) {
        g_usleep(2000);
        task_update(&opened);
    }
    playhead_seek(&opened.player.head, 0);
    editing_wait(&opened);
    return &opened;
}

editor *editing_open_dancer(const char *recipe)
{
    g_autofree char *own = NULL;
    ck_assert(g_file_get_contents(source_path("tests/viewer/recipe.json"), &own, NULL, NULL));
    return editing_open((const char *[]){source_path("fixtures/dancer.glb"), "--recipe",
                                         write_scratch("recipe.json", recipe ? recipe : own),
                                         NULL});
}

editor *editing_open_rig(const char *nodes, const char *recipe)
{
    g_autofree char *gltf = g_strdup_printf(
        "{'asset': {'version': '2.0'}, 'scene': 0, 'scenes': [{'nodes': [0]}], 'nodes': %s}",
        nodes);
    editor *state = editing_open((const char *[]){write_scratch("rig.gltf", gltf), "--recipe",
                                                  write_scratch("recipe.json", recipe), NULL});
    ck_assert_msg(state->document.disk_bytes, "%s", last_notice(state));
    return state;
}

void editing_close(editor *state)
{
    task_abandon(state);
    editor_clear(state);
    host_close(&plugin);
}

void editing_select_bone(editor *state, const char *name)
{
    const int32_t bone = character_find_bone(state->character, name);
    ck_assert_int_ne(bone, FLN_NONE);
    editor_update(state, 0);
    command_select_bone(state, bone);
}

void editing_drag(editor *state, vec2s from, vec2s to, unsigned keys)
{
    pointer_press(state, from, BUTTON_LEFT, keys);
    pointer_drag(state, glms_vec2_lerp(from, to, 0.5F), keys);
    editor_update(state, 0);
    pointer_drag(state, to, keys);
    pointer_release(state);
    editor_update(state, 0);
}

void editing_click(editor *state, vec2s pixel)
{
    editing_drag(state, pixel, pixel, 0);
}

const char *last_notice(const editor *state)
{
    const GArray *notices = state->notices;
    return notices->len > 0 ? g_array_index(notices, notice, notices->len - 1).text : "";
}

double number_at(const editor *state, const char *pointer)
{
    const json_t *value = value_at(state->document.in_force, pointer);
    ck_assert_msg(json_is_number(value), "%s is no number", pointer);
    return json_number_value(value);
}

void assert_json(const json_t *value, const char *expected)
{
    g_autofree char *text = double_quoted(expected ? expected : "null");
    json_auto_t *wanted = json_loads(text, JSON_DECODE_ANY, NULL);
    g_autofree char *found = value_to_text(value ? value : json_null());
    ck_assert_msg(json_equal(wanted, value ? value : json_null()), "%s is not %s", found, text);
}
