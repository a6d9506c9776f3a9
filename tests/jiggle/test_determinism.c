/* The same bytes, whatever the lanes, the threads, the other solvers or the way of calling. */
#include "character.h"

#include "jiggle/solver.h"

#include <stdio.h>
#include <stdlib.h>

static const char everything[] =
    "{'chains': [{'root': 'S0_0', 'preset': 'skirt', 'sync': [{'bone': 'Leg', "
    "'range': 0.5, 'negative': [1, 0, 0]}]}, "
    "{'root': 'S1_0', 'preset': 'skirt', 'colliders': ['box', 'leg']}, "
    "{'root': 'S2_0', 'preset': 'skirt', 'space': 'world', 'tip_length': 0.03, 'weight': 2}, "
    "{'root': 'A0', 'exclude': ['N0'], 'limit_angle': 50, 'bend_limit': 20, 'space': 'bone', "
    "'base_bone': 'Leg', 'gravity': [0, -9.81, 0], "
    "'over_time': {'damping': [[0, 1], [1, 3]]}}, "
    "{'root': 'N0', 'model': 'vrm', 'radius': 0.01, 'tip_length': 0.05, "
    "'gravity_power': 1, 'colliders': ['box', 'leg']}, "
    "{'root': 'V0', 'model': 'vrm', 'weight': 1.5, 'freeze': 0.5, 'radius': 0.02, 'colliders': "
    "['leg', 'floor', 'box'], 'pins': [{'bone': 'Leg', 'weight': 0.3}]}, "
    "{'root': 'H0', 'hinge_axis': [1, 0, 0], 'hinge_min': -20, 'weight': %g, "
    "'forces': [{'acceleration': [0, 0, 3], 'bones': ['H1']}, {'acceleration': [0, 1, 1], 'space': "
    "'bone'}]}, "
    "{'root': 'F0', 'preset': 'soft', 'twist': 0.6, 'mass': {'value': 2, 'curve': [[0, 1], [1, "
    "0.3]]}}, "
    "{'root': 'Q0', 'gravity': [0, -9.81, 0], 'freeze': 0.5, 'pins': [{'joint': 'Q2', "
    "'bone': 'Leg', 'weight': 0.4}]}, "
    "{'root': 'P0', 'preset': 'rope', 'meets': ['S*', 'H0', 'F0'], 'pin': {'bone': 'Leg', "
    "'offset': [0.2, -0.1, 0]}}], "
    "'links': [{'chains': ['S*_0'], 'ring': true, 'subdivisions': 1}, "
    "{'bones': ['H3', 'Leg']}, {'bones': ['A5', 'B2'], 'compliance': 0}], "
    "'colliders': [{'name': 'leg', 'shape': 'capsule', 'bone': 'Leg', "
    "'offset': [0, -0.2, 0], 'radius': 0.05, 'end_radius': 0.03, 'length': 0.3, "
    "'friction': 0.3}, "
    "{'name': 'box', 'shape': 'box', 'offset': [0.2, -0.35, 0], "
    "'size': [0.1, 0.1, 0.3]}, "
    "{'name': 'floor', 'shape': 'plane', 'offset': [0, -0.45, 0]}, "
    "{'shape': 'sphere', 'bone': 'Body', 'radius': 0.5, 'inside': true}], "
    "'wind': {'velocity': [1, 0, 0], 'ripple': 0.5, 'gust': 0.5, 'direction_noise': 20}}";

enum { LEG = 1, FRAMES = 90 };

static test_character *ornate_character(fln_context *context, double weight)
{
    test_character *doll = character_new();
    const vector down = {0, -0.08, 0};
    doll->context = context;
    character_bone(doll, "Leg", 0, (vector){0, -0.05, 0});
    character_skirt(doll, 3);
    const int32_t end = character_chain(doll, "A", 0, (vector){0, 0.1, -0.1}, 5, down);
    character_chain(doll, "B", end - 3, (vector){0.05, -0.05, 0}, 2, down);
    character_chain(doll, "N", end - 1, (vector){0.05, 0, 0}, 2, down);
    const int32_t last = character_chain(doll, "V", 0, (vector){0.1, 0, 0}, 4, down);
    character_chain(doll, "W", last - 2, (vector){0, 0, 0.05}, 3, down);
    character_chain(doll, "H", 0, (vector){-0.1, 0, 0}, 3, down);
    character_chain(doll, "P", 0, (vector){0, 0, 0.1}, 6, down);
    character_chain(doll, "Q", 0, (vector){0.15, -0.1, 0}, 5, down);
    character_chain(doll, "F", 0, (vector){0.05, 0, 0.15}, 3, (vector){0.02, -0.08, 0});
    character_dress(doll, everything, weight);
    return doll;
}

