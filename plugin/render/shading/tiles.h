/* Draws all the tiles of a frame. */
#pragma once

#include "render/shading/frame.h"

/* `scratch` is per thread. */
bool tiles_draw(fln_context *context, const frame *work, tile_scratch *scratch,
                const fln_progress *progress, fln_error *error);
