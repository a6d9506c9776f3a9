/* The parts of the window. Each registers itself with it. */
#pragma once

#include "viewer/widgets/window.h"

GtkWidget *header_new(window *view);
GtkWidget *sidebar_new(window *view);
GtkWidget *toolbar_new(void);
GtkWidget *viewport_new(window *view);
GtkWidget *timeline_new(window *view);
GtkWidget *key_lanes_new(window *view);
GtkWidget *variation_strip_new(window *view);
GtkWidget *inspector_new(window *view);

/* What lies over the viewport: progress and messages; the hint and the timers. */
void notices_attach(window *view, GtkOverlay *overlay);
void readouts_attach(window *view, GtkOverlay *overlay);
/* A button that opens every message so far. */
GtkWidget *notices_button_new(window *view);

/* Reloads the recipe when its file changes. */
void disk_watch_attach(window *view);

/* If $FLOUNCE_VIEW_LAYOUT names a file, keeps in it where everything is, for tests to aim at. */
void layout_file_attach(window *view);

void style_install(void);
