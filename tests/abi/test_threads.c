/* Many threads may share contexts and the immutable objects in them. */
#include "abi/tour.h"

#include <pthread.h>
#include <stdlib.h>

enum { THREAD_COUNT = 6 };

typedef struct caller {
    pthread_t thread;
    trial run;
    const test_scene *scene;
} caller;

static void *run_all_legs(void *data)
{
    caller *self = data;
    for (int leg = 0; leg < LEG_COUNT; leg++) {
        tour_legs[leg](&self->run, self->scene);
    }
    return NULL;
}

TEST(test_two_contexts_on_many_threads_give_the_bytes_of_one_thread)
{
    static caller callers[THREAD_COUNT];
    trial owners[2];
    test_scene scenes[2];
    for (int i = 0; i < 2; i++) {
        trial_begin(&owners[i], &api, NULL, FAULT_NONE);
        scenes[i] = test_scene_create(&owners[i], 3 + i);
    }
    for (int i = 0; i < THREAD_COUNT; i++) {
        const char *folder = mkdtemp((char *)scratch_path("XXXXXX"));
        ck_assert_ptr_nonnull(folder);
        trial_begin(&callers[i].run, &api, folder, FAULT_NONE);
        callers[i].scene = &scenes[i % 2];
        ck_assert_int_eq(pthread_create(&callers[i].thread, NULL, run_all_legs, &callers[i]), 0);
    }
    const uint64_t expected = plain_tour(1);
    for (int i = 0; i < THREAD_COUNT; i++) {
        pthread_join(callers[i].thread, NULL);
        ck_assert_uint_eq(callers[i].run.digest, expected);
    }
    for (int i = 0; i < 2; i++) {
        test_scene_release(&owners[i], &scenes[i]);
        ck_assert_int_eq(owners[i].heap.held, 0);
    }
}
