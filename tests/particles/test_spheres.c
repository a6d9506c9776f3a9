#include "cloud.h"

#define BALL "'type': 'spheres', 'count': 1, 'size': 0.1, 'spread': 0"

TEST(test_a_stream_bears_evenly_and_each_dies_on_time)
{
    fln_particles *particles = PARTICLES("{'effects': [{'type': 'spheres', 'count': 60000, "
                                         "'start': 1, 'duration': 2, 'life': 0.1}]}");
    ck_assert_uint_eq(cloud_at(particles, 0.999).count, 0);
    ck_assert_uint_eq(cloud_at(particles, 1).count, 1);
    const cloud stream = cloud_at(particles, 2.5);
    ck_assert_uint_eq(stream.count, 3000);
    for (uint32_t i = 0; i < stream.count; i++) {
        ck_assert_uint_eq(stream.id[i], 42001 + i);
        ck_assert_double_eq_tol(stream.birth[i], 1 + stream.id[i] / 30000.0, 1e-5);
        ck_assert_double_eq_tol(stream.age[i], 2.5 - stream.birth[i], 1e-6);
    }
    ck_assert_uint_eq(cloud_at(particles, 3.1).count, 0);
}

TEST(test_a_particle_moves_only_from_its_birth)
{
    const cloud stream = cloud_at(
        PARTICLES("{'effects': [{'type': 'spheres', 'count': 9000, 'duration': 1, 'life': 0.3, "
                  "'life_variation': 0.5, 'spread': 0, 'direction': [2, 0, 0], 'speed': 3}]}"),
        0.777);
    ck_assert_double_eq_tol(stream.count, 9000 * 0.3 * 0.75, 40);
    for (uint32_t i = 0; i < stream.count; i++) {
        ck_assert_double_lt(stream.age[i], stream.life[i]);
        ck_assert_double_eq_tol(stream.position[i][0], 3 * stream.age[i], 1e-5);
        ck_assert_double_eq_tol(stream.position[i][1], -4.905 * pow(stream.age[i], 2), 1e-5);
    }
}

TEST(test_births_fill_the_box_and_the_cone)
{
    const cloud burst = cloud_at(
        PARTICLES(
            "{'effects': [{'type': 'spheres', 'count': 20000, 'position': "
            "[1, 2, 3], 'box': [2, 0, 4], 'direction': [0, 0, -1], 'spread': 60, 'speed': 2}]}"),
        0);
    double middle = 0;
    double mean_cosine = 0;
    for (uint32_t i = 0; i < burst.count; i++) {
        const float *at = burst.position[i];
        ck_assert(fabsf(at[0] - 1) <= 1 && at[1] == 2 && fabsf(at[2] - 3) <= 2);
        ck_assert_double_eq_tol(length_of(burst.velocity[i]), 2, 1e-5);
        ck_assert_double_le(burst.velocity[i][2], -0.9999);
        middle += (fabsf(at[0] - 1) < 0.5 && fabsf(at[2] - 3) < 1) / 20000.0;
        mean_cosine -= burst.velocity[i][2] / 2 / 20000.0;
    }
    ck_assert_double_eq_tol(middle, 0.25, 0.01);
    ck_assert_double_eq_tol(mean_cosine, 0.75, 0.005);
}

