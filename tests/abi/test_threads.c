/* Many threads may share contexts and the immutable objects in them. */
#include "abi/tour.h"

#include <pthread.h>
#include <sys/stat.h>

enum { THREAD_COUNT = 6 };

typedef struct traveller {
    pthread_t thread;
    trial run;
    const test_scene *stage;
} traveller;

static void *travel(void *data)
{
    traveller *self = data;
    for (int leg = 0; leg < LEG_COUNT; leg++) {
        tour_legs[leg](&self->run, self->stage);
    }
    return NULL;
}

TEST(test_two_contexts_on_many_threads_give_the_bytes_of_one_thread)
{
    static traveller travellers[THREAD_COUNT];
    trial owners[2];
    test_scene casts[2];
    for (int i = 0; i < 2; i++) {
        trial_begin(&owners[i], &api, NULL, FAULT_NONE);
        casts[i] = test_scene_gather(&owners[i], 3 + i);
    }
    for (int i = 0; i < THREAD_COUNT; i++) {
        const char *folder = scratch_path((char[]){(char)('a' + i), '\0'});
        ck_assert_int_eq(mkdir(folder, S_IRWXU), 0);
        trial_begin(&travellers[i].run, &api, folder, FAULT_NONE);
        travellers[i].stage = &casts[i % 2];
        ck_assert_int_eq(pthread_create(&travellers[i].thread, NULL, travel, &travellers[i]), 0);
    }
    const uint64_t expected = plain_tour(1);
    for (int i = 0; i < THREAD_COUNT; i++) {
        pthread_join(travellers[i].thread, NULL);
        ck_assert_uint_eq(travellers[i].run.digest, expected);
    }
    for (int i = 0; i < 2; i++) {
        test_scene_release(&owners[i], &casts[i]);
        ck_assert_int_eq(owners[i].heap.held, 0);
    }
}
