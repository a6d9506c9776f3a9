/* Whole bones against every shape, friction, lists, and links. */
#include "character.h"

#include <stdio.h>

static const char *const shapes[] = {
    "'shape': 'sphere', 'offset': [0.1, -0.25, 0], 'radius': 0.08",
    "'shape': 'sphere', 'offset': [0.03, -0.25, 0], 'radius': 0.01",
    "'shape': 'capsule', 'offset': [0.1, -0.3, 0], 'radius': 0.05, 'length': 0.4",
    "'shape': 'capsule', 'offset': [0.12, -0.3, 0], 'radius': 0.1, 'end_radius': 0.02, 'length': "
    "0.3",
    "'shape': 'capsule', 'offset': [0.12, -0.25, 0], 'rotation': [70, 20, 0], 'radius': 0.02, "
    "'end_radius': 0.1, 'length': 0.2",
    "'shape': 'capsule', 'offset': [0.15, -0.3, 0], 'radius': 0.02, 'end_radius': 0.12, 'length': "
    "0.05",
    "'shape': 'box', 'offset': [0.13, -0.3, 0], 'size': [0.1, 0.15, 0.2], 'rotation': [20, 30, 40]",
    "'shape': 'plane', 'offset': [0, -0.3, 0], 'normal': [0.2, 1, 0]",
    "'shape': 'sphere', 'offset': [0, -0.15, 0], 'radius': 0.25, 'inside': true",
    "'shape': 'capsule', 'offset': [0, -0.2, 0], 'radius': 0.12, 'end_radius': 0.06, 'length': "
    "0.4, 'inside': true",
};

TEST_EACH(test_thrown_tapered_bones_touch_each_shape_and_stay_clear, sizeof shapes / sizeof(char *))
{
    test_character *doll = character_standard();
    character_chain(doll, "B", 2, (vector){0, -0.05, 0.08}, 2, (vector){0, -0.12, 0});
    character_dress(doll,
                    "{'chains': [{'root': 'A0', 'gravity': [3, -9.81, 0], 'limit_angle': 70, "
                    "'radius': {'value': 0.03, 'curve': [[0, 0.2], [0.4, 1], [1, 0.1]]}}], "
                    "'colliders': [{'bone': 'Body', %s}]}",
                    shapes[_i]);
    double deepest = -INFINITY;
    for (int step = 0; step < 240; step++) {
        character_dance(doll, step * STEP);
        character_step(doll, STEP);
        deepest = fmax(deepest, character_depth(doll));
    }
    ck_assert_double_eq_tol(deepest, 0, 5e-4);
}

TEST(test_the_debug_shapes_are_where_the_bones_and_colliders_are)
{
    test_character *doll = character_standard();
    character_dress(
        doll, "{'chains': [{'root': 'A0', 'radius': 0.01, 'limit_angle': 80}], 'colliders': "
              "[{'shape': 'sphere', 'bone': 'Body', 'offset': [0.03, -0.25, 0], 'radius': 0.05}]}");
    doll->animated[0].translation[0] = 2;
    character_run(doll, 60);
    const fln_debug_shape *drawn = NULL;
    uint32_t count = 0;
    uint32_t counts[FLN_DEBUG_TIP + 1] = {0};
    ASSERT_OK(api.solver->debug_shapes(doll->solver, doll->animated, doll->pose, &drawn, &count,
                                       &test_error));
    for (const fln_debug_shape *shape = drawn; shape < drawn + count; shape++) {
        const vector place = vector_of(shape->shape.position);
        counts[shape->kind]++;
        if (shape->kind == FLN_DEBUG_COLLIDER || shape->kind == FLN_DEBUG_CONTACT) {
            ck_assert_double_eq_tol(distance(place, (vector){2.03, -0.25, 0}),
                                    shape->kind == FLN_DEBUG_CONTACT ? 0.05 : 0, 1e-5);
        } else {
            ck_assert_double_lt(distance(place, character_at(doll, shape->bone)), 1e-5);
        }
        if (shape->kind == FLN_DEBUG_BONE) {
            ck_assert_double_lt(
                distance(vector_of(shape->end), character_at(doll, shape->bone + 1)), 1e-5);
        }
    }
    /* The middle bone lies on the ball, which is level with its middle. */
    const uint32_t expected[] = {5, 0, 1, 5, 1, 1};
    ck_assert_mem_eq(counts, expected, sizeof counts);
}

