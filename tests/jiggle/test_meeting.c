/* Chains that collide with each other. */
#include "character.h"

/* Two pendulums from one level, drawn together by gravity that leans toward the middle. */
TEST_EACH(test_two_chains_rest_against_each_other_where_their_masses_balance, 2)
{
    test_character *doll = character_new();
    const int32_t left =
        character_chain(doll, "L", 0, (vector){-0.1, 0, 0}, 1, (vector){0, -0.4, 0});
    const int32_t right =
        character_chain(doll, "R", 0, (vector){0.1, 0, 0}, 1, (vector){0, -0.4, 0});
    character_dress(doll,
                    "{'chains': [{'root': 'L0', 'meets': ['R0'], 'radius': 0.02, 'stiffness': 0, "
                    "'gravity': [5, -9.81, 0], 'hinge_axis': [0, 0, 1], 'mass': %d}, "
                    "{'root': 'R0', 'radius': 0.02, 'stiffness': 0, 'gravity': [-5, -9.81, 0], "
                    "'hinge_axis': [0, 0, 1]}]}",
                    _i ? 3 : 1);
    character_run(doll, 10 * RATE);
    /* The left one leans more, so its tip is what touches. */
    const vector along = unit(subtract(character_at(doll, right), character_at(doll, right - 1)));
    const vector from_root = subtract(character_at(doll, left), character_at(doll, right - 1));
    ck_assert_double_eq_tol(_i ? norm(cross(from_root, along)) : -2 * character_at(doll, left).x,
                            0.04, 1e-3);
    const double middle = (character_at(doll, left).x + character_at(doll, right).x) / 2;
    ck_assert(_i ? middle > 0.04 : fabs(middle) < 1e-4);
}

/* A ponytail is swept onto a cape of two chains, between them, slowly or at 6 m/s. */
TEST_EACH(test_a_ponytail_does_not_pass_through_a_cape, 4)
{
    const bool meets = _i & 1;
    test_character *doll = character_new();
    const vector down = {0, -0.1, 0};
    const int32_t left = character_chain(doll, "Cape_L", 0, (vector){-0.1, 0, 0}, 4, down);
    const int32_t right = character_chain(doll, "Cape_R", 0, (vector){0.1, 0, 0}, 4, down);
    const int32_t head = character_bone(doll, "Head", 0, (vector){0, 0.1, -0.35});
    const int32_t tip = character_chain(doll, "Tail", head, (vector){0}, 3, (vector){0, -0.15, 0});
    character_dress(doll,
                    "{'chains': [{'root': 'Cape_L0', 'radius': 0.005, 'stiffness': 0.5}, "
                    "{'root': 'Cape_R0', 'radius': 0.005, 'stiffness': 0.5}, "
                    "{'root': 'Tail0', 'radius': 0.005, 'meets': [%s], 'stiffness': 0.1}], "
                    "'links': [{'chains': ['Cape_*0']}]}",
                    meets ? "'Cape_*'" : "");
    for (int step = 0; step < 4 * RATE; step++) {
        float *place = &doll->animated[head].translation[2];
        *place = fminf(*place + (_i & 2 ? 0.1F : 0.005F), 0.03F);
        character_step(doll, STEP);
    }
    const double cape = (character_at(doll, left - 1).z + character_at(doll, right - 1).z) / 2;
    ck_assert(meets ? character_at(doll, tip).z < cape : character_at(doll, tip).z > 0.029);
}

TEST(test_chains_that_are_modelled_nearer_than_their_radii_keep_their_shape)
{
    test_character *doll = character_standard();
    character_chain(doll, "B", 0, (vector){0.02, 0, 0}, 5, (vector){0, -0.1, 0});
    character_dress(doll, "{'chains': [{'root': 'A0', 'radius': 0.02, 'meets': ['*']}, "
                          "{'root': 'B0', 'radius': 0.02, 'meets': ['*']}]}");
    character_run(doll, RATE);
    ck_assert_mem_eq(doll->pose, doll->animated, doll->count * sizeof *doll->pose);
}

TEST(test_a_chain_that_is_not_there_is_named)
{
    test_character *doll = character_standard();
    ck_assert_int_ne(character_try(doll, "{'chains': [{'root': 'A0', 'meets': ['A2']}]}"), FLN_OK);
    ASSERT_CONTAINS(test_error.message,
                    "/chains/0/meets/0: no chain of the \"pose\" model has the root \"A2\"");
}
