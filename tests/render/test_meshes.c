#include "render/scenes.h"

#include <stdlib.h>

#define PLAIN SUN_ONLY("", NO_GROUND)

enum { CELLS = 6, GRID_POINTS = (CELLS + 1) * (CELLS + 1), GRID_TRIANGLES = 2 * CELLS * CELLS };

/* With this camera the square fills a square picture exactly. */
static const fln_camera close_up = {sizeof(fln_camera), {0, 0, 1}, .fov = 90};

static double linear(double encoded)
{
    return pow((encoded / 255 + 0.055) / 1.055, 2.4);
}

/* Reaches past the picture. With `on_centers`, corners and many edges meet pixels' centres. */
static fln_mesh uneven_grid(bool on_centers, float points[GRID_POINTS][3], uint32_t *indices)
{
    srand48(3);
    for (int point = 0; point < GRID_POINTS; point++) {
        const int cell[] = {point % (CELLS + 1), point / (CELLS + 1)};
        points[point][2] = on_centers ? 0 : (float)drand48() * -0.02F;
        for (int axis = 0; axis < 2; axis++) {
            const double pixel = cell[axis] * 26 - 17 + drand48() * 6;
            points[point][axis] = (float)((on_centers ? floor(pixel) + 0.5 : pixel) / 64 - 1);
        }
    }
    for (uint32_t cell = 0; cell < CELLS * CELLS; cell++) {
        const uint32_t first = cell + cell / CELLS;
        const uint32_t corners[] = {first, first + 1,         first + CELLS + 2,
                                    first, first + CELLS + 2, first + CELLS + 1};
        memcpy(indices + 6 * cell, corners, sizeof corners);
    }
    return (fln_mesh){sizeof(fln_mesh), .vertex_count = GRID_POINTS, .triangle_count = 1,
                      .positions = points[0]};
}

TEST_EACH(test_triangles_that_share_edges_hit_each_pixel_exactly_once, 2)
{
    float points[GRID_POINTS][3];
    uint32_t indices[3 * GRID_TRIANGLES];
    fln_mesh mesh = uneven_grid(_i, points, indices);
    static uint8_t hits[128 * 128];
    memset(hits, 0, sizeof hits);
    picture shot = new_picture(128, 128);
    shot.image.planes = &shot.planes[7];
    shot.image.plane_count = 1;
    for (int triangle = 0; triangle < GRID_TRIANGLES; triangle++) {
        mesh.indices = indices + 3 * triangle;
        draw_scene(mesh_asset(&mesh, NULL, NULL), (fln_scene){.camera = &close_up}, PLAIN, &shot);
        for (size_t pixel = 0; pixel < sizeof hits; pixel++) {
            hits[pixel] += shot.id[pixel] == FLN_ID_FIRST;
        }
    }
    uint32_t wrong = 0;
    for (size_t pixel = 0; pixel < sizeof hits; pixel++) {
        wrong += hits[pixel] != 1;
    }
    ck_assert_uint_eq(wrong, 0);
}

TEST(test_floor_that_passes_behind_the_camera_is_cut_at_the_near_plane)
{
    fln_mesh floor = square_mesh();
    floor.positions = (float[]){-500, -1, 500, 500, -1, 500, 500, -1, -500, -500, -1, -500};
    fln_camera camera = close_up;
    camera.near_clip = 1.5F;
    const picture shot = new_picture(120, 120);
    draw_scene(mesh_asset(&floor, NULL, NULL), (fln_scene){.camera = &camera}, PLAIN, &shot);
    uint32_t wrong = 0;
    for (uint32_t pixel = 0; pixel < 120 * 120; pixel++) {
        double ray[3];
        pixel_ray(&camera, &shot, pixel, ray);
        const double depth = -1 / ray[1];
        wrong += depth > 1.5 ? !(fabs(1 / shot.depth[pixel] - 1 / depth) < 1e-4)
                             : isfinite(shot.depth[pixel]);
    }
    ck_assert_uint_eq(wrong, 0);
}

TEST(test_back_of_a_face_shows_only_if_it_is_two_sided)
{
    const fln_mesh square = square_mesh();
    const fln_camera behind = camera_facing_origin(-1, 90);
    fln_material material = plain_material();
    const picture shot = new_picture(20, 20);
    draw_scene(mesh_asset(&square, &material, NULL), (fln_scene){.camera = &behind}, PLAIN, &shot);
    ck_assert_uint_eq(count_id(&shot, FLN_ID_FIRST), 0);
    material.flags = FLN_MATERIAL_TWO_SIDED;
    draw_scene(mesh_asset(&square, &material, NULL), (fln_scene){.camera = &behind}, PLAIN, &shot);
    ck_assert_uint_eq(count_id(&shot, FLN_ID_FIRST), 400);
    ck_assert_float_eq_tol(shot.normal[210][2], -1, 1e-5);
}

