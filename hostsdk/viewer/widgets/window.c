#include "viewer/widgets/window.h"

#include "viewer/state/task.h"
#include "viewer/state/update.h"

/* After a longer stall the clip goes on from where it was. */
static const double LONGEST_FRAME_SECONDS = 0.1;

void window_add_pane(window *view, pane_refresh refresh, void *pane, GDestroyNotify free_pane)
{
    const pane_entry entry = {refresh, pane, free_pane};
    g_array_append_val(view->panes, entry);
}

guint64 window_revision(const window *view)
{
    const editor *state = &view->editor;
    return ((guint64)state->character_revision << 40) + state->document.revision +
           state->selection.revision;
}

static gboolean tick(GtkWidget *widget G_GNUC_UNUSED, GdkFrameClock *clock, void *data)
{
    window *view = data;
    editor *state = &view->editor;
    const gint64 now = gdk_frame_clock_get_frame_time(clock);
    const double elapsed = view->last_tick ? (double)(now - view->last_tick) / G_USEC_PER_SEC : 0;
    view->last_tick = now;
    view->was_woken = view->is_woken;
    view->is_woken = false;
    const bool is_busy = editor_update(state, fmin(elapsed, LONGEST_FRAME_SECONDS));
    gtk_widget_set_sensitive(view->work_area, !task_holds_recipe(state));
    for (guint i = 0; i < view->panes->len; i++) {
        const pane_entry *entry = &g_array_index(view->panes, pane_entry, i);
        if (entry->refresh) {
            entry->refresh(view, entry->pane);
        }
    }
    if (is_busy || view->is_woken) {
        return G_SOURCE_CONTINUE;
    }
    view->ticker = 0;
    view->last_tick = 0;
    return G_SOURCE_REMOVE;
}

void window_wake(window *view)
{
    view->is_woken = true;
    if (!view->ticker && view->frame) {
        view->ticker = gtk_widget_add_tick_callback(GTK_WIDGET(view->frame), tick, view, NULL);
    }
}
