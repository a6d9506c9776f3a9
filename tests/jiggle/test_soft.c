/* Stretch, squash, bounce, twist, mass and keyed scale, each beside its closed form. */
#include "character.h"

#define FALL_IN_A_STEP (9.81 * STEP * STEP)

static vector axis_of(const test_character *doll, int32_t bone, vector axis)
{
    return subtract(character_point(doll, doll->pose, bone, axis), character_at(doll, bone));
}

/* A step keeps the share 1 - k of the extension and of the fall, so they settle at (1 - k) / k
 * falls. The bone lies along its Y, or askew. */
TEST_EACH(test_a_hanging_bone_stretches_by_its_weight_and_keeps_its_volume, 4)
{
    const bool is_askew = _i & 1;
    const double squash = _i & 2 ? 1 : 0;
    test_character *doll = character_new();
    const vector down = unit(is_askew ? (vector){0.3, -1, 0.2} : (vector){0, -1, 0});
    character_chain(doll, "A", 0, (vector){0}, 1, scaled(down, 0.1));
    character_dress(doll,
                    "{'chains': [{'root': 'A0', 'stiffness': 0, 'damping': 0.3, 'stretch': 0.7, "
                    "'squash': %g, 'gravity': [%g, %g, %g]}]}",
                    squash, 9.81 * down.x, 9.81 * down.y, 9.81 * down.z);
    character_run(doll, 5 * RATE);
    const double spring = 0.3 * 0.3;
    const double length = 0.1 + FALL_IN_A_STEP * (1 - spring) / spring;
    ck_assert_double_lt(distance(character_at(doll, 2), scaled(down, length)), 1e-5);
    const float *scale = doll->pose[1].scale;
    ck_assert_double_eq_tol(scale[0] * scale[1] * scale[2], squash > 0 ? 1 : length / 0.1,
                            is_askew ? 0.03 : 1e-4);
    ck_assert(is_askew || memcmp(doll->pose[2].translation, doll->animated[2].translation,
                                 sizeof(float[3])) == 0);
    /* The last bone is not stretched with its parent. */
    ck_assert_double_eq_tol(norm(axis_of(doll, 2, (vector){0, 1, 0})), 1, 1e-4);
    ck_assert_double_eq_tol(norm(axis_of(doll, 2, (vector){1, 0, 0})), 1, 1e-4);
}

TEST(test_a_stretching_chain_that_bends_stays_clear_and_within_twice_its_length)
{
    test_character *doll = character_standard();
    character_dress(doll, "{'chains': [{'root': 'A0', 'stretch': 0.8, 'squash': 1, 'radius': 0.01, "
                          "'gravity': [0, -9.81, 0]}], 'colliders': [{'shape': 'sphere', "
                          "'bone': 'Body', 'offset': [0.1, -0.3, 0], 'radius': 0.08}]}");
    double longest = 0;
    for (int step = 0; step < 3 * RATE; step++) {
        character_dance(doll, step * STEP);
        character_step(doll, STEP);
        ck_assert_double_lt(character_depth(doll), 1e-3);
        for (int32_t bone = 2; bone <= TIP; bone++) {
            const double length = distance(character_at(doll, bone), character_at(doll, bone - 1));
            ck_assert(length > 0.0499 && length < 0.2001);
            longest = fmax(longest, length);
        }
    }
    ck_assert_double_gt(longest, 0.12);
}

TEST(test_a_lone_bone_bounces_as_a_damped_spring)
{
    test_character *doll = character_new();
    const int32_t belly = character_bone(doll, "Belly", 0, (vector){0, 0, 0.1});
    character_dress(doll, "{'chains': [{'root': 'Belly', 'bounce': true, 'bounce_limit': 10, "
                          "'stiffness': 0.1, 'damping': 0.2}]}");
    ck_assert_str_eq(test_log(), "");
    double height = 0;
    double speed = 0;
    for (int step = 0; step < 2 * RATE; step++) {
        const double body = step < 30 ? 0.02 * sin(step * 0.3) : 0;
        const double next = height + 0.8 * speed + 0.1 * (body - height - 0.8 * speed);
        speed = next - height;
        height = next;
        doll->animated[0].translation[1] = (float)body;
        character_step(doll, STEP);
        ck_assert_double_lt(distance(character_at(doll, belly), (vector){0, height, 0.1}), 1e-5);
    }
}

