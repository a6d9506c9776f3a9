/* The row of a setting's variations, of which a click picks one. */
#include "viewer/state/form.h"
#include "viewer/state/variations.h"
#include "viewer/widgets/painter.h"
#include "viewer/widgets/panes.h"
#include "viewer/widgets/parts.h"

enum { PICTURE_HEIGHT = 250 };

typedef struct variation_strip {
    window *view;
    GtkWidget *whole;
    GtkWidget *title;
    GtkWidget *pictures[VARIATION_COUNT];
    GtkWidget *labels[VARIATION_COUNT];
    unsigned revision;
} variation_strip;

static int index_of(void *widget)
{
    return GPOINTER_TO_INT(g_object_get_data(widget, "index"));
}

static void draw(GtkDrawingArea *area, cairo_t *canvas, int width, int height, void *data)
{
    const variation_row *row = &((window *)data)->editor.variations;
    const uint8_t *pixels = row->items[index_of(area)].pixels;
    if (pixels) {
        cairo_surface_t *surface = surface_of(pixels, row->framing.width, row->framing.height);
        paint_stretched(canvas, surface, width, height);
        cairo_surface_destroy(surface);
    } else {
        set_colour(canvas, 0xFFFFFF, 0.5);
        draw_text(GTK_WIDGET(area), canvas, row->job ? "Baking…" : "Not possible", width / 2.0,
                  height / 2.0, 0.5);
    }
}

static void refresh(window *view, void *pane)
{
    variation_strip *strip = pane;
    const variation_row *row = &view->editor.variations;
    if (strip->revision == row->revision) {
        return;
    }
    strip->revision = row->revision;
    gtk_widget_set_visible(strip->whole, row->key != NULL);
    g_autofree char *title = row->key ? form_step_label("Pick a value for", row->key) : NULL;
    for (int i = 0; title && i < VARIATION_COUNT; i++) {
        set_text(strip->title, title);
        set_text(strip->labels[i], row->items[i].label ? row->items[i].label : "");
        set_style(strip->labels[i], "caution", !row->items[i].value);
        gtk_widget_queue_draw(strip->pictures[i]);
    }
}

static void on_resize(window *view, int width, int height)
{
    view->editor.variations.size = (vec2s){{(float)width, (float)height}};
    window_wake(view);
}

static void on_pick(GtkWidget *button, window *view)
{
    variations_pick(&view->editor, index_of(button));
    window_wake(view);
}

static void on_close(window *view)
{
    variations_close(&view->editor.variations);
    window_wake(view);
}

static GtkWidget *choice_new(variation_strip *strip, int index)
{
    g_autofree char *name = g_strdup_printf("variation:%d", index);
    GtkWidget *face = column_new(2);
    GtkWidget *area = strip->pictures[index] =
        append(face, g_object_new(GTK_TYPE_DRAWING_AREA, "content-height", PICTURE_HEIGHT, NULL));
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(area), draw, strip->view, NULL);
    g_signal_connect_swapped(area, "resize", G_CALLBACK(on_resize), strip->view);
    strip->labels[index] = append(face, named(label_new(""), name));
    gtk_label_set_xalign(GTK_LABEL(strip->labels[index]), 0.5F);
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "child", face, "focusable", false, NULL);
    g_object_set_data(G_OBJECT(area), "index", GINT_TO_POINTER(index));
    g_object_set_data(G_OBJECT(button), "index", GINT_TO_POINTER(index));
    g_signal_connect(button, "clicked", G_CALLBACK(on_pick), strip->view);
    return styled(button, "variation");
}

GtkWidget *variation_strip_new(window *view)
{
    variation_strip *strip = g_new(variation_strip, 1);
    *strip = (variation_strip){view, styled(styled(column_new(4), "timeline"), "bar")};
    window_add_pane(view, refresh, strip, g_free);
    GtkWidget *heading = append(strip->whole, row_new(4));
    strip->title = append(heading, styled(label_new(""), "strong"));
    GtkWidget *close = g_object_new(GTK_TYPE_BUTTON, "icon-name", "window-close-symbolic", "name",
                                    "close-variations", "focusable", false, NULL);
    g_signal_connect_swapped(append(heading, styled(close, "flat")), "clicked",
                             G_CALLBACK(on_close), view);
    GtkWidget *choices = append(strip->whole, row_new(4));
    gtk_box_set_homogeneous(GTK_BOX(choices), true);
    for (int i = 0; i < VARIATION_COUNT; i++) {
        append(choices, choice_new(strip, i));
    }
    gtk_widget_set_visible(strip->whole, false);
    return strip->whole;
}
