/* Limits, spaces, keys and forces, each against the value that it should settle on. */
#include "character.h"

/* One hanging bone of 10 cm, whose end is bone 2. */
static test_character *pendulum(const char *chain, const char *rest_of_recipe)
{
    test_character *doll = character_new();
    character_chain(doll, "A", 0, (vector){0}, 1, (vector){0, -0.1, 0});
    character_bone(doll, "Knee", 0, (vector){0, -0.2, 0});
    character_dress(doll, "{'chains': [{'root': 'A0', %s}], %s}", chain, rest_of_recipe);
    return doll;
}

static vector settled(const char *chain, const char *rest_of_recipe)
{
    test_character *doll = pendulum(chain, rest_of_recipe);
    character_run(doll, 600);
    return scaled(character_at(doll, 2), 10);
}

#define ASSERT_ALONG(way, ...)                                                                     \
    ck_assert_double_lt(degrees_between(way, (vector){__VA_ARGS__}), 0.02)

TEST(test_a_cone_holds_a_bone_at_its_angle)
{
    ASSERT_ALONG(settled("'stiffness': 0, 'gravity': [3, 0, 4], 'limit_angle': 45", ""), 3, -5, 4);
}

TEST(test_a_bend_limit_holds_each_bone_near_the_way_of_its_parent)
{
    test_character *doll = character_standard();
    character_dress(
        doll, "{'chains': [{'root': 'A0', 'stiffness': 0, 'gravity': [9, 0, 0], 'bend_limit': 10, "
              "'limit_angle': {'value': 90, 'curve': [[0.2, 0.5], [0.4, 1]]}}]}");
    character_run(doll, 600);
    for (int32_t bone = 1; bone < TIP; bone++) {
        const vector way = subtract(character_at(doll, bone + 1), character_at(doll, bone));
        ck_assert_double_eq_tol(degrees_between(way, (vector){0, -1, 0}), 35 + 10 * bone, 0.02);
    }
}

TEST(test_a_hinge_keeps_a_bone_in_its_plane_and_range)
{
    ASSERT_ALONG(settled("'stiffness': 0, 'gravity': [5, -4, 3], 'hinge_axis': [1, 0, 0]", ""), 0,
                 -4, 3);
    /* A right-handed turn about Z takes a hanging bone toward +X. */
    ASSERT_ALONG(settled("'stiffness': 0, 'gravity': [5, 0, 3], 'hinge_axis': [0, 0, 1], "
                         "'hinge_min': 0, 'hinge_max': 45",
                         ""),
                 1, -1, 0);
    ASSERT_ALONG(settled("'stiffness': 0, 'gravity': [-5, 0, 3], 'hinge_axis': [0, 0, 1], "
                         "'hinge_min': 0, 'hinge_max': 45",
                         ""),
                 0, -1, 0);
}

TEST(test_a_contact_keeps_to_a_hinge_and_wins_over_a_cone)
{
    const char *ball =
        "'colliders': [{'shape': 'sphere', 'offset': [0.01, -0.1, 0.01], 'radius': 0.04}]";
    ck_assert_double_eq_tol(settled("'radius': 0, 'hinge_axis': [1, 0, 0]", ball).x, 0, 1e-5);
    test_character *doll = pendulum("'radius': 0, 'limit_angle': 2", ball);
    character_run(doll, 60);
    ck_assert_double_eq_tol(character_depth(doll), 0, 1e-4);
}

TEST(test_kept_shape_gives_way_to_gravity_only_as_the_body_tilts)
{
    test_character *doll = pendulum("'gravity': [0, -9.81, 0], 'keep_shape': 1", "");
    test_character *plain = pendulum("'gravity': [0, -9.81, 0]", "");
    set_rotation(doll->animated[0].rotation, (vector){0, 0, 1}, 90);
    plain->animated[0] = doll->animated[0];
    character_run(doll, 600);
    character_run(plain, 600);
    /* A bone that is modelled hanging shows no sag, so there is none to take away. */
    ck_assert_double_lt(character_at(doll, 2).y, -0.03);
    ck_assert_double_lt(distance(character_at(doll, 2), character_at(plain, 2)), 1e-3);
}

/* Damping d turns a wind w into a push of d w h in each step, and gravity g is one of g h h. */
TEST(test_wind_is_the_drag_of_the_air)
{
    const char *limp = "'stiffness': 0, 'damping': 0.1, 'gravity': [0, -6, 0]";
    ASSERT_ALONG(settled(limp, "'wind': {'velocity': [2, 0, 0]}"), 2, -1, 0);
    ASSERT_ALONG(settled(limp, "'wind': {'velocity': [2, 0, 0], 'strength': [[0, 0], [1, -0.5]]}"),
                 -1, -1, 0);
    ASSERT_ALONG(settled("'stiffness': 0, 'gravity': [0, -6, 0], 'wind': 0.5",
                         "'wind': {'velocity': [2, 0, 0]}"),
                 1, -1, 0);
    test_character *doll = pendulum(limp, "");
    doll->frame.wind[0] = 2;
    set_rotation(doll->component.rotation, (vector){0, 1, 0}, 90);
    character_run(doll, 600);
    ASSERT_ALONG(character_at(doll, 2), 0, -1, 2);
}

