/* Exaggeration, freezes, weighted pins and entries with many roots. */
#include "character.h"

#include "base/memory.h"

static const char *const models[] = {"'damping': 0.2", "'model': 'vrm'"};

static void dance(test_character *doll, int step)
{
    character_dance(doll, step * STEP);
    character_step(doll, STEP);
}

static vector bone_way(const test_character *doll, const fln_transform *pose, int32_t bone)
{
    return subtract(character_point(doll, pose, bone + 1, (vector){0}),
                    character_point(doll, pose, bone, (vector){0}));
}

static double swing_of(const test_character *doll, int32_t bone)
{
    return degrees_between(bone_way(doll, doll->pose, bone), bone_way(doll, doll->animated, bone));
}

TEST_EACH(test_a_weight_above_one_multiplies_each_swing, 2)
{
    test_character *plain = character_standard();
    test_character *bold = character_standard();
    character_dress(plain, "{'chains': [{'root': 'A0', %s}]}", models[_i]);
    character_dress(bold, "{'chains': [{'root': 'A0', %s, 'weight': 1.5}]}", models[_i]);
    double most = 0;
    for (int step = 0; step < RATE; step++) {
        dance(plain, step);
        dance(bold, step);
        /* A `vrm` bone's swing is measured from its parent's, so only the first is the same. */
        for (int32_t bone = 1; bone < (_i ? 2 : TIP); bone++) {
            const double swing = swing_of(plain, bone);
            most = fmax(most, swing < 45 ? swing : 0);
            ck_assert(swing >= 45 || fabs(swing_of(bold, bone) - 1.5 * swing) < 0.05);
        }
    }
    ck_assert_double_gt(most, 5);
}

TEST(test_an_exaggerated_chain_stops_at_a_collider_that_the_plain_one_never_meets)
{
    test_character *doll = character_standard();
    /* Gravity leans it by 14 degrees. The bar is at 27, and three times the lean is past it. */
    character_dress(
        doll, "{'chains': [{'root': 'A0', 'stiffness': 0, 'gravity': [1, -4, 0], "
              "'radius': 0.01, 'weight': [[1, 1], [3, 3]]}], 'colliders': [{'shape': 'capsule', "
              "'offset': [0.15, -0.3, 0], 'rotation': [90, 0, 0], 'length': 1, 'radius': 0.02}]}");
    vector last = {0, -0.5, 0};
    for (int step = 0; step < 4 * RATE; step++) {
        character_step(doll, STEP);
        ck_assert_double_lt(character_depth(doll), 1e-3);
        ck_assert_double_lt(distance(character_at(doll, TIP), last), 0.01);
        last = character_at(doll, TIP);
    }
    ck_assert_double_gt(swing_of(doll, 1), 20);
    const vector beside_bar = character_at(doll, 4);
    ck_assert_double_lt(degrees_between(beside_bar, (vector){0, -1, 0}), 26.6);
}

TEST(test_exaggerating_one_chain_changes_no_other_nor_the_motion)
{
    test_character *dolls[2];
    for (int i = 0; i < 2; i++) {
        dolls[i] = character_standard();
        character_chain(dolls[i], "B", 0, (vector){0.1, 0, 0}, 3, (vector){0, -0.1, 0});
        character_dress(dolls[i],
                        "{'chains': [{'root': 'A0', 'weight': %s}, {'root': 'B0'}], 'colliders': "
                        "[{'shape': 'sphere', 'offset': [0.15, -0.3, 0], 'radius': 0.06}]}",
                        i ? "[[0.4, 3], [0.5, 1]]" : "1");
    }
    for (int step = 0; step < RATE; step++) {
        dance(dolls[0], step);
        dance(dolls[1], step);
        ck_assert_double_lt(characters_apart(dolls[0], dolls[1], TIP + 1, TIP + 4), 1e-3);
        ck_assert(step != 20 || characters_apart(dolls[0], dolls[1], 1, TIP) > 3);
    }
    ck_assert_double_lt(distance(character_at(dolls[0], TIP), character_at(dolls[1], TIP)), 2e-3);
}

static vector tip_on_body(const test_character *doll)
{
    const fln_transform *body = &doll->animated[0];
    return rotated(inverse(rotation_of(body->rotation)),
                   subtract(character_at(doll, TIP), vector_of(body->translation)));
}

