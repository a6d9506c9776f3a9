#include "platform/threads.h"

#include <process.h>
#include <string.h>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* As on Linux. The host's own default is often 1 MiB. */
enum { THREAD_STACK_BYTES = 8 << 20 };

_Static_assert(sizeof(SRWLOCK) <= sizeof(mutex) &&
                   sizeof(CONDITION_VARIABLE) <= sizeof(condition) &&
                   sizeof(HANDLE) <= sizeof((thread){0}.room),
               "the system's types must fit their room");

/* The masks are 0 for a process that spans several groups of 64 processors. */
uint32_t processor_count(void)
{
    DWORD_PTR allowed = 0;
    DWORD_PTR present = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present);
    return allowed ? (uint32_t)__builtin_popcountll(allowed)
                   : GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

uintptr_t thread_identity(void)
{
    return GetCurrentThreadId();
}

static unsigned __stdcall run_thread(void *argument)
{
    const thread *self = argument;
    self->work(self->data);
    return 0;
}

bool thread_start(thread *started, void (*work)(void *data), void *data)
{
    *started = (thread){.work = work, .data = data};
    const uintptr_t handle = _beginthreadex(NULL, THREAD_STACK_BYTES, run_thread, started,
                                            STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    memcpy(started->room, &handle, sizeof handle);
    return handle != 0;
}

void thread_join(thread *started)
{
    HANDLE handle = NULL;
    memcpy(&handle, started->room, sizeof handle);
    WaitForSingleObject(handle, INFINITE);
    CloseHandle(handle);
}

void mutex_init(mutex *lock)
{
    InitializeSRWLock((void *)lock);
}

void mutex_destroy(mutex *lock)
{
    (void)lock;
}

void mutex_lock(mutex *lock)
{
    AcquireSRWLockExclusive((void *)lock);
}

void mutex_unlock(mutex *lock)
{
    ReleaseSRWLockExclusive((void *)lock);
}

void condition_init(condition *event)
{
    InitializeConditionVariable((void *)event);
}

void condition_destroy(condition *event)
{
    (void)event;
}

void condition_wait(condition *event, mutex *lock)
{
    SleepConditionVariableSRW((void *)event, (void *)lock, INFINITE, 0);
}

void condition_wake_all(condition *event)
{
    WakeAllConditionVariable((void *)event);
}
