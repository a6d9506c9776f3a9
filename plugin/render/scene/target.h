/* Checks a host's image, and makes it a render target. */
#pragma once

#include "render/scene/scene.h"

enum { MAX_SAMPLES = 16 };

bool target_from_image(const fln_image *given, render_target *target, fln_error *error);

/* A rectangle of `whole`, which must lie inside it. */
render_target target_part(const render_target *whole, uint32_t x, uint32_t y, uint32_t width,
                          uint32_t height);

/* `whole` with only its planes of light, or only those of the G-buffer. */
render_target target_light(const render_target *whole);
render_target target_surfaces(const render_target *whole);
bool target_has_planes(render_target target);

/* Makes every plane show nothing, and the picture one sRGB colour. */
void target_clear(const render_target *target, const uint8_t color[4]);
