/* What buttons, keys and fields do to the selection and the recipe. A failure becomes a notice. */
#pragma once

#include "viewer/state/editor.h"

target command_selected_target(const editor *state);
void command_select_target(editor *state, target aim);
/* Selects the bone, and its chain if it has one. */
void command_select_bone(editor *state, int32_t bone);

/* Sets `key`, such as "/pin/offset", in each selected item. Takes `value`; NULL removes the key. */
bool command_set(editor *state, const char *key, json_t *value);
/* The same for each of the object's members. */
bool command_set_keys(editor *state, const json_t *settings, const char *label);

/* Chooses a preset of the schema's `row`, and resets the keys that it tunes. */
void command_apply_preset(editor *state, const json_t *row, const char *name);

/* These work on the selected bone. A collider needs none. */
void command_add_chain(editor *state);
void command_toggle_exclusion(editor *state);
void command_add_collider(editor *state, const char *shape);

void command_add_effect(editor *state, const char *type);
/* Adds an override for the current clip. */
void command_add_override(editor *state);
void command_link_chains(editor *state);
/* Links the selected bone to the one that was selected before it. */
void command_link_bones(editor *state);
bool command_is_mirrored(const editor *state);
void command_toggle_mirror(editor *state);
void command_remove(editor *state);

/* -1 undoes and 1 redoes. */
void command_step_history(editor *state, int direction);

void command_load_recipe(editor *state, const char *path);
bool command_save_recipe(editor *state, const char *path);
/* Reloads the recipe if its file has changed. If there are unsaved edits, returns false instead. */
bool command_follow_disk(editor *state);
/* Reads it again in any case, as a step that can be undone. */
void command_reload(editor *state);
