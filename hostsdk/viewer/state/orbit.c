#include "viewer/state/orbit.h"

static const float FIELD_OF_VIEW = 30;
static const float RADIANS_PER_PIXEL = 0.008F;
static const float ZOOM_PER_STEP = 1.15F;
static const float FRAME_MARGIN = 1.25F;
static const float NEAR_SHARE = 0.01F;

vec3s point_along(vec3s from, vec3s direction, float distance)
{
    return glms_vec3_muladds(direction, distance, from);
}

static float half_height(float fov)
{
    return tanf(glm_rad(fov) / 2);
}

static vec3s toward_eye(const orbit *view)
{
    return (vec3s){{sinf(view->yaw) * cosf(view->pitch), sinf(view->pitch),
                    cosf(view->yaw) * cosf(view->pitch)}};
}

orbit orbit_from_camera(const fln_camera *camera)
{
    const vec3s away = glms_vec3_sub(vector_of(camera->position), vector_of(camera->target));
    const float pitch = atan2f(away.y, hypotf(away.x, away.z));
    return (orbit){
        .target = vector_of(camera->target),
        .yaw = atan2f(away.x, away.z),
        .pitch = glm_clamp(pitch, -STEEPEST_PITCH, STEEPEST_PITCH),
        .distance = glms_vec3_norm(away) * half_height(camera->fov) / half_height(FIELD_OF_VIEW),
    };
}

fln_camera orbit_camera(const orbit *view)
{
    const vec3s eye = point_along(view->target, toward_eye(view), view->distance);
    return (fln_camera){
        .size = sizeof(fln_camera),
        .position = {eye.x, eye.y, eye.z},
        .target = {view->target.x, view->target.y, view->target.z},
        .fov = FIELD_OF_VIEW,
        .near_clip = NEAR_SHARE * view->distance,
    };
}

void orbit_turn(orbit *view, vec2s motion)
{
    view->yaw -= RADIANS_PER_PIXEL * motion.x;
    view->pitch =
        glm_clamp(view->pitch + RADIANS_PER_PIXEL * motion.y, -STEEPEST_PITCH, STEEPEST_PITCH);
}

void orbit_pan(orbit *view, const projection *eye, vec2s motion)
{
    const float metres = view->distance / eye->focal;
    view->target = point_along(view->target, eye->right, -metres * motion.x);
    view->target = point_along(view->target, eye->up, metres * motion.y);
}

void orbit_zoom(orbit *view, float steps, float scene_size)
{
    view->distance = glm_clamp(view->distance * powf(ZOOM_PER_STEP, steps), 0.01F * scene_size,
                               1000 * scene_size);
}

void orbit_frame(orbit *view, vec3s low, vec3s high, float aspect)
{
    const projection eye = orbit_projection(view, 0, aspect, 1);
    const vec3s half = glms_vec3_scale(glms_vec3_sub(high, low), 0.5F);
    const float wide = glms_vec3_dot(half, glms_vec3_abs(eye.right));
    const float tall = glms_vec3_dot(half, glms_vec3_abs(eye.up));
    const float deep = glms_vec3_dot(half, glms_vec3_abs(eye.forward));
    const float fitted = fmaxf(tall, wide / aspect) / half_height(FIELD_OF_VIEW);
    view->target = glms_vec3_center(low, high);
    if (fitted > 0) {
        view->distance = fmaxf(FRAME_MARGIN * fitted, fitted + deep);
    }
}

projection orbit_projection(const orbit *view, float left, float width, float height)
{
    const vec3s forward = glms_vec3_negate(toward_eye(view));
    const vec3s right = glms_vec3_crossn(forward, GLMS_YUP);
    return (projection){
        .eye = point_along(view->target, forward, -view->distance),
        .right = right,
        .up = glms_vec3_cross(right, forward),
        .forward = forward,
        .centre = {{left + width / 2, height / 2}},
        .focal = height / 2 / half_height(FIELD_OF_VIEW),
        .near = NEAR_SHARE * view->distance,
    };
}

float projection_depth(const projection *eye, vec3s point)
{
    return glms_vec3_dot(glms_vec3_sub(point, eye->eye), eye->forward);
}

vec2s project_point(const projection *eye, vec3s point)
{
    const vec3s away = glms_vec3_sub(point, eye->eye);
    const float scale = 1 / projection_pixel_size(eye, point);
    return (vec2s){{eye->centre.x + scale * glms_vec3_dot(away, eye->right),
                    eye->centre.y - scale * glms_vec3_dot(away, eye->up)}};
}

vec3s unproject_pixel(const projection *eye, vec2s pixel, float depth)
{
    const float scale = depth / eye->focal;
    vec3s point = point_along(eye->eye, eye->forward, depth);
    point = point_along(point, eye->right, scale * (pixel.x - eye->centre.x));
    return point_along(point, eye->up, scale * (eye->centre.y - pixel.y));
}

vec3s projection_ray(const projection *eye, vec2s pixel)
{
    projection at_origin = *eye;
    at_origin.eye = GLMS_VEC3_ZERO;
    return glms_vec3_normalize(unproject_pixel(&at_origin, pixel, 1));
}

float projection_pixel_size(const projection *eye, vec3s point)
{
    return fmaxf(projection_depth(eye, point), eye->near) / eye->focal;
}
