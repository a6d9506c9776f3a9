/* A bone with several children is rigid, and turns toward them. */
#include "character.h"

enum { FORK = 3, LEFT, RIGHT = LEFT + 3, END = RIGHT + 3 };

/* Two bones, and then two branches of two bones from 5 cm to each side. */
static test_character *forked_character(vector spread)
{
    test_character *doll = character_new();
    const vector down = {0, -0.1, 0};
    character_chain(doll, "A", 0, (vector){0}, 2, down);
    character_chain(doll, "L", FORK, add(down, spread), 2, down);
    character_chain(doll, "R", FORK, subtract(down, spread), 2, down);
    return doll;
}

TEST_EACH(test_a_fork_turns_and_its_children_stay_on_it, 2)
{
    test_character *doll = forked_character((vector){0.05, 0, 0});
    character_dress(doll, "{'chains': [{'root': '%s', 'gravity': [0, -9.81, 0]}]}",
                    _i ? "A2" : "A0");
    double most = 0;
    for (int step = 0; step < 2 * RATE; step++) {
        character_dance(doll, step * STEP);
        character_step(doll, STEP);
        for (int32_t bone = 1; bone < END; bone++) {
            ck_assert_mem_eq(doll->pose[bone].translation, doll->animated[bone].translation,
                             sizeof(float[3]));
        }
        most =
            fmax(most, degrees_apart(rotation_of(doll->pose[FORK].rotation), (rotation){{0}, 1}));
    }
    ck_assert_double_gt(most, 10);
}

/* A limp fork hangs with the centre of its children under its pivot, whatever way gravity points.
 */
TEST(test_a_limp_fork_hangs_by_the_centre_of_its_children)
{
    test_character *doll = character_new();
    const int32_t fork = character_bone(doll, "A", 0, (vector){0});
    character_bone(doll, "L", fork, (vector){0.1, 0, 0.02});
    character_bone(doll, "R", fork, (vector){0.02, 0.05, -0.1});
    character_dress(doll, "{'chains': [{'root': 'A', 'stiffness': 0, 'gravity': [0, -9.81, 0]}]}");
    character_run(doll, 10 * RATE);
    const vector centre = add(character_at(doll, 2), character_at(doll, 3));
    ck_assert_double_lt(degrees_between(centre, (vector){0, -1, 0}), 0.5);
}

/* With its children in one place a fork is a plain bone, and its branches are one chain twice. */
TEST(test_a_fork_of_twins_moves_as_a_plain_chain)
{
    test_character *forked = forked_character((vector){0});
    test_character *plain = character_standard();
    test_character *dolls[2] = {forked, plain};
    for (int i = 0; i < 2; i++) {
        character_dress(dolls[i],
                        "{'chains': [{'root': 'A0', 'stiffness': 0.15, 'damping': 0.3}]}");
        for (int step = 0; step < RATE; step++) {
            character_dance(dolls[i], step * STEP / 2);
            character_step(dolls[i], STEP);
        }
    }
    ck_assert_double_gt(distance(character_at(plain, TIP),
                                 character_point(plain, plain->animated, TIP, (vector){0})),
                        0.03);
    ck_assert_double_lt(distance(character_at(forked, RIGHT - 1), character_at(plain, TIP)), 1e-3);
    ck_assert_double_lt(distance(character_at(forked, END - 1), character_at(plain, TIP)), 1e-3);
}

TEST(test_a_blow_on_one_branch_turns_the_fork_and_moves_the_stem)
{
    test_character *doll = forked_character((vector){0.1, 0, 0});
    const int32_t ball = character_bone(doll, "Ball", 0, (vector){0.1, -0.3, -0.1});
    character_dress(doll, "{'chains': [{'root': 'A0', 'radius': 0.01, 'gravity': [0, -9.81, 0]}], "
                          "'colliders': [{'shape': 'sphere', 'bone': 'Ball', 'radius': 0.05}]}");
    for (int step = 0; step < 10; step++) {
        doll->animated[ball].translation[2] += 0.01F;
        character_step(doll, STEP);
        ck_assert_double_lt(character_depth(doll), 5e-4);
    }
    ck_assert_double_gt(character_at(doll, LEFT).z, character_at(doll, RIGHT).z + 0.02);
    ck_assert_double_gt(character_at(doll, FORK).z, 0.005);
}