/* Each `role` moves in its own way, at its own frame rate. Returns the frame's seconds. */
static double act(test_character *doll, int frame, int role, fln_collider *ball)
{
    const double seconds = role % 3 == 0 ? STEP : 0.004 + 0.011 * (role % 5);
    const double time = frame * seconds * (1 + role % 4);
    character_dance(doll, time);
    set_rotation(doll->animated[LEG].rotation, (vector){1, 0, 0.3}, 80 * sin(7 * time));
    if (role % 2) {
        set_vector(doll->component.translation, (vector){0.3 * sin(time), 0, 0});
        set_rotation(doll->component.rotation, (vector){0, 1, 0}, 50 * time);
    }
    if (role % 4 == 3) {
        const double size = fmax(0, 0.8 + cos(2 * time));
        set_vector(doll->animated[0].scale, (vector){size, size, size});
    }
    if (role % 4 == 1) {
        const double size = fmin(fmax(0, 1 + 2 * cos(5 * time)), 1);
        set_vector(doll->animated[LEG + 1].scale, (vector){size, size, size});
    }
    *ball = (fln_collider){sizeof *ball, FLN_SHAPE_SPHERE,
                           .position = {(float)sin(3 * time), -0.3F, 0.1F},
                           .rotation = {0, 0, 0, 1}, .radius = 0.06F};
    doll->frame.colliders = ball;
    doll->frame.collider_count = role % 7 == 1;
    doll->frame.wind[2] = (float)(role % 4 == 2);
    return seconds;
}

TEST_EACH(test_every_instruction_set_gives_the_same_bytes, 4)
{
    fln_collider ball;
    for (const char *const *isa = test_isas() + 1; *isa; isa++) {
        test_character *dolls[2] = {ornate_character(test_context_with("scalar", 1), 0.5),
                                    ornate_character(test_context_with(*isa, 1), 0.5)};
        for (int frame = 0; frame < FRAMES; frame++) {
            for (int i = 0; i < 2; i++) {
                character_step(dolls[i], act(dolls[i], frame, _i, &ball));
            }
            ck_assert_msg(characters_are_equal(dolls[0], dolls[1]), "%s differs at frame %d", *isa,
                          frame);
        }
    }
}

/* Most share a rig and a recipe, and so their lanes. Some have their own. */
TEST_EACH(test_a_crowd_moves_as_its_members_do_alone, 3)
{
    enum { COUNT = 24 };
    fln_context *context = test_context_with(NULL, (const uint32_t[]){1, 2, 8}[_i]);
    test_character *alone[COUNT];
    test_character *crowd[COUNT];
    fln_solver *solvers[COUNT];
    fln_transform *poses[COUNT];
    fln_frame frames[COUNT];
    fln_collider balls[COUNT];
    for (int i = 0; i < COUNT; i++) {
        alone[i] = ornate_character(context, 1);
        crowd[i] = ornate_character(context, 1);
        const test_character *model = crowd[i % 11 == 10 ? i : 0];
        ASSERT_OK(api.solver->create(model->rig, model->recipe, &solvers[i], &test_error));
        poses[i] = crowd[i]->pose;
    }
    for (int frame = 0; frame < FRAMES / 2; frame++) {
        for (int i = 0; i < COUNT; i++) {
            if (frame == 5 + i) {
                (i % 2 ? api.solver->reset : api.solver->teleport)(alone[i]->solver);
                (i % 2 ? api.solver->reset : api.solver->teleport)(solvers[i]);
            }
            character_step(alone[i], act(alone[i], frame, i, &balls[i]));
            crowd[i]->frame.elapsed = act(crowd[i], frame, i, &balls[i]);
            frames[i] = crowd[i]->frame;
            memcpy(poses[i], crowd[i]->animated, crowd[i]->count * sizeof **poses);
        }
        ASSERT_OK(api.solver->step_many(solvers, frames, poses, COUNT, &test_error));
        for (int i = 0; i < COUNT; i++) {
            ck_assert_msg(characters_are_equal(alone[i], crowd[i]), "%d differs at frame %d", i,
                          frame);
        }
    }
}

