/* The editor's long work, one piece at a time: opening, setting up and exporting. Each runs on
 * another thread, can be cancelled, and changes nothing unless it succeeds. */
#pragma once

#include "viewer/state/editor.h"

typedef struct task_kind {
    const char *title;
    bool replaces_recipe; /* so it must not be edited meanwhile */
    job_work work;
    void (*finish)(editor *state, void *data); /* on the editor's thread, after a success */
    void (*free)(void *data);
} task_kind;

struct task {
    const task_kind *kind;
    void *data;
    job *job;
};

/* Takes `data`. */
void task_start(editor *state, const task_kind *kind, void *data);
/* Finishes the task if its work is done. */
void task_update(editor *state);
bool task_holds_recipe(const editor *state);
void task_cancel(editor *state);
/* Cancels it, waits and drops its result. */
void task_abandon(editor *state);

/* Opens what the words of a `flounce view` command line name. They end with a NULL. */
void task_open(editor *state, const char *const *words);
/* Opens a character with its automatic set-up. */
void task_open_character(editor *state, const char *path);
/* Fits the clips of a file to the character in place of its own, and keeps the recipe. */
void task_use_clips_from(editor *state, const char *path);

/* Adds the file to the recipe's props or partners, and selects it. */
void task_add_prop(editor *state, const char *path, bool is_partner);

void task_set_up(editor *state);
/* Fits the chains' settings to the motion that their bones have in the current clip. */
void task_fit(editor *state);
/* Writes the character with bones for the garments that have none, and opens that file. */
void task_rig_garments(editor *state, const char *path);

/* Bakes every clip for its verdict, and writes nothing. */
void task_check_clips(editor *state);
/* Bakes every clip, or only the current one. */
void task_export_clips(editor *state, const char *path, bool all);
/* Writes the effects, as they play over the current clip, to a particle cache. */
void task_export_effects(editor *state, const char *path);
