/* Paints a draw list with cairo. */
#pragma once

#include "viewer/state/draw_list.h"

#include <cairo.h>

/* Leaves out the styles before `first`. */
void paint_draw_list(cairo_t *canvas, const draw_list *lines, line_style first);
