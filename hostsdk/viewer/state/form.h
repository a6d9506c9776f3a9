/* What a settings panel needs to know of the recipe's schema. A `row` is the schema of one key. */
#pragma once

#include "viewer/state/editor.h"

/* How a number is dragged. It can be typed anywhere in the schema's range. */
typedef struct drag_range {
    double minimum; /* the schema's */
    double maximum;
    double low; /* the stretch that one sweep of the field covers */
    double high;
    double step;
} drag_range;

json_t *form_schema(const host *plugin);

/* "limit_angle" gives "Limit angle". To be freed. */
char *form_label(const char *key);
/* "Change" and "/pin/offset" give "Change Pin". To be freed. */
char *form_step_label(const char *verb, const char *key);

bool form_is_list(const json_t *row);
/* The schema of a list's item, or else the row itself. */
json_t *form_item(const json_t *row);

/* Whether the row has a use beside the choices in `object`, which `group` describes. */
bool form_applies(const json_t *row, const json_t *group, const json_t *object);

drag_range form_drag_range(const json_t *row, double value, float rig_size);

/* A value to start from: for an object, only its required keys. `bone` may be NULL. */
json_t *form_new_item(const json_t *row, const char *bone);

/* The value in force, and the one that was set, at `key` in the first selected item; or NULL. */
json_t *form_value(const editor *state, const char *key);
json_t *form_given(const editor *state, const char *key);
/* Whether the selected items differ there. */
bool form_is_mixed(const editor *state, const char *key);
/* Whether the current clip's override changes the first selected item's settings. */
bool form_is_overridden(const editor *state);

/* The row's help, with its unit, default and the meaning of the choice in force. To be freed. */
char *form_help(const editor *state, const json_t *row, const char *key);

/* What lists call an item of a recipe's section. To be freed. */
char *form_item_name(const json_t *item);
