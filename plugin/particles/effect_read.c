/* Reads an effect's particles at its present time, without changing them. */
#include "base/context.h"
#include "particles/effect.h"

typedef struct read_job {
    const running_effect *effect;
    isa_level isa;
    read_input input;
    step_input last_part; /* of a step; its length is 0 if there is none */
    bool adds_flow;       /* to the velocity */
    step_input flow;
    uint32_t *task_places;
} read_job;

static read_job job_at(running_effect *effect, int32_t tick, const particle_arrays *arrays)
{
    const scene_moment *moment = scene_at(effect->scene, tick);
    return (read_job){.effect = effect,
                      .isa = effect->scene->context->isa,
                      .input = {.rules = &effect->rules,
                                .now = tick,
                                .to_world = effect_space_at(effect, moment),
                                .size_scale = moment_placement(moment, FLN_NONE).scale,
                                .arrays = arrays},
                      .task_places = effect->task_places};
}

static void count_batch(void *data, batch *part, uint32_t task)
{
    const read_job *job = data;
    uint8_t slots[BATCH_PARTICLES];
    job->task_places[task] += KERNEL_PICK(job->isa, list_living)(&job->input, part, slots);
}

/* Gives each task its first index in the arrays, from `first` on. Returns the last one's end. */
static uint32_t place_tasks(running_effect *effect, read_job *job, particle_range range,
                            uint32_t first)
{
    const uint32_t tasks = pool_task_count(range);
    const bool all_live = job->input.as_born || !effect->rules.lives_vary;
    for (uint32_t task = 0; task < tasks; task++) {
        const particle_range part = pool_task_range(range, task);
        job->task_places[task] = all_live ? part.end - part.first : 0;
    }
    if (!all_live) {
        pool_run(effect->scene->context, &effect->particles, range, count_batch, job);
    }
    for (uint32_t task = 0; task < tasks; task++) {
        const uint32_t count = job->task_places[task];
        job->task_places[task] = first;
        first += count;
    }
    return first;
}

static void read_batch(void *data, batch *part, uint32_t task)
{
    const read_job *job = data;
    batch_room shown;
    if (job->last_part.length > 0) {
        part->state = shown.values;
        effect_step_batch(job->effect, &job->last_part, part);
    } else if (job->adds_flow) {
        part->state = batch_copy_state(part, &shown);
    }
    if (job->adds_flow) {
        KERNEL_PICK(job->isa, add_flow_velocity)(&job->flow, part);
    }
    uint32_t *place = &job->task_places[task];
    *place += KERNEL_PICK(job->isa, read_particles)(&job->input, part, *place);
}

static particle_range present_range(const running_effect *effect)
{
    return effect->started ? effect_range_at(effect, effect->now) : (particle_range){0, 0};
}

uint32_t effect_count_living(running_effect *effect)
{
    read_job job = job_at(effect, effect->now, NULL);
    return place_tasks(effect, &job, present_range(effect), 0);
}

static bool wants_motion(const particle_arrays *arrays)
{
    float *const *values = arrays->values;
    return values[PARTICLE_POSITION] || values[PARTICLE_VELOCITY] || values[PARTICLE_ROTATION] ||
           values[PARTICLE_NORMAL];
}

void effect_read(running_effect *effect, particle_arrays *arrays)
{
    read_job job = job_at(effect, effect->now, arrays);
    if (arrays->values[PARTICLE_VELOCITY] && !effect->rules.returns) {
        job.flow = effect_forces(effect, effect->now, effect->now);
        job.adds_flow = job.flow.has_flow;
    }
    if (effect->now > effect->stepped && wants_motion(arrays)) {
        job.last_part = effect_step_input(effect, effect->now);
    }
    const particle_range range = present_range(effect);
    arrays->count = place_tasks(effect, &job, range, 0);
    pool_run(effect->scene->context, &effect->particles, range, read_batch, &job);
}

void effect_read_births(running_effect *effect, int32_t until, particle_arrays *arrays)
{
    effect_reset(effect);
    arrays->count = effect_count_born(effect, until);
    while (effect->born < arrays->count) {
        const particle_range range = effect_launch_next(effect, until);
        read_job job =
            job_at(effect, (int32_t)schedule_birth(&effect->births, range.first), arrays);
        job.input.as_born = true;
        place_tasks(effect, &job, range, range.first);
        pool_run(effect->scene->context, &effect->particles, range, read_batch, &job);
    }
    effect_reset(effect);
}
