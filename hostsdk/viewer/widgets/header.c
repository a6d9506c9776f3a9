/* The title bar, and the strip of tools over the viewport. */
#include "viewer/widgets/actions.h"
#include "viewer/widgets/panes.h"
#include "viewer/widgets/parts.h"

typedef struct header {
    GtkWidget *steps[2]; /* undo and redo */
    guint64 revision;
} header;

static char *title_of(const editor *state)
{
    const char *model_path = state->character->path;
    const char *recipe_path = state->document.path;
    g_autofree char *model =
        model_path ? g_filename_display_basename(model_path) : g_strdup("Flounce");
    g_autofree char *recipe =
        recipe_path ? g_filename_display_basename(recipe_path) : g_strdup("new recipe");
    return g_strdup_printf("%s – %s%s", model, recipe,
                           document_is_modified(&state->document) ? " •" : "");
}

static void refresh(window *view, void *pane)
{
    header *bar = pane;
    if (bar->revision == window_revision(view)) {
        return;
    }
    bar->revision = window_revision(view);
    g_autofree char *title = title_of(&view->editor);
    if (g_strcmp0(title, gtk_window_get_title(view->frame)) != 0) {
        gtk_window_set_title(view->frame, title);
    }
    for (int redo = 0; redo < 2; redo++) {
        const char *label = document_step_label(&view->editor.document, redo ? 1 : -1);
        g_autofree char *tip = g_strconcat(redo ? "Redo " : "Undo ", label, NULL);
        gtk_widget_set_tooltip_text(bar->steps[redo], tip);
    }
}

GtkWidget *header_new(window *view)
{
    static const char *const file_menu[] = {
        "open",      "borrow-clips",   "rig", "",     "save", "save-as", "", "bake",
        "bake-clip", "export-effects", "",    "help", "quit", NULL};
    header *bar = g_new0(header, 1);
    window_add_pane(view, refresh, bar, g_free);
    GtkHeaderBar *widget = GTK_HEADER_BAR(gtk_header_bar_new());
    gtk_header_bar_pack_start(widget, action_menu("File", file_menu));
    gtk_header_bar_pack_start(widget, action_button("save", "Save"));
    GtkWidget *history = styled(row_new(0), "linked");
    bar->steps[0] = append(history, action_button("undo", "edit-undo-symbolic"));
    bar->steps[1] = append(history, action_button("redo", "edit-redo-symbolic"));
    gtk_header_bar_pack_start(widget, history);
    gtk_header_bar_pack_end(widget, styled(action_button("bake", "Bake…"), "suggested-action"));
    gtk_header_bar_pack_end(widget, action_button("fit", "Fit"));
    gtk_header_bar_pack_end(widget, action_button("set-up", "Automatic Set-up"));
    gtk_header_bar_pack_end(widget, notices_button_new(view));
    return GTK_WIDGET(widget);
}

GtkWidget *toolbar_new(void)
{
    static const char *const view_menu[] = {
        "frame",    "frame-all", "front",   "side",  "top",    "follow", "",
        "skeleton", "clipping",  "effects", "input", "timers", NULL};
    GtkWidget *strip = styled(styled(row_new(8), "bar"), "toolbar-strip");
    GtkWidget *tools = append(strip, styled(row_new(0), "linked"));
    append(tools, action_button("move", "Move"));
    append(tools, action_button("rotate", "Rotate"));
    append(tools, action_button("resize", "Resize"));
    append(strip, action_button("mirror", "Mirror"));
    append(strip, expanding(row_new(0)));
    GtkWidget *layers = append(strip, styled(row_new(0), "linked"));
    append(layers, action_button("chains", "Chains"));
    append(layers, action_button("colliders", "Colliders"));
    append(layers, action_button("debug", "Debug"));
    append(strip, action_button("compare", "Compare"));
    append(strip, action_menu("View", view_menu));
    return strip;
}
