/* When each of an effect's particles is born. They are numbered in that order. */
#pragma once

#include "particles/state/clock.h"

typedef struct schedule {
    uint32_t count;
    int64_t start; /* births are even over `duration` ticks from here, */
    int64_t duration;
    const int32_t *ticks; /* unless they are listed, also from `start` */
    uint32_t each;        /* the particles that share a listed tick */
} schedule;

int64_t schedule_birth(const schedule *births, uint32_t particle);
/* How many are born at `tick` or before it. */
uint32_t schedule_born_by(const schedule *births, int64_t tick);
/* No run of `window` ticks holds more births than this. */
uint32_t schedule_most_within(const schedule *births, int64_t window);
