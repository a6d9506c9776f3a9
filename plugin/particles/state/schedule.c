#include "particles/state/schedule.h"

int64_t schedule_birth(const schedule *births, uint32_t particle)
{
    if (births->ticks) {
        return births->start + births->ticks[particle / births->each];
    }
    return births->start + (particle * births->duration + births->count - 1) / births->count;
}

uint32_t schedule_born_by(const schedule *births, int64_t tick)
{
    uint32_t born = 0;
    uint32_t unborn = births->count;
    while (born < unborn) {
        const uint32_t middle = born + (unborn - born) / 2;
        if (schedule_birth(births, middle) <= tick) {
            born = middle + 1;
        } else {
            unborn = middle;
        }
    }
    return born;
}

uint32_t schedule_most_within(const schedule *births, int64_t window)
{
    if (!births->ticks) {
        return schedule_born_by(births, births->start + window + 1);
    }
    uint32_t most = 0;
    for (uint32_t last = 0; last < births->count / births->each; last++) {
        most += births->ticks[last] - births->ticks[last - most] <= window;
    }
    return most * births->each;
}