TEST_EACH(test_a_frozen_chain_keeps_its_shape_and_is_let_go_from_it, 2)
{
    test_character *doll = character_standard();
    character_dress(
        doll,
        "{'chains': [{'root': 'A0', %s, 'twist': 0.5, 'freeze': [['14f', 0], ['15f', 1], "
        "['45f', 1], ['45f', 0]]}]}",
        models[_i]);
    fln_transform held[TIP + 1];
    vector tip = {0};
    double moves[2 * RATE];
    for (int step = 0; step < 2 * RATE; step++) {
        dance(doll, step);
        moves[step] = distance(tip_on_body(doll), tip);
        tip = tip_on_body(doll);
        if (step == RATE / 2) {
            memcpy(held, doll->pose, sizeof held);
            ck_assert_double_gt(distance(tip, (vector){0, -0.5, 0}), 0.02);
        }
        for (int32_t bone = 1; step > RATE / 2 && step < 90 && bone < TIP; bone++) {
            ck_assert_double_lt(degrees_apart(rotation_of(doll->pose[bone].rotation),
                                              rotation_of(held[bone].rotation)),
                                _i ? 0.1 : 0.02);
        }
    }
    double fastest = 0;
    for (int step = 90; step < 2 * RATE; step++) {
        fastest = fmax(fastest, moves[step]);
    }
    ck_assert_double_gt(fastest, 0.003);
    ck_assert_double_lt(moves[90], 0.03);
}

TEST_EACH(test_a_pin_draws_a_middle_joint_in_holds_it_and_lets_go, 2)
{
    const char *const heavy[] = {"'gravity': [0, -9, 0]",
                                 "'model': 'vrm', 'stiffness_force': 0.2, 'gravity_power': 0.5"};
    test_character *plain = character_standard();
    test_character *doll = character_standard();
    const int32_t hand = character_bone(doll, "Hand", 0, (vector){0.2, -0.1, 0});
    character_dress(plain, "{'chains': [{'root': 'A0', %s}]}", heavy[_i]);
    character_dress(doll,
                    "{'chains': [{'root': 'A0', %s, 'pins': [{'joint': 'A3', 'bone': 'Hand', "
                    "'weight': [[0.5, 0], [1, 1], [2, 1], [2.1, 0]]}]}]}",
                    heavy[_i]);
    vector last = {0, -0.3, 0};
    for (int step = 0; step < 6 * RATE; step++) {
        character_dance(plain, fmin(step * STEP, 0.5));
        character_dance(doll, fmin(step * STEP, 0.5));
        character_step(plain, STEP);
        character_step(doll, STEP);
        const vector joint = character_at(doll, 4);
        ck_assert(step > RATE / 2 || characters_apart(plain, doll, 1, TIP) < 1e-3);
        ck_assert(step <= RATE / 2 || distance(joint, last) < (_i ? 0.04 : 0.035));
        ck_assert(step < RATE || step > 2 * RATE ||
                  distance(joint, character_at(doll, hand)) < 1e-3);
        ck_assert(step != 2 * RATE || character_at(doll, TIP).y < joint.y - 0.1);
        last = joint;
    }
    ck_assert_double_lt(distance(character_at(doll, TIP), character_at(plain, TIP)), 2e-3);
}

TEST(test_two_pins_hand_a_joint_over_and_hold_it_on_the_skin_of_the_hand)
{
    test_character *doll = character_standard();
    character_bone(doll, "Hand", 0, (vector){0.2, -0.3, 0});
    character_dress(
        doll,
        "{'chains': [{'root': 'A0', 'radius': 0.01, 'pins': [{'point': [0, -0.3, 0.2], 'weight': "
        "[[1, 1], [2, 0]]}, {'bone': 'Hand', 'weight': [[1, 0], [2, 1]]}]}], 'colliders': "
        "[{'shape': 'sphere', 'bone': 'Hand', 'radius': 0.04}]}");
    character_run(doll, RATE);
    ck_assert_double_lt(distance(character_at(doll, TIP), (vector){0, -0.3, 0.2}), 1e-3);
    character_run(doll, RATE / 2 + 1);
    ck_assert_double_lt(distance(character_at(doll, TIP), (vector){0.1, -0.3, 0.1}), 1e-3);
    character_run(doll, RATE);
    ck_assert_double_eq_tol(distance(character_at(doll, TIP), (vector){0.2, -0.3, 0}), 0.04, 2e-3);
    ck_assert_double_lt(character_depth(doll), 1e-3);
}

