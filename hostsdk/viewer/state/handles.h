/* The handles of a selected collider, prop or partner. */
#pragma once

#include "viewer/state/draw_list.h"

typedef enum tool { TOOL_MOVE, TOOL_ROTATE, TOOL_RESIZE } tool;

/* A collider where it stands now. Both sets of axes are left-handed for a mirrored twin. */
typedef struct gizmo {
    fln_collider shape;
    mat3s bone_axes; /* from the space of its `offset` and `rotation` to the scene */
    mat3s own_axes;
} gizmo;

typedef enum handle_kind {
    HANDLE_SLIDE,
    HANDLE_FREE,
    HANDLE_TURN,
    HANDLE_RADIUS,
    HANDLE_END_RADIUS,
    HANDLE_FACE /* a capsule's end or a box's side; the opposite one stays */
} handle_kind;

typedef struct handle {
    handle_kind kind;
    int axis;
    vec3s place;     /* of its knob or tip, or a ring's centre */
    vec3s direction; /* that it slides along or turns about */
} handle;

enum { MOST_HANDLES = 6, ARROW_PIXELS = 78, RING_PIXELS = 66 };

/* `shown` is `original` or its twin. `bone_matrix` is the original's, or NULL. */
gizmo gizmo_make(const fln_collider *original, const mat4s *bone_matrix, const fln_collider *shown,
                 bool is_twin);
mat3s collider_axes(const fln_collider *shape);
/* The axes that an `offset` on the bone runs along. NULL is the world. */
mat3s unit_axes(const mat4s *bone_matrix);

size_t handles_list(const gizmo *held, tool chosen, const projection *eye,
                    handle handles[MOST_HANDLES]);
/* `hot` is the place in the list of the one to light up, or -1. */
void handles_draw(const gizmo *held, tool chosen, int hot, draw_list *lines);
