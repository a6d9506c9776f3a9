/* Moves an effect through time. */
#include "base/context.h"
#include "particles/effect.h"

static void place_obstacles(running_effect *effect, int32_t end)
{
    const scene_moment *moment = scene_at(effect->scene, end);
    const placement from_world = effect_from_world(effect, moment);
    obstacles_place(&effect->obstacles, moment, &from_world, effect->stepped, end);
}

step_input effect_step_input(running_effect *effect, int32_t end)
{
    step_input input = effect_forces(effect, effect->stepped, end);
    place_obstacles(effect, end);
    input.is_whole = input.length == effect->step;
    input.born_before = schedule_born_by(&effect->births, effect->stepped);
    input.obstacle_count = effect->obstacles.at_end.count;
    input.obstacles = effect->obstacles.at_end.items;
    for (uint32_t i = 0; effect->rules.returns && i < effect->poses->asset->mesh_count; i++) {
        if (effect->summary.field->bind_positions[i]) {
            surface_pose_set(effect->poses, i, scene_at(effect->scene, end));
        }
    }
    return input;
}

static void return_batch(const running_effect *effect, const step_input *input, const batch *part)
{
    float points[BATCH_PARTICLES][3];
    effect_pose_points(effect, effect->poses, part, points, NULL);
    float homes[3 * BATCH_PARTICLES] = {0};
    for (uint32_t number = part->range.first; number < part->range.end; number++) {
        v3_store(&homes[number - part->base], BATCH_PARTICLES,
                 v3_splat(points[number - part->range.first]));
    }
    KERNEL_PICK(effect->scene->context->isa, fly_home)(input, part, homes);
}

void effect_step_batch(const running_effect *effect, const step_input *input, const batch *part)
{
    const isa_level isa = effect->scene->context->isa;
    if (effect->rules.returns) {
        return_batch(effect, input, part);
    } else if (effect->rules.settings->type == EFFECT_CONFETTI) {
        KERNEL_PICK(isa, fly_confetti)(input, part);
    } else {
        KERNEL_PICK(isa, fly_spheres)(input, part);
    }
    if (input->has_flow && !effect->rules.returns) {
        KERNEL_PICK(isa, drift_with_flow)(input, part);
    }
    if (input->obstacle_count) {
        KERNEL_PICK(isa, collide_with_obstacles)(input, part);
    }
}

typedef struct step_job {
    const running_effect *effect;
    uint32_t count;
    step_input inputs[STEPS_AT_ONCE];
} step_job;

static void step_in_place(void *data, batch *part, uint32_t task)
{
    (void)task;
    const step_job *job = data;
    const uint32_t fetch_first = part->fetch_first;
    batch_room before;
    /* Each step prefetches a share of the next span, so that none of them waits for memory. */
    part->fetch_count = BATCH_PARTICLES / job->count;
    for (uint32_t step = 0; step < job->count; step++) {
        const step_input *input = &job->inputs[step];
        const bool looks_back = input->has_flow || input->obstacle_count;
        part->before = looks_back ? batch_copy_state(part, &before) : part->state;
        part->fetch_first = fetch_first + step * BATCH_PARTICLES / job->count;
        effect_step_batch(job->effect, input, part);
    }
}

static void launch_until(running_effect *effect, int32_t tick)
{
    const uint32_t due = schedule_born_by(&effect->births, tick);
    while (effect->born < due) {
        effect_launch_next(effect, tick);
    }
}

static bool is_watched(const running_effect *effect)
{
    return effect->logs[EVENT_DEATH].items || effect->logs[EVENT_COLLISION].items;
}

/* Whether a batch can take the next step straight after the last. A birth may take the slot of a
 * particle that has died, and the rest keep one step's worth of data. */
static bool has_plain_step(const running_effect *effect, const step_input *last, int32_t tick)
{
    const bool stands_alone = effect->rules.is_liquid || effect->rules.returns ||
                              is_watched(effect) || last->attractor_count || last->vortex_count;
    return !stands_alone && tick - effect->stepped >= effect->step &&
           schedule_born_by(&effect->births, effect->stepped + effect->step) == effect->born;
}

/* One step costs more in memory traffic than in arithmetic, so each batch takes several. */
static void take_steps(running_effect *effect, int32_t tick)
{
    fln_context *context = effect->scene->context;
    launch_until(effect, effect->stepped + effect->step);
    const particle_range older = effect_range_at(effect, effect->stepped);
    const particle_range range = {older.first, effect->born};
    step_job job;
    job.effect = effect;
    job.count = 0;
    do {
        job.inputs[job.count++] = effect_step_input(effect, effect->stepped + effect->step);
        obstacles_next_step(&effect->obstacles);
        effect->stepped += effect->step;
    } while (job.count < STEPS_AT_ONCE && has_plain_step(effect, job.inputs, tick));
    if (effect->rules.is_liquid) {
        liquid_push(&effect->liquid, context, &effect->particles, older, job.inputs);
    }
    pool_run(context, &effect->particles, range, step_in_place, &job);
    if (is_watched(effect)) {
        const placement space = effect_space_at(effect, scene_at(effect->scene, effect->stepped));
        events_note(&(event_search){job.inputs, effect->life, space, effect->logs},
                    &effect->particles, range);
    }
}

uint32_t effect_count_born(running_effect *effect, int32_t until)
{
    if (effect->parent) {
        effect_advance(effect->parent, until);
        const event_log *log = &effect->parent->logs[effect->rules.settings->born_from.on];
        effect->births.count = log->count * effect->births.each;
    }
    return schedule_born_by(&effect->births, until);
}

void effect_advance(running_effect *effect, int32_t tick)
{
    if (tick < effect->now) {
        effect_reset(effect);
    }
    effect_count_born(effect, tick);
    if (!effect->started) {
        place_obstacles(effect, 0);
        obstacles_next_step(&effect->obstacles);
        effect->started = true;
    }
    while (tick - effect->stepped >= effect->step) {
        take_steps(effect, tick);
    }
    launch_until(effect, tick);
    effect->now = tick;
}
