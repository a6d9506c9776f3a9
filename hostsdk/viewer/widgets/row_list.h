/* Shows a listing's rows. Only visible ones have widgets, so any number of bones is fine. */
#pragma once

#include "viewer/state/listing.h"
#include "viewer/widgets/window.h"

typedef struct row_list_kind {
    const char *name;
    bool selects_many;
    GArray *(*list)(const window *view, const char *search, GHashTable *toggled);
    /* The rows' `selected` is as the user left it; `leading` is one that is. */
    void (*select)(editor *state, const GArray *rows, const listed_row *leading);
} row_list_kind;

/* `search` is a GtkSearchEntry, or NULL. */
GtkWidget *row_list_new(window *view, const row_list_kind *kind, GtkWidget *search);
