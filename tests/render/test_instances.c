#include "render/scenes.h"

static fln_instances spheres(uint32_t count, const float *positions, const float *sizes)
{
    return (fln_instances){sizeof(fln_instances), FLN_INSTANCE_SPHERE, count,
                           .positions = positions, .sizes = sizes};
}

static const struct {
    float center[3];
    float radius;
    fln_camera camera;
} views[] = {
    {{0, 0, 0}, 1, {sizeof(fln_camera), {0, 0, 5}, .fov = 40}},
    {{3.2F, 1.6F, 0}, 0.9F, {sizeof(fln_camera), {0, 0, 3}, .fov = 100}},
    {{-1, 0.5F, 1}, 0.7F, {sizeof(fln_camera), {4, 3, 2}, {0, 1, 0}, .fov = 60}},
    {{0.01F, 0, 0}, 0.03F, {sizeof(fln_camera), {0, 0, 30}, .fov = 0.2F}},
    {{900, 0, 0}, 700, {sizeof(fln_camera), {0, 0, 500}, .fov = 120}},
};

TEST_EACH(test_impostor_depth_and_normal_match_ray_sphere_intersection,
          sizeof views / sizeof *views)
{
    const fln_camera *camera = &views[_i].camera;
    const float *center = views[_i].center;
    const double radius = views[_i].radius;
    const picture shot = new_picture(203, 117);
    const fln_instances ball = spheres(1, center, (float[]){2 * views[_i].radius});
    draw_scene(NULL, (fln_scene){.camera = camera, .instances = &ball}, SUN_ONLY("", NO_GROUND),
               &shot);

    uint32_t hits = 0;
    uint32_t wrong = 0;
    for (uint32_t pixel = 0; pixel < shot.width * shot.height; pixel++) {
        double ray[3];
        pixel_ray(camera, &shot, pixel, ray);
        const double depth = ray_meets_sphere(camera->position, ray, center, radius);
        if (isinf(ray_meets_sphere(camera->position, ray, center, radius * 1.001))) {
            wrong += shot.id[pixel] != FLN_ID_BACKDROP || !isinf(shot.depth[pixel]);
        } else if (isfinite(ray_meets_sphere(camera->position, ray, center, radius * 0.999))) {
            hits++;
            wrong += shot.id[pixel] != FLN_ID_FIRST || fabs(shot.depth[pixel] / depth - 1) > 1e-5;
            for (int axis = 0; axis < 3; axis++) {
                const double normal =
                    (camera->position[axis] + depth * ray[axis] - center[axis]) / radius;
                wrong += !(fabs(shot.normal[pixel][axis] - normal) < 5e-4);
            }
        }
    }
    ck_assert_uint_gt(hits, 500);
    ck_assert_uint_eq(wrong, 0);
}

TEST(test_sphere_and_mesh_cross_where_their_depths_are_equal)
{
    const fln_camera camera = {sizeof camera, {1, 0.5F, 3}, .fov = 30};
    const float center[] = {0.1F, 0, -0.3F};
    const fln_instances ball = spheres(1, center, (float[]){1});
    const fln_mesh square = square_mesh();
    const picture shot = new_picture(160, 160);
    draw_scene(mesh_asset(&square, NULL, NULL), (fln_scene){.camera = &camera, .instances = &ball},
               SUN_ONLY("", NO_GROUND), &shot);
    uint32_t wrong = 0;
    for (uint32_t pixel = 0; pixel < shot.width * shot.height; pixel++) {
        double ray[3];
        pixel_ray(&camera, &shot, pixel, ray);
        const double gap =
            ray_meets_sphere(camera.position, ray, center, 0.5) + camera.position[2] / ray[2];
        wrong += fabs(gap) > 1e-4 && (shot.id[pixel] == FLN_ID_FIRST + 1) != (gap < 0);
    }
    ck_assert_uint_eq(wrong, 0);
    ck_assert_uint_gt(count_id(&shot, FLN_ID_FIRST + 1), 3000);
}

/* The ground's area that the light with shadows lacks, in square metres. */
static double shadow_area(const fln_camera *camera, const picture *lit, const picture *shadowed)
{
    const double per_pixel = 2 * tan(camera->fov * M_PI / 360) / lit->height;
    double area = 0;
    for (uint32_t pixel = 0; pixel < lit->width * lit->height; pixel++) {
        double ray[3];
        pixel_ray(camera, lit, pixel, ray);
        const double side = per_pixel * camera->position[1] / ray[1];
        if (shadowed->id[pixel] == FLN_ID_GROUND) {
            area += (1 - shadowed->radiance[pixel][1] / lit->radiance[pixel][1]) * side * side /
                    -ray[1];
        }
    }
    return area;
}

