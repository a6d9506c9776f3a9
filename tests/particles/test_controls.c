/* Rate curves, bursts, attractors, vortices, and effects that are born from others. */
#include "cloud.h"

#define BALL "'type': 'spheres', 'count': 1, 'size': 0.1, 'spread': 0"
#define WEIGHTLESS "'gravity': [0, 0, 0]"

static cloud effect_at(fln_particles *particles, uint32_t effect, double time)
{
    ASSERT_OK(api.particles->seek(particles, time, NULL, &test_error));
    return cloud_now(particles, effect);
}

TEST(test_births_follow_the_area_under_the_rate)
{
    const cloud all = cloud_at(PARTICLES("{'effects': [{'type': 'spheres', 'start': 1, 'life': 0, "
                                         "'rate': [[0, 0], [2, 400]], 'duration': 3}]}"),
                               5);
    ck_assert_uint_eq(all.count, 800);
    for (uint32_t i = 0; i < all.count; i++) {
        ck_assert_double_eq_tol(all.birth[i], 1 + (i < 400 ? sqrt(i / 100.0) : 1 + i / 400.0),
                                1e-4);
    }
}

TEST(test_bursts_repeat_and_may_overlap)
{
    fln_particles *apart = PARTICLES("{'effects': [{'type': 'spheres', 'count': 300, 'life': 0.4, "
                                     "'bursts': 40, 'burst_interval': 0.5}]}");
    ck_assert_uint_eq(cloud_at(apart, 0.45).count, 0);
    const cloud last = cloud_at(apart, 19.6);
    ck_assert_uint_eq(last.count, 300);
    ck_assert_uint_eq(last.id[0], 39 * 300);
    ck_assert_uint_eq(cloud_at(apart, 20.1).count, 0);

    const cloud mixed =
        cloud_at(PARTICLES("{'effects': [{'type': 'spheres', 'count': 2, 'life': 0, "
                           "'duration': 2, 'bursts': 2, 'burst_interval': 0.25}]}"),
                 2);
    ck_assert_uint_eq(mixed.count, 4);
    for (uint32_t i = 0; i < mixed.count; i++) {
        ck_assert_double_eq_tol(mixed.birth[i], ((double[]){0, 0.25, 1, 1.25})[i], 1e-5);
    }
}

TEST(test_an_orbit_about_an_attractor_keeps_its_radius_and_period)
{
    /* A circle of 1 m at 2 m/s needs 4 m/s². */
    fln_particles *particles = PARTICLES(
        "{'effects': [{" BALL ", " WEIGHTLESS ", 'life': 0, 'position': [1, 3, 0], 'speed': 2, "
        "'direction': [0, 0, 1], 'attractors': [{'position': [0, 3, 0], 'strength': 4}]}]}");
    for (int time = 1; time <= 10; time++) {
        const float wanted[] = {cosf(2.0F * (float)time), 3, sinf(2.0F * (float)time)};
        ck_assert_double_lt(distance_between(cloud_at(particles, time).position[0], wanted), 0.005);
    }
}

TEST(test_an_attractor_ends_at_its_radius_and_repels_below_zero)
{
    const cloud balls = cloud_at(PARTICLES("{'effects': [{'type': 'spheres', " STILL
                                           ", 'box': [4, 0, 0], 'attractors': "
                                           "[{'radius': 1, 'strength': -1}]}]}"),
                                 1 / 60.0);
    for (uint32_t i = 0; i < balls.count; i++) {
        const double x = balls.position[i][0];
        if (fabs(x) > 0.01) {
            ck_assert_double_eq_tol(balls.velocity[i][0] * 60, copysign(fmax(1 - x * x, 0), x),
                                    1e-3);
        }
    }
}

TEST(test_a_vortex_carries_a_particle_along_a_helix)
{
    const cloud ball =
        cloud_at(PARTICLES("{'effects': [{" BALL ", " STILL ", 'life': 0, 'position': "
                           "[0.5, 0, 0], 'vortices': [{'speed': 2, 'lift': 0.3}]}]}"),
                 3.01);
    const float angle = 4 * 3.01F;
    ck_assert_double_lt(
        distance_between(ball.position[0], (float[]){cosf(angle) / 2, 0.903F, -sinf(angle) / 2}),
        1e-3);
    ck_assert_double_lt(
        distance_between(ball.velocity[0], (float[]){-2 * sinf(angle), 0.3F, -2 * cosf(angle)}),
        1e-2);
}