TEST(test_mirrored_mesh_keeps_its_front)
{
    const fln_mesh square = square_mesh();
    const fln_transform mirrored = {{0, 0, 0}, {0, 0, 0, 1}, {-1, 1, 1}};
    const picture shot = new_picture(20, 20);
    draw_scene(new_asset((fln_asset_desc){.mesh_count = 1, .meshes = &square}, &mirrored),
               (fln_scene){.camera = &close_up}, PLAIN, &shot);
    ck_assert_uint_eq(count_id(&shot, FLN_ID_FIRST), 400);
}

TEST(test_skin_follows_the_hosts_pose_after_the_morph)
{
    fln_mesh mesh = square_mesh();
    mesh.joint_count = mesh.influence_count = mesh.morph_count = 1;
    mesh.joint_bones = (int32_t[]){0};
    mesh.inverse_binds = (float[]){1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -0.25F, 1};
    mesh.joints = (uint32_t[]){0, 0, 0, 0};
    mesh.weights = (float[]){1, 1, 1, 1};
    mesh.morph_weights = (float[]){0.5F};
    mesh.morph_positions = (float[]){0, 0, -1, 0, 0, -1, 0, 0, -1, 0, 0, -1};
    const fln_transform pose = {{0, 0, -1}, {0, 0, 0, 1}, {2, 2, 2}};
    const picture shot = new_picture(20, 20);
    draw_scene(mesh_asset(&mesh, NULL, NULL), (fln_scene){.camera = &close_up, .pose = &pose},
               PLAIN, &shot);
    ck_assert_float_eq_tol(shot.depth[210], 1 + 1 + 2 * (0.5 + 0.25), 1e-5);
}

