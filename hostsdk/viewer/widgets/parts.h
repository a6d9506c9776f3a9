/* Short ways to the GTK widgets and cairo calls that every pane uses. */
#pragma once

#include <gtk/gtk.h>

#include <stdbool.h>

GtkWidget *row_new(int spacing);
GtkWidget *column_new(int spacing);
/* Left-aligned, and cut with an ellipsis where it does not fit. */
GtkWidget *label_new(const char *text);
/* Left-aligned and wrapped, and never wider than its place. */
GtkWidget *paragraph_new(const char *text);
GtkWidget *scroller_new(GtkWidget *child);
/* Two panes with a handle between them. One takes whatever room the window gains. */
GtkWidget *split_new(GtkWidget *start, GtkWidget *end, bool start_grows);

/* These return their widget or controller, so that calls can nest. */
GtkWidget *append(GtkWidget *box, GtkWidget *child);
GtkWidget *styled(GtkWidget *widget, const char *css_class);
GtkWidget *expanding(GtkWidget *widget);
/* The name is what the layout file calls it. */
GtkWidget *named(GtkWidget *widget, const char *name);
GtkEventController *add_controller(GtkWidget *widget, void *controller);

/* These do nothing if it is so already, since a change lays the window out again. */
void set_text(GtkWidget *label, const char *text);
void set_style(GtkWidget *widget, const char *css_class, bool on);

/* An accelerator as the user reads it, such as "Ctrl+S". Free it. */
char *keys_label(const char *keys);

/* `rgb` is 0xRRGGBB. */
void set_colour(cairo_t *canvas, guint32 rgb, double alpha);
/* Small text with its top at `y`. `anchor` runs from 0, starting at `x`, to 1, ending there. */
void draw_text(GtkWidget *widget, cairo_t *canvas, const char *text, double x, double y,
               double anchor);

enum {
    COLOUR_ACCENT = 0xFFB13D,
    COLOUR_CHAIN = 0xFF7EB6,
    COLOUR_COLLIDER = 0x55D0F5,
    COLOUR_FAILURE = 0xF2555A,
    COLOUR_WELL = 0x17191E
};
