#include "cloud.h"

#include "model/noise_curl.h"

#define DUST "'type': 'spheres', " STILL

static const vvec3 amounts[] = {{1, 1, 1}, {0, 1, 0}, {2, 0.5F, -1}};

TEST_EACH(test_curl_has_no_divergence, 3)
{
    const noise_layer layer = {77, {0.3F, 0.8F}};
    const float reach = 1.0F / 1024;
    double divergence = 0;
    double slopes = 0;
    for (uint32_t i = 0; i < 20000; i++) {
        double sum = 0;
        for (uint32_t axis = 0; axis < 3; axis++) {
            float ends[2][3];
            for (uint32_t end = 0; end < 2; end++) {
                float point[3];
                for (uint32_t k = 0; k < 3; k++) {
                    point[k] = (float)(hash_mix(3 * i + k) % 65536) / 16384 - 2;
                }
                point[axis] += end ? reach : -reach;
                v3_store(ends[end], 1, vcurl(v3_splat(point), amounts[_i], &layer));
            }
            sum += ends[1][axis] - ends[0][axis];
            slopes += fabsf(ends[1][axis] - ends[0][axis]);
        }
        divergence += fabs(sum);
    }
    ck_assert_double_lt(divergence / slopes, 1e-3);
}

/* The variance over the mean of the counts in the cloud's middle: 1 if it is uniform. */
static double clumping(const cloud *dust)
{
    enum { SIDE = 8, CELLS = SIDE * SIDE * SIDE };
    double counts[CELLS] = {0};
    for (uint32_t i = 0; i < dust->count; i++) {
        const float *at = dust->position[i];
        if (fabsf(at[0]) < 1 && fabsf(at[1]) < 1 && fabsf(at[2]) < 1) {
            counts[(int)(4 * at[0] + 4) % SIDE + SIDE * ((int)(4 * at[1] + 4) % SIDE) +
                   SIDE * SIDE * ((int)(4 * at[2] + 4) % SIDE)]++;
        }
    }
    const double expected = dust->count / 125.0 / 64;
    double variance = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        variance += pow(counts[cell] - expected, 2) / CELLS;
    }
    return variance / expected;
}

static fln_particles *uniform_cloud_in(const char *flow)
{
    return PARTICLES(
        "{'effects': [{" DUST ", 'count': 100000, 'box': [5, 5, 5], '%s': {'scale': 1.5}}]}", flow);
}

TEST(test_curl_keeps_a_uniform_cloud_uniform_and_turbulence_does_not)
{
    fln_particles *particles = uniform_cloud_in("curl");
    const cloud start = cloud_at(particles, 0);
    const cloud swirled = cloud_at(particles, 3);
    double travel = 0;
    for (uint32_t i = 0; i < start.count; i++) {
        travel += distance_between(start.position[i], swirled.position[i]) / start.count;
    }
    ck_assert_double_gt(travel, 0.3);
    ck_assert_double_eq_tol(clumping(&swirled), 1, 0.2);
    const cloud gathered = cloud_at(uniform_cloud_in("turbulence"), 3);
    ck_assert_double_gt(clumping(&gathered), 3);
}

static const char *const flows[] = {"curl", "turbulence"};

TEST_EACH(test_a_unit_flow_peaks_near_a_metre_a_second, 2)
{
    const cloud dust = cloud_at(PARTICLES("{'effects': [{" DUST
                                          ", 'count': 3000, 'box': [30, 30, 30], '%s': {}}]}",
                                          flows[_i]),
                                0);
    double fastest = 0;
    for (uint32_t i = 0; i < dust.count; i++) {
        fastest = fmax(fastest, length_of(dust.velocity[i]));
    }
    ck_assert_double_eq_tol(fastest, 1.1, 0.3);
}

TEST_EACH(test_velocity_includes_the_flow, 2)
{
    fln_particles *particles =
        PARTICLES("{'effects': [{'type': 'spheres', 'box': [3, 3, 3], 'gravity': [0, 0, 0], "
                  "'%s': {'octaves': 2}}]}",
                  flows[_i]);
    const cloud before = cloud_at(particles, 0.5 - 1 / 60.0);
    const cloud now = cloud_at(particles, 0.5);
    const cloud after = cloud_at(particles, 0.5 + 1 / 60.0);
    ck_assert_uint_eq(now.count, 1000);
    for (uint32_t i = 0; i < 3 * now.count; i++) {
        const double seen = (after.position[i / 3][i % 3] - before.position[i / 3][i % 3]) * 30;
        ck_assert_double_eq_tol(now.velocity[i / 3][i % 3], seen, 0.02);
    }
}

TEST(test_a_potential_along_y_swirls_in_xz)
{
    const cloud dust = cloud_at(
        PARTICLES("{'effects': [{" DUST ", 'box': [3, 0, 3], 'curl': {'amount': [0, 1, 0]}}]}"), 1);
    double fastest = 0;
    for (uint32_t i = 0; i < dust.count; i++) {
        ck_assert_float_eq(dust.position[i][1], 0);
        fastest = fmax(fastest, length_of(dust.velocity[i]));
    }
    ck_assert_double_gt(fastest, 0.3);
}

TEST(test_a_flow_changes_and_comes_back_after_its_loop)
{
    fln_particles *particles =
        PARTICLES("{'effects': [{" DUST ", 'count': 8, 'duration': 8, 'life': 0.5, "
                  "'curl': {'speed': 0.37, 'loop': 3}}]}");
    const cloud first = cloud_at(particles, 1);
    ck_assert_double_gt(distance_between(first.velocity[0], cloud_at(particles, 2).velocity[0]),
                        0.02);
    ck_assert_double_lt(distance_between(first.velocity[0], cloud_at(particles, 4).velocity[0]),
                        1e-5);
}
