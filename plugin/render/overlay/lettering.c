#include "render/overlay/lettering.h"

#include "base/text.h"
#include "render/overlay/ink.h"

#include <math.h>

static const ink label_ink = {{232, 236, 246}, 1};

static void paint_glyph(const render_target *target, const glyph *drawn, int32_t x, int32_t y)
{
    for (int32_t row = 0; row < drawn->height; row++) {
        for (int32_t column = 0; column < drawn->width; column++) {
            const int32_t pixel[] = {x + drawn->left + column, y + drawn->top + row};
            if ((uint32_t)pixel[0] < target->width && (uint32_t)pixel[1] < target->height) {
                ink_pixel(target, label_ink, pixel,
                          drawn->coverage[row * drawn->width + column] / 255.0);
            }
        }
    }
}

float lettering_width(const font *face, const char *text, float height)
{
    float width = 0;
    while (*text) {
        width += font_advance(face, utf8_next(&text), height);
    }
    return width;
}

bool lettering_draw(const render_target *target, const font *face, const char *text, float x,
                    float y, float height, fln_error *error)
{
    while (target->planes[PLANE_COLOR].pixels && *text && x < (float)target->width) {
        SCRATCH_ARENA(scratch, ((const object *)face)->context);
        const uint32_t character = utf8_next(&text);
        glyph drawn;
        if (!font_draw_glyph(face, character, height, x - floorf(x), &scratch, &drawn)) {
            return fail_memory(error);
        }
        paint_glyph(target, &drawn, (int32_t)floorf(x), (int32_t)roundf(y));
        x += font_advance(face, character, height);
    }
    return true;
}
