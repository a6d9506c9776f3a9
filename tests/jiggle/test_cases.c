/* The faults that users of other jiggle tools report, each in several forms. */
#include "character.h"

#include <stdio.h>

#define GRAVITY "'gravity': [0, -9.81, 0]"

/* From 4 to 36 ms, in no order. */
static double uneven_seconds(int frame)
{
    return 0.02 + 0.016 * sin(frame * frame * 0.37);
}

static const char *const resting_places[] = {
    "{'shape': 'sphere', 'offset': [0.04, -0.25, 0.01], 'radius': 0.08}",
    "{'shape': 'capsule', 'offset': [0.05, -0.17, 0], 'rotation': [90, 0, 0], "
    "'radius': 0.06, 'length': 1, 'friction': 0.3}",
    "{'shape': 'plane', 'offset': [0, -0.33, 0], 'normal': [0.4, 1, 0]}",
    "{'shape': 'box', 'offset': [0.1, -0.25, 0], 'size': [0.2, 0.1, 1], "
    "'rotation': [0, 0, 25]}",
    "{'shape': 'sphere', 'offset': [0.04, -0.25, 0.05], 'radius': 0.08}, "
    "{'shape': 'sphere', 'offset': [0.04, -0.25, -0.05], 'radius': 0.08}",
    "{'shape': 'sphere', 'offset': [0.1, -0.1, 0], 'radius': 0.3, 'inside': true}",
};

TEST_EACH(test_a_chain_at_rest_on_a_collider_does_not_twitch,
          sizeof resting_places / sizeof(char *))
{
    test_character *doll = character_standard();
    character_dress(doll,
                    "{'chains': [{'root': 'A0', 'radius': 0.01, " GRAVITY "}], 'colliders': [%s]}",
                    resting_places[_i]);
    vector settled[TIP + 1] = {0};
    double time = 0;
    double most = 0;
    for (int frame = 0; time < 10; time += uneven_seconds(frame++)) {
        character_step(doll, uneven_seconds(frame));
        for (int32_t bone = 1; bone <= TIP; bone++) {
            settled[bone] = time < 9 ? character_at(doll, bone) : settled[bone];
            most = fmax(most, distance(character_at(doll, bone), settled[bone]));
        }
    }
    ck_assert_double_lt(most, 1e-5);
    ck_assert_double_eq_tol(character_depth(doll), 0, 3e-4);
}

enum { BONE_TURNS, COMPONENT_TURNS_IN_WORLD_SPACE, COMPONENT_TURNS, WAYS_TO_TURN };

/* The mean over the last second. `wobble` rises to the greatest change in its speed. */
static double flare_at(double degrees_a_second, int way, int seconds, double *wobble)
{
    test_character *doll = character_new();
    const int32_t tip = character_chain(doll, "A", 0, (vector){0.2, 0, 0}, 5, (vector){0, -0.1, 0});
    character_dress(doll, "{'chains': [{'root': 'A0', 'space': '%s'}]}",
                    way == COMPONENT_TURNS_IN_WORLD_SPACE ? "world" : "component");
    fln_transform *turned = way == BONE_TURNS ? &doll->animated[0] : &doll->component;
    double flares[RATE];
    for (int step = 0; step < seconds * RATE; step++) {
        set_rotation(turned->rotation, (vector){0, 1, 0}, degrees_a_second * step * STEP);
        character_step(doll, STEP);
        flares[step % RATE] = distance(character_at(doll, tip),
                                       character_point(doll, doll->animated, tip, (vector){0}));
    }
    double sum = 0;
    for (int i = 0; i < RATE; i++) {
        sum += flares[i];
        *wobble = fmax(*wobble, i < 2 ? 0 : fabs(flares[i] - 2 * flares[i - 1] + flares[i - 2]));
    }
    return sum / RATE;
}