TEST(test_the_soft_preset_bounces_within_its_limit_and_comes_to_rest)
{
    test_character *doll = character_new();
    const int32_t belly = character_bone(doll, "Belly", 0, (vector){0, 0, 0.1});
    character_dress(doll,
                    "{'chains': [{'root': 'Belly', 'preset': 'soft', 'bounce_limit': 0.03}]}");
    double farthest = 0;
    for (int step = 0; step < 4 * RATE; step++) {
        doll->animated[0].translation[1] = step < RATE ? 0.5F * fabsf(sinf((float)step * 0.2F)) : 0;
        character_step(doll, STEP);
        farthest = fmax(farthest, fabs((double)doll->pose[belly].translation[1]));
    }
    ck_assert(farthest > 0.025 && farthest <= 0.03);
    ck_assert_mem_eq(&doll->pose[belly], &doll->animated[belly], sizeof(fln_transform));
}

/* In a steady spin, the spring gives back what drag takes: a lag of speed * drag * (1 - k) / k. */
TEST(test_a_twisting_bone_lags_behind_a_spin_and_catches_up)
{
    test_character *doll = character_standard();
    character_dress(doll, "{'chains': [{'root': 'A0', 'twist': 0.5, 'damping': 0.3}]}");
    for (int step = 0; step < 4 * RATE; step++) {
        set_rotation(doll->animated[0].rotation, (vector){0, 1, 0}, 4 * step);
        character_step(doll, STEP);
    }
    rotation lag;
    for (int32_t bone = 1; bone < TIP; bone++) {
        lag = rotation_of(doll->pose[bone].rotation);
        ck_assert_double_eq_tol(degrees_apart(lag, (rotation){{0}, 1}), 4 * 0.3 * 0.75 / 0.25, 0.1);
        ck_assert_double_lt(lag.axis.y * lag.w, 0);
    }
    ck_assert_double_lt(distance(character_at(doll, TIP), (vector){0, -0.5, 0}), 1e-5);
    character_run(doll, 4 * RATE);
    ck_assert_double_lt(
        degrees_apart(rotation_of(doll->pose[TIP - 1].rotation), (rotation){{0}, 1}), 0.001);
}

/* Twice the mass leaves the root of what a spring or a drag leaves. */
TEST(test_a_heavier_chain_is_one_with_less_stiffness_and_damping)
{
    test_character *dolls[2] = {character_standard(), character_standard()};
    for (int i = 0; i < 2; i++) {
        character_dress(dolls[i], "{'chains': [{'root': 'A0', %s}]}",
                        i ? "'stiffness': 0.1, 'damping': 0.2"
                          : "'stiffness': 0.19, 'damping': 0.36, 'mass': 2");
        for (int step = 0; step < RATE; step++) {
            character_dance(dolls[i], step * STEP);
            character_step(dolls[i], STEP);
        }
    }
    ck_assert_double_lt(characters_apart(dolls[0], dolls[1], 1, TIP), 0.01);
}

/* Its tip rests on a floor that is not scaled, so its height is its radius. */
TEST_EACH(test_a_chain_s_radius_follows_keyed_scale, 2)
{
    test_character *doll = character_new();
    const int32_t tip = character_chain(doll, "A", 0, (vector){0, 0.1, 0}, 1, (vector){0.5, 0, 0});
    character_dress(doll, "{'chains': [{'root': 'A0', 'radius': 0.04, 'stiffness': 0, "
                          "'gravity': [0, -9.81, 0]}], 'colliders': [{'shape': 'plane'}]}");
    const double scales[] = {1, 0.5, 2, 1};
    for (int i = 0; i < 4; i++) {
        set_vector(doll->animated[_i].scale, (vector){scales[i], scales[i], scales[i]});
        character_run(doll, 3 * RATE);
        ck_assert_double_eq_tol(character_at(doll, tip).y, 0.04 * scales[i], 3e-4);
    }
}
