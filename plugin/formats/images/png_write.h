/* Appends a PNG file, for the pictures that the plugin must put in a glTF file. */
#pragma once

#include "base/buffer.h"
#include "model/image.h"

void png_write(buffer *file, const image *picture);