TEST_EACH(test_flare_grows_evenly_with_the_speed_of_a_turn, WAYS_TO_TURN)
{
    double wobble = 0;
    const double slower = flare_at(290, _i, 3, &wobble);
    const double faster = flare_at(310, _i, 3, &wobble);
    ck_assert_double_gt(slower, 0.05);
    ck_assert_double_gt(faster, slower);
    /* No more than the force that causes it. */
    ck_assert_double_lt(faster / slower, pow(310.0 / 290, 2));
    ck_assert_double_lt(wobble, 1e-3);
    ck_assert_double_gt(flare_at(1000, _i, 3, &wobble), faster);
}

TEST(test_chain_in_component_space_settles_in_a_turn_of_any_speed)
{
    double slower = 0;
    for (int speed = 100; speed < 1000; speed += speed / 4) {
        double wobble = 0;
        const double flare = flare_at(speed, COMPONENT_TURNS, 15, &wobble);
        ck_assert_double_lt(wobble, 5e-5);
        ck_assert_double_gt(flare, slower);
        slower = flare;
    }
}

/* The rod is the recipe's, the host's, a box, or at rest while the chain is what moves. */
TEST_EACH(test_a_thin_collider_at_ten_metres_a_second_carries_the_chain_ahead, 4 * 5)
{
    const int form = _i % 4;
    const int start = _i / 4;
    test_character *doll = character_standard();
    const int32_t rod = character_bone(doll, "Rod", FLN_NONE,
                                       (vector){-0.4 - 0.033 * start, -0.25 + 0.011 * start, 0});
    const char *capsule = "{'shape': 'capsule', 'bone': 'Rod', 'rotation': [90, 0, 0], "
                          "'radius': 0.015, 'length': 2}";
    const char *box = "{'shape': 'box', 'bone': 'Rod', 'size': [0.03, 0.03, 2]}";
    character_dress(doll, "{'chains': [{'root': 'A0', 'radius': 0.002}], 'colliders': [%s]}",
                    form == 1   ? ""
                    : form == 2 ? box
                                : capsule);
    fln_collider hosted = {sizeof hosted, FLN_SHAPE_CAPSULE, .radius = 0.015F, .length = 2};
    set_rotation(hosted.rotation, (vector){1, 0, 0}, 90);
    doll->frame.colliders = &hosted;
    doll->frame.collider_count = form == 1;
    vector from_root = {0};
    for (int step = 0; from_root.x < 0.03; step++) {
        doll->animated[form == 3 ? 0 : rod].translation[0] +=
            step == 0 ? 0 : (form == 3 ? -10.0F : 10.0F) / RATE;
        memcpy(hosted.position, doll->animated[rod].translation, sizeof hosted.position);
        character_step(doll, STEP);
        from_root = subtract(character_at(doll, rod), character_at(doll, 1));
        ck_assert_double_lt(character_depth(doll), 1e-3);
    }
    /* Seen from the rod, the chain winds from its root over the top, and never under it. */
    double winding = 0;
    for (int32_t bone = 1; bone < TIP; bone++) {
        const vector from = subtract(character_at(doll, bone), character_at(doll, rod));
        const vector to = subtract(character_at(doll, bone + 1), character_at(doll, rod));
        winding += atan2(cross(from, to).z, from.x * to.x + from.y * to.y);
    }
    ck_assert_double_lt(winding, 0);
}