/* The last member is stepped in the lanes of one from an earlier share. */
TEST_EACH(test_a_crowd_of_many_shares_moves_as_one_member_does_alone, 2)
{
    enum { COUNT = 170 };
    test_character *doll = ornate_character(test_context_with(NULL, _i + 1), 1);
    const size_t size = doll->count * sizeof(fln_transform);
    fln_solver *solvers[COUNT];
    fln_transform *poses[COUNT];
    fln_frame frames[COUNT];
    fln_collider ball;
    for (int i = 0; i < COUNT; i++) {
        ASSERT_OK(api.solver->create(doll->rig, doll->recipe, &solvers[i], &test_error));
        poses[i] = malloc(size);
    }
    for (int frame = 0; frame < 4; frame++) {
        doll->frame.elapsed = act(doll, frame, 0, &ball);
        for (int i = 0; i < COUNT; i++) {
            frames[i] = doll->frame;
            memcpy(poses[i], doll->animated, size);
        }
        ASSERT_OK(api.solver->step_many(solvers, frames, poses, COUNT, &test_error));
        character_step(doll, frames->elapsed);
        for (int i = 0; i < COUNT; i++) {
            ck_assert_mem_eq(poses[i], doll->pose, size);
        }
    }
}

static test_character *shaggy_character(uint32_t threads)
{
    enum { CHAINS = 700 };
    test_character *doll = character_new();
    doll->context = test_context_with(NULL, threads);
    char *chains = calloc(CHAINS, 32);
    for (int i = 0, length = 0; i < CHAINS; i++) {
        char name[16];
        snprintf(name, sizeof name, "C%d_", i);
        character_chain(doll, name, 0, (vector){0.2 * sin(i), 0, 0.2 * cos(i)}, 2 + i % 9,
                        (vector){0, -0.05, 0});
        length += sprintf(chains + length, "{'root': '%s0'},", name);
    }
    character_dress(doll,
                    "{'chains': [%s], "
                    "'colliders': [{'shape': 'sphere', 'bone': 'Body', 'offset': [0, -0.3, 0], "
                    "'radius': 0.18}]}",
                    chains);
    free(chains);
    return doll;
}

TEST(test_a_large_rig_gives_the_same_bytes_on_any_number_of_threads)
{
    test_character *dolls[2] = {shaggy_character(1), shaggy_character(8)};
    for (int step = 0; step < 30; step++) {
        for (int i = 0; i < 2; i++) {
            character_dance(dolls[i], step * STEP);
            character_step(dolls[i], STEP);
        }
        ck_assert(characters_are_equal(dolls[0], dolls[1]));
    }
}

TEST(test_a_reset_solver_repeats_itself_whatever_ran_in_between)
{
    test_character *dolls[2] = {ornate_character(test_context, 1),
                                ornate_character(test_context, 1)};
    fln_collider ball;
    for (int frame = 0; frame < FRAMES; frame++) {
        character_step(dolls[1], act(dolls[1], frame, 1, &ball));
    }
    api.solver->reset(dolls[1]->solver);
    dolls[1]->component = dolls[0]->component;
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int i = 0; i < 2; i++) {
            character_step(dolls[i], act(dolls[i], frame, 2, &ball));
        }
        ck_assert(characters_are_equal(dolls[0], dolls[1]));
    }
}

TEST_EACH(test_a_loaded_state_goes_on_exactly, 2)
{
    test_character *dolls[2] = {ornate_character(test_context, 1),
                                ornate_character(test_context_with("scalar", 1), 1)};
    fln_collider ball;
    for (int frame = 0; frame < FRAMES; frame++) {
        if (frame == 31) {
            fln_blob *state = NULL;
            ASSERT_OK(api.solver->save_state(dolls[0]->solver, &state, &test_error));
            ASSERT_OK(api.solver->load_state(dolls[1]->solver, api.context->blob_data(state),
                                             api.context->blob_size(state), &test_error));
            api.context->blob_release(state);
        }
        for (int i = 0; i < (frame < 31 ? 1 : 2); i++) {
            character_step(dolls[i], act(dolls[i], frame, _i, &ball));
        }
        ck_assert(frame < 31 || characters_are_equal(dolls[0], dolls[1]));
    }
}

TEST(test_the_bake_s_steps_are_a_live_host_s_at_sixty_hertz)
{
    test_character *live = ornate_character(test_context, 0.5);
    test_character *baked = ornate_character(test_context, 0.5);
    fln_collider ball;
    for (int frame = 0; frame < FRAMES; frame++) {
        act(live, frame, 0, &ball);
        character_step(live, 1.0F / 60);
        memcpy(baked->pose, live->animated, live->count * sizeof *live->pose);
        solver_advance(baked->solver, baked->pose);
        ck_assert(characters_are_equal(live, baked));
    }
}