TEST(test_a_ripple_flutters_at_its_frequency)
{
    test_character *doll =
        pendulum("", "'wind': {'velocity': [1, 0, 0], 'ripple': 1, 'ripple_frequency': 2}");
    vector tips[3];
    character_run(doll, 300);
    for (int i = 0; i < 3; i++) {
        character_run(doll, RATE / 4);
        tips[i] = character_at(doll, 2);
    }
    ck_assert_double_gt(distance(tips[0], tips[1]), 0.01);
    ck_assert_double_lt(distance(tips[0], tips[2]), 1e-5);
}

TEST_EACH(test_travel_trails_the_chain_as_real_motion_does, 3)
{
    const char *chain =
        (const char *[]){"", "'model': 'vrm'", "'space': 'bone', 'base_bone': 'Body'"}[_i];
    test_character *moving = pendulum(chain, "");
    for (int step = 0; step < 300; step++) {
        moving->animated[0].translation[2] = (float)(1.5 * step * STEP);
        character_step(moving, STEP);
    }
    const vector trail = subtract(character_at(moving, 2), character_at(moving, 1));
    ck_assert_double_lt(trail.z, -0.02);
    ASSERT_ALONG(settled(chain, "'simulation': {'travel': [0, 0, 1.5]}"), trail.x, trail.y,
                 trail.z);
}

TEST(test_world_space_feels_the_component_as_component_space_feels_a_bone)
{
    test_character *carried = pendulum("'space': 'world', 'gravity': [0, -9.81, 0]", "");
    test_character *animated = pendulum("'gravity': [0, -9.81, 0]", "");
    for (int step = 0; step < 200; step++) {
        character_dance(animated, step * STEP);
        carried->component = animated->animated[0];
        character_step(animated, STEP);
        character_step(carried, STEP);
        ck_assert_double_lt(characters_apart(carried, animated, 1, 1), 0.01);
    }
}

TEST(test_bone_space_feels_its_bone_as_component_space_feels_the_component)
{
    test_character *carried =
        pendulum("'gravity': [0, -9.81, 0], 'world_damping_rotation': 0.5", "");
    test_character *animated =
        pendulum("'gravity': [0, -9.81, 0], 'world_damping_rotation': 0.5, 'space': "
                 "'bone', 'base_bone': 'Body'",
                 "");
    for (int step = 0; step < 200; step++) {
        character_dance(animated, step * STEP);
        carried->component = animated->animated[0];
        character_step(animated, STEP);
        character_step(carried, STEP);
        ck_assert_double_lt(characters_apart(carried, animated, 1, 1), 0.01);
    }
}

TEST_EACH(test_a_sync_bone_shifts_the_target_until_it_is_out_of_range, 2)
{
    test_character *doll = pendulum(_i ? "'sync': [{'bone': 'Knee', 'range': 0.2}]"
                                       : "'sync': [{'bone': 'Knee', 'amount': 0.5}]",
                                    "");
    doll->animated[3].translation[2] = 0.2F;
    set_rotation(doll->animated[0].rotation, (vector){0, 1, 0}, 90);
    character_run(doll, 600);
    ASSERT_ALONG(character_at(doll, 2), _i ? 0 : 0.1, -0.1, 0);
}

TEST(test_keyed_multipliers_take_effect_at_their_time)
{
    test_character *doll =
        pendulum("'stiffness': 0.5, 'gravity': [5, 0, 0], 'over_time': {'gravity': [[1, "
                 "0], [1.5, 1]], 'stiffness': [[5, 1], [5.5, 0]]}",
                 "");
    character_run(doll, RATE);
    ASSERT_ALONG(character_at(doll, 2), 0, -1, 0);
    character_run(doll, 3 * RATE);
    ASSERT_ALONG(character_at(doll, 2), 0.5 * 5 * STEP * STEP, -0.5 * 0.1, 0);
    character_run(doll, 8 * RATE);
    ASSERT_ALONG(character_at(doll, 2), 1, 0, 0);
}

TEST(test_weights_blend_the_output_and_leave_the_motion_alone)
{
    test_character *full = pendulum("", "");
    test_character *faded =
        pendulum("'over_time': {'weight': [[0.2, 0], [0.3, 0.5], [0.6, 0.5], [0.7, 1]]}", "");
    for (int step = 0; step < RATE; step++) {
        character_dance(full, step * STEP);
        character_dance(faded, step * STEP);
        faded->frame.weight = step == 30 ? 0.5F : 1;
        character_step(full, STEP);
        character_step(faded, STEP);
        const rotation input = rotation_of(full->animated[1].rotation);
        if (step < 12) {
            ck_assert_mem_eq(faded->pose, faded->animated, 3 * sizeof(fln_transform));
        } else if (step == 30) {
            ck_assert_double_eq_tol(degrees_apart(rotation_of(faded->pose[1].rotation), input),
                                    degrees_apart(rotation_of(full->pose[1].rotation), input) / 4,
                                    0.01);
        }
    }
    ck_assert(characters_are_equal(full, faded));
}