/* Slow and fast, straight between two chains and askew, and last against limits. */
TEST_EACH(test_a_thigh_that_lifts_between_linked_chains_lifts_the_skirt, 8)
{
    test_character *doll = character_new();
    character_skirt(doll, 8);
    const int32_t thigh = character_bone(doll, "Thigh", 0, (vector){0, -0.07, 0});
    char chains[2048] = "";
    for (int i = 0; i < 8; i++) {
        sprintf(chains + strlen(chains),
                "{'root': 'S%d_0', 'radius': 0.005, 'limit_angle': %d, " GRAVITY "},", i,
                _i < 6 ? 0 : 40);
    }
    character_dress(doll,
                    "{'chains': [%s], "
                    "'links': [{'chains': ['S*_0'], 'ring': true, 'subdivisions': %d}], "
                    "'colliders': [{'shape': 'capsule', 'bone': 'Thigh', "
                    "'offset': [0, -0.25, 0], 'radius': 0.05, 'length': 0.5}]}",
                    chains, _i % 2);
    const double seconds = (const double[]){1, 0.3, 0.1, 0.5}[_i / 2];
    for (int step = 0; step < 90; step++) {
        set_rotation(doll->animated[thigh].rotation, (vector){-1, 0, 0.1 * (_i % 2)},
                     90 * fmin(step * STEP / seconds, 1));
        character_step(doll, STEP);
        ck_assert_double_lt(character_depth(doll), 1e-3);
    }
    /* The hem still goes once around the thigh. */
    double winding = 0;
    for (int i = 0; i < 8; i++) {
        const rotation back = inverse(rotation_of(doll->pose[thigh].rotation));
        const vector from =
            rotated(back, subtract(character_at(doll, 5 * i + 5), character_at(doll, thigh)));
        const vector to = rotated(
            back, subtract(character_at(doll, 5 * ((i + 1) % 8) + 5), character_at(doll, thigh)));
        winding += atan2(cross(from, to).y, from.x * to.x + from.z * to.z);
    }
    ck_assert_double_eq_tol(winding, 2 * M_PI, 0.01);
}

/* "Body" carries the armature's scale, and the bones' units make up for it or do not. */
static test_character *scaled_character(vector scale, double units, double world, bool has_gravity,
                                        const char *model)
{
    test_character *doll = character_new();
    set_vector(doll->animated[0].scale, scale);
    const int32_t hips = character_bone(doll, "Hips", 0, (vector){0});
    character_chain(doll, "A", hips, (vector){0}, 5, (vector){0.02 * units, -0.1 * units, 0});
    character_dress(doll,
                    "{'chains': [{'root': 'A0', 'tip_length': %g, 'model': '%s', %s}], "
                    "'colliders': [{'shape': 'sphere', 'bone': 'Hips', 'offset': [%g, %g, "
                    "0], 'radius': %g}]}",
                    0.05 * world, model,
                    has_gravity ? (*model == 'v' ? "'gravity_power': 1" : GRAVITY) : "",
                    -0.27 * world, -0.3 * world, 0.25 * world);
    for (int step = 0; step < 45; step++) {
        set_vector(doll->animated[hips].translation,
                   scaled((vector){0.1 * sin(step * 0.1), 0, 0.05 * sin(step * 0.2)}, units));
        character_step(doll, STEP);
    }
    return doll;
}

TEST(test_scale_and_mirroring_do_not_change_the_rotations)
{
    const test_character *plain = scaled_character((vector){1, 1, 1}, 1, 1, false, "pose");
    ck_assert_double_gt(degrees_apart(rotation_of(plain->pose[2].rotation), (rotation){{0}, 1}), 2);
    const vector scales[] = {{0.01, 0.01, 0.01}, {100, 100, 100}, {-1, 1, 1}, {-100, -100, -100}};
    for (size_t i = 0; i < sizeof scales / sizeof *scales; i++) {
        const test_character *other =
            scaled_character(scales[i], 1, fabs(scales[i].x), false, "pose");
        ck_assert_double_lt(characters_apart(plain, other, 2, 7), 0.01);
    }
}

TEST_EACH(test_units_do_not_change_the_rotations_under_gravity, 2)
{
    const char *model = _i ? "vrm" : "pose";
    const test_character *plain = scaled_character((vector){1, 1, 1}, 1, 1, true, model);
    const vector scales[] = {{0.01, 0.01, 0.01}, {100, 100, 100}, {-0.01, 0.01, 0.01}};
    for (size_t i = 0; i < sizeof scales / sizeof *scales; i++) {
        ck_assert_double_lt(
            characters_apart(plain, scaled_character(scales[i], 1 / scales[i].y, 1, true, model), 2,
                             7),
            0.01);
    }
}

