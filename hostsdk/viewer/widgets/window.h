/* What all widgets share. They change the editor and wake the window; on the next frame every pane
 * reads the editor and shows what it finds. No pane calls another to update it. */
#pragma once

#include "viewer/state/editor.h"

#include <gtk/gtk.h>

typedef struct window {
    editor editor;
    json_t *schema;
    GtkWindow *frame; /* NULL while it is being destroyed */
    GtkWidget *viewport;
    GtkWidget *bone_search;
    GtkWidget *side_pages;
    GtkWidget *work_area; /* all that edits the recipe */
    GActionMap *actions;
    GArray *panes; /* of pane_entry */
    guint ticker;  /* 0 while nothing moves */
    gint64 last_tick;
    bool is_woken;  /* since this frame began */
    bool was_woken; /* before it began */
    bool is_closing;
    bool is_asking; /* a dialog is open */
} window;

typedef void (*pane_refresh)(window *view, void *pane);

typedef struct pane_entry {
    pane_refresh refresh;
    void *pane;
    GDestroyNotify free;
} pane_entry;

void window_wake(window *view);

/* Calls `refresh` on every frame, and `free_pane` when the window has gone. Either may be NULL. */
void window_add_pane(window *view, pane_refresh refresh, void *pane, GDestroyNotify free_pane);

/* A number that changes whenever the character, the recipe or the selection does. */
guint64 window_revision(const window *view);