TEST_EACH(test_shadow_of_a_sphere_is_its_cross_section_over_the_suns_sine, 2)
{
    static const char *const recipes[] = {SUN_ONLY(", \"direction\": [0, 1, 0]", ""),
                                          SUN_ONLY(", \"direction\": [-4, 3, 0]", "")};
    const double sines[] = {1, 0.6};
    const fln_camera camera = {sizeof camera, {0, 3, 4}, .fov = 30};
    const fln_instances ball = spheres(1, (float[]){_i ? -4 : 0, 3, 0}, (float[]){1});
    const picture lit = new_picture(300, 200);
    const picture shadowed = new_picture(300, 200);
    draw_scene(NULL, (fln_scene){.camera = &camera}, recipes[_i], &lit);
    draw_scene(NULL, (fln_scene){.camera = &camera, .instances = &ball}, recipes[_i], &shadowed);
    const double expected = M_PI * 0.25 / sines[_i];
    ck_assert_double_eq_tol(shadow_area(&camera, &lit, &shadowed), expected, 0.01 * expected);
}

TEST(test_sphere_is_dark_behind_another_and_does_not_shadow_itself)
{
    const fln_camera camera = camera_facing_origin(5, 30);
    const char *recipe = SUN_ONLY(", \"direction\": [0, 1, 0]", NO_GROUND);
    fln_instances balls = spheres(1, (float[]){0, 0, 0, 0, 4, 0}, (float[]){2, 3});
    picture shot = new_picture(100, 100);
    shot.image.samples = 1;
    for (; balls.count <= 2; balls.count++) {
        draw_scene(NULL, (fln_scene){.camera = &camera, .instances = &balls}, recipe, &shot);
        uint32_t wrong = 0;
        for (uint32_t pixel = 0; pixel < 100 * 100; pixel++) {
            const float diffuse = 0.7F * fmaxf(shot.normal[pixel][1], 0);
            wrong += balls.count == 1 ? shot.radiance[pixel][0] < diffuse - 0.01F
                                      : shot.radiance[pixel][0] > 1e-4F;
        }
        ck_assert_uint_eq(wrong, 0);
    }
}

TEST(test_each_instance_has_its_own_colour_smoothness_emission_and_id)
{
    const fln_camera camera = camera_facing_origin(5, 30);
    fln_instances balls = spheres(2, (float[]){-0.67F, 0, 0, 0.67F, 0, 0}, (float[]){1, 0.5F});
    balls.colors = (float[]){0.1F, 0.2F, 0.3F, 0.4F, 0.5F, 0.6F};
    balls.smoothness = (float[]){0.25F, 0.75F};
    balls.emission = (float[]){0, 0, 0, 7, 8, 9};
    const picture shot = new_picture(100, 100);
    draw_scene(NULL, (fln_scene){.camera = &camera, .instances = &balls}, SUN_ONLY("", NO_GROUND),
               &shot);
    for (size_t index = 0; index < 2; index++) {
        const size_t pixel = 50 * 100 + 25 + 50 * index;
        ck_assert_uint_eq(shot.id[pixel], FLN_ID_FIRST + index);
        ck_assert_mem_eq(shot.albedo[pixel], balls.colors + 3 * index, 3 * sizeof(float));
        ck_assert_mem_eq(shot.emission[pixel], balls.emission + 3 * index, 3 * sizeof(float));
        ck_assert_float_eq(shot.specular[pixel][3], balls.smoothness[index]);
    }
    ck_assert_double_eq_tol(
        (double)count_id(&shot, FLN_ID_FIRST) / count_id(&shot, FLN_ID_FIRST + 1), 4, 0.15);
}

TEST_EACH(test_quad_covers_its_area_and_faces_the_camera_from_either_side, 2)
{
    const fln_camera camera = camera_facing_origin(1, 90);
    const float half = sqrtf(0.5F);
    const fln_instances quad = {sizeof quad,
                                FLN_INSTANCE_QUAD,
                                1,
                                0.5F,
                                (float[]){0, 0, 0},
                                (float[]){1.2F},
                                (float[]){_i ? half : -half, 0, 0, half}};
    const picture shot = new_picture(100, 100);
    draw_scene(NULL, (fln_scene){.camera = &camera, .instances = &quad}, SUN_ONLY("", NO_GROUND),
               &shot);
    ck_assert_uint_eq(count_id(&shot, FLN_ID_FIRST), 30 * 60);
    ck_assert_uint_eq(shot.id[22 * 100 + 50], FLN_ID_FIRST);
    ck_assert_float_eq_tol(shot.normal[50 * 100 + 50][2], 1, 1e-5);
}

TEST_EACH(test_instances_that_are_not_finite_change_nothing, 2)
{
    const fln_camera camera = {sizeof camera, {0, 3, 4}, .fov = 30};
    fln_instances shapes =
        spheres(1, (float[]){0, 0.5F, 0, NAN, 0, 0, 0, INFINITY, 0, 0, 0, 0, 1, 0, 0, 1e30F, 0, 0},
                (float[]){1, 1, 1, NAN, INFINITY, 1});
    shapes.shape = (uint32_t)_i;
    const picture alone = new_picture(90, 60);
    const picture among = new_picture(90, 60);
    draw_scene(NULL, (fln_scene){.camera = &camera, .instances = &shapes}, NULL, &alone);
    shapes.count = 6;
    draw_scene(NULL, (fln_scene){.camera = &camera, .instances = &shapes}, NULL, &among);
    ck_assert_uint_gt(count_id(&alone, FLN_ID_FIRST), 100);
    ck_assert(pictures_match(&alone, &among));
}
