/* Draws one view of a shot: the scene, blurred if the shutter is open, and the marks over it. */
#pragma once

#include "preview/preview.h"

typedef struct shot_job {
    fln_preview *preview;
    fln_shot shot;
    fln_camera camera; /* used if the shot has one */
    const fln_progress *progress;
    fln_error *error;
} shot_job;

bool shot_view_draw(const shot_job *job, bool is_input, const render_target *target);
