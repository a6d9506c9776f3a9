/* Directions round an upright axis, as 64 sectors that start dead ahead and run to the left. */
#pragma once

#include "geometry/float3.h"
#include "model/transform.h"

enum { SECTOR_COUNT = 64 };

/* A bit for each sector. */
typedef uint64_t sector_set;

/* From 0 to SECTOR_COUNT. */
static inline float bearing_of(float3 point, float3 axis)
{
    const float turns = atan2f(point[0] - axis[0], point[2] - axis[2]) / (2 * GLM_PIf);
    return (turns < 0 ? turns + 1 : turns) * SECTOR_COUNT;
}

/* Level, and of unit length. */
static inline float3 bearing_direction(float bearing)
{
    const float angle = bearing * (2 * GLM_PIf / SECTOR_COUNT);
    return (float3){sinf(angle), 0, cosf(angle)};
}

/* The shorter way from one bearing to another; to the left is positive. */
static inline float bearing_offset(float from, float to)
{
    return to - from - SECTOR_COUNT * roundf((to - from) / SECTOR_COUNT);
}

static inline int sector_of(float3 point, float3 axis)
{
    return (int)bearing_of(point, axis) % SECTOR_COUNT;
}

static inline bool sectors_have(sector_set set, int sector)
{
    return set >> (sector % SECTOR_COUNT) & 1;
}

/* Those on the shorter way between two sectors, with both. */
static inline sector_set sectors_between(int a, int b)
{
    const int ahead = (b - a + SECTOR_COUNT) % SECTOR_COUNT;
    const int first = ahead <= SECTOR_COUNT / 2 ? a : b;
    const int steps = ahead <= SECTOR_COUNT / 2 ? ahead : SECTOR_COUNT - ahead;
    const sector_set run = ((sector_set)2 << steps) - 1;
    return run << first | (first ? run >> (SECTOR_COUNT - first) : 0);
}

static inline float sectors_share(sector_set set)
{
    return (float)__builtin_popcountll(set) / SECTOR_COUNT;
}

/* The length of the run of sectors that starts at `first`; 0 if none starts there. A full set has
 * no start. */
static inline int sectors_run_at(sector_set set, int first)
{
    int length = 0;
    while (!sectors_have(set, first + SECTOR_COUNT - 1) && sectors_have(set, first + length)) {
        length++;
    }
    return length;
}
