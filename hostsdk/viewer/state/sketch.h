/* What is drawn over the picture, as strokes in pixels. Picking reads the same strokes, so what
 * can be seen is what can be clicked. */
#pragma once

#include "viewer/state/orbit.h"

#include <glib.h>

/* Later inks are drawn over earlier ones. */
typedef enum ink {
    INK_FAINT,
    INK_HIDDEN, /* a chain behind the character's surface */
    INK_BONE,
    INK_LINK,
    INK_COLLIDER,
    INK_CHAIN,
    INK_SELECTED_FAINT,
    INK_SELECTED,
    INK_X,
    INK_Y,
    INK_Z,
    INK_FREE,
    INK_HOT,
    INK_COUNT
} ink;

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
    ink ink;
    stroke_form form;
    target target;
} pen;

typedef struct stroke {
    pen pen;
    guint first;
    guint count;
} stroke;

typedef struct sketch {
    lens lens;
    GArray *strokes;
    GArray *points; /* of vec2s */
} sketch;

enum { CIRCLE_POINTS = 40 };

void sketch_init(sketch *lines);
void sketch_clear(sketch *lines);
void sketch_begin(sketch *lines, const lens *eye);

/* Adds a stroke through the points, or around them if its form is FORM_AREA. One that reaches
 * behind the camera is left out. */
void sketch_add(sketch *lines, pen style, const vec3s *points, size_t count);
/* Writes CIRCLE_POINTS points around the unit `axis`; the last repeats the first. */
void circle_points(vec3s centre, vec3s axis, float radius, vec3s *points);

const vec2s *sketch_points(const sketch *lines, const stroke *line);

/* What lies under the pixel: a handle, else the nearest line, else the smallest area, else a
 * hidden line. If `current`
 * is among them the next is given, so that clicking again reaches what is hidden. */
target sketch_pick(const sketch *lines, vec2s pixel, target current);

bool targets_equal(target first, target second);
