/* A projection: the camera's is perspective, and the sun's parallel. View space has x right, y down
 * and z ahead. Depth is kept as inverse depth, which is linear across a triangle on screen and 0
 * where there is nothing: 1/z in perspective, and -z in parallel, with the eye past the scene. */
#pragma once

#include "base/error.h"

#include <flounce/render.h>

typedef struct view {
    float eye[3];
    float right[3];
    float down[3];
    float ahead[3];
    float scale; /* pixels a metre; in perspective, at a distance of 1 */
    float center[2];
    float near_clip;
    bool parallel;
    int32_t width;
    int32_t height;
} view;

bool view_from_camera(const fln_camera *camera, uint32_t width, uint32_t height, view *result,
                      fln_error *error);

/* Sets the three axes. Any `up` will do, even one along `ahead`. */
void view_aim(view *seen, const float ahead[3], const float up[3]);

static inline void view_vector(const view *seen, const float world[3], float result[3])
{
    const float x = world[0];
    const float y = world[1];
    const float z = world[2];
    result[0] = x * seen->right[0] + y * seen->right[1] + z * seen->right[2];
    result[1] = x * seen->down[0] + y * seen->down[1] + z * seen->down[2];
    result[2] = x * seen->ahead[0] + y * seen->ahead[1] + z * seen->ahead[2];
}

static inline void view_point(const view *seen, const float world[3], float result[3])
{
    const float *eye = seen->eye;
    view_vector(seen, (float[]){world[0] - eye[0], world[1] - eye[1], world[2] - eye[2]}, result);
}

/* From view space to pixels and inverse depth. */
static inline void view_project(const view *seen, const float point[3], float result[3])
{
    const float inverse_depth = seen->parallel ? -point[2] : 1 / point[2];
    const float scale = seen->parallel ? seen->scale : seen->scale * inverse_depth;
    result[0] = seen->center[0] + point[0] * scale;
    result[1] = seen->center[1] + point[1] * scale;
    result[2] = inverse_depth;
}

/* The inverse depth of a level plane at pixel (x, y) is [0] * x + [1] * y + [2]. */
void view_level_plane(const view *seen, float height, float inverse_depth[3]);
