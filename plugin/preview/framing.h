/* Places the camera and the ground for a subject. */
#pragma once

#include "preview/subject.h"

/* `anchor` is where the followed bone is, or the origin. `turned` is the share of the duration that
 * has passed, and `fill` the share of the picture that the subject may take. */
fln_camera framing_camera(const subject *seen, const camera_settings *settings,
                          const float anchor[3], double turned, float aspect, float fill);

/* The width over height of the picture that suits the subject best. */
float framing_aspect(const subject *seen, const camera_settings *settings);

float framing_ground(const subject *seen, const fln_recipe *recipe);
