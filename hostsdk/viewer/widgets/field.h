/* One line of the settings panel. */
#pragma once

#include "viewer/state/form_plan.h"
#include "viewer/widgets/window.h"

typedef struct field field;

/* The controls for one "x-kind" of the schema. */
typedef struct field_kind {
    const char *name;
    void (*build)(field *line, GtkWidget *row);
    void (*show)(field *line, const json_t *value);
} field_kind;

struct field {
    window *view;
    const form_line *line;
    GHashTable *open; /* the panel's set of unfolded keys */
    unsigned selection_revision;
    bool is_showing; /* so the controls' signals do not come from the user */
    const field_kind *kind;
    GtkWidget *whole;
    GtkWidget *label;
    GtkWidget *reset;
    GtkWidget *key_switch; /* NULL unless the setting can be keyed */
    bool is_keyed;
    GtkWidget *controls[3];
};

/* Its widget, `whole`, must be destroyed before it is freed with g_free. A group or a
 * list gets a heading, whatever `kind` is. */
field *field_new(window *view, const form_line *plan, const field_kind *kind, GHashTable *open);
void field_show(field *line);

/* Whether a signal from its controls is the user's, and still meant for what is selected. */
bool field_is_live(const field *line);
/* Takes `value`; NULL resets the setting. A plain value for a keyed setting is a key. */
void field_set(field *line, json_t *value);

const field_kind *field_kind_for(const form_line *line);
extern const field_kind curved_field;
extern const field_kind keyed_field;
