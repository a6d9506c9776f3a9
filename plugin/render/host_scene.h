/* Draws a scene that a host describes. */
#pragma once

#include "render/renderer.h"

/* Each is true for NULL. */
bool renderer_check_clip(const fln_renderer *renderer, const fln_clip *clip, fln_error *error);
bool renderer_check_pose(const fln_renderer *renderer, const fln_transform *pose, fln_error *error);

bool host_scene_draw(fln_renderer *renderer, const fln_scene *given, const render_target *target,
                     const fln_progress *progress, fln_error *error);
