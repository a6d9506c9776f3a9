#include "viewer/widgets/parts.h"

#include <string.h>

GtkWidget *row_new(int spacing)
{
    return gtk_box_new(GTK_ORIENTATION_HORIZONTAL, spacing);
}

GtkWidget *column_new(int spacing)
{
    return gtk_box_new(GTK_ORIENTATION_VERTICAL, spacing);
}

GtkWidget *label_new(const char *text)
{
    return g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "ellipsize",
                        PANGO_ELLIPSIZE_END, "max-width-chars", 1, "hexpand", true,
                        "single-line-mode", true, NULL);
}

GtkWidget *paragraph_new(const char *text)
{
    return g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "yalign", 0.0, "wrap", true,
                        "wrap-mode", PANGO_WRAP_WORD_CHAR, "max-width-chars", 1, NULL);
}

GtkWidget *scroller_new(GtkWidget *child)
{
    return g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", child, "hscrollbar-policy",
                        GTK_POLICY_NEVER, "vexpand", true, NULL);
}

GtkWidget *split_new(GtkWidget *start, GtkWidget *end, bool start_grows)
{
    return g_object_new(GTK_TYPE_PANED, "start-child", start, "end-child", end,
                        "resize-start-child", start_grows, "resize-end-child", !start_grows,
                        "shrink-start-child", false, "shrink-end-child", false, NULL);
}

GtkWidget *append(GtkWidget *box, GtkWidget *child)
{
    gtk_box_append(GTK_BOX(box), child);
    return child;
}

GtkWidget *styled(GtkWidget *widget, const char *css_class)
{
    gtk_widget_add_css_class(widget, css_class);
    return widget;
}

GtkWidget *expanding(GtkWidget *widget)
{
    gtk_widget_set_hexpand(widget, true);
    return widget;
}

GtkWidget *named(GtkWidget *widget, const char *name)
{
    gtk_widget_set_name(widget, name);
    return widget;
}

GtkEventController *add_controller(GtkWidget *widget, void *controller)
{
    gtk_widget_add_controller(widget, controller);
    return controller;
}

void set_text(GtkWidget *label, const char *text)
{
    if (strcmp(gtk_label_get_text(GTK_LABEL(label)), text) != 0) {
        gtk_label_set_text(GTK_LABEL(label), text);
    }
}

void set_style(GtkWidget *widget, const char *css_class, bool on)
{
    if (on != (bool)gtk_widget_has_css_class(widget, css_class)) {
        (on ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(widget, css_class);
    }
}

void set_colour(cairo_t *canvas, guint32 rgb, double alpha)
{
    cairo_set_source_rgba(canvas, (rgb >> 16 & 0xFF) / 255.0, (rgb >> 8 & 0xFF) / 255.0,
                          (rgb & 0xFF) / 255.0, alpha);
}

void draw_text(GtkWidget *widget, cairo_t *canvas, const char *text, double x, double y,
               double anchor)
{
    g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(widget, text);
    int width = 0;
    pango_layout_get_pixel_size(layout, &width, NULL);
    cairo_move_to(canvas, (int)(x - anchor * width), y);
    pango_cairo_show_layout(canvas, layout);
    cairo_new_path(canvas);
}

char *keys_label(const char *keys)
{
    guint key = 0;
    GdkModifierType modifiers = 0;
    gtk_accelerator_parse(keys, &key, &modifiers);
    return gtk_accelerator_get_label(key, modifiers);
}