TEST(test_size_colour_emission_and_force_follow_the_life)
{
    const cloud ball = cloud_at(
        PARTICLES(
            "{'effects': [{'type': 'spheres', 'count': 1, 'life': 2, " STILL
            ", 'size': {'value': 2, 'curve': [[0, 1], [1, 0]]}, 'gradient': [[1, 0, 0], [0, 0, 1]],"
            "'alpha': {'value': 1, 'curve': [[0, 0], [0.5, 1]]}, 'force': [3, 0, 0],"
            "'emission': {'value': 8, 'curve': [[0, 0], [1, 1]]},"
            "'force_strength': {'value': 1, 'curve': [[0, 0], [1, 1]]}}]}"),
        0.5);
    ck_assert_float_eq_tol(ball.size[0], 1.5F, 1e-5F);
    ck_assert_double_lt(distance_between(ball.color[0], (float[]){0.75F, 0, 0.25F}), 1e-5);
    ck_assert_float_eq_tol(ball.color[0][3], 0.5F, 1e-5F);
    ck_assert_float_eq_tol(ball.emission[0], 2, 1e-5F);
    ck_assert_double_eq_tol(ball.velocity[0][0], 1.5 * 0.5 * 0.5 / 2, 1e-5);
}

TEST(test_a_bounce_reaches_the_square_of_its_share_and_then_rests)
{
    fln_particles *particles =
        PARTICLES("{" GROUND ", 'effects': [{" BALL
                  ", 'speed': 0, 'position': [0, 1.05, 0], 'bounce': 0.6}]}");
    const double landing = sqrt(2 / 9.81);
    ck_assert_double_eq_tol(cloud_at(particles, landing * 1.6).position[0][1], 0.05 + 0.36, 1e-3);
    const cloud rest = cloud_at(particles, 4);
    ck_assert_double_eq_tol(rest.position[0][1], 0.05, 1e-5);
    ck_assert_double_lt(length_of(rest.velocity[0]), 1e-5);
}

TEST_EACH(test_friction_takes_its_share_of_sliding_in_each_step, 2)
{
    const cloud ball =
        cloud_at(PARTICLES("{" GROUND ", 'effects': [{" BALL ", 'position': [0, 0.05, 0], "
                           "'direction': [1, 0, 0], 'speed': 2, 'friction': %g}]}",
                           0.1 * _i),
                 0.5);
    ck_assert_double_eq_tol(ball.velocity[0][0], 2 * pow(1 - 0.1 * _i, 30), 1e-4);
}

static const char *const solids[] = {"'shape': 'sphere', 'radius': 0.1",
                                     "'shape': 'capsule', 'radius': 0.1, 'length': 1",
                                     "'shape': 'box', 'size': [0.2, 1, 1]"};

TEST_EACH(test_a_fast_ball_bounces_off_a_thin_solid, 3)
{
    const cloud ball =
        cloud_at(PARTICLES("{'colliders': [{%s}], 'effects': [{" BALL
                           ", 'position': [-2.15, 0, 0], 'direction': "
                           "[1, 0, 0], 'speed': 50, 'gravity': [0, 0, 0], 'bounce': 0.5}]}",
                           solids[_i]),
                 0.1);
    ck_assert_double_eq_tol(ball.velocity[0][0], -25, 1e-3);
    ck_assert_double_eq_tol(ball.position[0][0], -0.15 - 25 * 0.06, 1e-3);
}

TEST(test_an_inside_sphere_keeps_particles_in)
{
    const cloud balls =
        cloud_at(PARTICLES("{'colliders': [{'shape': 'sphere', 'radius': 1, 'inside': true}], "
                           "'effects': [{'type': 'spheres', 'size': 0.1, 'speed': 8}]}"),
                 0.71);
    ck_assert_uint_eq(balls.count, 1000);
    for (uint32_t i = 0; i < balls.count; i++) {
        ck_assert_double_lt(length_of(balls.position[i]), 0.9501);
    }
}

TEST(test_an_effect_meets_only_the_colliders_that_it_lists)
{
    fln_particles *particles = PARTICLES(
        "{'colliders': [{'shape': 'plane', 'name': 'table'}, {'shape': 'plane', 'name': 'floor', "
        "'offset': [0, -1, 0]}], 'effects': [{" BALL
        ", 'speed': 0, 'position': [0, 1, 0], 'colliders': ['fl*']}]}");
    ck_assert_double_eq_tol(cloud_at(particles, 4).position[0][1], -0.95, 1e-5);
}
