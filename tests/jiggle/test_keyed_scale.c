/* A character whose bones are scaled by keys moves as it would at its own size. */
#include "character.h"

#include <stdlib.h>

enum { HEAD = 1, ROOT = 2, END = 7 };

/* Hair that hangs from a head 1.5 m up, sags, and lies on a ball. */
static test_character *person(const char *settings)
{
    test_character *doll = character_new();
    character_bone(doll, "Head", 0, (vector){0.1, 1.5, 0});
    character_chain(doll, "A", HEAD, (vector){0, 0.1, -0.1}, 5, (vector){0.02, -0.06, -0.03});
    character_dress(
        doll,
        "{'chains': [{'root': 'A0', 'radius': 0.02, %s}], 'colliders': [{'shape': 'capsule', "
        "'bone': 'Head', 'offset': [0, -0.12, -0.1], 'rotation': [0, 0, 90], 'radius': 0.11, "
        "'length': 0.4}]}",
        settings);
    return doll;
}

static const char *const SETTINGS[] = {"'preset': 'ponytail'", "'preset': 'rope'",
                                       "'gravity': [0, -9.81, 0], 'space': 'world'",
                                       "'preset': 'hair', 'space': 'bone', 'base_bone': 'Head'"};

/* Over a second, the body or the head goes to 40%, to nothing or to three times its size. */
TEST_EACH(test_hair_keeps_its_direction_while_a_still_person_is_scaled_and_comes_back, 24)
{
    test_character *doll = person(SETTINGS[_i % 4]);
    test_character *still = person(SETTINGS[_i % 4]);
    const double farthest = (const double[]){0.4, 0, 3}[_i / 4 % 3];
    character_run(doll, 600);
    character_run(still, 600);
    ck_assert_double_gt(
        distance(character_at(doll, END), character_point(doll, doll->animated, END, (vector){0})),
        0.02);
    for (int step = 1; step <= 180; step++) {
        const double share = fmin(fmin(step / 60.0, 1), fmax(2.5 - step / 60.0, 0));
        const double scale = 1 + share * (farthest - 1);
        set_vector(doll->animated[_i / 12 ? HEAD : 0].scale, (vector){scale, scale, scale});
        character_step(doll, STEP);
        if (scale > 0) {
            const vector lock = subtract(character_at(doll, END), character_at(doll, ROOT));
            const vector rest = subtract(character_at(still, END), character_at(still, ROOT));
            const vector modelled = {0.02, -0.06, -0.03};
            /* From nothing, the hair starts again as modelled, and swings into place. */
            const bool has_restarted = farthest == 0 && step > 60;
            ck_assert_double_lt(degrees_between(lock, rest),
                                1 + has_restarted * degrees_between(rest, modelled));
            ck_assert_double_lt(character_depth(doll), 0.001);
        }
    }
}

/* The body or the chain's root is hidden within one, six or thirty steps, and shown again. */
TEST_EACH(test_hair_that_is_scaled_away_comes_back_unmoved, 6)
{
    test_character *doll = character_new();
    const double steps = (const double[]){1, 6, 30}[_i % 3];
    character_bone(doll, "Head", 0, (vector){0.1, 1.5, 0});
    character_chain(doll, "A", HEAD, (vector){0, 0.1, -0.15}, 5, (vector){0, -0.05, -0.01});
    for (int32_t bone = ROOT; bone < END; bone++) {
        set_rotation(doll->animated[bone].rotation, (vector){0, 0, 1}, 15);
    }
    character_dress(doll, "{'chains': [{'root': 'A0', 'preset': 'ponytail', 'radius': 0.02}], "
                          "'colliders': [{'shape': 'sphere', 'bone': 'Head', 'radius': 0.12}]}");
    for (int step = 0; step <= 120; step++) {
        const double scale = fmin(fmax((abs(step - 45) - 10) / steps, 0), 1);
        set_vector(doll->animated[_i < 3 ? 0 : ROOT].scale, (vector){scale, scale, scale});
        character_step(doll, STEP);
        ck_assert_double_lt(distance(character_at(doll, END),
                                     character_point(doll, doll->animated, END, (vector){0})),
                            0.005);
    }
}
