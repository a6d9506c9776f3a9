/* Labels, in a small font of capitals that is drawn as lines and so is smooth at any size. */
#pragma once

#include "render/scene.h"

/* In pixels, for letters `height` tall. */
float lettering_width(const char *text, float height);

/* (x, y) is the left end of the baseline. A character that the font lacks is drawn as a box. */
void lettering_draw(const render_target *target, const char *text, float x, float y, float height);
