/* The recipe being edited, with its history. A change that the plugin refuses changes nothing. */
#pragma once

#include "viewer/state/character.h"

typedef struct document {
    const character *character;
    fln_recipe *recipe;
    fln_solver *solver; /* that checked the recipe; it keeps the files of its props loaded */
    json_t *given;      /* what was set */
    json_t *in_force;   /* with defaults and presets */
    unsigned revision;  /* counts every change of the recipe or of its file */
    char *path;         /* or NULL */
    char *saved_text;   /* the recipe that needs no saving */
    char *disk_bytes;   /* the file as it was last read or written; NULL if it has not been */
    GPtrArray *history;
    guint place;
    bool in_gesture;
    bool gesture_has_step;
} document;

/* Starts with the empty recipe. */
void document_init(document *file, const character *model);
void document_clear(document *file);

/* Forgets the history and starts from `text`, which then needs no saving. */
bool document_start(document *file, const char *text, fln_error *error);

/* Each is one step of the history, with `label` as its name. */
bool document_set_text(document *file, const char *text, const char *label, fln_error *error);
/* Takes the recipe. NULL is an edit that has failed, and has filled `error`. */
bool document_commit(document *file, fln_recipe *recipe, const char *label, fln_error *error);
/* `edits` holds values by JSON pointer. A null removes the setting. */
bool document_edit(document *file, const json_t *edits, const char *label, fln_error *error);

/* All the changes of a gesture, such as a drag, make one step. */
void document_begin_gesture(document *file);
void document_end_gesture(document *file);
void document_cancel_gesture(document *file);

/* The name of the step that lies that way, -1 for undo and 1 for redo, or NULL. */
const char *document_step_label(const document *file, int direction);
bool document_step(document *file, int direction, fln_error *error);

/* The recipe with its comments. */
const char *document_text(const document *file);
bool document_is_modified(const document *file);

/* The recipe as an object of the caller's own, for another thread. */
fln_recipe *document_copy_recipe(const document *file, fln_error *error);