TEST(test_attractors_and_vortices_ride_on_their_bone)
{
    fln_particles *particles = particles_on(
        wall_asset(test_context, true), NULL,
        recipe_text("{'effects': [{" BALL ", " STILL ", 'life': 0, 'resistance': 10, 'attractors': "
                    "[{'bone': 'wall'}]}, {" BALL ", " STILL ", 'life': 0, 'vortices': [{'bone': "
                    "'wall', 'pull': 2, 'core': 0.25}]}]}"));
    const fln_transform pose[] = {{{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}},
                                  {{2, 1, 0}, {0, 0, 0, 1}, {1, 1, 1}}};
    for (int frame = 0; frame < 300; frame++) {
        step_by(particles, 1 / 60.0, NULL, pose);
    }
    ck_assert_double_lt(distance_between(cloud_now(particles, 0).position[0], pose[1].translation),
                        1e-3);
    ck_assert_double_eq_tol(
        distance_between(cloud_now(particles, 1).position[0], (float[]){2, 0, 0}), 0.25, 1e-3);
}

/* The child comes first, so that the order in the recipe is seen not to matter. */
TEST(test_a_rocket_bursts_where_it_dies_and_passes_its_colour_on)
{
    fln_particles *particles = PARTICLES(
        "{'effects': [{'type': 'spheres', " STILL ", 'inherit_velocity': 0, 'life': 0, 'palette': "
        "['#ffffff'], 'born_from': {'effect': 'rocket', 'count': 7, 'inherit_color': 1}}, {" BALL
        ", 'name': 'rocket', 'speed': 10, 'life': 0.51, 'bursts': 2, 'palette': ['#ff0000']}]}");
    ck_assert_uint_eq(cloud_at(particles, 0.5).count, 0);
    ck_assert_uint_eq(cloud_at(particles, 1).count, 7);
    const cloud sparks = cloud_at(particles, 2);
    ck_assert_uint_eq(sparks.count, 14);
    for (uint32_t i = 0; i < sparks.count; i++) {
        const float top[] = {0, 5.1F - 4.905F * 0.51F * 0.51F, 0};
        ck_assert_double_lt(distance_between(sparks.position[i], top), 1e-3);
        ck_assert_double_eq_tol(sparks.birth[i], (i < 7 ? 0 : 1) + 31 / 60.0, 1e-5);
        ck_assert_double_lt(distance_between(sparks.color[i], (float[]){1, 0, 0}), 1e-6);
    }
}

#define RAIN                                                                                       \
    "{'colliders': [{'shape': 'plane', 'normal': [0.6, 0.8, 0]}], 'effects': [{'type': "           \
    "'spheres', 'name': 'rain', 'count': 500, 'duration': 1, 'position': [0, 2, 0], 'box': [1, "   \
    "0, 1], 'speed': 0, 'size': 0.02, 'die_on_collision': true}, {'type': 'spheres', 'name': "     \
    "'splash', 'speed': 1, 'spread': 0, 'inherit_velocity': 0, 'life': 1, " WEIGHTLESS             \
    ", 'collide': false, 'born_from': {'effect': 'rain', 'on': 'collision', 'count': 2}}, "        \
    "{'type': 'confetti', 'life': 0, 'born_from': {'effect': 'splash', 'count': 3}}]}"

TEST(test_rain_dies_on_a_slope_and_splashes_along_its_normal)
{
    fln_particles *particles = PARTICLES(RAIN);
    const uint32_t falling = cloud_at(particles, 1.2).count;
    const cloud splash = cloud_now(particles, 1);
    ck_assert_uint_gt(falling, 100);
    ck_assert_uint_eq(splash.count, 2 * (500 - falling));
    for (uint32_t i = 0; i < splash.count; i++) {
        const float *at = splash.position[i];
        ck_assert_double_eq_tol(0.6 * at[0] + 0.8 * at[1], 0.01 + splash.age[i], 1e-4);
        ck_assert_double_lt(distance_between(splash.velocity[i], (float[]){0.6F, 0.8F, 0}), 1e-5);
    }
    ck_assert_uint_eq(effect_at(particles, 2, 3).count, 3000);
}

TEST(test_a_family_is_the_same_however_it_is_played)
{
    const cloud direct = effect_at(PARTICLES(RAIN), 2, 2.013);
    fln_particles *particles = PARTICLES(RAIN);
    effect_at(particles, 2, 2.5);
    for (int frame = 0; frame < 47; frame++) {
        effect_at(particles, 1, frame / 23.7);
    }
    const cloud played = effect_at(particles, 2, 2.013);
    ck_assert_uint_gt(direct.count, 500);
    ck_assert_uint_eq(cloud_hash(&played), cloud_hash(&direct));
}
