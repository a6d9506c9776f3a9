#include "support/test.h"

#include "model/transform.h"
#include "model/wind.h"

#include <stdio.h>

enum { SAMPLES = 6000 };
#define SAMPLE_SECONDS 0.01

static fln_recipe *veering_wind(const char *velocity)
{
    char text[200];
    (void)snprintf(text, sizeof text, "{\"wind\": {\"velocity\": %s, \"direction_noise\": 30}}",
                   velocity);
    return test_recipe(text);
}

TEST_EACH(test_direction_noise_fills_its_cone_smoothly_and_keeps_the_speed, 2)
{
    fln_recipe *recipe = veering_wind(_i ? "[0, -5, 0]" : "[3, 0, 4]");
    const wind_settings *wind = &recipe->settings.wind;
    float widest = 0;
    vec3 sum = {0};
    vec3 before;
    wind_velocity(wind, 0, 0, before);
    for (int sample = 1; sample <= SAMPLES; sample++) {
        vec3 now;
        wind_velocity(wind, sample * SAMPLE_SECONDS, 0, now);
        ck_assert_float_eq_tol(glm_vec3_norm(now), 5, 1e-5F);
        /* A level changes by 2 at most, in a second, along a smoothstep of slope 1.5 at most. */
        ck_assert_double_lt(glm_vec3_distance(now, before),
                            5 * glm_rad(30) * 3 * M_SQRT2 * SAMPLE_SECONDS);
        widest = fmaxf(widest, glm_deg(glm_vec3_angle(now, (float *)wind->velocity)));
        glm_vec3_add(sum, now, sum);
        glm_vec3_copy(now, before);
    }
    ck_assert_float_eq_tol(widest, 30, 0.01F);
    ck_assert_float_lt(glm_deg(glm_vec3_angle(sum, (float *)wind->velocity)), 6);
    api.recipe->release(recipe);
}

TEST(test_direction_noise_repeats_in_a_loop)
{
    const double period = 3.3;
    fln_recipe *recipe = veering_wind("[3, 0, 4]");
    vec3 start;
    float farthest = 0;
    wind_velocity(&recipe->settings.wind, 0, period, start);
    for (int step = 0; step < 33; step++) {
        vec3 passes[2];
        wind_velocity(&recipe->settings.wind, step * 0.1, period, passes[0]);
        wind_velocity(&recipe->settings.wind, step * 0.1 + 2 * period, period, passes[1]);
        ck_assert_float_lt(glm_vec3_distance(passes[0], passes[1]), 1e-5F);
        farthest = fmaxf(farthest, glm_vec3_distance(start, passes[0]));
    }
    ck_assert_float_gt(farthest, 1);
    api.recipe->release(recipe);
}
