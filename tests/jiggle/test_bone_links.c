/* Links between two bones, against the triangles that they should make. */
#include "character.h"

#define LIMP "'stiffness': 0, 'gravity': [0, -9.81, 0]"

enum { A_END = 2, B_END = 4, HAND = 5 };

/* Two bones of 20 cm hang 20 cm apart, and a hand is level with their ends. */
static test_character *two_bones(void)
{
    test_character *doll = character_new();
    character_chain(doll, "A", 0, (vector){0}, 1, (vector){0, -0.2, 0});
    character_chain(doll, "B", 0, (vector){0.2, 0, 0}, 1, (vector){0, -0.2, 0});
    character_bone(doll, "Hand", 0, (vector){0, -0.2, 0.2});
    return doll;
}

#define TWO_CHAINS "{'chains': [{'root': 'A0', " LIMP "}, {'root': 'B0', " LIMP "}], "

TEST(test_a_link_between_two_chains_draws_their_ends_to_its_length)
{
    test_character *doll = two_bones();
    character_dress(doll, TWO_CHAINS
                    "'links': [{'bones': ['A1', 'B1'], 'length': 0.05, 'compliance': 0}]}");
    character_run(doll, 600);
    const double drop = sqrt(0.2 * 0.2 - 0.075 * 0.075);
    ck_assert_double_lt(distance(character_at(doll, A_END), (vector){0.075, -drop, 0}), 1e-3);
    ck_assert_double_lt(distance(character_at(doll, B_END), (vector){0.125, -drop, 0}), 1e-3);
}

/* Level with the root and 20 cm from the end, the hand makes an isosceles triangle with the bone.
 */
TEST_EACH(test_an_animated_bone_holds_a_joint_at_their_distance_at_rest, 4)
{
    test_character *doll = two_bones();
    const double size = _i & 2 ? 0.5 : 1;
    character_dress(doll, TWO_CHAINS "'links': [{'bones': %s, 'compliance': 0}]}",
                    _i & 1 ? "['A1', 'Hand']" : "['Hand', 'A1']");
    set_vector(doll->animated[0].scale, (vector){size, size, size});
    set_vector(doll->animated[HAND].translation, (vector){0, 0, 0.24});
    character_run(doll, 600);
    ck_assert_double_lt(distance(character_at(doll, A_END), scaled((vector){0, -0.16, 0.12}, size)),
                        1e-3 * size);
    ck_assert_double_lt(distance(character_at(doll, B_END), scaled((vector){0.2, -0.2, 0}, size)),
                        1e-6);
}

TEST(test_a_slack_link_to_an_animated_bone_holds_nothing)
{
    test_character *doll = two_bones();
    character_dress(doll, TWO_CHAINS
                    "'links': [{'bones': ['A1', 'Hand'], 'length': 0.3, 'compression': 0}]}");
    character_run(doll, 100);
    ck_assert_double_lt(distance(character_at(doll, A_END), (vector){0, -0.2, 0}), 1e-6);
}

/* A rope of five bones is tied up into a loop: to its own second joint, or to its root. */
TEST_EACH(test_a_link_within_one_chain_holds_while_the_body_moves, 2)
{
    test_character *doll = character_new();
    character_chain(doll, "A", 0, (vector){0}, 5, (vector){0.02, -0.1, 0});
    character_dress(doll,
                    "{'chains': [{'root': 'A0', " LIMP
                    "}], 'links': [{'bones': ['A%d', 'A5'], 'length': 0.15, 'compliance': 0, "
                    "'compression': 0}]}",
                    1 - _i);
    character_run(doll, 600);
    ck_assert_double_eq_tol(distance(character_at(doll, 2 - _i), character_at(doll, TIP)), 0.15,
                            3e-3);
    for (int step = 0; step < 300; step++) {
        doll->animated[0].translation[2] = 0.2F * (1 - cosf((float)step / 10));
        character_step(doll, STEP);
        ck_assert_double_lt(distance(character_at(doll, 2 - _i), character_at(doll, TIP)), 0.16);
    }
}

TEST(test_a_link_between_two_joints_collides)
{
    test_character *doll = two_bones();
    character_dress(doll, TWO_CHAINS
                    "'links': [{'bones': ['A1', 'B1']}], 'colliders': [{'shape': 'sphere', 'bone': "
                    "'Hand', 'offset': [0.1, 0, 0], 'radius': 0.05}]}");
    for (int step = 0; step <= 100; step++) {
        doll->animated[HAND].translation[2] = 0.2F - 0.002F * (float)step;
        character_step(doll, STEP);
    }
    ck_assert_double_lt(character_at(doll, A_END).z, -0.04);
    ck_assert_double_lt(character_depth(doll), 1e-3);
}

TEST(test_a_link_that_cannot_work_says_why)
{
    const char *const links[][2] = {{"'bones': ['A1']", "/links/0/bones: a link has either two"},
                                    {"'bones': ['A1', 'B1'], 'chains': ['*']", "either two"},
                                    {"'bones': ['A1', 'Hnad']", "/links/0/bones/1: no bone"},
                                    {"'bones': ['A1', 'A1']", "linked to itself"},
                                    {"", "or name two \"bones\""}};
    for (size_t i = 0; i < sizeof links / sizeof *links; i++) {
        ck_assert_int_ne(character_try(two_bones(), TWO_CHAINS "'links': [{%s}]}", links[i][0]),
                         FLN_OK);
        ASSERT_CONTAINS(test_error.message, links[i][1]);
    }
    character_dress(two_bones(), TWO_CHAINS "'links': [{'bones': ['A0', 'Hand']}]}");
    ASSERT_CONTAINS(test_log(), "/links/0: neither \"A0\" nor \"Hand\"");
}

TEST_EACH(test_a_chain_that_cannot_reach_the_bone_that_holds_it_points_at_it_and_rests, 2)
{
    test_character *doll = character_standard();
    const int32_t hand = character_bone(doll, "Hand", 0, (vector){0.1, -0.5, 0});
    character_dress(doll,
                    "{'chains': [{'root': 'A0', " LIMP
                    "}], 'links': [{'bones': ['A5', 'Hand'], 'compliance': %g}]}",
                    _i * 0.0005);
    for (int step = 0; step < 600; step++) {
        set_vector(doll->animated[hand].translation,
                   mixed((vector){0.1, -0.5, 0}, (vector){1, 0, 0}, fmin(step / 60.0, 1)));
        const vector before = character_at(doll, 3);
        character_step(doll, STEP);
        ck_assert(step < 400 || distance(before, character_at(doll, 3)) < 1e-4);
    }
    ck_assert_double_lt(degrees_between(character_at(doll, TIP), (vector){1, 0, 0}), 3);
}

/* At rest, the link carries the share of the weight that the bone does not. */
TEST(test_a_compliant_link_stretches_by_its_load)
{
    test_character *doll = two_bones();
    character_dress(doll, TWO_CHAINS "'links': [{'bones': ['A1', 'Hand'], 'compliance': 0.001}]}");
    set_vector(doll->animated[HAND].translation, (vector){0, 0, 0.24});
    character_run(doll, 600);
    const vector end = character_at(doll, A_END);
    const vector link = subtract(character_at(doll, HAND), end);
    const double load =
        9.81 * norm(cross(unit(end), (vector){0, 1, 0})) / norm(cross(unit(end), unit(link)));
    ck_assert_double_eq_tol(norm(link) - 0.2, 0.001 * load, 3e-4);
}
