/* Paints pictures and draw lists with cairo. */
#pragma once

#include "viewer/state/draw_list.h"

#include <cairo.h>

/* Leaves out the styles before `first`. */
void paint_draw_list(cairo_t *canvas, const draw_list *lines, line_style first);

/* A new surface with those RGBA pixels. */
cairo_surface_t *surface_of(const uint8_t *pixels, uint32_t width, uint32_t height);
void paint_stretched(cairo_t *canvas, cairo_surface_t *surface, int width, int height);
