#include "viewer/widgets/help.h"

#include "viewer/widgets/parts.h"

static void add_help_line(GtkGrid *grid, int *line, const char *keys, const char *use)
{
    enum { LINES_IN_COLUMN = 18 };
    const int column = *line / LINES_IN_COLUMN * 2;
    const int row = (*line)++ % LINES_IN_COLUMN;
    GtkWidget *left = g_object_new(GTK_TYPE_LABEL, "label", keys, "xalign", 1.0, NULL);
    gtk_grid_attach(grid, styled(left, "caution"), column, row, 1, 1);
    gtk_grid_attach(grid, g_object_new(GTK_TYPE_LABEL, "label", use, "xalign", 0.0, NULL),
                    column + 1, row, 1, 1);
}

void help_show(window *view, const action *actions)
{
    static const char *const mouse[][2] = {
        {"Click", "Select; again for what is behind"},
        {"Drag the character", "Shake it"},
        {"Drag beside it", "Orbit (or Alt, or middle button)"},
        {"Right drag", "Pan (or Shift)"},
        {"Wheel", "Zoom"},
        {"Drag a handle", "Ctrl snaps; Escape cancels"},
        {"Drag a number", "Shift is finer; click to type"},
        {"Click a curve", "Add a point; right click removes"},
        {"Shift-drag the timeline", "Hold the selected chains still"},
        {"Ctrl-drag the timeline", "Pin a joint to the bone selected after it"},
    };
    GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "column-spacing", 14, "row-spacing", 6, NULL);
    int line = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(mouse); i++) {
        add_help_line(grid, &line, mouse[i][0], mouse[i][1]);
    }
    for (const action *entry = actions; entry->name; entry++) {
        g_autofree char *keys = entry->keys ? keys_label(entry->keys) : NULL;
        if (keys) {
            add_help_line(grid, &line, keys, entry->title);
        }
    }
    GtkWidget *dialog =
        gtk_dialog_new_with_buttons("Mouse and Keys", view->frame, GTK_DIALOG_DESTROY_WITH_PARENT,
                                    "_Close", GTK_RESPONSE_CLOSE, NULL);
    append(styled(gtk_dialog_get_content_area(GTK_DIALOG(dialog)), "help"), GTK_WIDGET(grid));
    g_signal_connect(dialog, "response", G_CALLBACK(gtk_window_destroy), NULL);
    gtk_window_present(GTK_WINDOW(dialog));
}
