/* A PNG file without compression, for the few pictures that the plugin must put in a glTF file. */
#pragma once

#include "base/buffer.h"
#include "model/image.h"

void png_write(buffer *file, const image *picture);
