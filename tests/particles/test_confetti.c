#include "cloud.h"

#define DROPPED "'type': 'confetti', 'count': 400, 'speed': 0"

static double mean_fall(const cloud *from, const cloud *to, double seconds)
{
    double sum = 0;
    for (uint32_t i = 0; i < to->count; i++) {
        sum += from->position[i][1] - to->position[i][1];
    }
    return sum / to->count / seconds;
}

TEST(test_free_fall_covers_half_g_t_squared)
{
    fln_particles *particles = PARTICLES("{'effects': [{" DROPPED ", 'resistance': 0}]}");
    const double times[] = {0.337, 1};
    for (int moment = 0; moment < 2; moment++) {
        const cloud pieces = cloud_at(particles, times[moment]);
        ck_assert_uint_eq(pieces.count, 400);
        for (uint32_t i = 0; i < pieces.count; i++) {
            ck_assert_double_eq_tol(pieces.position[i][1], -9.81 / 2 * pow(times[moment], 2), 1e-4);
        }
    }
}

static const double resistances[] = {1, 5, 20, 61, 260, 500};

TEST_EACH(test_randomly_turned_pieces_reach_a_steady_speed, 6)
{
    fln_particles *particles =
        PARTICLES("{'effects': [{" DROPPED ", 'resistance': %g}]}", resistances[_i]);
    const cloud first = cloud_at(particles, 15);
    const cloud second = cloud_at(particles, 20);
    const cloud third = cloud_at(particles, 25);
    const double speed = mean_fall(&second, &third, 5);
    ck_assert_double_eq_tol(mean_fall(&first, &second, 5) / speed, 1, 0.05);
    /* A level sheet sinks at g/r, and paper that turns cannot be far behind. */
    const double level = 9.81 / resistances[_i];
    ck_assert_double_gt(speed, level);
    for (uint32_t i = 0; i < third.count; i++) {
        ck_assert_double_lt(length_of(third.velocity[i]), 1.5 + 5 * level);
    }
}

TEST(test_default_pieces_glide_tumble_and_settle_to_a_walking_pace)
{
    fln_particles *particles = PARTICLES("{'effects': [{'type': 'confetti'}]}");
    const cloud start = cloud_at(particles, 3);
    cloud last = start;
    int flips[1000] = {0};
    double sideways = 0;
    for (int frame = 1; frame <= 180; frame++) {
        const cloud next = cloud_at(particles, 3 + frame / 30.0);
        for (uint32_t i = 0; i < next.count; i++) {
            flips[i] += (next.normal[i][1] > 0) != (last.normal[i][1] > 0);
            sideways += hypotf(next.velocity[i][0], next.velocity[i][2]) / 180 / next.count;
        }
        last = next;
    }
    int usual = 0;
    for (uint32_t i = 0; i < last.count; i++) {
        const double speed = (start.position[i][1] - last.position[i][1]) / 6;
        usual += speed > 0.5 && speed < 2 && flips[i] > 6;
    }
    ck_assert_int_ge(usual, 990);
    ck_assert_double_gt(sideways, 0.3);
}

TEST(test_gravity_may_point_anywhere)
{
    const cloud pieces =
        cloud_at(PARTICLES("{'effects': [{" DROPPED ", 'gravity': [9.81, 0, 0]}]}"), 5);
    double mean[3] = {0};
    for (uint32_t i = 0; i < 3 * pieces.count; i++) {
        mean[i % 3] += pieces.position[i / 3][i % 3] / (double)pieces.count;
    }
    ck_assert_double_gt(mean[0], 2.5);
    ck_assert_double_lt(hypot(mean[1], mean[2]), 0.3);
}

TEST(test_pieces_drift_with_the_wind_each_at_its_own_pace)
{
    const cloud pieces =
        cloud_at(PARTICLES("{'wind': {'velocity': [1, 0, 0]}, 'effects': [{" DROPPED
                           ", 'gravity': [0, 0, 0], 'wind': [1, 0, 0]}]}"),
                 5);
    double slowest = INFINITY;
    double fastest = 0;
    for (uint32_t i = 0; i < pieces.count; i++) {
        slowest = fmin(slowest, pieces.velocity[i][0]);
        fastest = fmax(fastest, pieces.velocity[i][0]);
    }
    ck_assert_double_eq_tol(slowest, 2 * 0.7, 0.02);
    ck_assert_double_eq_tol(fastest, 2 * 1.3, 0.02);
}

TEST(test_pieces_land_lie_flat_and_stay)
{
    fln_particles *particles = PARTICLES(
        "{'colliders': [{'shape': 'plane', 'normal': [0.28, 0.96, 0]}], 'effects': [{" DROPPED
        ", 'position': [0, 1, 0], 'wind': [-1, 0, 0]}]}");
    const cloud landed = cloud_at(particles, 7);
    const cloud later = cloud_at(particles, 8.01);
    ck_assert_uint_eq(later.count, 400);
    for (uint32_t i = 0; i < landed.count; i++) {
        const double height = 0.28 * landed.position[i][0] + 0.96 * landed.position[i][1];
        ck_assert_double_gt(height, 0);
        ck_assert_double_lt(height, 0.002);
        ck_assert_double_gt(fabs(0.28 * landed.normal[i][0] + 0.96 * landed.normal[i][1]), 0.99999);
        ck_assert_double_lt(distance_between(landed.position[i], later.position[i]), 1e-5);
        ck_assert_double_eq(length_of(later.velocity[i]), 0);
    }
}

TEST(test_a_flow_leaves_landed_pieces_lying)
{
    fln_particles *particles = PARTICLES("{" GROUND ", 'effects': [{" DROPPED
                                         ", 'position': [0, 1, 0], 'turbulence': {}}]}");
    const cloud landed = cloud_at(particles, 12);
    const cloud later = cloud_at(particles, 13);
    ck_assert_uint_eq(later.count, 400);
    for (uint32_t i = 0; i < landed.count; i++) {
        ck_assert_double_lt(distance_between(landed.position[i], later.position[i]), 1e-5);
        ck_assert_double_lt(distance_between(later.velocity[i], (float[3]){0}), 1e-5);
    }
}

TEST(test_a_popper_on_the_floor_throws_its_pieces_up)
{
    const cloud pieces =
        cloud_at(PARTICLES("{" GROUND ", 'effects': [{'type': 'confetti'}]}"), 0.4);
    uint32_t aloft = 0;
    for (uint32_t i = 0; i < pieces.count; i++) {
        aloft += pieces.position[i][1] > 0.5;
    }
    ck_assert_uint_gt(aloft, 950);
}

TEST(test_the_seven_colours_are_used_evenly)
{
    const cloud pieces =
        cloud_at(PARTICLES("{'effects': [{'type': 'confetti', 'count': 7000}]}"), 0);
    for (uint32_t sample = 0; sample < 40; sample++) {
        int alike = 0;
        for (uint32_t i = 0; i < pieces.count; i++) {
            alike += distance_between(pieces.color[i], pieces.color[sample]) == 0;
        }
        ck_assert_double_eq_tol(alike, 1000, 100);
    }
}
