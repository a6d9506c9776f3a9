#include "platform/threads.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <unistd.h>

_Static_assert(sizeof(pthread_mutex_t) <= sizeof(mutex) &&
                   sizeof(pthread_cond_t) <= sizeof(condition) &&
                   sizeof(pthread_t) <= sizeof((thread){0}.room),
               "the system's types must fit their room");

uint32_t processor_count(void)
{
#if defined(__linux__)
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return (uint32_t)CPU_COUNT(&allowed);
    }
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (uint32_t)online : 1;
}

uintptr_t thread_identity(void)
{
    return (uintptr_t)pthread_self();
}

/* As Linux gives by default. macOS would give 512 KiB. */
enum { THREAD_STACK_BYTES = 8 << 20 };

static void *run_thread(void *argument)
{
    const thread *self = argument;
    self->work(self->data);
    return NULL;
}

/* A thread inherits the signal mask of the one that starts it. */
bool thread_start(thread *started, void (*work)(void *data), void *data)
{
    *started = (thread){.work = work, .data = data};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES);
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const int code = pthread_create((void *)started->room, &attributes, run_thread, started);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return code == 0;
}

void thread_join(thread *started)
{
    pthread_join(*(pthread_t *)(void *)started->room, NULL);
}

void mutex_init(mutex *lock)
{
    pthread_mutex_init((void *)lock, NULL);
}

void mutex_destroy(mutex *lock)
{
    pthread_mutex_destroy((void *)lock);
}

void mutex_lock(mutex *lock)
{
    pthread_mutex_lock((void *)lock);
}

void mutex_unlock(mutex *lock)
{
    pthread_mutex_unlock((void *)lock);
}

void condition_init(condition *event)
{
    pthread_cond_init((void *)event, NULL);
}

void condition_destroy(condition *event)
{
    pthread_cond_destroy((void *)event);
}

void condition_wait(condition *event, mutex *lock)
{
    pthread_cond_wait((void *)event, (void *)lock);
}

void condition_wake_all(condition *event)
{
    pthread_cond_broadcast((void *)event);
}