/* Moved by a bone above the body or by the host, to 100 m and to 100 km. */
TEST_EACH(test_a_distant_turned_rig_moves_as_one_at_the_origin, 8)
{
    test_character *dolls[2];
    for (int far = 0; far < 2; far++) {
        test_character *doll = dolls[far] = character_new();
        const int32_t hips = character_bone(doll, "Hips", 0, (vector){0});
        character_chain(doll, "A", hips, (vector){0}, 5, (vector){0, -0.1, 0});
        character_dress(doll,
                        "{'chains': [{'root': 'A0', 'radius': 0.01, %s}], "
                        "'colliders': [{'shape': 'sphere', 'bone': 'Hips', "
                        "'offset': [0.15, -0.3, 0], 'radius': 0.1}]}",
                        _i & 4 ? "'model': 'vrm'" : GRAVITY);
        fln_transform *place = _i & 1 ? &doll->component : &doll->animated[0];
        set_vector(place->translation, scaled((vector){60, 0, -80}, far * (_i & 2 ? 1000 : 1)));
        set_rotation(place->rotation, (vector){0, 1, 0}, far * 137);
        for (int step = 0; step < 200; step++) {
            set_vector(doll->animated[hips].translation,
                       (vector){0.1 * sin(step * 0.1), 0, 0.05 * sin(step * 0.2)});
            character_step(doll, STEP);
        }
    }
    ck_assert_double_lt(characters_apart(dolls[0], dolls[1], 2, 7), 0.01);
}

static const char *const calm_settings[] = {
    "",
    "'model': 'vrm'",
    "'tip_length': 0.1, 'limit_angle': 20, 'hinge_axis': [1, 0.2, 0]",
    "'space': 'bone', 'base_bone': 'Body'",
    "'keep_shape': 1, 'gravity': [0, -9.81, 0]",
};

TEST_EACH(test_a_still_pose_comes_out_as_it_went_in, sizeof calm_settings / sizeof(char *))
{
    test_character *doll = character_standard();
    character_chain(doll, "B", 3, (vector){0.1, 0, 0}, 2, (vector){0.05, 0.05, 0});
    for (int32_t bone = 0; bone <= TIP; bone++) {
        set_rotation(doll->animated[bone].rotation, (vector){1, bone, 2}, 25);
    }
    character_dress(doll, "{'chains': [{'root': 'A0', %s}]}", calm_settings[_i]);
    set_vector(doll->component.translation, (vector){5, 0, 7});
    for (int frame = 0; frame < 120; frame++) {
        character_step(doll, uneven_seconds(frame));
        for (int32_t bone = 0; bone < (int32_t)doll->count; bone++) {
            ck_assert_double_lt(distance(character_at(doll, bone),
                                         character_point(doll, doll->animated, bone, (vector){0})),
                                1e-5);
        }
        if (frame == 0) {
            ck_assert_mem_eq(doll->pose, doll->animated, doll->count * sizeof *doll->pose);
        }
    }
}

