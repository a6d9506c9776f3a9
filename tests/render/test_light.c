#include "render/scenes.h"

static const fln_camera above = {sizeof(fln_camera), {0, 3, 4}, .fov = 30};

/* The light from the middle of a square that faces the camera, less what a black one gives. */
static float diffuse_light(const char *recipe)
{
    const fln_mesh square = square_mesh();
    const fln_camera camera = camera_facing_origin(3, 10);
    const picture shot = new_picture(31, 31);
    float light[2];
    for (int is_grey = 0; is_grey < 2; is_grey++) {
        fln_material material = plain_material();
        material.color[0] = 0.5F * (float)is_grey;
        draw_scene(mesh_asset(&square, &material, NULL), (fln_scene){.camera = &camera}, recipe,
                   &shot);
        light[is_grey] = shot.radiance[15 * 31 + 15][0];
    }
    return light[1] - light[0];
}

TEST(test_sun_lights_by_the_cosine)
{
    ck_assert_float_eq_tol(
        diffuse_light(SUN_ONLY(", \"direction\": [4, 0, 3], \"intensity\": 2", NO_GROUND)),
        0.5 * 2 * 0.6, 1e-3);
}

TEST(test_point_light_falls_with_the_square_of_its_distance)
{
    const char *recipe = SUN_ONLY(", \"intensity\": 0", NO_GROUND
                                  ", \"lights\": [{\"position\": [0, 3, 4], \"intensity\": 10}]");
    ck_assert_float_eq_tol(diffuse_light(recipe), 0.5 * 10 / 25 * 0.8, 1e-3);
}

static void draw_lamp(float emission, float size, const char *recipe, const picture *shot)
{
    const fln_camera camera = camera_facing_origin(5, 30);
    const fln_instances lamp = {sizeof lamp,
                                FLN_INSTANCE_SPHERE,
                                1,
                                .positions = (float[]){0, 0, 0},
                                .sizes = &size,
                                .emission = (float[]){emission, emission, emission}};
    draw_scene(NULL, (fln_scene){.camera = &camera, .instances = &lamp}, recipe, shot);
}

TEST(test_light_below_the_shoulder_is_shown_as_srgb_and_brighter_light_keeps_rising)
{
    const picture shot = new_picture(4, 4);
    int last = 0;
    for (int step = 0; step < 22; step++) {
        const double light = 0.001 * pow(1.45, step);
        draw_lamp((float)light, 6, SUN_ONLY(", \"intensity\": 0", NO_GROUND ", \"bloom\": 0"),
                  &shot);
        const double encoded =
            light < 0.0031308 ? 12.92 * light : 1.055 * pow(light, 1 / 2.4) - 0.055;
        if (light < 0.75) {
            ck_assert_double_eq_tol(shot.color[5][1], 255 * encoded, 1);
        }
        ck_assert_int_gt(shot.color[5][1], last);
        ck_assert_int_eq(shot.color[5][3], 255);
        last = shot.color[5][1];
    }
}

TEST(test_only_emission_past_white_blooms_and_the_glow_fades_evenly)
{
    const char *recipe = SUN_ONLY(", \"intensity\": 0", NO_GROUND);
    const picture shot = new_picture(128, 128);
    uint8_t(*row)[4] = shot.color + 64 * 128;
    draw_lamp(0.8F, 0.3F, recipe, &shot);
    ck_assert_int_eq(row[76][0], 0);
    draw_lamp(20, 0.3F, recipe, &shot);
    ck_assert_float_eq(shot.radiance[64 * 128 + 76][0], 0);
    ck_assert_int_gt(row[76][0], row[90][0] + 20);
    ck_assert_int_gt(row[90][0], row[120][0] + 5);
    ck_assert_double_eq_tol(row[76][0], row[127 - 76][0], 2);
}

TEST(test_ground_is_occluded_beside_a_ball_and_open_away_from_it)
{
    const fln_instances ball = {sizeof ball, FLN_INSTANCE_SPHERE, 1,
                                .positions = (float[]){0, 0, 0}, .sizes = (float[]){1}};
    const picture shot = new_picture(300, 200);
    draw_scene(NULL, (fln_scene){.camera = &above, .instances = &ball}, NULL, &shot);
    float least_near = 1;
    float least_far = 1;
    for (uint32_t pixel = 0; pixel < 300 * 200; pixel++) {
        double ray[3];
        pixel_ray(&above, &shot, pixel, ray);
        const double away = hypot(-3 * ray[0] / ray[1], 4 - 3 * ray[2] / ray[1]);
        float *least = away < 0.55 ? &least_near : &least_far;
        if (shot.id[pixel] == FLN_ID_GROUND && (away < 0.55 || away > 1.2)) {
            *least = fminf(*least, shot.albedo[pixel][3]);
        }
    }
    ck_assert_float_lt(least_near, 0.7);
    ck_assert_float_gt(least_far, 0.99);
}

TEST(test_empty_scene_is_ground_below_the_horizon_and_backdrop_above)
{
    const fln_camera camera = {sizeof camera, {0, 1, 4}, {0, 1, 0}, .fov = 90};
    const picture shot = new_picture(40, 20);
    draw_scene(NULL, (fln_scene){.camera = &camera, .ground = -1}, NULL, &shot);
    ck_assert_uint_eq(count_id(&shot, FLN_ID_GROUND), 400);
    ck_assert(isinf(shot.depth[0]) && shot.id[0] == FLN_ID_BACKDROP);
    ck_assert_float_eq_tol(shot.depth[799], 2 / 0.95, 1e-5);
    ck_assert_float_eq(shot.normal[799][1], 1);
}
