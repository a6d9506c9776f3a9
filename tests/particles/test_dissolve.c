#include "cloud.h"

#include "base/files.h"
#include "base/lanes_geometry.h"
#include "formats/images/png_write.h"

#include <stdlib.h>

/* Sparks that stay where they are born. */
#define FROZEN "'type': 'dissolve', 'life': 0, 'inherit_velocity': 0, " STILL
#define SWEEP_X "'field': {'type': 'sweep', 'direction': [1, 0, 0]}"
#define ON_WALL(...) particles_on(wall_asset(test_context, false), NULL, recipe_text(__VA_ARGS__))

TEST_EACH(test_births_are_uniform_by_area, 2)
{
    const cloud sparks =
        cloud_at(particles_on(wall_asset(test_context, _i), NULL,
                              recipe_text("{'effects': [{" FROZEN ", 'count': 40000}]}")),
                 2.1);
    ck_assert_uint_eq(sparks.count, 40000);
    double counts[100] = {0};
    for (uint32_t i = 0; i < sparks.count; i++) {
        const float *at = sparks.position[i];
        ck_assert(at[0] >= 0 && at[0] < 1 && at[1] >= 0 && at[1] < 1 && at[2] == 0);
        counts[(int)(at[0] * 10) + 10 * (int)(at[1] * 10)]++;
    }
    double chi_squared = 0;
    for (int cell = 0; cell < 100; cell++) {
        chi_squared += pow(counts[cell] - 400, 2) / 400;
    }
    ck_assert_double_lt(chi_squared, 149); /* the 99.9th percentile for 99 degrees */
}

static double by_sweep(double x, double y)
{
    return (x + y) / 2;
}

static double by_sphere(double x, double y)
{
    return hypot(x, y) / 2;
}

static double by_inverted_uv(double x, double y)
{
    (void)x;
    return 1 - y;
}

static double by_blend(double x, double y)
{
    return (3 * x + y) / 4;
}

/* Two texels, 51 and 204, whose centres are a quarter of the way in. */
static double by_texture(double x, double y)
{
    (void)y;
    return 0.2 + 0.6 * fmin(fmax(2 * x - 0.5, 0), 1);
}

static const struct {
    const char *field;
    double (*value)(double x, double y);
} fields[] = {
    {"'type': 'sweep', 'direction': [1, 1, 0]", by_sweep},
    {"'type': 'sphere', 'center': [0, 0, 0], 'radius': 2", by_sphere},
    {"'type': 'sweep', 'coordinates': 'uv', 'invert': true", by_inverted_uv},
    {"'type': 'blend', 'layers': [{'type': 'sweep', 'direction': [1, 0, 0], 'weight': 3}, {'type': "
     "'sweep'}]",
     by_blend},
    {NULL, by_texture},
};

static const char *ramp_field(void)
{
    const char *path = scratch_path("ramp.png");
    SCRATCH_BUFFER(file, test_context);
    png_write(&file, &(image){2, 1, (const uint8_t[]){51, 0, 0, 255, 204, 0, 0, 255}},
              FLOUNCE_PNG_TEXTURE);
    ck_assert(file_write(test_context, path, file.data, file.size, &test_error));
    return recipe_text("'type': 'texture', 'file': '%s'", path);
}

TEST_EACH(test_each_is_born_as_the_edge_of_its_field_passes, 5)
{
    const cloud sparks =
        cloud_at(ON_WALL("{'effects': [{" FROZEN ", 'count': 3000, 'start': 0.5, 'width': 0.01, "
                         "'progress': [[0, 0], [0.4, 1]], 'field': {%s}}]}",
                         fields[_i].field ? fields[_i].field : ramp_field()),
                 1);
    ck_assert_uint_eq(sparks.count, 3000);
    for (uint32_t i = 0; i < sparks.count; i++) {
        const double value = fields[_i].value(sparks.position[i][0], sparks.position[i][1]);
        const double behind = (sparks.birth[i] - 0.5) / 0.4 - value;
        ck_assert(behind > -1e-6 && behind < 0.01);
        ck_assert_double_eq_tol(sparks.edge[i], 1 - behind / 0.01, 1e-3);
        ck_assert_float_eq(sparks.color[i][3], sparks.edge[i]);
    }
}

