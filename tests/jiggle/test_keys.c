/* Keyed settings, against the same settings given as plain values and against closed forms. */
#include "character.h"

#include "model/wind.h"

#include <stdio.h>

/* The recipe around a value, a value to start with and the one to end with. */
static const char *const settings[][3] = {
    {"'damping': %s}]", "0.5", "0.02"},
    {"'stiffness': {'value': %s, 'curve': [[0, 1], [1, 0.2]]}}]", "0.5", "0.02"},
    {"'gravity': %s}]", "[0, 0, 0]", "[9, 0, 2]"},
    {"'gravity': [9, 0, 0], 'keep_shape': %s}]", "1", "0.3"},
    {"'mass': %s}]", "5", "0.5"},
    {"'limit_angle': %s}]", "180", "4"},
    {"'bend_limit': %s}]", "0", "2"},
    {"'hinge_axis': %s}]", "[0, 0, 1]", "[0, 0, 0]"},
    {"'hinge_axis': [0, 0, 1], 'hinge_max': %s}]", "90", "1"},
    {"'stretch': %s}]", "0", "0.6"},
    {"'twist': %s}]", "0", "0.9"},
    {"'weight': %s}]", "1", "0.4"},
    {"'tip_length': %s}]", "0.3", "0.1"},
    {"'reversed': true, 'tip_length': %s}]", "0.3", "0.1"},
    {"'forces': [{'acceleration': %s}]}]", "[0, 0, 9]", "[5, 0, 0]"},
    {"'sync': [{'bone': 'Body', 'amount': 1}], 'wind': %s}], 'wind': {'velocity': [2, 0, 0]}", "3",
     "0.5"},
    {"'model': 'vrm', 'drag': %s}]", "0.9", "0.1"},
    {"'model': 'vrm', 'joints': [{'bone': 'A2', 'stiffness_force': %s}]}]", "9", "0.1"},
    {"'radius': %s}], 'colliders': [{'shape': 'sphere', 'offset': [0.1, -0.3, 0]}]", "0.2", "0.08"},
    {"}], 'colliders': [{'shape': 'sphere', 'offset': %s, 'radius': 0.1}]", "[3, 0, 0]",
     "[0.08, -0.3, 0]"},
    {"}], 'wind': {'velocity': %s}", "[0, 0, 0]", "[0, 0, 3]"},
    {"}], 'wind': {'velocity': [1, 0, 0], 'ripple': 1, 'ripple_delay': %s}", "2", "0.3"},
};

static test_character *dancer_with(const char *format, const char *value)
{
    const char *mark = strstr(format, "%s");
    test_character *doll = character_standard();
    character_dress(doll, "{'chains': [{'root': 'A0', %.*s%s%s}", (int)(mark - format), format,
                    value, mark + 2);
    for (int step = 0; step < RATE / 2; step++) {
        character_dance(doll, step * STEP);
        character_step(doll, STEP);
    }
    return doll;
}

TEST_EACH(test_a_key_acts_as_the_plain_value_would, COUNT_OF(settings))
{
    const char *const *setting = settings[_i];
    char keys[200];
    snprintf(keys, sizeof keys, "[[-2, %s], [-1, %s], [9, %s], [10, %s]]", setting[1], setting[2],
             setting[2], setting[1]);
    const test_character *keyed = dancer_with(setting[0], keys);
    ck_assert_double_lt(characters_apart(keyed, dancer_with(setting[0], setting[2]), 1, TIP), 1e-3);
    ck_assert_double_gt(characters_apart(keyed, dancer_with(setting[0], setting[1]), 1, TIP), 0.05);
}

TEST(test_keys_run_straight_between_seconds_or_frames)
{
    test_character *doll = character_standard();
    character_dress(doll,
                    "{'frame_rate': 24, 'chains': [{'root': 'A0', 'stiffness': 0, 'damping': "
                    "1, 'exclude': ['A2'], 'gravity': [['24f', [1e6, 0, 0]], [2, [0, 0, 1e6]]]}]}");
    character_run(doll, 1 + RATE);
    ck_assert_double_lt(degrees_between(character_at(doll, 2), (vector){1, 0, 0}), 0.05);
    character_run(doll, RATE / 4);
    ck_assert_double_lt(degrees_between(character_at(doll, 2), (vector){3, 0, 1}), 0.05);
}

