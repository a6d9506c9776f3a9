/* A font of the system, chosen by fontconfig and drawn by stb_truetype. */
#pragma once

#include "base/object.h"

typedef struct font font;

/* The sans-serif font that best covers ASCII and the characters of `text`. If the system has none,
 * this warns and gives a font whose glyphs are all empty. Free it with object_release. */
font *font_open(fln_context *context, const char *text, fln_error *error);

/* In pixels. `left` and `top` lead from the pen, on the baseline, to the first of `coverage`. */
typedef struct glyph {
    int32_t left, top;
    int32_t width, height;
    uint8_t *coverage;
} glyph;

/* Sizes are the height of a capital letter, in pixels. */
float font_advance(const font *face, uint32_t character, float size);
/* `shift` is the pen's place within its pixel, from 0 to 1. False if `memory` fails. */
bool font_draw_glyph(const font *face, uint32_t character, float size, float shift, arena *memory,
                     glyph *drawn);