TEST(test_vertex_colours_and_filtered_texels_are_right_in_perspective)
{
    fln_mesh mesh = square_mesh();
    mesh.colors = (float[]){1, 0, 1, 1, 1, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    const fln_texture ramp = {sizeof ramp,
                              2,
                              1,
                              FLN_TEXTURE_CLAMP_U,
                              "ramp",
                              (uint8_t[]){50, 255, 255, 255, 250, 255, 255, 255},
                              8};
    fln_material material = plain_material();
    material.texture = 0;
    material.color[2] = 0.5F;
    const fln_camera camera = {sizeof camera, {1.6F, 1, 1.2F}, .fov = 80};
    const picture shot = new_picture(100, 100);
    draw_scene(mesh_asset(&mesh, &material, &ramp), (fln_scene){.camera = &camera}, PLAIN, &shot);
    double worst = 0;
    for (uint32_t pixel = 0; pixel < 100 * 100; pixel++) {
        double ray[3];
        pixel_ray(&camera, &shot, pixel, ray);
        const double x = 1.6 - 1.2 * ray[0] / ray[2];
        const double y = 1 - 1.2 * ray[1] / ray[2];
        const double expected[] = {linear(50 + 200 * fmin(fmax(x + 0.5, 0), 1)), (y + 1) / 2, 0.5};
        for (int channel = 0; shot.id[pixel] == FLN_ID_FIRST && channel < 3; channel++) {
            worst = fmax(worst, fabs(shot.albedo[pixel][channel] - expected[channel]));
        }
    }
    ck_assert_uint_gt(count_id(&shot, FLN_ID_FIRST), 1500);
    ck_assert_double_lt(worst, 0.003);
}

TEST(test_fine_checks_from_afar_are_an_even_half_grey)
{
    static uint8_t texels[256][256][4];
    for (int index = 0; index < 256 * 256; index++) {
        memset(texels[index / 256][index % 256], (index / 256 + index) % 2 * 255, 3);
        texels[index / 256][index % 256][3] = 255;
    }
    const fln_texture checks = {sizeof checks, 256, 256, 0, "checks", texels[0][0], sizeof texels};
    fln_material material = plain_material();
    material.texture = 0;
    const fln_mesh square = square_mesh();
    const picture shot = new_picture(23, 23);
    draw_scene(mesh_asset(&square, &material, &checks), (fln_scene){.camera = &close_up}, PLAIN,
               &shot);
    for (int pixel = 0; pixel < 23 * 23; pixel++) {
        ck_assert_float_eq_tol(shot.albedo[pixel][0], 0.5, 0.05);
    }
}

TEST(test_texels_below_the_cutoff_are_holes)
{
    const fln_texture half = {
        sizeof half, 2, 1, FLN_TEXTURE_CLAMP_U, "half", (uint8_t[]){9, 9, 9, 0, 9, 9, 9, 255}, 8};
    fln_material material = plain_material();
    material.texture = 0;
    material.alpha_cutoff = 0.75F;
    const fln_mesh square = square_mesh();
    const picture shot = new_picture(80, 80);
    draw_scene(mesh_asset(&square, &material, &half), (fln_scene){.camera = &close_up}, PLAIN,
               &shot);
    ck_assert_uint_eq(count_id(&shot, FLN_ID_FIRST), 30 * 80);
    ck_assert_uint_eq(shot.id[79], FLN_ID_FIRST);
}

static double glowing_area(const fln_mesh *mesh, float alpha, const picture *shot)
{
    fln_material material = plain_material();
    material.flags = FLN_MATERIAL_BLEND;
    material.color[3] = alpha;
    material.emission[0] = 1;
    draw_scene(mesh_asset(mesh, &material, NULL), (fln_scene){.camera = &close_up},
               SUN_ONLY(", \"intensity\": 0", NO_GROUND), shot);
    double area = 0;
    for (uint32_t pixel = 0; pixel < shot->width * shot->height; pixel++) {
        area += shot->radiance[pixel][0];
    }
    return area;
}

TEST(test_blended_surface_shows_by_its_alpha)
{
    const fln_mesh square = square_mesh();
    const picture shot = new_picture(10, 10);
    for (int tenths = 0; tenths <= 10; tenths++) {
        ck_assert_double_eq_tol(glowing_area(&square, 0.1F * (float)tenths, &shot), 10 * tenths,
                                0.01);
    }
}

TEST(test_blended_surfaces_lie_over_each_other_in_depth_order)
{
    /* Red is in front and blue at the back, whichever comes first in the asset. */
    static const float alphas[] = {0.3F, 0.6F, 0.45F};
    for (int first = 0; first < 3; first++) {
        fln_mesh squares[3];
        fln_material materials[3];
        float positions[3][12];
        for (int layer = 0; layer < 3; layer++) {
            fln_mesh *square = &squares[(first + layer) % 3];
            *square = square_mesh();
            for (int value = 0; value < 12; value++) {
                positions[layer][value] =
                    value % 3 == 2 ? -0.01F * (float)layer : 2 * square->positions[value];
            }
            square->positions = positions[layer];
            square->material = layer;
            materials[layer] = plain_material();
            materials[layer].flags = FLN_MATERIAL_BLEND;
            materials[layer].color[3] = alphas[layer];
            materials[layer].emission[layer] = 1;
        }
        const fln_asset_desc desc = {
            .mesh_count = 3, .meshes = squares, .material_count = 3, .materials = materials};
        const picture shot = new_picture(10, 10);
        draw_scene(new_asset(desc, NULL), (fln_scene){.camera = &close_up},
                   SUN_ONLY(", \"intensity\": 0", NO_GROUND), &shot);
        for (int pixel = 0; pixel < 100; pixel++) {
            ck_assert_double_eq_tol(shot.radiance[pixel][0], 0.3, 1e-5);
            ck_assert_double_eq_tol(shot.radiance[pixel][1], 0.7 * 0.6, 1e-5);
            ck_assert_double_eq_tol(shot.radiance[pixel][2], 0.7 * 0.4 * 0.45, 1e-5);
        }
        ck_assert_uint_eq(count_id(&shot, FLN_ID_FIRST + (uint32_t)(first + 1) % 3), 100);
    }
}

TEST(test_edge_pixels_hold_the_share_that_is_covered)
{
    fln_mesh strip = square_mesh();
    strip.positions = (float[]){-1, -1, 0, 0.06F, -1, 0, 0.06F, 1, 0, -1, 1, 0};
    picture shot = new_picture(10, 10);
    for (shot.image.samples = 1; shot.image.samples <= 16; shot.image.samples++) {
        ck_assert_double_eq_tol(glowing_area(&strip, 1, &shot), 53, 5.01 / shot.image.samples);
    }
}
