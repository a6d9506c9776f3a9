#include "viewer/widgets/painter.h"

#include "viewer/widgets/parts.h"

typedef enum part { PART_AREAS, PART_LINES, PART_SOLIDS } part;

typedef struct line_look {
    guint32 colour;
    double alpha;
    double width;
} line_look;

static const line_look line_looks[STYLE_COUNT] = {
    [STYLE_FAINT] = {COLOUR_COLLIDER, 0.25, 1},
    [STYLE_HIDDEN] = {COLOUR_CHAIN, 0.28, 1},
    [STYLE_BONE] = {0xE8ECF5, 0.7, 1},
    [STYLE_LINK] = {COLOUR_CHAIN, 0.5, 1},
    [STYLE_COLLIDER] = {COLOUR_COLLIDER, 0.85, 1.3},
    [STYLE_CHAIN] = {COLOUR_CHAIN, 0.95, 1.4},
    [STYLE_SELECTED_FAINT] = {COLOUR_ACCENT, 0.55, 1},
    [STYLE_SELECTED] = {COLOUR_ACCENT, 1, 2},
    [STYLE_X] = {0xFF5A5F, 1, 2.5},
    [STYLE_Y] = {0x7BE05A, 1, 2.5},
    [STYLE_Z] = {0x5A9BFF, 1, 2.5},
    [STYLE_FREE] = {0xFFFFFF, 1, 1.8},
    [STYLE_HOT] = {0xFFF06A, 1, 3.5},
};

static const double SELECTED_FILL = 0.16;
static const double ARROW_LENGTH = 12;
static const double KNOB_REACH = 5;

static void trace(cairo_t *canvas, const vec2s *points, guint count)
{
    cairo_new_sub_path(canvas);
    for (guint i = 0; i < count; i++) {
        cairo_line_to(canvas, points[i].x, points[i].y);
    }
}

static void trace_arrowhead(cairo_t *canvas, vec2s from, vec2s tip)
{
    cairo_save(canvas);
    cairo_translate(canvas, tip.x, tip.y);
    cairo_rotate(canvas, atan2f(tip.y - from.y, tip.x - from.x));
    cairo_move_to(canvas, ARROW_LENGTH * 0.7, 0);
    cairo_line_to(canvas, -ARROW_LENGTH * 0.3, ARROW_LENGTH * 0.45);
    cairo_line_to(canvas, -ARROW_LENGTH * 0.3, -ARROW_LENGTH * 0.45);
    cairo_close_path(canvas);
    cairo_restore(canvas);
}

static void trace_solid(cairo_t *canvas, const stroke *line, const vec2s *points)
{
    if (line->pen.form == FORM_ARROW) {
        trace_arrowhead(canvas, points[0], points[1]);
    } else if (line->pen.form == FORM_DOT) {
        cairo_new_sub_path(canvas);
        cairo_arc(canvas, points->x, points->y, 1 + line_looks[line->pen.line_style].width, 0,
                  2 * G_PI);
    } else if (line->pen.form == FORM_KNOB) {
        cairo_rectangle(canvas, roundf(points->x) - KNOB_REACH, roundf(points->y) - KNOB_REACH,
                        2 * KNOB_REACH, 2 * KNOB_REACH);
    }
}

/* A dark edge keeps what matters most readable on a light character. */
static void edge_path(cairo_t *canvas, line_style colour, double width)
{
    if (colour >= STYLE_SELECTED || colour == STYLE_CHAIN) {
        set_colour(canvas, 0, 0.35);
        cairo_set_line_width(canvas, width + 2);
        cairo_stroke_preserve(canvas);
    }
    set_colour(canvas, line_looks[colour].colour, line_looks[colour].alpha);
    cairo_set_line_width(canvas, width);
}

/* One path for all the strokes of a style is much quicker than one for each. */
static void trace_all(cairo_t *canvas, const draw_list *lines, line_style colour, part wanted)
{
    for (guint i = 0; i < lines->strokes->len; i++) {
        const stroke *line = &g_array_index(lines->strokes, stroke, i);
        if (line->pen.line_style != colour) {
            continue;
        }
        if (wanted == PART_SOLIDS) {
            trace_solid(canvas, line, draw_list_points(lines, line));
        } else if (line->count > 1 && (wanted == PART_LINES || line->pen.form == FORM_AREA)) {
            trace(canvas, draw_list_points(lines, line), line->count);
        }
    }
}

void paint_draw_list(cairo_t *canvas, const draw_list *lines, line_style first)
{
    cairo_set_line_join(canvas, CAIRO_LINE_JOIN_BEVEL);
    cairo_set_tolerance(canvas, 0.25);
    trace_all(canvas, lines, STYLE_SELECTED, PART_AREAS);
    set_colour(canvas, COLOUR_ACCENT, SELECTED_FILL);
    cairo_fill(canvas);
    for (line_style colour = first; colour < STYLE_COUNT; colour++) {
        trace_all(canvas, lines, colour, PART_LINES);
        edge_path(canvas, colour, line_looks[colour].width);
        cairo_stroke(canvas);
        trace_all(canvas, lines, colour, PART_SOLIDS);
        edge_path(canvas, colour, 0);
        cairo_fill(canvas);
    }
}

/* Lays an RGBA pixel over a dark chequerboard, in linear light with a gamma of 2. */
static guint32 over_chequers(guint32 pixel, size_t x, size_t y)
{
    const float alpha = (float)(pixel >> 24) / 255;
    const float behind = (x / 16 + y / 16) % 2 ? 56 : 72;
    guint32 result = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        const float own = (float)(pixel >> shift & 0xFF);
        result |= (guint32)sqrtf(own * own * alpha + behind * behind * (1 - alpha)) << shift;
    }
    return result;
}

cairo_surface_t *surface_of(const uint8_t *pixels, uint32_t width, uint32_t height)
{
    cairo_surface_t *surface =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)width, (int)height);
    guint32 *restrict words = (void *)cairo_image_surface_get_data(surface);
    const guint32 *restrict rgba = (const void *)pixels;
    const size_t count = words ? (size_t)width * height : 0;
    for (size_t i = 0; i < count; i++) {
        guint32 pixel = GUINT32_FROM_LE(rgba[i]);
        if (pixel >> 24 < 0xFF) {
            pixel = over_chequers(pixel, i % width, i / width);
        }
        words[i] = (pixel & 0xFF00FF00) | (pixel & 0xFF) << 16 | (pixel >> 16 & 0xFF);
    }
    cairo_surface_mark_dirty(surface);
    return surface;
}

void paint_stretched(cairo_t *canvas, cairo_surface_t *surface, int width, int height)
{
    cairo_save(canvas);
    cairo_scale(canvas, (double)width / cairo_image_surface_get_width(surface),
                (double)height / cairo_image_surface_get_height(surface));
    cairo_set_source_surface(canvas, surface, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(canvas), CAIRO_FILTER_BILINEAR);
    cairo_pattern_set_extend(cairo_get_source(canvas), CAIRO_EXTEND_PAD);
    cairo_paint(canvas);
    cairo_restore(canvas);
}