TEST_EACH(test_a_squeezed_chain_keeps_its_lengths_and_recovers, 3)
{
    test_character *doll = character_standard();
    character_chain(doll, "B", 3, (vector){0, -0.1, 0.01}, 1, (vector){0, -0.1, 0});
    const int32_t left = character_bone(doll, "L", 0, (vector){0});
    const int32_t right = character_bone(doll, "R", 0, (vector){0});
    const char *jaw = "'shape': 'capsule', 'radius': 0.06, 'length': 0.3";
    character_dress(doll,
                    "{'chains': [{'root': 'A0', 'radius': 0.01}], "
                    "'colliders': [{'bone': 'L', %s, 'rotation': [%d, 0, 0]}, {'bone': 'R', %s, "
                    "'rotation': [%d, 0, 0]}]}",
                    jaw, 45 * _i, jaw, 45 * _i);
    for (int step = 0; step < 480; step++) {
        const double gap =
            step < 120 ? fmax(0.3 - step * 0.01, 0.03) : fmin(0.03 + (step - 120) * 0.02, 1);
        set_vector(doll->animated[left].translation, (vector){gap, -0.3, 0});
        set_vector(doll->animated[right].translation, (vector){-gap, -0.3, 0});
        character_step(doll, STEP);
        for (int32_t bone = 2; bone < left; bone++) {
            ck_assert_double_eq_tol(
                distance(character_at(doll, bone), character_at(doll, doll->parents[bone])),
                norm(vector_of(doll->animated[bone].translation)), 1e-6);
        }
    }
    ck_assert_double_lt(distance(character_at(doll, TIP), (vector){0, -0.5, 0}), 1e-4);
}

static void assert_sound(const test_character *doll)
{
    for (uint32_t bone = 0; bone < doll->count; bone++) {
        const float *q = doll->pose[bone].rotation;
        ck_assert_double_eq_tol(hypot(norm(vector_of(q)), q[3]), 1, 1e-4);
        ck_assert(isfinite(norm(vector_of(doll->pose[bone].translation))));
    }
}

TEST_EACH(test_bones_without_length_stay_finite_and_are_named, 4)
{
    test_character *doll = character_standard();
    set_vector(doll->animated[3].translation, (vector){0, _i & 1 ? 1e-7 : 0, 0});
    character_dress(doll, "{'chains': [{'root': 'A0', %s}]}", _i & 2 ? "'model': 'vrm'" : GRAVITY);
    ASSERT_CONTAINS(test_log(), "bone \"A1\" has no length");
    for (int step = 0; step < 60; step++) {
        character_dance(doll, step * STEP);
        character_step(doll, STEP);
        assert_sound(doll);
        ck_assert_double_lt(degrees_apart(rotation_of(doll->pose[2].rotation), (rotation){{0}, 1}),
                            1e-3);
    }
}

TEST_EACH(test_a_chain_on_a_collider_s_axis_is_pushed_out, 2)
{
    test_character *doll = character_standard();
    character_dress(doll,
                    "{'chains': [{'root': 'A0', 'radius': 0.01}], "
                    "'colliders': [{'shape': '%s', 'offset': [0, -0.3, 0], 'radius': 0.05}]}",
                    _i ? "sphere" : "capsule");
    for (int step = 0; step < 30; step++) {
        character_step(doll, STEP);
        assert_sound(doll);
        ck_assert_double_lt(character_depth(doll), 1e-3);
    }
}

TEST_EACH(test_a_zero_or_enormous_scale_key_is_survived, 8)
{
    test_character *doll = character_standard();
    const int32_t bone = _i & 1 ? 3 : 0;
    character_dress(doll,
                    "{'chains': [{'root': 'A0', %s}], "
                    "'colliders': [{'shape': 'sphere', 'bone': 'Body', 'offset': [0.3, 0, 0]}]}",
                    _i & 2 ? "'model': 'vrm'" : GRAVITY);
    for (int step = 0; step < 900; step++) {
        const double scale = step < 10 || step > 20 ? 1 : _i & 4 ? 1e30 : 0;
        set_vector(doll->animated[bone].scale, (vector){scale, scale, scale});
        character_step(doll, STEP);
        assert_sound(doll);
    }
    ck_assert_double_lt(distance(character_at(doll, TIP), (vector){0, -0.5, 0}), 1e-3);
    if (_i < 4) {
        ASSERT_CONTAINS(test_log(), bone ? "bone \"A2\" is scaled to nothing"
                                         : "bone \"Body\" is scaled to nothing");
    }
}