TEST(test_a_grabbed_chain_folds_past_its_limits_and_its_end_hangs_from_the_hand)
{
    test_character *doll = character_standard();
    character_dress(doll, "{'chains': [{'root': 'A0', 'preset': 'rope', 'bend_limit': 15, "
                          "'limit_angle': 30, 'pins': [{'joint': 'A3', 'point': [0.15, 0, 0], "
                          "'weight': [[0, 0], [0.5, 1], [4, 1], [4.1, 0]]}]}]}");
    character_run(doll, 4 * RATE);
    ck_assert_double_lt(distance(character_at(doll, TIP), (vector){0.15, -0.2, 0}), 5e-3);
    character_run(doll, RATE / 2);
    for (int32_t bone = 1; bone < TIP; bone++) {
        ck_assert_double_lt(swing_of(doll, bone), 31);
    }
}

TEST(test_a_pin_out_of_reach_neither_drags_the_chain_into_a_collider_nor_shakes_its_end)
{
    test_character *doll = character_standard();
    character_dress(doll,
                    "{'chains': [{'root': 'A0', 'preset': 'rope', 'radius': 0.02, 'pins': "
                    "[{'joint': 'A3', 'point': [0.6, 0, 0], 'weight': [[0, 0], [0.5, 1]]}]}], "
                    "'colliders': [{'shape': 'capsule', 'offset': [0.12, 0, 0], 'rotation': "
                    "[90, 0, 0], 'length': 1, 'radius': 0.07}]}");
    for (int step = 0; step < 3 * RATE; step++) {
        character_step(doll, STEP);
        ck_assert_double_lt(character_depth(doll), 1e-3);
    }
    const vector joint = character_at(doll, 4);
    ck_assert_double_gt(joint.x, 0.2);
    ck_assert_double_lt(distance(subtract(character_at(doll, TIP), joint), (vector){0, -0.2, 0}),
                        0.01);
}

TEST(test_a_vrm_chain_reaches_through_a_fork_and_leaves_other_chains_alone)
{
    test_character *dolls[2];
    int32_t branch = 0;
    int32_t other = 0;
    for (int i = 0; i < 2; i++) {
        dolls[i] = character_standard();
        branch = character_chain(dolls[i], "B", 3, (vector){0.05, 0, 0}, 1, (vector){0, -0.1, 0});
        other = character_chain(dolls[i], "C", 0, (vector){-0.1, 0, 0}, 3, (vector){0, -0.1, 0});
        character_dress(dolls[i],
                        "{'chains': [{'root': 'A0', 'model': 'vrm', 'pins': [{'joint': 'B1', "
                        "'point': [0.25, -0.1, 0.1], 'weight': %d}]}, {'root': 'C0', 'model': "
                        "'vrm', 'gravity_power': 1, 'gravity_direction': [1, 0, 0]}]}",
                        i);
        character_run(dolls[i], RATE);
    }
    ck_assert_double_lt(distance(character_at(dolls[1], branch), (vector){0.25, -0.1, 0.1}), 1e-3);
    ck_assert_mem_eq(&dolls[0]->pose[other - 3], &dolls[1]->pose[other - 3],
                     4 * sizeof(fln_transform));
}

TEST_EACH(test_a_pin_holds_a_virtual_tip, 2)
{
    test_character *doll = character_standard();
    character_dress(doll,
                    "{'chains': [{'root': 'A0', %s, 'tip_length': 0.1, 'pins': [{'point': [0.3, "
                    "-0.3, 0]}]}]}",
                    models[_i]);
    character_run(doll, RATE);
    const vector tip = character_point(doll, doll->pose, TIP, (vector){0, -0.1, 0});
    ck_assert_double_lt(distance(tip, (vector){0.3, -0.3, 0}), 1e-3);
}

TEST(test_a_pin_holds_the_named_joint_of_a_reversed_chain)
{
    test_character *doll = character_standard();
    character_dress(doll, "{'chains': [{'root': 'A0', 'reversed': true, 'pins': [{'joint': 'A1', "
                          "'point': [0.2, -0.3, 0]}]}]}");
    character_run(doll, RATE);
    ck_assert_double_lt(distance(character_at(doll, 2), (vector){0.2, -0.3, 0}), 1e-3);
}

/* Each is the same skirt as four plain entries. */
static const char *const skirts[] = {
    "{'name': 'skirt', 'root': 'S*', 'more_roots': [{'root': 'S2_0', 'damping': 0.3}]}], 'links': "
    "[{'chains': ['skirt']}]",
    "{'root': 'S0_0', 'damping': 0.3, 'more_roots': [{'root': 'S?_0', 'damping': 0.1}, {'root': "
    "'S0_0', "
    "'damping': 0.1}, 'S2_0']}], 'links': [{'chains': ['S*']}]",
    "{'root': 'S*_0'}, {'root': 'S2_0', 'damping': 0.3}], 'links': [{'chains': ['S*']}]",
};

