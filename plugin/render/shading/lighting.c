#include "render/shading/lighting.h"

#include "model/transform.h"

#include <math.h>

/* A unit vector from its parts to the camera's right, straight up, and back toward the camera. */
static void beside_camera(const view *camera, float right, float up, float back, float result[3])
{
    vec3 level = {camera->right[0], 0, camera->right[2]};
    if (glm_vec3_norm(level) < 1e-3F) {
        level[0] = 1;
    }
    glm_vec3_normalize(level);
    result[0] = level[0] * right - level[2] * back;
    result[1] = up;
    result[2] = level[2] * right + level[0] * back;
    glm_vec3_normalize(result);
}

void lighting_default_sun(const view *camera, float toward_sun[3])
{
    beside_camera(camera, -0.44F, 0.76F, 0.6F, toward_sun);
}

static void arrange_lights(const preview_settings *look, const view *camera, lighting *lights)
{
    /* Warm light from below keeps skin in shade from turning grey. */
    static const float fill_tint[] = {0.34F, 0.22F, 0.16F};
    static const float rim_tint[] = {0.8F, 0.88F, 1};
    vec3 given = {look->sun.direction[0], look->sun.direction[1], look->sun.direction[2]};
    if (glm_vec3_norm(given) > 1e-9F) {
        glm_vec3_scale(given, 1 / glm_vec3_norm(given), lights->toward_sun);
    } else {
        lighting_default_sun(camera, lights->toward_sun);
    }
    beside_camera(camera, 0.25F, 0.8F, 0.55F, lights->toward_sky);
    beside_camera(camera, 0.7F, 0.35F, -0.6F, lights->toward_rim);
    for (int channel = 0; channel < 3; channel++) {
        lights->sun_color[channel] = look->sun.color[channel] * look->sun.intensity;
        lights->sky_color[channel] = look->sky.color[channel] * look->sky.intensity;
        lights->bounce_color[channel] =
            look->sky.intensity * (fill_tint[channel] + 0.5F * look->ground.color[channel]);
        lights->rim_color[channel] = rim_tint[channel] * look->sky.rim;
    }
}

/* 1, 2 or 5 times a power of ten, so that the grid also tells the scale. */
static double round_spacing(double wanted)
{
    double power = 1e-12;
    while (power * 10 <= wanted) {
        power *= 10;
    }
    return power * (wanted >= 5 * power ? 5 : wanted >= 2 * power ? 2 : 1);
}

static void arrange_ground(const render_scene *scene, const view *camera, lighting *lights)
{
    const ground_settings *ground = &scene->look->ground;
    const float height = isnan(ground->height) ? scene->ground : ground->height;
    lights->has_ground = ground->visible && camera->eye[1] - height > lights->distance * 1e-6F;
    if (lights->has_ground) {
        view_level_plane(camera, height, lights->ground);
    }
    const double density = 1 / round_spacing(fminf(lights->reach * 0.6F, 1e18F));
    lights->grid_density = (float)density;
    lights->grid_phase[0] = (float)fmod(camera->eye[0] * density, 1);
    lights->grid_phase[1] = (float)fmod(camera->eye[2] * density, 1);
}

void lighting_init(const render_scene *scene, const view *camera, lighting *lights)
{
    *lights = (lighting){.look = scene->look,
                         .exposure = exp2f(scene->look->exposure),
                         .opacity = glm_clamp_zo(scene->look->background[3])};
    const bool knows_subject = scene->reach > 0;
    vec3 to_target;
    for (int axis = 0; axis < 3; axis++) {
        to_target[axis] = scene->camera.target[axis] - camera->eye[axis];
        lights->focus[axis] =
            knows_subject ? scene->focus[axis] - camera->eye[axis] : to_target[axis];
    }
    lights->distance = glm_vec3_norm(to_target);
    lights->reach =
        knows_subject ? scene->reach : lights->distance * camera->center[1] / camera->scale;
    arrange_lights(scene->look, camera, lights);
    arrange_ground(scene, camera, lights);
}
