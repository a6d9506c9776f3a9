/* Draws a sketch's strokes. */
#pragma once

#include "viewer/state/sketch.h"

#include <cairo.h>

/* Leaves out the inks before `first`. */
void ink_sketch(cairo_t *canvas, const sketch *lines, ink first);
