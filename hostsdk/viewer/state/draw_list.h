/* What is drawn over the picture, as strokes in pixels. Picking reads the same strokes, so what
 * can be seen is what can be clicked. */
#pragma once

#include "viewer/state/orbit.h"

#include <glib.h>

/* Later styles are drawn over earlier ones. */
typedef enum line_style {
    STYLE_FAINT,
    STYLE_HIDDEN, /* a chain behind the character's surface */
    STYLE_BONE,
    STYLE_LINK,
    STYLE_COLLIDER,
    STYLE_CHAIN,
    STYLE_SELECTED_FAINT,
    STYLE_SELECTED,
    STYLE_X,
    STYLE_Y,
    STYLE_Z,
    STYLE_FREE,
    STYLE_HOT,
    STYLE_COUNT
} line_style;

typedef enum stroke_form {
    FORM_LINE,
    FORM_AREA,  /* a convex outline, which is picked inside too */
    FORM_ARROW, /* a line with a head at its end */
    FORM_DOT,
    FORM_KNOB
} stroke_form;

typedef enum target_kind { TARGET_NONE, TARGET_HANDLE, TARGET_BONE, TARGET_COLLIDER } target_kind;

typedef struct target {
    target_kind kind;
    int32_t index;
    bool twin;
} target;

typedef struct pen {
    line_style line_style;
    stroke_form form;
    target target;
} pen;

typedef struct stroke {
    pen pen;
    guint first;
    guint count;
} stroke;

typedef struct draw_list {
    projection projection;
    GArray *strokes;
    GArray *points; /* of vec2s */
} draw_list;

enum { CIRCLE_POINTS = 40 };

void draw_list_init(draw_list *lines);
void draw_list_clear(draw_list *lines);
void draw_list_begin(draw_list *lines, const projection *eye);

/* Adds a stroke through the points, or around them if its form is FORM_AREA. One that reaches
 * behind the camera is left out. */
void draw_list_add(draw_list *lines, pen style, const vec3s *points, size_t count);
/* Writes CIRCLE_POINTS points around the unit `axis`; the last repeats the first. */
void circle_points(vec3s centre, vec3s axis, float radius, vec3s *points);

const vec2s *draw_list_points(const draw_list *lines, const stroke *line);

/* What lies under the pixel: a handle, else the nearest line, else the smallest area, else a
 * hidden line. If `current`
 * is among them the next is given, so that clicking again reaches what is hidden. */
target draw_list_pick(const draw_list *lines, vec2s pixel, target current);

bool targets_equal(target first, target second);
