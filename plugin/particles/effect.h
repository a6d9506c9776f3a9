/* One running effect. Effects are independent, so each keeps its own clock. */
#pragma once

#include "particles/obstacles.h"
#include "particles/surface/births.h"
#include "particles/surface/posing.h"
#include "particles/system.h"

typedef struct running_effect {
    effect_summary summary;
    effect_rules rules;
    scene_view *scene;
    int32_t bone;
    int64_t life; /* in ticks; longer than any time for one that lives for ever */
    schedule births;
    surface_births surface;
    surface_pose poses[2]; /* of a dissolve: at a birth, and just before it */
    effect_obstacles obstacles;
    pool particles;
    uint32_t *task_places; /* where each task of a read writes next */

    bool started;
    int32_t stepped; /* the tick that the pool's state is at */
    int32_t now;
    uint32_t born; /* by `now`; those born since `stepped` hold their state at birth */
} running_effect;

bool effect_create(running_effect *effect, arena *memory, scene_view *scene, uint32_t index,
                   uint32_t first_id, const fln_progress *progress, fln_error *error);
void effect_reset(running_effect *effect);
void effect_advance(running_effect *effect, int32_t tick);

/* From the effect's space to the world. */
placement effect_space_at(const running_effect *effect, const scene_moment *moment);

/* The particles that may be alive at `tick`. If lives vary, some of them are dead. */
particle_range effect_range_at(const running_effect *effect, int64_t tick);

/* The inputs for the step from `stepped` to the tick `end`; and that step on one batch. */
step_input effect_step_input(running_effect *effect, int32_t end);
void effect_step_batch(isa_level isa, const step_input *input, const batch *part);

/* Emits the next particles that share a pose, up to the tick `until`. Empty if there are none. */
particle_range effect_launch_next(running_effect *effect, int32_t until);

uint32_t effect_count_living(running_effect *effect);
void effect_read(running_effect *effect, particle_arrays *arrays);
void effect_read_births(running_effect *effect, int32_t until, particle_arrays *arrays);
