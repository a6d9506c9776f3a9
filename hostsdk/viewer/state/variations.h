/* Three values of one setting of the selection, baked as drafts and drawn side by side. */
#pragma once

#include "viewer/state/baker.h"
#include "viewer/state/picture.h"

typedef struct editor editor;

enum { VARIATION_COUNT = 3 };

typedef struct variation {
    json_t *value; /* NULL for the one that is in force */
    char *label;
    bake_run *run;
    uint8_t *pixels; /* RGBA, of the row's framing; NULL until it is baked */
} variation;

typedef struct variation_row {
    char *key; /* within the selected items; NULL while the row is closed */
    const json_t *schema;
    vec2s size; /* of each picture, in pixels */
    variation items[VARIATION_COUNT];
    job *job;
    unsigned selection_revision;
    unsigned document_revision;
    int32_t clip;
    framing framing;
    bool is_final;     /* drawn at its best, as the viewport is at rest */
    unsigned revision; /* counts the changes of labels and pixels */
} variation_row;

/* Whether a setting with that schema can be varied. */
bool variations_suit(const json_t *schema);
/* Opens the row for a setting, or closes it if it shows that one. */
void variations_toggle(editor *state, const char *key, const json_t *schema);
void variations_close(variation_row *row);

/* Follows the recipe, and draws as `view` does. Returns whether a bake is running. */
bool variations_update(editor *state, const framing *view);
/* Sets that value. The row then shows the values around it. */
void variations_pick(editor *state, int which);
