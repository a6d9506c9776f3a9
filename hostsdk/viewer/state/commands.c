#include "viewer/state/commands.h"

#include "viewer/state/document_file.h"
#include "viewer/state/form.h"
#include "viewer/state/rigging.h"

#include <string.h>

target command_selected_target(const editor *state)
{
    const int collider = selection_first(&state->selection, "colliders");
    if (collider >= 0) {
        return (target){TARGET_COLLIDER, collider, state->selection.twin};
    }
    return (target){state->selection.bone == FLN_NONE ? TARGET_NONE : TARGET_BONE,
                    state->selection.bone};
}

void command_select_bone(editor *state, int32_t bone)
{
    const int32_t chain = bone == FLN_NONE ? FLN_NONE : state->roles[bone].chain;
    selection_set(&state->selection, chain == FLN_NONE ? "" : "chains", chain);
    selection_set_bone(&state->selection, bone);
}

void command_select_target(editor *state, target aim)
{
    command_select_bone(state, aim.kind == TARGET_BONE ? aim.index : FLN_NONE);
    if (aim.kind == TARGET_COLLIDER) {
        selection_set(&state->selection, "colliders", aim.index);
        state->selection.twin = aim.twin;
    }
}

/* Each of the plugin's edits reads the whole recipe again, which is too slow for a drag on hundreds
 * of chains. NULL if a key leads inside a member, which takes the plugin's knowledge of defaults.
 */
static json_t *recipe_with_members(const editor *state, const json_t *settings)
{
    json_auto_t *recipe = json_deep_copy(state->document.given);
    for (guint nth = 0; nth < state->selection.items->len; nth++) {
        g_autofree char *pointer = selection_pointer(&state->selection, nth, "");
        const char *key = NULL;
        json_t *value = NULL;
        json_object_foreach ((json_t *)settings, key, value) {
            if (strchr(key, '/')) {
                return NULL;
            }
            if (json_is_null(value)) {
                json_object_del(value_at(recipe, pointer), key);
            } else {
                json_object_set(value_at(recipe, pointer), key, value);
            }
        }
    }
    return json_incref(recipe);
}

bool command_set_keys(editor *state, const json_t *settings, const char *label)
{
    fln_error error;
    json_auto_t *recipe =
        state->selection.items->len > 1 ? recipe_with_members(state, settings) : NULL;
    if (recipe) {
        return editor_check(state, document_set_json(&state->document, recipe, label, &error),
                            &error);
    }
    json_auto_t *edits = json_object();
    for (guint nth = 0; nth < MAX(state->selection.items->len, 1); nth++) {
        const char *key = NULL;
        json_t *value = NULL;
        json_object_foreach ((json_t *)settings, key, value) {
            g_autofree char *item = selection_pointer(&state->selection, nth, "");
            g_autofree char *pointer = g_strconcat(item, "/", key, NULL);
            json_object_set(edits, pointer, value);
        }
    }
    return editor_check(state, document_edit(&state->document, edits, label, &error), &error);
}

/* A list that is only a default has no item to remove, so it is set whole. */
static bool remove_default_item(editor *state, const char *key)
{
    const char *slash = strrchr(key, '/');
    g_autofree char *list_key = g_strndup(key, (size_t)(slash - key));
    json_t *list = json_deep_copy(form_value(state, list_key));
    json_array_remove(list, strtoul(slash + 1, NULL, 10));
    return command_set(state, list_key, list);
}

bool command_set(editor *state, const char *key, json_t *value)
{
    if (!value && g_ascii_isdigit(strrchr(key, '/')[1]) && !form_given(state, key)) {
        return remove_default_item(state, key);
    }
    json_auto_t *settings = json_pack("{so?}", key + 1, value);
    const int collider = selection_first(&state->selection, "colliders");
    if (collider >= 0 && strcmp(key, "/name") == 0) {
        fln_error error;
        return editor_check(state,
                            rigging_rename_collider(&state->document, (guint)collider,
                                                    json_string_value(value), &error),
                            &error);
    }
    g_autofree char *first_key = g_strndup(key + 1, strcspn(key + 1, "/"));
    g_autofree char *name = form_label(first_key);
    g_autofree char *label = g_strconcat(value ? "Change " : "Reset ", name, NULL);
    return command_set_keys(state, settings, label);
}

void command_apply_preset(editor *state, const json_t *row, const char *name)
{
    json_auto_t *settings = json_pack("{ss}", "preset", name);
    const json_t *choice = json_object_get(json_object_get(row, "x-choices"), name);
    const char *key = NULL;
    json_t *tuned = NULL;
    json_object_foreach (json_object_get(choice, "defaults"), key, tuned) {
        json_object_set_new(settings, key, json_null());
    }
    command_set_keys(state, settings, "Choose Preset");
}

static void select_added(editor *state, const char *section, bool added, const fln_error *error)
{
    if (editor_check(state, added, error)) {
        const size_t count = json_array_size(json_object_get(state->document.given, section));
        selection_set(&state->selection, section, (int)count - 1);
    }
}