/* The animation turns a limp bone round and round, exactly through its reverse or just past it. */
TEST_EACH(test_a_bone_that_reverses_does_not_snap_its_roll, 4)
{
    test_character *doll = character_new();
    character_chain(doll, "A", 0, (vector){0}, 1, (vector){0, -0.1, 0});
    character_dress(doll,
                    "{'chains': [{'root': 'A0', 'stiffness': 0, 'damping': 0.5, "
                    "'gravity': [0, -9.81, %g]}]}",
                    (const double[]){0, 0.001, 0.1, 1}[_i]);
    character_run(doll, 200);
    for (int step = 1; step <= 400; step++) {
        const rotation last = rotation_of(doll->pose[1].rotation);
        set_rotation(doll->animated[0].rotation, (vector){0, 0, 1}, 2 * step);
        character_step(doll, STEP);
        const rotation now = rotation_of(doll->pose[1].rotation);
        ck_assert_double_lt(degrees_apart(last, now), 7);
        ck_assert_double_gt(dot(last.axis, now.axis) + last.w * now.w, 0);
        ck_assert_double_lt(character_at(doll, 2).y, -0.099);
    }
}

TEST_EACH(test_frames_that_take_no_time_change_nothing, 4)
{
    test_character *dolls[2] = {character_standard(), character_standard()};
    for (int i = 0; i < 2; i++) {
        character_dress(dolls[i], "{'chains': [{'root': 'A0', %s}]}",
                        _i & 2 ? "'model': 'vrm'" : GRAVITY);
    }
    for (int frame = 0; frame < 50; frame++) {
        for (int i = 0; i < 2; i++) {
            character_dance(dolls[i], frame * STEP);
            character_step(dolls[i], _i & 1 ? uneven_seconds(frame) : STEP);
        }
        for (int again = 0; again < (frame % 7 ? 0 : 10); again++) {
            character_step(dolls[1], 0);
        }
        ck_assert(characters_are_equal(dolls[0], dolls[1]));
    }
}

static test_character *pinned_character(vector pin)
{
    test_character *doll = character_standard();
    character_bone(doll, "Hand", FLN_NONE, pin);
    character_dress(doll, "{'chains': [{'root': 'A0', 'preset': 'rope', 'damping': 0.1, "
                          "'pin': {'bone': 'Hand'}}]}");
    return doll;
}

TEST_EACH(test_a_pinned_end_stays_on_its_pin, 5)
{
    const vector pin =
        (const vector[]){{0.4, 0, 0}, {0, -0.4, 0}, {0, 0.4, 0}, {0.499, 0, 0}, {0, 0, 0}}[_i];
    test_character *doll = pinned_character(pin);
    ck_assert_str_eq(test_log(), "");
    for (int step = 0; step < 600; step++) {
        set_vector(doll->animated[TIP + 1].translation,
                   scaled(pin, step < 120 ? 1 - 0.5 * pow(sin(step * M_PI / 60), 2) : 1));
        character_step(doll, STEP);
        ck_assert_double_lt(distance(character_at(doll, TIP), character_at(doll, TIP + 1)), 1e-4);
    }
    if (_i == 0) {
        /* It hangs evenly between its two ends. */
        ck_assert_double_lt(character_at(doll, 3).y, -0.1);
        ck_assert_double_eq_tol(character_at(doll, 3).y, character_at(doll, 4).y, 0.02);
    }
}

TEST(test_a_pin_out_of_reach_warns_and_is_pointed_at)
{
    test_character *doll = pinned_character((vector){0.6, 0, 0});
    ASSERT_CONTAINS(test_log(),
                    "the pin on \"Hand\" is 0.6 m from \"A0\", but the chain is 0.5 m long");
    character_run(doll, 30);
    ck_assert_double_lt(distance(character_at(doll, TIP), (vector){0.5, 0, 0}), 1e-4);
}
