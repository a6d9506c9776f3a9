#include "viewer/state/commands.h"

#include "viewer/state/document_file.h"
#include "viewer/state/form.h"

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

bool command_set_keys(editor *state, const json_t *settings, const char *label)
{
    fln_error error;
    json_auto_t *edits = selection_edits(&state->selection, settings);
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
    g_autofree char *label = form_step_label(value ? "Change" : "Reset", key);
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

/* Takes the result of one of the plugin's edits. */
static bool commit(editor *state, fln_recipe *edited, const char *label, fln_error *error)
{
    return editor_check(state, document_commit(&state->document, edited, label, error), error);
}

static void select_last(editor *state, const char *section)
{
    const size_t count = json_array_size(json_object_get(state->document.given, section));
    selection_set(&state->selection, section, (int)count - 1);
}

static bool has_bone(editor *state)
{
    if (state->selection.bone == FLN_NONE) {
        editor_notify(state, SEVERITY_NOTE, "Select a bone first.");
    }
    return state->selection.bone != FLN_NONE;
}

void command_add_chain(editor *state)
{
    if (!has_bone(state)) {
        return;
    }
    fln_recipe *edited = NULL;
    fln_error error;
    state->host->api->edit->add_chain(state->document.recipe, state->character->rig,
                                      state->selection.bone, NULL, &edited, &error);
    if (commit(state, edited, "Add Chain", &error)) {
        select_last(state, "chains");
    }
}

void command_toggle_exclusion(editor *state)
{
    if (!has_bone(state)) {
        return;
    }
    const int32_t bone = state->selection.bone;
    fln_recipe *edited = NULL;
    fln_error error;
    state->host->api->edit->toggle_exclusion(state->document.recipe, state->character->rig, bone,
                                             &edited, &error);
    commit(state, edited, state->roles[bone].chain == FLN_NONE ? "Include Bone" : "Exclude Bone",
           &error);
}

void command_add_collider(editor *state, const char *shape)
{
    g_autofree char *settings = g_strdup_printf("{\"shape\": \"%s\"}", shape);
    fln_recipe *edited = NULL;
    fln_error error;
    state->host->api->edit->add_collider(state->document.recipe, state->character->rig,
                                         state->selection.bone, settings, &edited, &error);
    if (commit(state, edited, "Add Collider", &error)) {
        select_last(state, "colliders");
    }
}

static void add_item(editor *state, const char *section, json_t *item)
{
    g_autofree char *pointer = g_strdup_printf("/%s/-", section);
    json_auto_t *edits = json_pack("{so}", pointer, item);
    fln_error error;
    if (editor_check(state, document_edit(&state->document, edits, "Add", &error), &error)) {
        select_last(state, section);
    }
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
    if (selection_first(&state->selection, "chains") < 0) {
        editor_notify(state, SEVERITY_NOTE, "Select the chains first, each beside the next.");
        return;
    }
    const GArray *chains = state->selection.items;
    fln_recipe *edited = NULL;
    fln_error error;
    state->host->api->edit->link_chains(state->document.recipe, (const void *)chains->data,
                                        chains->len, &edited, &error);
    if (commit(state, edited, "Link Chains", &error)) {
        select_last(state, "links");
    }
}

void command_link_bones(editor *state)
{
    const int32_t bones[] = {state->selection.earlier_bone, state->selection.bone};
    if (bones[0] == FLN_NONE || bones[1] == FLN_NONE ||
        (state->roles[bones[0]].chain == FLN_NONE && state->roles[bones[1]].chain == FLN_NONE)) {
        editor_notify(state, SEVERITY_NOTE,
                      "Select one bone and then another first, at least one of them in a chain.");
        return;
    }
    g_autofree char *first = character_bone_reference(state->character, bones[0]);
    g_autofree char *second = character_bone_reference(state->character, bones[1]);
    add_item(state, "links", json_pack("{s[ss]}", "bones", first, second));
}

bool command_is_mirrored(const editor *state)
{
    return selection_first(&state->selection, "colliders") >= 0 &&
           json_is_true(form_value(state, "/mirror"));
}

void command_toggle_mirror(editor *state)
{
    if (selection_first(&state->selection, "colliders") < 0) {
        return;
    }
    if (!state->character->rig) {
        editor_notify(state, SEVERITY_NOTE, "A twin needs a bone, so open a character first.");
        return;
    }
    const fln_api *api = state->host->api;
    const GArray *colliders = state->selection.items;
    const bool mirrored = !command_is_mirrored(state);
    fln_recipe *edited = NULL;
    fln_error error;
    for (guint i = 0; i < colliders->len && (i == 0 || edited); i++) {
        fln_recipe *earlier = edited;
        api->edit->mirror_collider(earlier ? earlier : state->document.recipe,
                                   state->character->rig, g_array_index(colliders, guint, i),
                                   mirrored, &edited, &error);
        api->recipe->release(earlier);
    }
    commit(state, edited, "Mirror Collider", &error);
}

void command_remove(editor *state)
{
    selection *chosen = &state->selection;
    if (chosen->items->len == 0) {
        return;
    }
    fln_recipe *edited = NULL;
    fln_error error;
    state->host->api->edit->remove(state->document.recipe, state->character->rig, chosen->section,
                                   (const void *)chosen->items->data, chosen->items->len, &edited,
                                   &error);
    if (commit(state, edited, "Remove", &error)) {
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
    if (file_guard_has_input(&state->character->files, path)) {
        editor_notify(state, SEVERITY_ERROR, "%s belongs to the open model; choose another name.",
                      path);
        return false;
    }
    g_autofree char *backup = NULL;
    fln_error error;
    if (!editor_check(state, document_save(&state->document, path, &backup, &error), &error)) {
        return false;
    }
    if (*backup) {
        g_autofree char *backup_name = g_path_get_basename(backup);
        editor_notify(state, SEVERITY_WARNING,
                      "Saved %s. The old file had comments or changes that this one lacks, and is "
                      "kept as %s.",
                      name, backup_name);
    } else {
        editor_notify(state, SEVERITY_NOTE, "Saved %s.", name);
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
        editor_notify(state, SEVERITY_NOTE, "Reloaded %s.", name);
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