TEST(test_a_keyed_collider_sweeps_a_chain_aside)
{
    test_character *doll = character_standard();
    character_dress(
        doll, "{'chains': [{'root': 'A0', 'radius': 0.01}], 'colliders': [{'shape': "
              "'capsule', 'rotation': [90, 0, 0], 'length': 1, 'radius': [[0, 0.02], [1, 0.05]], "
              "'offset': [['3f', [-0.2, -0.3, 0]], ['4f', [0.05, -0.3, 0]]]}]}");
    character_run(doll, 3 * RATE);
    ck_assert_double_gt(character_at(doll, 4).x, 0.1);
    ck_assert_double_lt(character_depth(doll), 1e-3);
}

TEST(test_each_character_of_a_crowd_follows_the_keys_by_its_own_clock)
{
    enum { COUNT = 17 };
    const char *recipe =
        "{'chains': [{'root': 'A0', 'gravity': [[0, [9, 0, 0]], [0.5, [0, 0, 9]]]}]}";
    test_character *alone = character_standard();
    character_dress(alone, "%s", recipe);
    fln_solver *solvers[COUNT];
    fln_frame frames[COUNT];
    fln_transform poses[COUNT][TIP + 1];
    fln_transform *outputs[COUNT];
    for (int i = 0; i < COUNT; i++) {
        ASSERT_OK(api.solver->create(alone->rig, alone->recipe, &solvers[i], &test_error));
        frames[i] = (fln_frame)FLN_FRAME_INIT;
        frames[i].elapsed = i == 5 ? 0.013 : 0.03;
        outputs[i] = poses[i];
    }
    for (int step = 0; step < 20; step++) {
        for (int i = 0; i < COUNT; i++) {
            memcpy(poses[i], alone->animated, sizeof poses[i]);
        }
        ASSERT_OK(api.solver->step_many(solvers, frames, outputs, COUNT, &test_error));
        character_step(alone, 0.013);
        ck_assert_mem_eq(poses[5], alone->pose, sizeof poses[5]);
    }
    for (int i = 0; i < COUNT; i++) {
        api.solver->release(solvers[i]);
    }
}

TEST(test_a_keyed_frequency_sways_by_its_integral)
{
    test_character *doll = character_standard();
    character_dress(
        doll, "{'wind': {'velocity': [0, 0, 1], 'sway': 1, 'sway_frequency': [[1, 1], [3, 5]]}}");
    for (int sample = 0; sample < 40; sample++) {
        const double time = sample * 0.1;
        const double ramp = fmin(fmax(time - 1, 0), 2);
        float velocity[3];
        wind_velocity(&doll->recipe->settings.wind, time, 0, velocity);
        const double cycles = time + ramp * ramp + 4 * fmax(time - 3, 0);
        ck_assert_double_eq_tol(velocity[0], sin(2 * M_PI * cycles), 1e-4);
    }
}

static const char *const mistakes[][3] = {
    {"'damping': [[0, 0.1], [1, 2]]", "/chains/0/damping/1", "out of range"},
    {"'damping': [['9f', 0.1], ['3f', 0]]", "/chains/0/damping/1", "rising order"},
    {"'damping': [['9 frames', 0.1]]", "/chains/0/damping/0", "as in \"20f\""},
    {"'damping': [['0x9f', 0.1]]", "/chains/0/damping/0", "as in \"20f\""},
    {"'gravity': [[0, 1]]", "/chains/0/gravity/0", "[x, y, z]"},
    {"'preset': 'hair', 'damping': {'value': null}", "/chains/0/damping/value", "not null"},
};

TEST_EACH(test_a_mistake_in_a_value_is_named, COUNT_OF(mistakes))
{
    char text[200];
    snprintf(text, sizeof text, "{'chains': [{'root': 'A0', %s}]}", mistakes[_i][0]);
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    fln_recipe *recipe = NULL;
    ck_assert_int_eq(
        api.recipe->parse(test_context, text, strlen(text), NULL, &recipe, &test_error),
        FLN_ERROR_RECIPE);
    ck_assert_str_eq(test_error.path, mistakes[_i][1]);
    ck_assert_ptr_nonnull(strstr(test_error.message, mistakes[_i][2]));
}