TEST(test_noise_takes_the_surface_at_about_a_steady_rate)
{
    fln_particles *particles =
        ON_WALL("{'effects': [{" FROZEN ", 'count': 10000, 'field': {'scale': 30}}]}");
    for (int quarter = 1; quarter < 4; quarter++) {
        ck_assert_double_eq_tol(cloud_at(particles, quarter / 2.0).count, 2500 * quarter, 1000);
    }
}

TEST(test_no_particle_is_wasted_when_progress_stops_short_or_runs_backward)
{
    const cloud sparks = cloud_at(ON_WALL("{'effects': [{" FROZEN ", 'count': 5000, " SWEEP_X
                                          ", 'progress': [[0, 0.3], [1, 0.2]]}]}"),
                                  1.1);
    ck_assert_uint_eq(sparks.count, 5000);
    for (uint32_t i = 0; i < sparks.count; i++) {
        ck_assert_double_eq_tol(sparks.position[i][0], 0.3 - 0.1 * sparks.birth[i], 1e-3);
    }
}

TEST(test_an_edge_that_never_moves_bears_nothing_and_says_so)
{
    ck_assert_uint_eq(cloud_at(ON_WALL("{'effects': [{" FROZEN ", 'progress': 0.5}]}"), 1).count,
                      0);
    ASSERT_CONTAINS(test_log(), "/effects/0/progress: the edge crosses so little surface");
}

TEST(test_live_births_take_the_place_normal_and_velocity_of_a_morphing_surface)
{
    fln_particles *particles =
        ON_WALL("{'effects': [{'type': 'dissolve', 'count': 2000, 'life': 0, 'start': 0.1, "
                "'gravity': [0, 0, 0], " SWEEP_X "}]}");
    fln_frame frame = FLN_FRAME_INIT;
    for (int index = 0; index <= 24; index++) {
        const float time = (float)index / 24;
        const fln_transform pose[] = {{{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}},
                                      {{0, 0, 2 * time}, {0, 0, 0, 1}, {1, 1, 1}}};
        frame.elapsed = index ? 1 / 24.0 : 0;
        ASSERT_OK(api.particles->step(particles, &frame, pose, &time, &test_error));
    }
    const cloud sparks = cloud_now(particles, 0);
    ck_assert_double_eq_tol(sparks.count, 900, 60);
    for (uint32_t i = 0; i < sparks.count; i++) {
        ck_assert_double_lt(distance_between(sparks.velocity[i], (float[]){0, 0, 3}), 1e-3);
        ck_assert_double_lt(distance_between(sparks.normal[i], (float[]){0, 0, 1}), 1e-5);
        ck_assert_double_eq_tol(sparks.position[i][2], 3, 1e-3);
    }
}

/* Infinity unless the point lies over the triangle. */
static double height_over(const float point[3], const float *positions, const uint32_t corners[3])
{
    vvec3 from[3];
    for (int i = 0; i < 3; i++) {
        from[i] = v3_sub(v3_splat(&positions[3 * (size_t)corners[i]]), v3_splat(point));
    }
    const vvec3 normal = v3_normalize(v3_cross(v3_sub(from[1], from[0]), v3_sub(from[2], from[0])));
    for (int i = 0; i < 3; i++) {
        const vvec3 side = v3_normalize(v3_sub(from[(i + 1) % 3], from[i]));
        if (v3_dot(v3_cross(from[i], side), normal) < -1e-5F || v3_length(normal) == 0) {
            return INFINITY;
        }
    }
    return fabsf(v3_dot(from[0], normal));
}