TEST(test_a_weight_curve_blends_each_bone_by_its_length_rate)
{
    test_character *full = character_standard();
    test_character *faded = character_standard();
    character_dress(full, "{'chains': [{'root': 'A0'}]}");
    character_dress(
        faded, "{'chains': [{'root': 'A0', 'weight': {'value': 0.5, 'curve': [[0, 0], [1, 1]]}}]}");
    for (int step = 0; step < RATE / 2; step++) {
        character_dance(full, step * STEP);
        character_dance(faded, step * STEP);
        character_step(full, STEP);
        character_step(faded, STEP);
    }
    for (int joint = 0; joint < 5; joint++) {
        const int bone = joint + 1;
        const rotation input = rotation_of(full->animated[bone].rotation);
        const double swing = degrees_apart(rotation_of(full->pose[bone].rotation), input);
        ck_assert_double_gt(swing, 0.5);
        ck_assert_double_eq_tol(degrees_apart(rotation_of(faded->pose[bone].rotation), input),
                                swing * 0.5 * joint / 5, 0.01);
    }
}

TEST_EACH(test_every_preset_swings_and_comes_to_rest, 8)
{
    const char *const presets[] = {"hair", "ponytail", "skirt", "cape",
                                   "tail", "ears",     "chest", "rope"};
    test_character *doll = character_standard();
    character_dress(doll, "{'chains': [{'root': 'A0', 'preset': '%s'}]}", presets[_i]);
    character_step(doll, 0);
    doll->animated[0].translation[0] = 0.1F;
    character_run(doll, 2);
    ck_assert_double_gt(distance(character_at(doll, TIP), (vector){0.1, -0.5, 0}), 0.01);
    character_run(doll, 10 * RATE);
    ck_assert_double_lt(distance(character_at(doll, TIP), (vector){0.1, -0.5, 0}), 1e-3);
}

static const char *const bad_recipes[][3] = {
    {"{'root': 'A9'}]", "/chains/0/root", "did you mean"},
    {"{'root': 'A0'}, {'root': 'A3'}]", "/chains/1/root", "already in the chain of \"A0\""},
    {"{'root': 'A0', 'exclude': ['A0']}]", "/chains/0/exclude/0", "its own root"},
    {"{'root': 'A0', 'colliders': ['hed']}], 'colliders': [{'shape': 'sphere', 'name': 'head'}]",
     "/chains/0/colliders/0", "did you mean \"head\""},
    {"{'root': 'A0', 'space': 'bone'}]", "/chains/0/space", "needs a \"base_bone\""},
    {"{'root': 'A0', 'pin': {'bone': 'Hand'}}]", "/chains/0/pin/bone", "Hand"},
    {"{'root': 'A0', 'hinge_min': 10, 'hinge_max': 0}]", "/chains/0/hinge_min", "swap"},
    {"{'root': 'A2', 'model': 'vrm', 'joints': [{'bone': 'A1'}]}]", "/chains/0/joints/0/bone",
     "not in the chain"},
    {"{'root': 'A0'}], 'links': [{'chains': ['A0', 'A1']}]", "/links/0/chains/1", "not the root"},
    {"{'root': 'A0'}], 'links': [{'chains': ['B*']}]", "/links/0/chains/0", "matches \"B*\""},
    {"{'root': 'A0'}], 'links': [{'chains': ['A*']}]", "/links/0/chains", "two chains or more"},
    {"{'root': 'A0'}], 'links': [{'chains': ['A0', 'A0']}]", "/links/0/chains/1", "listed twice"},
    {"{'root': 'A0', 'model': 'vrm'}], 'links': [{'chains': ['A0']}]", "/links/0/chains/0",
     "has no links"},
};

TEST_EACH(test_a_recipe_that_does_not_fit_the_rig_names_the_setting,
          sizeof bad_recipes / sizeof *bad_recipes)
{
    ASSERT_FAILS(character_try(character_standard(), "{'chains': [%s}", bad_recipes[_i][0]),
                 FLN_ERROR_RECIPE, bad_recipes[_i][2]);
    ck_assert_str_eq(test_error.path, bad_recipes[_i][1]);
}

TEST_EACH(test_nothing_to_simulate_warns_and_changes_nothing, 3)
{
    test_character *doll = character_standard();
    character_dress(doll, "{'chains': [%s]}",
                    (const char *[]){"", "{'root': 'A5'}", "{'root': 'A5', 'model': 'vrm'}"}[_i]);
    character_run(doll, 3);
    ck_assert_mem_eq(doll->pose, doll->animated, doll->count * sizeof(fln_transform));
    ASSERT_CONTAINS(test_log(), _i ? "nothing to simulate" : "");
}
