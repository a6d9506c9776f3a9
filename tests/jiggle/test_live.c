/* What a live host does besides stepping, and what it gets wrong. */
#include "character.h"
#include "support/faults.h"

#include <stdlib.h>

#define SWINGING "{'chains': [{'root': 'A0', 'gravity': [0, -9.81, 0]}]}"

/* Two that have danced alike for a while. */
static void dance_together(test_character *dolls[2], const char *recipe)
{
    for (int i = 0; i < 2; i++) {
        dolls[i] = character_standard();
        character_dress(dolls[i], "%s", recipe);
        for (int step = 0; step < 20; step++) {
            character_dance(dolls[i], step * STEP);
            character_step(dolls[i], STEP);
        }
    }
}

static void run_both(test_character *dolls[2], int steps)
{
    character_run(dolls[0], steps);
    character_run(dolls[1], steps);
}

/* The body moves at a steady speed, so that blending the host's poses loses nothing. */
static vector tip_after(test_character *doll, double time, double elapsed)
{
    doll->animated[0].translation[0] = (float)time;
    character_step(doll, elapsed);
    return character_at(doll, TIP);
}

TEST_EACH(test_output_follows_one_smooth_path_at_any_host_rate, 6)
{
    const double rate = (const double[]){7, 24, 50, 61, 144, 1000}[_i];
    test_character *dolls[2] = {character_standard(), character_standard()};
    vector path[RATE + 2];
    character_dress(dolls[0], SWINGING);
    character_dress(dolls[1], SWINGING);
    for (int step = 0; step < RATE + 2; step++) {
        path[step] = tip_after(dolls[0], step * STEP, STEP);
    }
    for (int frame = 0; frame <= rate; frame++) {
        const double steps = frame * RATE / rate;
        const double share = steps - floor(steps);
        const vector between = mixed(path[(int)steps], path[(int)steps + 1], share);
        /* The tip goes 17 mm in a step, along an arc and not this chord. */
        ck_assert_double_lt(distance(tip_after(dolls[1], frame / rate, 1 / rate), between),
                            share == 0 ? 1e-5 : 1e-3);
    }
}

/* Told by the host, or found from the distance or the angle. */
TEST_EACH(test_a_teleport_is_not_felt, 4)
{
    test_character *dolls[2];
    dance_together(dolls, "{'chains': [{'root': 'A0', 'space': 'world'}]}");
    fln_transform *moved = _i == 0 ? &dolls[1]->animated[0] : &dolls[1]->component;
    moved->translation[2] += (const float[]){10, 0.2F, 10, 0}[_i];
    set_rotation(moved->rotation, (vector){0, 1, 0}, _i % 3 ? 0 : 180);
    if (_i < 2) {
        api.solver->teleport(dolls[1]->solver);
    }
    for (int step = 0; step < 20; step++) {
        run_both(dolls, 1);
        ck_assert_double_lt(characters_apart(dolls[0], dolls[1], 1, TIP), 0.01);
    }
}

TEST(test_settling_is_holding_the_pose)
{
    test_character *dolls[2] = {character_standard(), character_standard()};
    for (int i = 0; i < 2; i++) {
        character_dress(dolls[i], SWINGING);
        set_rotation(dolls[i]->animated[0].rotation, (vector){0, 0, 1}, 80);
    }
    character_run(dolls[0], 1 + 30);
    dolls[1]->frame.elapsed = 0.5;
    ASSERT_OK(
        api.solver->settle(dolls[1]->solver, &dolls[1]->frame, dolls[1]->animated, &test_error));
    run_both(dolls, 1);
    ck_assert(characters_are_equal(dolls[0], dolls[1]));
}

TEST(test_a_new_recipe_keeps_the_motion_and_a_bad_one_changes_nothing)
{
    test_character *dolls[2];
    dance_together(dolls, "{'chains': [{'root': 'A3'}]}");
    fln_solver *solver = dolls[1]->solver;
    ASSERT_FAILS(api.solver->apply_recipe(solver, test_recipe("{\"chains\": [{\"root\": \"B\"}]}"),
                                          &test_error),
                 FLN_ERROR_RECIPE, "no bone");
    const char *longer = "{\"chains\": [{\"root\": \"A0\", \"exclude\": [\"A3\"], \"stiffness\": "
                         "1}, {\"root\": \"A3\"}]}";
    ASSERT_OK(api.solver->apply_recipe(solver, test_recipe(longer), &test_error));
    uint32_t count = 0;
    const int32_t *bones = api.solver->bones(solver, &count);
    ck_assert_uint_eq(count, 4);
    ck_assert_mem_eq(bones, ((int32_t[]){1, 2, 4, 5}), 4 * sizeof *bones);
    run_both(dolls, 5);
    ck_assert_double_gt(degrees_apart(rotation_of(dolls[0]->pose[4].rotation), (rotation){{0}, 1}),
                        5);
    ck_assert_double_lt(characters_apart(dolls[0], dolls[1], 1, TIP), 0.01);
}

TEST_EACH(test_a_pose_in_component_space_gives_the_same_places, 2)
{
    test_character *dolls[2] = {character_standard(), character_standard()};
    for (int i = 0; i < 2; i++) {
        set_vector(dolls[i]->animated[0].scale, (vector){_i ? -2 : 2, 2, 2});
        character_dress(
            dolls[i], "{'chains': [{'root': 'A0', 'exclude': ['A4'], 'gravity': [0, -9.81, 0]}]}");
    }
    fln_transform *pose = dolls[1]->pose;
    dolls[1]->frame.space = FLN_SPACE_COMPONENT;
    dolls[1]->frame.elapsed = STEP;
    for (int step = 0; step < 40; step++) {
        character_dance(dolls[0], step * STEP);
        character_step(dolls[0], STEP);
        for (int32_t bone = 0; bone <= TIP; bone++) {
            pose[bone] = dolls[0]->animated[0];
            set_vector(pose[bone].translation,
                       character_point(dolls[0], dolls[0]->animated, bone, (vector){0}));
        }
        ASSERT_OK(api.solver->step(dolls[1]->solver, &dolls[1]->frame, pose, &test_error));
        for (int32_t bone = 0; bone <= TIP; bone++) {
            ck_assert_double_lt(
                distance(vector_of(pose[bone].translation), character_at(dolls[0], bone)), 1e-4);
        }
    }
}