static bool has_bone(editor *state)
{
    if (state->selection.bone == FLN_NONE) {
        editor_tell(state, TONE_NOTE, "Select a bone first.");
    }
    return state->selection.bone != FLN_NONE;
}

void command_add_chain(editor *state)
{
    fln_error error;
    if (has_bone(state)) {
        select_added(state, "chains",
                     rigging_add_chain(&state->document, state->selection.bone, &error), &error);
    }
}

void command_toggle_exclusion(editor *state)
{
    fln_error error;
    if (has_bone(state)) {
        editor_check(state,
                     rigging_toggle_exclusion(&state->document, state->selection.bone, &error),
                     &error);
    }
}

void command_add_collider(editor *state, const char *shape)
{
    fln_error error;
    select_added(state, "colliders",
                 rigging_add_collider(&state->document, state->selection.bone, shape, &error),
                 &error);
}

static void add_item(editor *state, const char *section, json_t *item)
{
    g_autofree char *pointer = g_strdup_printf("/%s/-", section);
    json_auto_t *edits = json_pack("{so}", pointer, item);
    fln_error error;
    select_added(state, section, document_edit(&state->document, edits, "Add", &error), &error);
}

/* Placed and sized for the character, so that it shows at once. */
void command_add_effect(editor *state, const char *type)
{
    const character *model = state->character;
    const double step = step_for(model->size, 2);
    const vec3s centre = glms_vec3_center(model->low, model->high);
    json_t *effect = json_pack("{ss}", "type", type);
    if (strcmp(type, "confetti") == 0) {
        const vec3s above = {{centre.x, model->high.y + model->size / 4, centre.z}};
        json_object_update_new(
            effect, json_pack("{si si so so}", "duration", 2, "speed", 0, "position",
                              vector_to_json(above, step), "box",
                              vector_to_json((vec3s){{model->size, 0, model->size}}, step)));
    } else if (strcmp(type, "spheres") == 0) {
        json_object_update_new(effect, json_pack("{si si s[iii] so s{}}", "duration", 2, "life", 2,
                                                 "gravity", 0, 0, 0, "position",
                                                 vector_to_json(centre, step), "curl"));
    }
    add_item(state, "effects", effect);
}

void command_add_override(editor *state)
{
    const char *clip = character_describe_clip(state->character, state->player.clip).name;
    add_item(state, "clips", json_pack("{ss s{}}", "name", clip ? clip : "*", "set"));
}

void command_link_chains(editor *state)
{
    if (selection_first(&state->selection, "chains") < 0 || state->selection.items->len < 2) {
        editor_tell(state, TONE_NOTE, "Select two or more chains first, each beside the next.");
        return;
    }
    fln_error error;
    select_added(state, "links",
                 rigging_link_chains(&state->document, state->selection.items, &error), &error);
}

bool command_is_mirrored(const editor *state)
{
    return selection_first(&state->selection, "colliders") >= 0 &&
           json_is_true(form_value(state, "/mirror"));
}

void command_toggle_mirror(editor *state)
{
    if (selection_first(&state->selection, "colliders") >= 0) {
        command_set(state, "/mirror", command_is_mirrored(state) ? NULL : json_true());
    }
}

void command_remove(editor *state)
{
    selection *chosen = &state->selection;
    fln_error error;
    if (chosen->items->len > 0 &&
        editor_check(state,
                     rigging_remove(&state->document, chosen->section, chosen->items, &error),
                     &error)) {
        selection_set(chosen, "", -1);
    }
}

void command_step_history(editor *state, int direction)
{
    fln_error error;
    if (document_step_label(&state->document, direction)) {
        editor_check(state, document_step(&state->document, direction, &error), &error);
    }
}

void command_load_recipe(editor *state, const char *path)
{
    fln_error error;
    if (editor_check(state, document_load(&state->document, path, NULL, &error), &error)) {
        selection_set(&state->selection, "", -1);
        state->needs_framing |= !state->character->asset;
    }
}

bool command_save_recipe(editor *state, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    bool backed_up = false;
    fln_error error;
    if (!editor_check(state, document_save(&state->document, path, &backed_up, &error), &error)) {
        return false;
    }
    if (backed_up) {
        editor_tell(state, TONE_WARNING,
                    "Saved %s. The old file had comments or changes of its own, and is kept as "
                    "%s.bak.",
                    name, name);
    } else {
        editor_tell(state, TONE_NOTE, "Saved %s.", name);
    }
    return true;
}

void command_reload(editor *state)
{
    g_autofree char *path = g_strdup(state->document.path);
    fln_error error;
    if (path &&
        editor_check(state, document_load(&state->document, path, "Reload", &error), &error)) {
        g_autofree char *name = g_path_get_basename(path);
        editor_tell(state, TONE_NOTE, "Reloaded %s.", name);
    }
}

bool command_follow_disk(editor *state)
{
    if (!document_differs_on_disk(&state->document)) {
        return true;
    }
    if (document_is_modified(&state->document)) {
        return false;
    }
    command_reload(state);
    return true;
}
