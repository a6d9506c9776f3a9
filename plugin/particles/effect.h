/* One running effect. Each keeps its own clock, and depends only on the effect that it is born
 * from. */
#pragma once

#include "particles/events.h"
#include "particles/influences.h"
#include "particles/liquid/liquid.h"
#include "particles/obstacles.h"
#include "particles/surface/births.h"
#include "particles/surface/posing.h"
#include "particles/system.h"

typedef struct running_effect {
    effect_summary summary;
    effect_rules rules;
    scene_view *scene;
    int32_t bone;
    int64_t life;                  /* in ticks; longer than any time for one that lives for ever */
    int32_t step;                  /* in ticks */
    schedule births;               /* a child's grows with its parent's events */
    struct running_effect *parent; /* may be NULL */
    event_log logs[EVENT_KIND_COUNT];
    surface_births surface;
    surface_pose poses[2]; /* of a dissolve: at a birth, and just before it */
    effect_obstacles obstacles;
    effect_influences influences;
    liquid_solver liquid;
    pool particles;
    uint32_t *task_places; /* where each task of a read writes next */

    bool started;
    int32_t stepped; /* the tick that the pool's state is at */
    int32_t now;
    uint32_t born; /* by `now`; those born since `stepped` hold their state at birth */
} running_effect;

typedef struct effect_plan {
    scene_view *scene;
    const skin_cover *cover; /* need not be measured until the first step */
    uint32_t index;          /* in the recipe */
    running_effect *parent;  /* created already, or NULL */
} effect_plan;

/* The first id is left for the caller to set. */
bool effect_create(running_effect *effect, arena *memory, const effect_plan *plan,
                   const fln_progress *progress, fln_error *error);
void effect_reset(running_effect *effect);
/* Plays again from the start if `tick` is past. */
void effect_advance(running_effect *effect, int32_t tick);

/* A bound on the births after one tick and up to another. Nothing is played. */
uint32_t effect_most_born(const running_effect *effect, int64_t after, int64_t until);
/* The exact births up to a tick. It plays the parent to there, and brings `births` up to date. */
uint32_t effect_count_born(running_effect *effect, int32_t until);

/* From the effect's space to the world. */
placement effect_space_at(const running_effect *effect, const scene_moment *moment);
placement effect_from_world(const running_effect *effect, const scene_moment *moment);

/* The particles that may be alive at `tick`. If lives vary, some of them are dead. */
particle_range effect_range_at(const running_effect *effect, int64_t tick);

/* The forces and flows between two ticks. They last until the next call. */
step_input effect_forces(running_effect *effect, int32_t start, int32_t end);
/* All inputs for the step from `stepped` to the tick `end`; and that step on one batch. */
step_input effect_step_input(running_effect *effect, int32_t end);
void effect_step_batch(const running_effect *effect, const step_input *input, const batch *part);

/* Finds the surface points of a dissolve's batch, in component space. Each array has room for
 * BATCH_PARTICLES, from the start of the batch's range on. `normals` may be NULL. */
void effect_pose_points(const running_effect *effect, const surface_pose *pose, const batch *part,
                        float (*positions)[3], float (*normals)[3]);

/* Emits the next particles that share a pose, up to the tick `until`. Empty if there are none. */
particle_range effect_launch_next(running_effect *effect, int32_t until);

uint32_t effect_count_living(running_effect *effect);
void effect_read(running_effect *effect, particle_arrays *arrays);
void effect_read_births(running_effect *effect, int32_t until, particle_arrays *arrays);
