#include "preview/framing.h"

#include "base/lanes.h"
#include "model/transform.h"
#include "render/scene/view.h"

#include <float.h>

enum { TURNTABLE_VIEWS = 12 };

/* Looks at `target` from no distance. */
static view view_around(const float target[3], float azimuth, float elevation)
{
    const float east = vsin_turns(azimuth / 360);
    const float south = vcos_turns(azimuth / 360);
    const float level = vcos_turns(elevation / 360);
    const float rise = vsin_turns(elevation / 360);
    view seen = {.eye = {target[0], target[1], target[2]}};
    view_aim(&seen, (float[]){-east * level, -rise, -south * level},
             (float[]){-east * rise, level, -south * rise});
    return seen;
}

/* How far the subject sticks out of each side of a pyramid with these slopes and its tip at the
 * view's eye: right, left, bottom and top. */
static void measure_overhangs(const subject *shown, const view *seen, const float slopes[2],
                              float overhangs[4])
{
    vec4 most = {-FLT_MAX, -FLT_MAX, -FLT_MAX, -FLT_MAX};
    for (size_t index = 0; index < shown->point_count; index++) {
        vec3 point;
        view_point(seen, shown->points[index], point);
        const float across = slopes[0] * point[2];
        const float down = slopes[1] * point[2];
        glm_vec4_maxv(
            most, (vec4){point[0] - across, -point[0] - across, point[1] - down, -point[1] - down},
            most);
    }
    for (int side = 0; side < 4; side++) {
        overhangs[side] = shown->point_count > 0 ? most[side] : shown->reach;
    }
}

/* Slides the view sideways until the subject is in its middle. Returns how far back it must go. */
static float center_subject(const subject *shown, view *seen, const float slopes[2])
{
    float over[4];
    measure_overhangs(shown, seen, slopes, over);
    glm_vec3_muladds(seen->right, (over[0] - over[1]) / 2, seen->eye);
    glm_vec3_muladds(seen->down, (over[2] - over[3]) / 2, seen->eye);
    return glm_max((over[0] + over[1]) / slopes[0], (over[2] + over[3]) / slopes[1]) / 2;
}

static float distance_to_fit(const subject *shown, const view *seen, const float slopes[2])
{
    float over[4];
    measure_overhangs(shown, seen, slopes, over);
    return glm_max(glm_max(over[0], over[1]) / slopes[0], glm_max(over[2], over[3]) / slopes[1]);
}

static float azimuth_of(const subject *shown, const camera_settings *settings)
{
    return !isnan(settings->azimuth) ? settings->azimuth : shown->azimuth;
}

fln_camera framing_camera(const subject *seen, const camera_settings *settings,
                          const float anchor[3], double turned, float aspect, float fill)
{
    const bool has_target = !isnan(settings->target[0]);
    const float *target = has_target ? settings->target : seen->center;
    const float turn = (float)fmod(settings->turntable * turned, 1) * 360;
    const float rise = fill * vsin_turns(settings->fov / 720) / vcos_turns(settings->fov / 720);
    const float slopes[] = {rise * aspect, rise};
    view aimed = view_around(target, azimuth_of(seen, settings) + turn, settings->elevation);
    float distance = 0;
    if (settings->turntable != 0) {
        for (int index = 0; index < TURNTABLE_VIEWS; index++) {
            const view other =
                view_around(target, 360.0F * (float)index / TURNTABLE_VIEWS, settings->elevation);
            distance = glm_max(distance, distance_to_fit(seen, &other, slopes));
        }
    } else if (has_target || !isnan(settings->position[0])) {
        distance = distance_to_fit(seen, &aimed, slopes);
    } else {
        distance = center_subject(seen, &aimed, slopes);
    }
    distance = glm_max(distance, seen->reach) / settings->zoom;

    fln_camera camera = {.size = sizeof camera, .fov = settings->fov};
    vec3 back;
    if (isnan(settings->position[0])) {
        glm_vec3_scale(aimed.ahead, -distance, back);
        glm_vec3_negate_to(aimed.down, camera.up);
    } else {
        versor spin;
        quat_from_degrees((float[]){0, turn, 0}, spin);
        glm_vec3_sub((vec3){settings->position[0], settings->position[1], settings->position[2]},
                     aimed.eye, back);
        quat_rotate(spin, back, back);
    }
    for (int axis = 0; axis < 3; axis++) {
        camera.target[axis] = anchor[axis] + aimed.eye[axis];
        camera.position[axis] = camera.target[axis] + back[axis];
    }
    /* A host that orbits this camera needs +Y as up, except when it looks straight up or down. */
    if (fabsf(settings->elevation) < 89) {
        glm_vec3_copy((vec3){0, 1, 0}, camera.up);
    }
    if (settings->roll != 0) {
        view level = {0};
        glm_vec3_negate(back);
        view_aim(&level, back, camera.up);
        glm_vec3_scale(level.down, -vcos_turns(settings->roll / 360), camera.up);
        glm_vec3_muladds(level.right, -vsin_turns(settings->roll / 360), camera.up);
    }
    return camera;
}

float framing_aspect(const subject *seen, const camera_settings *settings)
{
    const view aimed = view_around(seen->center, azimuth_of(seen, settings), settings->elevation);
    float over[4];
    measure_overhangs(seen, &aimed, (float[]){0, 0}, over);
    return glm_clamp((over[0] + over[1]) / glm_max(over[2] + over[3], FLT_MIN), 0.5F, 3);
}

static bool is_floor(const collider_settings *collider)
{
    const float *normal = collider->normal;
    const float *rotation = collider->rotation;
    return collider->shape == FLN_SHAPE_PLANE && !collider->bone && normal[0] == 0 &&
           normal[1] > 0 && normal[2] == 0 && rotation[0] == 0 && rotation[2] == 0;
}

float framing_ground(const subject *seen, const fln_recipe *recipe)
{
    /* The ground is drawn slightly low, so that it does not hide what lies on it. */
    const float clearance = seen->reach * 5e-4F;
    for (uint32_t index = 0; index < recipe->settings.colliders.count; index++) {
        const collider_settings *collider = &recipe->settings.colliders.items[index];
        if (is_floor(collider)) {
            return collider->offset[1] - clearance;
        }
    }
    const bool stands_on_zero = seen->lowest > -0.06F * seen->reach && seen->lowest < seen->reach;
    return (stands_on_zero ? 0 : seen->lowest) - clearance;
}
