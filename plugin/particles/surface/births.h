/* Where and when a dissolve's particles are born.
 *
 * A point's field value says when the edge reaches it, so all are chosen and sorted beforehand,
 * and a step has to pose only those that it bears. */
#pragma once

#include "particles/state/scene.h"
#include "particles/state/schedule.h"
#include "particles/surface/points.h"

typedef struct surface_birth {
    surface_point point;
    float color[3];
    float edge;
    int32_t tick;
} surface_birth;

typedef struct surface_births {
    const surface_birth *items; /* by tick, and then by mesh */
    schedule times;
    int32_t spacing; /* every tick is a multiple of it */
} surface_births;

/* There are fewer than the effect's `count`, with a warning, if the edge crosses next to nothing.
 */
bool surface_births_choose(surface_births *births, arena *memory, const scene_view *scene,
                           const dissolve_field *field, uint32_t seed, const fln_progress *progress,
                           fln_error *error);