TEST(test_a_root_inside_a_collider_leaves_the_chain_calm_and_its_end_clear)
{
    test_character *doll = character_standard();
    character_dress(
        doll, "{'chains': [{'root': 'A0', 'radius': 0.01, 'gravity': [0, -9.81, 0]}], 'colliders': "
              "[{'shape': 'sphere', 'offset': [0.09, 0, 0], 'radius': 0.1}]}");
    character_run(doll, 600);
    const vector tip = character_at(doll, TIP);
    character_run(doll, 7);
    ck_assert_double_lt(distance(character_at(doll, TIP), tip), 1e-5);
    ck_assert_double_lt(degrees_between(tip, (vector){0, -1, 0}), 3);
    ck_assert_double_gt(distance(character_at(doll, 2), (vector){0.09, 0, 0}), 0.11);
}

/* A floor slides sideways under a tip that drags on it. */
static double dragged_by_floor(double friction)
{
    test_character *doll = character_new();
    const int32_t tip = character_chain(doll, "A", 0, (vector){0}, 1, (vector){0.3, -0.1, 0});
    const int32_t floor = character_bone(doll, "Floor", 0, (vector){0, -0.11, 0});
    character_dress(doll,
                    "{'chains': [{'root': 'A0', 'radius': 0.01, 'gravity': [0, -9.81, 0]}], "
                    "'colliders': [{'shape': 'plane', 'bone': 'Floor', 'friction': %g}]}",
                    friction);
    for (int step = 0; step <= 20; step++) {
        doll->animated[floor].translation[2] = 0.001F * (float)step;
        character_step(doll, STEP);
    }
    return character_at(doll, tip).z;
}

TEST(test_friction_runs_from_sliding_to_sticking)
{
    ck_assert_double_eq_tol(dragged_by_floor(0), 0, 1e-6);
    ck_assert_double_eq_tol(dragged_by_floor(0.3), 0.01, 0.007);
    ck_assert_double_eq_tol(dragged_by_floor(1), 0.02, 2e-4);
}

TEST(test_a_chain_meets_the_colliders_that_it_lists_and_their_mirrored_twins)
{
    const char *const lists[] = {"", "'colliders': ['arm']", "'colliders': ['other']",
                                 "'colliders': []"};
    for (int i = 0; i < 4; i++) {
        test_character *doll = character_standard();
        character_bone(doll, "Arm_L", 0, (vector){1, -0.5, 0});
        character_bone(doll, "Arm_R", 0, (vector){-1, -0.5, 0});
        doll->animated[1].translation[0] = -0.92F;
        character_dress(
            doll,
            "{'chains': [{'root': 'A0', 'radius': 0, %s}], 'colliders': ["
            "{'name': 'other', 'shape': 'sphere', 'offset': [0, 5, 0]}, "
            "{'name': 'arm', 'shape': 'sphere', 'bone': 'Arm_L', 'offset': [-0.1, 0, 0], "
            "'radius': 0.05, 'mirror': true}]}",
            lists[i]);
        character_run(doll, 60);
        ck_assert_double_eq_tol(distance(character_at(doll, TIP), (vector){-0.9, -0.5, 0}),
                                i < 2 ? 0.05 : 0.02, 2e-3);
    }
}

TEST(test_a_host_s_collider_stands_in_the_world)
{
    test_character *doll = character_standard();
    character_dress(doll, "{'chains': [{'root': 'A0', 'radius': 0.01, 'gravity': [0, -9.81, 0]}]}");
    doll->component = (fln_transform){{7, 1, 0}, {0, 0, 0, 1}, {2, 2, 2}};
    set_rotation(doll->component.rotation, (vector){0, 1, 0}, 90);
    const fln_collider floor = {sizeof floor, FLN_SHAPE_PLANE, .position = {0, 0.1F, 0},
                                .rotation = {0, 0, 0, 1}};
    doll->frame.colliders = &floor;
    doll->frame.collider_count = 1;
    character_run(doll, 120);
    ck_assert_double_eq_tol(1 + 2 * character_at(doll, TIP).y, 0.1 + 2 * 0.01, 5e-4);
}