static double distance_to_surface(const fln_asset *asset, const fln_clip *clip, double time,
                                  const float point[3])
{
    fln_asset_desc desc = {.size = sizeof desc};
    ASSERT_OK(api.asset->describe(asset, &desc, &test_error));
    double nearest = INFINITY;
    for (uint32_t index = 0; index < desc.mesh_count; index++) {
        const fln_mesh *mesh = &desc.meshes[index];
        float *positions = calloc(mesh->vertex_count, 3 * sizeof *positions);
        ASSERT_OK(api.asset->deform(asset, index, clip, time, positions, NULL, &test_error));
        for (size_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
            nearest = fmin(nearest, height_over(point, positions, &mesh->indices[3 * triangle]));
        }
        free(positions);
    }
    return nearest;
}

TEST(test_births_lie_on_the_skinned_surface_after_jiggle)
{
    const fln_clip *clip = NULL;
    const fln_asset *dancer = dancer_asset(test_context, "Dance", &clip);
    const char *text =
        recipe_text("{'chains': [{'root': 'Hair_L_0'}, {'root': 'Hair_R_0'}, {'root': 'Tail_0'}], "
                    "'effects': [{" FROZEN ", 'count': 150, 'progress': [[0, 0], [3.9, 1]]}]}");
    fln_recipe *recipe = test_recipe(text);
    fln_baked *baked = NULL;
    const fln_bake_desc desc = {sizeof desc, 0, dancer};
    ASSERT_OK(api.bake->bake(&clip, 1, recipe, &desc, NULL, &baked, &test_error));
    const cloud sparks = cloud_at(particles_on(dancer, clip, text), 4);
    ck_assert_uint_eq(sparks.count, 150);
    int off_the_input = 0;
    for (uint32_t i = 0; i < sparks.count; i++) {
        const double birth = sparks.birth[i];
        ck_assert_double_lt(
            distance_to_surface(dancer, api.bake->clip(baked), birth, sparks.position[i]), 1e-4);
        off_the_input += distance_to_surface(dancer, clip, birth, sparks.position[i]) > 1e-3;
    }
    ck_assert_int_gt(off_the_input, 10);
    api.bake->release(baked);
    api.recipe->release(recipe);
}

TEST(test_sparks_take_the_colour_of_the_surface_and_skip_what_is_cut_out)
{
    fln_asset_desc desc = {.size = sizeof desc};
    ASSERT_OK(api.asset->describe(wall_asset(test_context, true), &desc, &test_error));
    fln_mesh mesh = desc.meshes[0];
    mesh.material = 0;
    const uint8_t texels[] = {255, 0, 0, 255, 0, 0, 0, 0, 0, 188, 255, 255};
    desc.meshes = &mesh;
    desc.textures = &(fln_texture){sizeof(fln_texture), 3, 1, 0, "stripes", texels, sizeof texels};
    desc.materials = &(fln_material){.size = sizeof(fln_material),
                                     .color = {0.5F, 1, 1, 1},
                                     .alpha_cutoff = 0.5F,
                                     .emission_texture = FLN_NONE};
    desc.texture_count = desc.material_count = 1;
    fln_asset *striped = NULL;
    ASSERT_OK(api.asset->create(&desc, &striped, &test_error));
    const cloud sparks = cloud_at(
        particles_on(striped, NULL, recipe_text("{'effects': [{" FROZEN ", 'count': 500}]}")), 3);
    ck_assert_uint_eq(sparks.count, 500);
    for (uint32_t i = 0; i < sparks.count; i++) {
        const float x = sparks.position[i][0];
        ck_assert_float_gt(fabsf(x - 0.5F), 0.1666F);
        const float *expected = x < 0.5F ? (float[]){0.5F, 0, 0} : (float[]){0, 0.5029F, 1};
        ck_assert_double_lt(distance_between(sparks.color[i], expected), 1e-3);
    }
    api.asset->release(striped);
}

