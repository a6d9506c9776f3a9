/* Lists the FBX features that a scene uses and Flounce does not evaluate, as warnings. */
#pragma once

#include "formats/fbx/scene.h"

/* The range that a model allows its translation, rotation or scale. An open end is infinite. */
typedef struct fbx_limits {
    double lowest[3];
    double highest[3];
} fbx_limits;

fbx_limits fbx_limits_read(const fbx_model *model, fbx_part part);
bool fbx_limits_are_passed(const fbx_limits *limits, const double value[3]);

/* Appends a `const char *` to `warnings` for each feature, naming the first nodes that use it. The
 * texts are in the scene's memory. */
bool fbx_find_warnings(const fbx_scene *scene, buffer *warnings, fln_error *error);
