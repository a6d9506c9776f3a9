/* A graph whose points are dragged. A click adds one, and a right click removes one. */
#pragma once

#include "viewer/state/curve_points.h"
#include "viewer/widgets/window.h"

/* Takes `points`. */
typedef void (*curve_changed)(void *owner, json_t *points);

GtkWidget *curve_editor_new(window *view, curve_changed changed, void *owner);
/* `start` and `end` name the ends of the x axis. */
void curve_editor_show(GtkWidget *area, const json_t *points, curve_box box, const char *start,
                       const char *end);

/* The places of its points, in its own pixels, as a list of [x, y]; NULL for another widget. */
json_t *curve_editor_places(GtkWidget *widget);
