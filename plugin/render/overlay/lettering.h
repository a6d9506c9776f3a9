/* Labels on the finished picture. */
#pragma once

#include "render/overlay/font.h"
#include "render/scene/scene.h"

/* In pixels, for capitals `height` tall. */
float lettering_width(const font *face, const char *text, float height);

/* (x, y) is the left end of the baseline. Does nothing if the target has no "color". */
bool lettering_draw(const render_target *target, const font *face, const char *text, float x,
                    float y, float height, fln_error *error);
