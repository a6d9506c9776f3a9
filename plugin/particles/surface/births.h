/* Where and when a dissolve's particles are born. A point's field value gives the time when the
 * edge reaches it, so all are chosen and sorted first, and a step skins only those that it
 * emits. */
#pragma once

#include "particles/state/scene.h"
#include "particles/state/schedule.h"
#include "particles/surface/points.h"

typedef struct surface_birth {
    surface_point point;
    float color[3];
    float edge;
    int32_t tick;
    int32_t life; /* in ticks, if it flies to the point and dies there */
} surface_birth;

typedef struct surface_births {
    const surface_birth *items; /* by tick, and then by mesh */
    schedule times;
    int32_t spacing; /* every tick is a multiple of it */
} surface_births;

/* If the edge crosses almost no surface, this warns and chooses fewer than the effect's `count`. */
bool surface_births_choose(surface_births *births, arena *memory, const scene_view *scene,
                           const dissolve_field *field, uint32_t seed, const fln_progress *progress,
                           fln_error *error);
