/* The plugin really leaves the process when it is closed, and leaves nothing behind. */
#include "abi/tour.h"

#include <dirent.h>
#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <time.h>

#define PLUGIN BUILD_FOLDER "/lib/libflounce.so"

enum { ROUNDS = 100 };

static int entries_in(const char *folder)
{
    DIR *listing = opendir(folder);
    ck_assert_ptr_nonnull(listing);
    int count = 0;
    while (readdir(listing)) {
        count++;
    }
    closedir(listing);
    return count;
}

/* A thread that has been joined may be listed for a moment longer. */
static void wait_for_threads(int count)
{
    for (int tries = 0; entries_in("/proc/self/task") > count; tries++) {
        ck_assert_msg(tries < 1000, "a thread is left");
        nanosleep(&(struct timespec){0, 10000000}, NULL);
    }
}

typedef struct series {
    const char *folder;
    int rounds;
} series;

static void *open_use_and_close(void *data)
{
    const series *plan = data;
    for (int round = 0; round < plan->rounds; round++) {
        fln_api own;
        trial run;
        ASSERT_OK(fln_api_open(PLUGIN, &own, &test_error));
        trial_begin(&run, &own, plan->folder, FAULT_NONE);
        tour(&run, &tour_legs[round % LEG_COUNT], 1, 3);
        fln_api_close(&own);
        ck_assert_ptr_null(dlopen(PLUGIN, RTLD_NOW | RTLD_NOLOAD));
    }
    return NULL;
}

/* The freed blocks that a thread keeps at hand count as in use until it ends. */
static size_t bytes_in_use_after(const char *folder, int rounds)
{
    pthread_t thread;
    series plan = {folder, rounds};
    ck_assert_int_eq(pthread_create(&thread, NULL, open_use_and_close, &plan), 0);
    pthread_join(thread, NULL);
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

TEST(test_a_hundred_rounds_leave_no_memory_thread_or_descriptor)
{
    enum { SMALLEST_BLOCK = 32 };
    const char *folder = scratch_path(".");
    mallopt(M_ARENA_MAX, 1);
    api.context->release(test_context);
    test_context = NULL;
    fln_api_close(&api);
    const size_t bytes = bytes_in_use_after(folder, 2 * LEG_COUNT);
    const int descriptors = entries_in("/proc/self/fd");
    const int threads = entries_in("/proc/self/task");
    ck_assert_uint_lt(bytes_in_use_after(folder, ROUNDS), bytes + (size_t)ROUNDS * SMALLEST_BLOCK);
    ck_assert_int_eq(entries_in("/proc/self/fd"), descriptors);
    wait_for_threads(threads);
    ASSERT_OK(fln_api_open(PLUGIN, &api, &test_error));
}
