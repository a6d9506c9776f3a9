/* Many solvers of one rig and recipe, which come to share plans. */
#include "character.h"

#include "support/faults.h"

#include <pthread.h>

enum { MEMBERS = 40, BONES = 16, FRAMES = 12 };

typedef struct crowd {
    const test_character *model;
    fln_solver *solvers[MEMBERS];
    fln_transform poses[MEMBERS][BONES];
    pthread_t thread;
    bool has_failed;
} crowd;

static test_character *skirted_character(fln_context *context)
{
    test_character *doll = character_new();
    doll->context = context;
    character_skirt(doll, 3);
    character_dress(doll,
                    "{'chains': [{'root': 'S0_0'}, {'root': 'S1_0'}, {'root': 'S2_0'}], "
                    "'links': [{'chains': ['S*_0']}], 'wind': {'velocity': [3, 0, 0]}, "
                    "'colliders': [{'shape': 'sphere', 'offset': [0, -0.3, 0], 'radius': 0.15}]}");
    ck_assert_uint_eq(doll->count, BONES);
    return doll;
}

static void play(crowd *all)
{
    fln_frame frames[MEMBERS];
    fln_transform *poses[MEMBERS];
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int i = 0; i < MEMBERS; i++) {
            frames[i] = (fln_frame)FLN_FRAME_INIT;
            frames[i].elapsed = STEP;
            poses[i] = memcpy(all->poses[i], all->model->animated, sizeof all->poses[i]);
        }
        all->has_failed |=
            api.solver->step_many(all->solvers, frames, poses, MEMBERS, NULL) != FLN_OK;
    }
}

static void disband(const crowd *all)
{
    for (int i = 0; i < MEMBERS; i++) {
        api.solver->release(all->solvers[i]);
    }
}

static void assert_moved_as(const crowd *all, const test_character *alone)
{
    ck_assert(!all->has_failed);
    ck_assert_mem_ne(alone->pose, alone->animated, sizeof all->poses[0]);
    for (int i = 0; i < MEMBERS; i++) {
        ck_assert_mem_eq(all->poses[i], alone->pose, sizeof all->poses[i]);
    }
}

TEST(test_a_crowd_survives_each_failed_allocation_and_steps_with_none)
{
    static test_heap heap;
    static crowd all;
    test_character *doll = skirted_character(heap_context(&heap));
    all.model = doll;
    for (int i = 0; i < MEMBERS; i++) {
        const long held = heap.held;
        fln_status status = FLN_ERROR_MEMORY;
        for (long spared = 0; status == FLN_ERROR_MEMORY; spared++) {
            ck_assert_int_eq(heap.held, held);
            heap.countdown = spared;
            status = api.solver->create(doll->rig, doll->recipe, &all.solvers[i], &test_error);
        }
        heap.countdown = NEVER;
        ASSERT_OK(status);
    }
    const long made = heap.made;
    play(&all);
    ck_assert_int_eq(heap.made, made);
    character_run(doll, FRAMES);
    assert_moved_as(&all, doll);

    disband(&all);
    api.solver->release(doll->solver);
    api.recipe->release(doll->recipe);
    api.rig->release(doll->rig);
    api.context->release(doll->context);
    ck_assert_int_eq(heap.held, 0);
}

static void *gather_play_and_disband(void *data)
{
    crowd *all = data;
    for (int i = 0; i < MEMBERS; i++) {
        all->has_failed |= api.solver->create(all->model->rig, all->model->recipe, &all->solvers[i],
                                              NULL) != FLN_OK;
    }
    play(all);
    disband(all);
    return NULL;
}

/* There are more callers than shared plans. */
TEST(test_crowds_on_a_host_s_own_threads_do_not_disturb_each_other)
{
    enum { THREADS = 5 };
    static crowd crowds[THREADS];
    test_character *doll = skirted_character(test_context_with(NULL, 2));
    for (crowd *all = crowds; all < crowds + THREADS; all++) {
        all->model = doll;
        ck_assert_int_eq(pthread_create(&all->thread, NULL, gather_play_and_disband, all), 0);
    }
    character_run(doll, FRAMES);
    for (const crowd *all = crowds; all < crowds + THREADS; all++) {
        pthread_join(all->thread, NULL);
        assert_moved_as(all, doll);
    }
}
