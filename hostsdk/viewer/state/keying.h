/* Settings that are keyed over time: what they are at the playhead, and how their keys are edited.
 */
#pragma once

#include "viewer/state/editor.h"
#include "viewer/state/time_keys.h"

/* One keyed setting of the current clip. */
typedef struct key_track {
    char *section;
    int item;  /* or -1 if the section is no list */
    char *key; /* within the item, such as "/pins/0/weight" */
    char *label;
    json_t *keys;
} key_track;

key_clock keying_clock(const editor *state);

/* Of key_track, with the clip's overrides applied. */
GArray *keying_tracks(const editor *state, const json_t *schema);

/* The first selected item's setting as it is at the playhead, as a new value; or NULL. */
json_t *keying_shown(const editor *state, const char *key);
bool keying_has_key(const editor *state, const char *key);

/* The edits, by pointer, that give those plain values to the selected items. A keyed setting gets
 * a key at the playhead. */
json_t *keying_edits(const editor *state, const json_t *settings);
/* Makes those edits. One that sets a key pauses, or a drag would key every frame. */
bool keying_tune(editor *state, const json_t *settings, const char *label);
/* The same for one `key`, such as "/damping". Takes `value`. */
bool keying_set(editor *state, const char *key, json_t *value);

/* Adds a key at the playhead to the selected items, or removes the one that the first has there. */
void keying_toggle(editor *state, const char *key);
/* Changes the key where it is written: in the item, or in an override for the clip. */
bool keying_move(editor *state, const key_track *track, size_t index, double seconds);
