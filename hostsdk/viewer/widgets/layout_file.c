#include "viewer/widgets/curve_editor.h"
#include "viewer/widgets/panes.h"

#include <string.h>

enum { POLL_MILLISECONDS = 50 };

typedef struct layout_file {
    window *view;
    const char *path;
    guint timer;
    json_int_t count;
} layout_file;

static const char *text_of(GtkWidget *widget)
{
    return GTK_IS_LABEL(widget)      ? gtk_label_get_text(GTK_LABEL(widget))
           : GTK_IS_EDITABLE(widget) ? gtk_editable_get_text(GTK_EDITABLE(widget))
                                     : NULL;
}

/* Boxes are in the pixels of the widget's own window or menu. */
static void describe_widgets(GtkWidget *widget, json_t *found)
{
    const char *name = gtk_widget_get_name(widget);
    GtkNative *native = gtk_widget_get_native(widget);
    graphene_rect_t box;
    if (!gtk_widget_get_mapped(widget) ||
        !gtk_widget_compute_bounds(widget, GTK_WIDGET(native), &box)) {
        return;
    }
    if (strcmp(name, G_OBJECT_TYPE_NAME(widget)) != 0) {
        double x = 0;
        double y = 0;
        gtk_native_get_surface_transform(native, &x, &y);
        json_object_set_new(found, name,
                            json_pack("{s[ffff] ss* so*}", "box", x + box.origin.x,
                                      y + box.origin.y, box.size.width, box.size.height, "text",
                                      text_of(widget), "points", curve_editor_places(widget)));
    }
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child)) {
        describe_widgets(child, found);
    }
}

static json_t *describe_targets(const draw_list *lines)
{
    static const char *const kinds[] = {NULL, "handle", "bone", "collider"};
    json_t *found = json_object();
    for (guint i = 0; i < lines->strokes->len; i++) {
        const stroke *line = &g_array_index(lines->strokes, stroke, i);
        const target aim = line->pen.target;
        if (aim.kind != TARGET_NONE) {
            const vec2s place = draw_list_points(lines, line)[line->count - 1];
            g_autofree char *name =
                g_strdup_printf("%s:%d%s", kinds[aim.kind], aim.index, aim.twin ? " twin" : "");
            json_object_set_new(found, name, json_pack("[ff]", place.x, place.y));
        }
    }
    return found;
}

static gboolean write_layout(void *data)
{
    layout_file *file = data;
    const window *view = file->view;
    const editor *state = &view->editor;
    json_t *widgets = json_object();
    g_autoptr(GList) windows = gtk_window_list_toplevels();
    for (const GList *each = windows; each; each = each->next) {
        describe_widgets(each->data, widgets);
    }
    json_auto_t *layout =
        json_pack("{sI sf sf ss? sb sb sb sb si si s[ii] so so}", "count", ++file->count, "seconds",
                  (double)g_get_monotonic_time() / G_USEC_PER_SEC, "draft_seconds",
                  state->player.baker.draft_seconds, "title", gtk_window_get_title(view->frame),
                  "asking", view->is_asking, "still", !view->ticker, "playing",
                  state->player.head.playing, "live", state->player.live_share > 0, "frame",
                  playhead_frame(&state->player.head), "pictures", (int)state->picture.revision,
                  "resolution", (int)state->picture.width, (int)state->picture.height, "widgets",
                  widgets, "targets", describe_targets(&state->draw_list));
    g_autofree char *text = value_to_text(layout);
    g_autofree char *draft = g_strconcat(file->path, ".new", NULL);
    /* Not g_file_set_contents, which waits for the disk. */
    if (g_file_set_contents_full(draft, text, -1, G_FILE_SET_CONTENTS_NONE, 0666, NULL)) {
        rename(draft, file->path);
    }
    return G_SOURCE_CONTINUE;
}

static void stop(void *data)
{
    g_source_remove(((layout_file *)data)->timer);
    g_free(data);
}

void layout_file_attach(window *view)
{
    const char *path = g_getenv("FLOUNCE_VIEW_LAYOUT");
    if (path && *path) {
        layout_file *file = g_new(layout_file, 1);
        *file = (layout_file){view, path, g_timeout_add(POLL_MILLISECONDS, write_layout, file)};
        window_add_pane(view, NULL, file, stop);
    }
}