TEST_EACH(test_a_nested_chain_or_a_riding_collider_sees_the_simulated_bones, 2)
{
    test_character *doll = character_standard();
    const int32_t end = character_chain(doll, "B", _i ? 0 : TIP, (vector){0.4 * _i, 0, 0}, 1,
                                        (vector){0, _i ? -0.3 : -0.1, 0});
    character_dress(doll,
                    "{'chains': [{'root': 'B0', 'preset': 'rope', 'damping': 0.2, 'radius': 0.01}, "
                    "{'root': 'A0', 'exclude': ['B0'], 'stiffness': 0, 'gravity': [9, -9, 0], "
                    "'colliders': []}], "
                    "'colliders': [{'shape': 'sphere', 'bone': 'A5', 'radius': %g}]}",
                    0.1 * _i - 0.0);
    character_run(doll, 600);
    if (_i) {
        ck_assert_double_eq_tol(distance(character_at(doll, end), character_at(doll, TIP)), 0.11,
                                1e-3);
    } else {
        ck_assert_double_lt(
            degrees_between(subtract(character_at(doll, end), character_at(doll, end - 1)),
                            (vector){0, -1, 0}),
            0.1);
    }
}

/* The gap between the tips of chains `first` and `second`, as a share of that at rest, in a spin.
 */
static double hem_stretch(const char *links, int first, int second)
{
    test_character *doll = character_new();
    character_skirt(doll, 12);
    char chains[512] = "";
    for (int i = 12; i-- > 0;) {
        sprintf(chains + strlen(chains), "{'root': 'S%d_0'},", i);
    }
    character_dress(doll, "{'chains': [%s], 'links': [%s]}", chains, links);
    character_step(doll, 0);
    const double at_rest =
        distance(character_at(doll, 5 * first + 5), character_at(doll, 5 * second + 5));
    for (int step = 0; step < 120; step++) {
        set_rotation(doll->animated[0].rotation, (vector){0, 1, 0}, 9 * step);
        character_step(doll, STEP);
    }
    return distance(character_at(doll, 5 * first + 5), character_at(doll, 5 * second + 5)) /
           at_rest;
}

TEST(test_links_hold_a_hem_by_their_compliance_and_slack)
{
    const double free = hem_stretch("", 3, 4);
    const double firm = hem_stretch("{'chains': ['S*_0'], 'ring': true, 'compliance': 0}", 3, 4);
    const double knit = hem_stretch("{'chains': ['S*_0'], 'ring': true, 'compliance': 0.01}", 3, 4);
    ck_assert_double_gt(free, 1.4);
    ck_assert_double_eq_tol(firm, 1, 0.05);
    ck_assert(firm + 0.05 < knit && knit < free - 0.05);
    ck_assert_double_eq_tol(
        hem_stretch("{'chains': ['S*_0'], 'ring': true, 'compliance': 0, 'slack': 0.2}", 3, 4), 1.2,
        0.05);
}

TEST(test_a_pattern_links_chains_in_the_order_of_their_numbers_and_an_open_sheet_has_a_gap)
{
    const char *open = "{'chains': ['S*_0'], 'compliance': 0}";
    ck_assert_double_eq_tol(hem_stretch(open, 9, 10), 1, 0.05);
    ck_assert_double_gt(hem_stretch(open, 11, 0), 1.4);
    ck_assert_double_eq_tol(hem_stretch("{'chains': ['S11_0', 'S0_0'], 'compliance': 0}", 11, 0), 1,
                            0.05);
}

TEST_EACH(test_subdivisions_stop_what_fits_between_the_links, 2)
{
    test_character *doll = character_new();
    const int32_t left =
        character_chain(doll, "L", 0, (vector){-0.1, 0, 0}, 1, (vector){0, -0.4, 0});
    character_chain(doll, "R", 0, (vector){0.1, 0, 0}, 1, (vector){0, -0.4, 0});
    const int32_t knee = character_bone(doll, "Knee", 0, (vector){0, -0.2, -0.2});
    character_dress(
        doll,
        "{'chains': [{'root': 'L0'}, {'root': 'R0'}], 'links': [{'chains': ['L0', 'R0'], "
        "'subdivisions': %d}], "
        "'colliders': [{'shape': 'sphere', 'bone': 'Knee', 'radius': 0.05}]}",
        5 * _i);
    for (int step = 0; step < 60; step++) {
        doll->animated[knee].translation[2] += 0.004F;
        character_step(doll, STEP);
    }
    ck_assert(_i ? character_at(doll, left).z > 0.15 : fabs(character_at(doll, left).z) < 1e-6);
}
