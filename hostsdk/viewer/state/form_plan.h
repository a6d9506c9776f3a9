/* The lines of the settings panel for what is selected, worked out from the schema. */
#pragma once

#include "viewer/state/form.h"

typedef enum line_kind {
    LINE_VALUE,
    LINE_GROUP,   /* heads an object's lines */
    LINE_LIST,    /* heads a list's items */
    LINE_COLLIDER /* whether the item meets the collider called `label` */
} line_kind;

typedef struct form_line {
    line_kind kind;
    char *key; /* within the selected item, such as "/sync/0/amount" */
    char *label;
    const json_t *row;
    int depth;
    bool is_item; /* of a list */
    bool is_required;
    bool is_open;
} form_line;

/* `open` is the set of the keys whose groups and lists are unfolded. */
GArray *form_plan(const editor *state, const json_t *schema, GHashTable *open);
bool form_plans_equal(const GArray *first, const GArray *second);

/* Whether the selected chain or effect meets the collider. */
bool form_meets_collider(const editor *state, const char *name);
/* The settings with which it meets that collider or not, and the others as before. */
json_t *form_meeting_settings(const editor *state, const char *name, bool met);