static const char *spoil(test_character *doll, int way, fln_collider *collider)
{
    *collider =
        (fln_collider){sizeof *collider, .rotation = {0, 0, 0, 1}, .radius = way == 0 ? NAN : 1};
    doll->frame.colliders = way == 1 ? NULL : collider;
    doll->frame.collider_count = way < 2 ? 1 : way == 2 ? 1000 : 0;
    doll->frame.elapsed = way == 3 ? -1 : way == 4 ? NAN : STEP;
    doll->frame.weight = way == 5 ? 2 : 1;
    doll->frame.size = way == 6 ? 8 : sizeof doll->frame;
    doll->frame.wind[1] = way == 7 ? INFINITY : 0;
    doll->pose[3].scale[2] = way == 8 ? NAN : 1;
    doll->pose[0].rotation[0] = way == 9 ? INFINITY : doll->pose[0].rotation[0];
    return (const char *[]){"collider", "collider", "limit",  "elapsed",  "elapsed", "weight",
                            "size",     "wind",     "\"A2\"", "\"Body\"", ""}[way];
}

TEST_EACH(test_a_bad_frame_is_named_and_changes_no_solver, 10)
{
    test_character *dolls[2];
    test_character *others[2];
    fln_collider collider;
    dance_together(dolls, SWINGING);
    dance_together(others, SWINGING);
    const char *words = spoil(dolls[1], _i, &collider);
    ck_assert_int_ne(
        api.solver->step(dolls[1]->solver, &dolls[1]->frame, dolls[1]->pose, &test_error), FLN_OK);
    ASSERT_CONTAINS(test_error.message, words);
    fln_solver *solvers[] = {others[1]->solver, dolls[1]->solver};
    fln_frame frames[] = {others[1]->frame, dolls[1]->frame};
    fln_transform *poses[] = {others[1]->pose, dolls[1]->pose};
    frames[0].size = frames[1].size;
    ck_assert_int_ne(api.solver->step_many(solvers, frames, poses, 2, &test_error), FLN_OK);
    ASSERT_CONTAINS(test_error.message, words);
    spoil(dolls[1], 10, &collider);
    run_both(dolls, 1);
    run_both(others, 1);
    ck_assert(characters_are_equal(dolls[0], dolls[1]) &&
              characters_are_equal(others[0], others[1]));
}

TEST(test_a_solver_listed_twice_or_missing_is_refused)
{
    test_character *dolls[2];
    dance_together(dolls, SWINGING);
    fln_solver *solvers[] = {dolls[0]->solver, dolls[0]->solver};
    const fln_frame frames[] = {dolls[0]->frame, dolls[1]->frame};
    fln_transform *poses[] = {dolls[0]->pose, dolls[1]->pose};
    ASSERT_FAILS(api.solver->step_many(solvers, frames, poses, 2, &test_error), FLN_ERROR_ARGUMENT,
                 "solver 1: the solver is in the list twice");
    solvers[1] = NULL;
    ASSERT_FAILS(api.solver->step_many(solvers, frames, poses, 2, &test_error), FLN_ERROR_ARGUMENT,
                 "NULL");
    solvers[1] = dolls[1]->solver;
    ASSERT_OK(api.solver->step_many(solvers, frames, poses, 2, &test_error));
}

TEST(test_a_damaged_or_foreign_state_is_refused)
{
    test_character *dolls[2];
    test_character *other = character_standard();
    dance_together(dolls, SWINGING);
    character_dress(other, "{'chains': [{'root': 'A1'}]}");
    fln_blob *state = NULL;
    ASSERT_OK(api.solver->save_state(dolls[0]->solver, &state, &test_error));
    const size_t size = api.context->blob_size(state);
    char *bytes = memcpy(malloc(size), api.context->blob_data(state), size);
    ASSERT_FAILS(api.solver->load_state(other->solver, bytes, size, &test_error),
                 FLN_ERROR_ARGUMENT, "other chains");
    for (size_t at = 0; at < size; at += 37) {
        ASSERT_FAILS(api.solver->load_state(dolls[1]->solver, bytes, at, &test_error),
                     FLN_ERROR_FORMAT, "cut off");
        bytes[at] ^= 4;
        ASSERT_FAILS(api.solver->load_state(dolls[1]->solver, bytes, size, &test_error),
                     FLN_ERROR_FORMAT, "damaged");
        bytes[at] ^= 4;
    }
    free(bytes);
    api.context->blob_release(state);
    run_both(dolls, 1);
    ck_assert(characters_are_equal(dolls[0], dolls[1]));
}

TEST(test_stepping_allocates_nothing)
{
    static test_heap count;
    test_character *doll = character_new();
    character_skirt(doll, 2);
    doll->context = heap_context(&count);
    character_dress(doll, "{'chains': [{'root': 'S0_0'}, {'root': 'S1_0'}], 'links': [{'chains': "
                          "['S*']}], 'colliders': [{'shape': 'sphere'}]}");
    const long made = count.made;
    character_run(doll, 2);
    api.solver->teleport(doll->solver);
    character_step(doll, 0.021);
    ck_assert_int_eq(count.made, made);
}
