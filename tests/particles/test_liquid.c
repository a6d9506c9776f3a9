#include "cloud.h"

#define WATER "'type': 'spheres', 'size': 0.02, 'life': 0"
#define TANK                                                                                       \
    "'colliders': [{'shape': 'plane'}, {'shape': 'plane', 'normal': [1, 0, 0], 'offset': [-0.1, "  \
    "0, 0]}, {'shape': 'plane', 'normal': [-1, 0, 0], 'offset': [0.1, 0, 0]}, {'shape': 'plane', " \
    "'normal': [0, 0, 1], 'offset': [0, 0, -0.1]}, {'shape': 'plane', 'normal': [0, 0, -1], "      \
    "'offset': [0, 0, 0.1]}]"

static double mean_of(float (*vectors)[3], uint32_t count, int axis)
{
    double sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        sum += vectors[i][axis];
    }
    return sum / count;
}

static double spread_of(const cloud *drops)
{
    const float middle[] = {(float)mean_of(drops->position, drops->count, 0),
                            (float)mean_of(drops->position, drops->count, 1),
                            (float)mean_of(drops->position, drops->count, 2)};
    double sum = 0;
    for (uint32_t i = 0; i < drops->count; i++) {
        sum += pow(distance_between(drops->position[i], middle), 2);
    }
    return sqrt(sum / drops->count);
}

TEST(test_a_poured_liquid_fills_a_tank_to_its_volume_and_comes_to_rest)
{
    /* 8 litres over 4 square decimetres stand 0.2 m deep. */
    const cloud pool = cloud_at(PARTICLES("{" TANK ", 'effects': [{" WATER ", 'cohesion': 0.3, "
                                          "'count': 1000, 'duration': 1, 'position': [0, 0.5, 0], "
                                          "'direction': [0, -1, 0], 'spread': 0, 'speed': 1}]}"),
                                3);
    ck_assert_uint_eq(pool.count, 1000);
    double level = 0;
    for (uint32_t i = 0; i < pool.count; i++) {
        level = fmax(level, pool.position[i][1] + 0.01);
        ck_assert_double_lt(length_of(pool.velocity[i]), 0.1);
    }
    ck_assert_double_eq_tol(level, 0.2, 0.02);
}

TEST(test_a_weightless_drop_holds_together_and_keeps_its_momentum)
{
    const cloud drop = cloud_at(
        PARTICLES("{'effects': [{" WATER ", 'cohesion': 1, 'count': 400, "
                  "'gravity': [0, 0, 0], 'speed': 0.5, 'speed_variation': 0, 'spread': 0}]}"),
        3);
    const double radius = 0.02 * cbrt(400 * 3 / (4 * M_PI));
    ck_assert_double_eq_tol(spread_of(&drop), radius * sqrt(0.6), 0.1 * radius);
    ck_assert_double_eq_tol(mean_of(drop.velocity, drop.count, 1), 0.5, 0.005);
    ck_assert_double_eq_tol(mean_of(drop.velocity, drop.count, 0), 0, 0.005);
}

static double puddle_width(double cohesion, double viscosity, double time)
{
    const cloud puddle =
        cloud_at(PARTICLES("{" GROUND ", 'effects': [{'type': 'spheres', 'size': 0.01, 'life': 0, "
                           "'count': 1000, 'speed': 0, 'position': [0, 0.07, 0], 'cohesion': %g, "
                           "'viscosity': %g}]}",
                           cohesion, viscosity),
                 time);
    return spread_of(&puddle);
}

TEST(test_cohesion_and_viscosity_each_hold_a_puddle_back)
{
    ck_assert_double_lt(puddle_width(1, 0.05, 1.5), 0.85 * puddle_width(0.05, 0.05, 1.5));
    ck_assert_double_lt(puddle_width(0.05, 1, 0.15), 0.9 * puddle_width(0.05, 0, 0.15));
}