TEST_EACH(test_an_entry_with_many_roots_moves_as_an_entry_for_each_would, COUNT_OF(skirts))
{
    test_character *apart = character_new();
    test_character *together = character_new();
    character_skirt(apart, 4);
    character_skirt(together, 4);
    character_dress(
        apart, "{'chains': [{'root': 'S0_0'}, {'root': 'S1_0'}, {'root': 'S2_0', 'damping': 0.3}, "
               "{'root': 'S3_0'}], 'links': [{'chains': ['S0_0', 'S1_0', 'S2_0', 'S3_0']}]}");
    character_dress(together, "{'chains': [%s}", skirts[_i]);
    for (int step = 0; step < RATE / 2; step++) {
        dance(apart, step);
        dance(together, step);
    }
    ck_assert_double_lt(characters_apart(apart, together, 1, (int32_t)apart->count - 1), 1e-3);
}

TEST(test_a_mirrored_chain_moves_as_the_reflection_of_its_original)
{
    test_character *doll = character_new();
    const int32_t left =
        character_chain(doll, "L_", 0, (vector){0.1, 0, 0}, 3, (vector){0.02, -0.1, 0});
    const int32_t right =
        character_chain(doll, "R_", 0, (vector){-0.1, 0, 0}, 3, (vector){-0.02, -0.1, 0});
    const int32_t knees[] = {character_bone(doll, "Knee_L", 0, (vector){0.1, -0.2, 0}),
                             character_bone(doll, "Knee_R", 0, (vector){-0.1, -0.2, 0})};
    character_dress(
        doll,
        "{'chains': [{'root': 'L_0', 'mirror': true, 'exclude': ['L_3'], 'tip_length': 0.1, "
        "'tip_direction': [1, -1, 0], 'hinge_axis': [1, 0, 2], 'hinge_min': -5, 'hinge_max': 40, "
        "'forces': [{'acceleration': [9, 0, 0], 'space': 'bone', 'bones': ['L_1']}], "
        "'sync': [{'bone': 'Knee_L', 'negative': [0, 0, 0]}]}]}");
    for (int step = 0; step < RATE; step++) {
        doll->animated[0].translation[2] = (float)(0.2 * sin(step * 0.2));
        doll->animated[knees[0]].translation[0] = (float)(0.1 + 0.1 * sin(step * 0.1));
        doll->animated[knees[1]].translation[0] = -doll->animated[knees[0]].translation[0];
        character_step(doll, STEP);
        vector reflected = character_at(doll, left);
        reflected.x = -reflected.x;
        ck_assert_double_lt(distance(reflected, character_at(doll, right)), 1e-4);
    }
    ck_assert_double_gt(swing_of(doll, left - 2), 2);
}

static const char *const mistakes[][3] = {
    {"{'root': 'Z*'}", "/chains/0/root", "no bone in"},
    {"{'root': 'A0', 'more_roots': ['B0']}", "/chains/0/more_roots/0", "B0"},
    {"{'root': 'A0', 'more_roots': [{'root': 'B0'}]}", "/chains/0/more_roots/0/root", "B0"},
    {"{'root': 'A*'}, {'root': 'A?'}", "/chains/1/root", "already in the chain"},
    {"{'root': 'A0', 'mirror': true}", "/chains/0/mirror", "other side"},
    {"{'root': 'A0', 'pins': [{'joint': 'A0'}]}", "/chains/0/pins/0/joint", "cannot move"},
    {"{'root': 'A0', 'pins': [{'joint': 'Body'}]}", "/chains/0/pins/0/joint", "not in the chain"},
    {"{'root': 'A0', 'pins': [{'bone': 'Body', 'point': [0, 0, 0]}]}", "/chains/0/pins/0/point",
     "or a"},
    {"{'root': 'A0', 'model': 'vrm', 'pins': [{}]}", "/chains/0/pins/0", "give the pin a"},
    {"{'root': 'A0', 'pins': [{}, {}, {}, {}, {}, {}, {}, {}, {}]}", "/chains/0/pins/8", "at most"},
};

TEST_EACH(test_roots_and_pins_that_do_not_fit_the_rig_are_named, COUNT_OF(mistakes))
{
    ck_assert_int_eq(character_try(character_standard(), "{'chains': [%s]}", mistakes[_i][0]),
                     FLN_ERROR_RECIPE);
    ck_assert_str_eq(test_error.path, mistakes[_i][1]);
    ck_assert_ptr_nonnull(strstr(test_error.message, mistakes[_i][2]));
}
