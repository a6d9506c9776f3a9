/* Contacts that reach the bones above them: draping, blows, pinches and mass. */
#include "character.h"

#define LIMP "'stiffness': 0, 'gravity': [0, -9.81, 0]"
#define ROD "'shape': 'capsule', 'rotation': [90, 0, 0], 'length': 2"

/* The farthest that a joint moves in a second. */
static double unrest(test_character *doll)
{
    static vector settled[MOST_BONES];
    double most = 0;
    for (int step = 0; step <= RATE; step++) {
        for (int32_t bone = 0; bone < (int32_t)doll->count; bone++) {
            settled[bone] = step == 0 ? character_at(doll, bone) : settled[bone];
            most = fmax(most, distance(character_at(doll, bone), settled[bone]));
        }
        character_step(doll, STEP);
    }
    return most;
}

/* A taut rope from `below` under the side of a circle, over its top and down the other side. */
static vector over_circle(double along, double below, double radius)
{
    const double angle = fmin(fmax((along - below) / radius, 0), M_PI);
    const double beyond = along - below - angle * radius;
    return (vector){-radius * cos(angle), radius * sin(angle) - fabs(beyond), 0};
}

/* The rope starts up past the rod and out level, and falls. Nothing but the weight of its free end
 * holds the near side up. */
TEST_EACH(test_a_limp_rope_over_a_rod_hangs_down_both_sides_and_stays, 4)
{
    const double bone = (const double[]){0.02, 0.025, 0.04, 0.025}[_i];
    const double radius = 0.07;
    const int count = (int)lround(0.8 / bone);
    test_character *doll = character_new();
    const int rising = (int)lround(0.2 / bone);
    const int32_t top =
        character_chain(doll, "A", 0, (vector){-radius, -0.12, 0}, rising, (vector){0, bone, 0});
    const int32_t tip = character_chain(doll, "B", top, (vector){bone, 0, 0}, count - rising - 1,
                                        (vector){bone, 0, 0});
    character_dress(doll,
                    "{'chains': [{'root': 'A0', 'radius': 0.01, %s}], "
                    "'colliders': [{" ROD ", 'radius': 0.06}]}",
                    _i < 3 ? LIMP : "'preset': 'rope', 'bend_limit': 0");
    character_run(doll, 20 * RATE);
    /* Straight bones that touch the circle are this much longer than its arc. */
    const double half_angle = atan(bone / 2 / radius);
    for (int32_t joint = 1; joint <= tip; joint++) {
        const double along = (joint - 1) * bone;
        const double wrapped = fmin(fmax(along - 0.12, 0), M_PI * bone / 2 / half_angle);
        const double spent = wrapped * (1 - half_angle / tan(half_angle));
        ck_assert_double_lt(
            distance(character_at(doll, joint), over_circle(along - spent, 0.12, radius)), 0.005);
    }
    ck_assert_double_lt(unrest(doll), 1e-5);
    ck_assert_double_lt(character_depth(doll), 3e-4);
}

TEST_EACH(test_a_struck_chain_moves_above_the_blow, 2)
{
    test_character *doll = character_new();
    const int32_t tip = character_chain(doll, "A", 0, (vector){0}, 8, (vector){0, -0.06, 0});
    const int32_t rod = character_bone(doll, "Rod", 0, (vector){-0.1, -0.33, 0});
    character_dress(doll,
                    "{'chains': [{'root': 'A0', 'radius': 0.01, %s}], "
                    "'colliders': [{" ROD ", 'bone': 'Rod', 'radius': 0.03}]}",
                    _i ? LIMP : "'gravity': [0, -9.81, 0]");
    for (int step = 0; step < 8; step++) {
        doll->animated[rod].translation[0] += 0.02F;
        character_step(doll, STEP);
    }
    /* The rod has pushed the sixth bone 10 cm aside. */
    ck_assert_double_gt(character_at(doll, 5).x, 0.02);
    ck_assert_double_gt(character_at(doll, 4).x, 0.005);
    /* No bone is folded back or even level. */
    for (int32_t joint = 2; joint <= tip; joint++) {
        const vector bone = subtract(character_at(doll, joint), character_at(doll, joint - 1));
        ck_assert_double_lt(degrees_between(bone, (vector){0, -1, 0}), 60);
    }
}

/* A thigh comes down to the floor on a chain that lies along it, across it or askew. */
TEST_EACH(test_a_chain_between_a_thigh_and_the_floor_slides_out_or_rests, 6)
{
    test_character *doll = character_new();
    character_chain(doll, "A", 0, (vector){0, 0.15, 0}, 6, (vector){0.07, -0.02, 0});
    const int32_t thigh = character_bone(doll, "Thigh", 0, (vector){0.3, 0.4, 0.01});
    character_dress(doll,
                    "{'chains': [{'root': 'A0', 'radius': 0.015, 'preset': '%s'}], 'colliders': ["
                    "{'shape': 'plane'}, {'shape': 'capsule', 'bone': 'Thigh', 'radius': 0.07, "
                    "'length': 0.3, 'rotation': [90, %d, 0]}]}",
                    _i < 3 ? "rope" : "cape", 45 * (_i % 3));
    for (int step = 0; step < 10 * RATE; step++) {
        doll->animated[thigh].translation[1] = fmaxf(0.4F - 0.004F * (float)step, 0.075F);
        character_step(doll, STEP);
    }
    ck_assert_double_lt(unrest(doll), 1e-3);
    /* Where it cannot get out, the two share the 25 mm that are lacking. */
    const double depth = character_depth(doll);
    ck_assert(depth < 3e-4 || (depth > 0.0125 && depth < 0.017));
}

TEST(test_a_heavy_joint_pulls_a_pinned_rope_into_a_vee)
{
    double sags[2];
    for (int heavy = 0; heavy < 2; heavy++) {
        test_character *doll = character_new();
        character_chain(doll, "A", 0, (vector){0}, 10, (vector){0.05, 0, 0});
        character_bone(doll, "Hand", 0, (vector){0.4, 0, 0});
        character_dress(
            doll, "{'chains': [{'root': 'A0', " LIMP ", 'pin': {'bone': 'Hand'}, 'mass': %s}]}",
            heavy ? "{'value': 10, 'curve': [[0.4, 0.01], [0.5, 1], [0.6, 0.01]]}" : "1");
        character_run(doll, 60 * RATE);
        sags[heavy] = -character_at(doll, 6).y;
    }
    /* A catenary of 0.5 m over 0.4 m sags by 0.1327 m, and two straight halves by 0.15 m. */
    ck_assert_double_eq_tol(sags[0], 0.1327, 0.002);
    ck_assert_double_eq_tol(sags[1], 0.15, 0.001);
}

TEST(test_a_collider_that_is_never_near_changes_nothing)
{
    test_character *dolls[2] = {character_standard(), character_standard()};
    for (int i = 0; i < 2; i++) {
        character_dress(dolls[i],
                        "{'chains': [{'root': 'A0', 'preset': 'ponytail'}], 'colliders': [%s]}",
                        i ? "{'shape': 'sphere', 'offset': [0, 3, 0]}" : "");
        for (int step = 0; step < 2 * RATE; step++) {
            character_dance(dolls[i], step * STEP);
            character_step(dolls[i], STEP);
        }
    }
    ck_assert(characters_are_equal(dolls[0], dolls[1]));
}
