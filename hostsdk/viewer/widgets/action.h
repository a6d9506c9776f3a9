/* Everything that a button, a menu or a key can do, in one table. */
#pragma once

#include "viewer/widgets/window.h"

typedef struct action {
    const char *name;
    const char *title;
    const char *keys; /* as gtk_accelerator_parse reads them; may be NULL */
    void (*run)(window *view, int which);
    int which;
    bool (*is_enabled)(const editor *state, int which); /* NULL: always */
    bool (*is_on)(const editor *state, int which);      /* NULL unless it is a switch */
} action;

/* Ends with a NULL name. */
extern const action action_table[];
