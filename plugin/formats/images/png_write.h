/* Appends a PNG file, for the pictures that the plugin must put in a model or beside it. */
#pragma once

#include "base/buffer.h"
#include "model/image.h"

#include <flounce_png.h>

/* `level` is FLOUNCE_PNG_OUTPUT for a file of its own, which a later run has to replace. */
void png_write(buffer *file, const image *picture, int level);
