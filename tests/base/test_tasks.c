#include "support/test.h"

#include "base/tasks.h"

#include <stdatomic.h>

enum { TASKS = 500, THREADS = 4 };

typedef struct tally {
    fln_context *context;
    atomic_int runs[TASKS];
    atomic_int busy[THREADS];
    atomic_int clashes;
} tally;

static void count_run(void *data, uint32_t index, uint32_t worker)
{
    tally *counts = data;
    if (worker >= THREADS || counts->busy[worker]++ != 0) {
        counts->clashes++;
        return;
    }
    counts->runs[index]++;
    counts->busy[worker]--;
}

static void assert_each_ran(tally *counts, int times)
{
    ck_assert_int_eq(counts->clashes, 0);
    for (int i = 0; i < TASKS; i++) {
        ck_assert_int_eq(counts->runs[i], times);
    }
}

TEST_EACH(test_each_task_runs_once_with_a_worker_of_its_own, THREADS)
{
    tally counts = {test_context_with(NULL, (uint32_t)_i + 1)};
    for (int round = 0; round < 200; round++) {
        tasks_run(counts.context, TASKS, count_run, &counts);
    }
    assert_each_ran(&counts, 200);
    api.context->release(counts.context);
}

static void run_inner_tasks(void *data, uint32_t index, uint32_t worker)
{
    (void)worker;
    tally *counts = (tally *)data + index;
    tasks_run(counts->context, TASKS, count_run, counts);
}

TEST(test_a_task_may_run_tasks)
{
    fln_context *context = test_context_with(NULL, THREADS);
    tally counts[3] = {{context}, {context}, {context}};
    tasks_run(context, 3, run_inner_tasks, counts);
    for (int i = 0; i < 3; i++) {
        assert_each_ran(&counts[i], 1);
    }
    api.context->release(context);
}

static void run_backwards(void *user, uint32_t count, fln_task task, void *data)
{
    ++*(int *)user;
    while (count-- > 0) {
        task(data, count);
    }
}

TEST(test_the_hosts_parallel_for_does_the_work)
{
    int calls = 0;
    const fln_context_desc desc = {sizeof desc, THREADS, .user = &calls,
                                   .parallel_for = run_backwards};
    tally counts = {0};
    ASSERT_OK(api.context->create(&desc, &counts.context, &test_error));
    tasks_run(counts.context, TASKS, count_run, &counts);
    ck_assert_int_eq(calls, 1);
    assert_each_ran(&counts, 1);
    api.context->release(counts.context);
}