TEST(test_a_host_can_read_the_field_and_the_progress)
{
    fln_particles *particles = ON_WALL("{'effects': [{" FROZEN ", " SWEEP_X "}]}");
    float values[5];
    const float expected[] = {0, 1, 1, 0, 0.1F};
    ASSERT_OK(api.particles->field(particles, 0, 0, values, &test_error));
    for (int i = 0; i < 5; i++) {
        ck_assert_float_eq_tol(values[i], expected[i], 1e-6F);
    }
    fln_effect_desc desc = {.size = sizeof desc};
    cloud_at(particles, 0.5);
    ASSERT_OK(api.particles->describe(particles, 0, &desc, &test_error));
    ck_assert_float_eq(desc.progress, 0.25F);
    ASSERT_FAILS(api.particles->field(particles, 0, 1, values, &test_error), FLN_ERROR_ARGUMENT,
                 "no mesh 1");
}

TEST(test_reversed_particles_fly_in_and_arrive_as_the_surface_appears)
{
    fln_particles *particles = ON_WALL(
        "{'effects': [{'type': 'dissolve', 'reverse': true, 'count': 2000, 'life': 1, "
        "'life_variation': 0, 'speed': 1, 'spread': 0, 'speed_variation': 0, 'resistance': 0, "
        "'gravity': [0, 0, 0], " SWEEP_X "}]}");
    fln_effect_desc desc = {.size = sizeof desc};
    for (int half = 1; half < 6; half++) {
        const cloud sparks = cloud_at(particles, half / 2.0);
        ASSERT_OK(api.particles->describe(particles, 0, &desc, &test_error));
        ck_assert_double_eq_tol(desc.progress, fmin(1 - (half / 2.0 - 1) / 2, 1), 1e-6);
        ck_assert_uint_gt(sparks.count, 400);
        for (uint32_t i = 0; i < sparks.count; i++) {
            const double arrival = 1 + 2 * (1 - sparks.position[i][0]);
            ck_assert_double_eq_tol(sparks.position[i][2], arrival - half / 2.0, 0.005);
        }
    }
    ck_assert_uint_eq(cloud_at(particles, 3.01).count, 0);
}

TEST(test_reversed_particles_meet_a_moving_surface_through_a_flow)
{
    const fln_clip *clip = NULL;
    const fln_asset *dancer = dancer_asset(test_context, "Dance", &clip);
    const cloud sparks = cloud_at(
        particles_on(
            dancer, clip,
            recipe_text("{'effects': [{'type': 'dissolve', 'reverse': true, 'count': 8000, "
                        "'life': 1, 'speed': 1, 'curl': {}, 'vortices': [{}]}]}")),
        1.9999);
    int arriving = 0;
    for (uint32_t i = 0; i < sparks.count; i++) {
        if (sparks.life[i] - sparks.age[i] < 0.001) {
            arriving++;
            ck_assert_double_lt(distance_to_surface(dancer, clip, 2, sparks.position[i]), 0.001);
        }
    }
    ck_assert_int_gt(arriving, 10);
}

/* Balls rest on a slab along the wall, and on a shelf that is no part of the character. */
TEST(test_a_collider_goes_as_its_skin_does)
{
    fln_particles *particles = ON_WALL(
        "{'colliders': [{'shape': 'box', 'bone': 'wall', 'offset': [0.5, 0.5, 0], 'size': [1, 1, "
        "0.1]}, {'shape': 'box', 'offset': [0.5, -1, 0], 'size': [2, 1, 1]}], 'effects': [{'type': "
        "'spheres', 'count': 100, 'life': 0, 'speed': 0, 'position': [0.5, 1.01, 0], 'box': [0.9, "
        "0, "
        "0], 'size': 0.02, 'bounce': 0}, {" FROZEN ", " SWEEP_X
        ", 'count': 1, 'progress': [[1, 0], "
        "[1.1, 0.3], [3, 0.3], [3.1, 1]]}]}");
    const double gone_below[] = {0, 1 / 3.0, 1};
    for (int stage = 0; stage < 3; stage++) {
        const cloud balls = cloud_at(particles, 0.9 + 2 * stage);
        ck_assert_uint_eq(balls.count, 100);
        for (uint32_t i = 0; i < balls.count; i++) {
            const bool falls = balls.position[i][0] < gone_below[stage];
            ck_assert_double_eq_tol(balls.position[i][1], falls ? -0.49 : 1.01, 1e-3);
        }
    }
}
