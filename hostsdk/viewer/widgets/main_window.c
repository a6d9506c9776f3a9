#include "viewer/widgets/main_window.h"

#include "viewer/state/form.h"
#include "viewer/state/task.h"
#include "viewer/widgets/actions.h"
#include "viewer/widgets/files.h"
#include "viewer/widgets/panes.h"
#include "viewer/widgets/parts.h"

enum { WIDTH = 1500, HEIGHT = 900 };

static gboolean on_close_request(window *view)
{
    files_quit(view);
    return true;
}

static gboolean on_drop(window *view, const GValue *value)
{
    g_autofree char *path = g_file_get_path(g_value_get_object(value));
    if (path) {
        files_open(view, path);
    }
    return path != NULL;
}

/* A click elsewhere ends typing before it does anything else, so the text goes to its own item. */
static void on_any_press(window *view, int count G_GNUC_UNUSED, double x, double y)
{
    GtkWidget *focus = gtk_window_get_focus(view->frame);
    GtkWidget *hit = gtk_widget_pick(GTK_WIDGET(view->frame), x, y, GTK_PICK_DEFAULT);
    GtkWidget *entry = GTK_IS_TEXT(focus) ? gtk_widget_get_parent(focus) : NULL;
    if (entry && hit && hit != entry && !gtk_widget_is_ancestor(hit, entry)) {
        gtk_widget_grab_focus(view->viewport);
    }
}

static void connect_signals(window *view)
{
    GtkWidget *frame = GTK_WIDGET(view->frame);
    g_signal_connect_swapped(frame, "close-request", G_CALLBACK(on_close_request), view);
    GtkDropTarget *drop = gtk_drop_target_new(G_TYPE_FILE, GDK_ACTION_COPY);
    g_signal_connect_swapped(add_controller(frame, drop), "drop", G_CALLBACK(on_drop), view);
    GtkEventController *press = add_controller(frame, gtk_gesture_click_new());
    gtk_event_controller_set_propagation_phase(press, GTK_PHASE_CAPTURE);
    gtk_event_controller_set_propagation_limit(press, GTK_LIMIT_SAME_NATIVE);
    g_signal_connect_swapped(press, "pressed", G_CALLBACK(on_any_press), view);
}

static GtkWidget *lay_out(window *view)
{
    GtkOverlay *stage = GTK_OVERLAY(gtk_overlay_new());
    view->viewport = viewport_new(view);
    gtk_overlay_set_child(stage, view->viewport);
    readouts_attach(view, stage);
    GtkWidget *middle = column_new(0);
    append(middle, toolbar_new());
    append(middle, GTK_WIDGET(stage));
    append(middle, variation_strip_new(view));
    append(middle, timeline_new(view));
    append(middle, key_lanes_new(view));
    view->work_area =
        split_new(sidebar_new(view), split_new(middle, inspector_new(view), true), false);
    GtkOverlay *whole = GTK_OVERLAY(gtk_overlay_new());
    gtk_overlay_set_child(whole, view->work_area);
    notices_attach(view, whole);
    return GTK_WIDGET(whole);
}

void main_window_open(window *view, host *plugin)
{
    *view = (window){
        .schema = form_schema(plugin),
        .frame = GTK_WINDOW(gtk_window_new()),
        .panes = g_array_new(false, false, sizeof(pane_entry)),
    };
    editor_init(&view->editor, plugin);
    style_install();
    actions_attach(view);
    gtk_window_set_titlebar(view->frame, header_new(view));
    gtk_window_set_child(view->frame, lay_out(view));
    disk_watch_attach(view);
    layout_file_attach(view);
    connect_signals(view);
    gtk_window_set_default_size(view->frame, WIDTH, HEIGHT);
    gtk_widget_grab_focus(view->viewport);
    gtk_window_present(view->frame);
    window_wake(view);
}

void main_window_clear(window *view)
{
    gtk_window_set_focus(view->frame, NULL);
    gtk_window_destroy(g_steal_pointer(&view->frame));
    for (guint i = 0; i < view->panes->len; i++) {
        const pane_entry *entry = &g_array_index(view->panes, pane_entry, i);
        if (entry->free) {
            entry->free(entry->pane);
        }
    }
    g_array_unref(view->panes);
    g_object_unref(view->actions);
    task_abandon(&view->editor);
    editor_clear(&view->editor);
    json_decref(view->schema);
}
