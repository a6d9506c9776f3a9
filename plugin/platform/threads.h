/* Threads, mutexes and condition variables. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Storage for the system's own types. They must not move once initialised. */
typedef struct mutex {
    _Alignas(8) char room[64];
} mutex;

typedef struct condition {
    _Alignas(8) char room[64];
} condition;

typedef struct thread {
    _Alignas(8) char room[8];
    void (*work)(void *data);
    void *data;
} thread;

/* The number of processors that this process may run on. */
uint32_t processor_count(void);
/* A value that no other running thread has. */
uintptr_t thread_identity(void);

/* The host's signals never go to the new thread. False if the system refuses one. */
bool thread_start(thread *started, void (*work)(void *data), void *data);
void thread_join(thread *started);

void mutex_init(mutex *lock);
void mutex_destroy(mutex *lock);
void mutex_lock(mutex *lock);
void mutex_unlock(mutex *lock);

void condition_init(condition *event);
void condition_destroy(condition *event);
/* May wake spuriously. */
void condition_wait(condition *event, mutex *lock);
void condition_wake_all(condition *event);
