/* The rows of the window's lists: the recipe's outline, the bone tree and the clips. */
#pragma once

#include "viewer/state/editor.h"

typedef enum fold { FOLD_NONE, FOLD_CLOSED, FOLD_OPEN } fold;

typedef enum badge {
    BADGE_NONE,
    BADGE_HEADING,
    BADGE_CHAIN,
    BADGE_SWINGS,
    BADGE_EXCLUDED,
    BADGE_COLLIDER,
    BADGE_OTHER,
    BADGE_PASSED,
    BADGE_FAILED
} badge;

typedef struct listed_row {
    char *id; /* what a set of toggled folds knows it by */
    char *text;
    char *detail;
    int depth;
    fold fold;
    badge badge;
    bool selected;
    const char *section; /* of the outline; it lives as long as the schema */
    int index;           /* of the item, bone or clip; -1 for none, or for a family of chains */
} listed_row;

/* Each returns an array of listed_row. `toggled` is the set of the ids whose folds are not as they
 * started. With a `search`, only what matches it is listed. */
GArray *listing_outline(const editor *state, const json_t *schema, GHashTable *toggled);
GArray *listing_bones(const editor *state, const char *search, GHashTable *toggled);
GArray *listing_clips(const editor *state, const char *search);

/* Selects what the outline's selected rows stand for, within the section of `leading`. */
void listing_select_outline(editor *state, const GArray *rows, const listed_row *leading);
