/* Everything that the window shows and changes, with no widget in it. */
#pragma once

#include "viewer/state/bone_roles.h"
#include "viewer/state/document.h"
#include "viewer/state/handle_drag.h"
#include "viewer/state/picture.h"
#include "viewer/state/selection.h"
#include "viewer/state/travel.h"
#include "viewer/state/variation_row.h"

typedef enum layer {
    LAYER_CHAINS,
    LAYER_COLLIDERS,
    LAYER_SKELETON,
    LAYER_DEBUG,
    LAYER_CLIPPING,
    LAYER_EFFECTS,
    LAYER_COMPARE,
    LAYER_INPUT,
    LAYER_FOLLOW,
    LAYER_TIMERS,
    LAYER_COUNT
} layer;

typedef enum gesture_kind {
    GESTURE_NONE,
    GESTURE_CLICK, /* the button is down, and the pointer has not left the spot */
    GESTURE_ORBIT,
    GESTURE_PAN,
    GESTURE_SHAKE,
    GESTURE_HANDLE
} gesture_kind;

typedef struct gesture {
    gesture_kind kind;
    vec2s start;
    vec2s last;
    target clicked;
    float depth; /* of the point that a shake holds */
    handle_drag drag;
} gesture;

typedef enum severity { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR } severity;

typedef struct notice {
    severity severity;
    char *text;
} notice;

typedef enum verdict { VERDICT_UNKNOWN, VERDICT_PASSES, VERDICT_FAILS } verdict;

typedef struct task task;

typedef struct editor {
    host *host;
    char **search_words; /* the command line's --search options, for files opened later */

    character *character;
    unsigned character_revision;
    document document;
    selection selection;
    bone_role *roles;
    unsigned roles_revision;
    player player;
    verdict *verdicts; /* one for each clip, from its latest bake */
    unsigned verdict_revision;
    travel travel;
    picture picture;
    variation_row variations;

    vec2s size;        /* of the viewport */
    float pixel_ratio; /* the screen's pixels in each of the viewport's */
    orbit orbit;       /* before the character's travel is added */
    bool needs_framing;
    double still_seconds;
    bool effects_lag; /* they are still being played up to the playhead, which waits */
    bool shows[LAYER_COUNT];
    tool tool;
    draw_list draw_list;
    target hovered;
    gesture gesture;

    task *task;      /* the running task, or NULL */
    GArray *notices; /* every message so far, oldest first */
} editor;

/* The editor must stay where it is. It starts with no character. */
void editor_init(editor *state, host *plugin);
/* Call task_abandon first. */
void editor_clear(editor *state);

/* Takes the character in place of the old one, with an empty recipe. */
void editor_set_character(editor *state, character *model);
void editor_set_clip(editor *state, int32_t clip);

/* `quality` is the clip's part of a report. */
void editor_note_verdict(editor *state, int32_t clip, const json_t *quality);

void editor_notify(editor *state, severity level, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Adds the error as a notice unless `succeeded`, which it returns. */
bool editor_check(editor *state, bool succeeded, const fln_error *error);

/* How far the camera has followed the character. */
vec3s editor_travel(const editor *state);
/* The viewport's width, or half of it in a comparison. */
float editor_view_width(const editor *state);
/* The camera with the travel added; and its projection, the right half's in a comparison. */
orbit editor_orbit(const editor *state);
projection editor_projection(const editor *state);
