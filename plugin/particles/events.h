/* The deaths and first collisions of an effect's particles, from which other effects are born. */
#pragma once

#include "particles/kernels/kernels.h"

/* In world space. */
typedef struct event {
    float position[3];
    float velocity[3];
    float normal[3]; /* of a collision */
    float color[3];
} event;

/* In order of time, and then of id. Each particle has at most one. */
typedef struct event_log {
    uint32_t count;
    event *items;   /* NULL if no effect is born from these */
    int32_t *ticks; /* the end of the step that each happened in */
} event_log;

/* A failure sets `memory->failed`. */
event_log event_log_create(arena *memory, uint32_t particle_count);

/* A step that has just been taken. */
typedef struct event_search {
    const step_input *step;
    int64_t longest_life; /* in ticks */
    placement to_world;
    event_log *logs; /* one for each particle_event */
} event_search;

/* `range` has all that were alive at any time in the step. */
void events_note(const event_search *search, const pool *particles, particle_range range);
