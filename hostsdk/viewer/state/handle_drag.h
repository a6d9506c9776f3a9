/* The settings that dragging a handle gives. */
#pragma once

#include "viewer/state/handles.h"

/* A drag keeps the view and pose of its start, so it is steady while the clip plays. */
typedef struct handle_drag {
    handle handle;
    gizmo gizmo;
    projection projection;
    vec2s start;
    vec3s offset; /* the collider's settings at the start */
    vec3s rotation;
    bool tapered;
    double step; /* that lengths are rounded to */
} handle_drag;

/* Takes a `rotation`: degrees about fixed X, then Y, then Z. */
mat4s matrix_from_degrees(vec3s degrees);

/* The collider's keys that change, with the pointer at `pixel`. `snap` takes coarse steps. */
json_t *handle_drag_settings(const handle_drag *drag, vec2s pixel, bool snap);
