/* What the editor holds for variations.h. */
#pragma once

#include "viewer/state/baker.h"
#include "viewer/state/picture.h"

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

/* Stops its bakes and frees its items. */
void variations_clear(variation_row *row);
void variations_close(variation_row *row);
