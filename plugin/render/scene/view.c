#include "render/scene/view.h"

#include "model/transform.h"

#include <math.h>
#include <string.h>

static void normalize(float vector[3])
{
    const double length = hypot(hypot((double)vector[0], vector[1]), vector[2]);
    for (int axis = 0; length > 0 && axis < 3; axis++) {
        vector[axis] = (float)(vector[axis] / length);
    }
}

void view_aim(view *seen, const float ahead[3], const float up[3])
{
    vec3 ups[] = {{up[0], up[1], up[2]}, {0, 1, 0}, {0, 0, -1}};
    memcpy(seen->ahead, ahead, sizeof seen->ahead);
    normalize(seen->ahead);
    normalize(ups[0]);
    for (size_t choice = 0; choice < sizeof ups / sizeof ups[0]; choice++) {
        glm_vec3_cross(seen->ahead, ups[choice], seen->right);
        if (glm_vec3_norm(seen->right) > 1e-5F) {
            break;
        }
    }
    normalize(seen->right);
    glm_vec3_cross(seen->ahead, seen->right, seen->down);
}

bool view_from_camera(const fln_camera *camera, uint32_t width, uint32_t height, view *result,
                      fln_error *error)
{
    vec3 ahead;
    for (int axis = 0; axis < 3; axis++) {
        ahead[axis] = camera->target[axis] - camera->position[axis];
    }
    const float distance = glm_vec3_norm(ahead);
    if (!isfinite(distance) || !(distance > 0) || !floats_are_finite(camera->up, 3)) {
        return fail(error, FLN_ERROR_ARGUMENT,
                    "the camera needs a finite position, target and up, and a target away from "
                    "its position");
    }
    if (!(camera->fov >= 0.01F && camera->fov <= 179)) {
        return fail(error, FLN_ERROR_ARGUMENT, "the camera's fov is %g; give 0.01 to 179 degrees",
                    (double)camera->fov);
    }
    if (!(camera->near_clip >= 0) || !isfinite(camera->near_clip)) {
        return fail(error, FLN_ERROR_ARGUMENT, "the camera's near_clip must be 0 or a distance");
    }
    *result = (view){.scale = (float)(height / (2 * tan(camera->fov * GLM_PI / 360))),
                     .center = {(float)width / 2, (float)height / 2},
                     .near_clip = camera->near_clip > 0 ? camera->near_clip : distance / 100,
                     .width = (int32_t)width,
                     .height = (int32_t)height};
    memcpy(result->eye, camera->position, sizeof result->eye);
    view_aim(result, ahead, camera->up);
    return true;
}

void view_level_plane(const view *seen, float height, float inverse_depth[3])
{
    const float drop = height - seen->eye[1];
    const float divisor = seen->parallel ? seen->ahead[1] : drop;
    inverse_depth[0] = seen->right[1] / (seen->scale * divisor);
    inverse_depth[1] = seen->down[1] / (seen->scale * divisor);
    const float at_center = seen->parallel ? -drop / divisor : seen->ahead[1] / divisor;
    inverse_depth[2] =
        at_center - inverse_depth[0] * seen->center[0] - inverse_depth[1] * seen->center[1];
}
