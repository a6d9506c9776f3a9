/* Moves an effect through time. */
#include "base/context.h"
#include "model/wind.h"
#include "particles/effect.h"
#include "particles/flow.h"

static void set_forces(step_input *input, const scene_view *scene, const scene_moment *moment,
                       const placement *from_world, double time)
{
    const effect_settings *settings = input->rules->settings;
    float shared[3];
    wind_velocity(&scene->recipe->settings.wind, time, 0, shared);
    const vvec3 wind =
        v3_add(v3_add(v3_splat(shared), v3_splat(settings->wind)), v3_splat(moment->wind));
    v3_store(input->wind, 1, placed_vector(from_world, wind));
    v3_store(input->gravity, 1, placed_vector(from_world, v3_splat(settings->gravity)));
    v3_store(input->force, 1, placed_vector(from_world, v3_splat(settings->force)));
    input->has_force = v3_length(v3_splat(settings->force)) > 0;
}

static placement place_obstacles(running_effect *effect, const scene_moment *moment, int32_t length)
{
    const placement space = effect_space_at(effect, moment);
    const placement from_world = placement_inverse(&space);
    obstacles_place(&effect->obstacles, moment, &from_world, (float)length * TICK_SECONDS);
    return from_world;
}

step_input effect_step_input(running_effect *effect, int32_t end)
{
    const effect_settings *settings = effect->rules.settings;
    const scene_moment *moment = scene_at(effect->scene, end);
    const placement from_world = place_obstacles(effect, moment, end - effect->stepped);
    step_input input = {
        .rules = &effect->rules,
        .length = end - effect->stepped,
        .end = end,
        .born_before = schedule_born_by(&effect->births, effect->stepped),
        .size_scale = moment_placement(moment, FLN_NONE).scale * from_world.scale,
        .has_flow = has_flow(settings),
        .obstacle_count = effect->obstacles.at_end.count,
        .obstacles = effect->obstacles.at_end.items,
    };
    const double start = seconds_from_ticks(effect->stepped);
    const double midway = (start + seconds_from_ticks(end)) / 2;
    set_forces(&input, effect->scene, moment, &from_world, midway);
    input.flow_at_start = flow_at(settings, start);
    input.flow_midway = flow_at(settings, midway);
    return input;
}

void effect_step_batch(isa_level isa, const step_input *input, const batch *part)
{
    if (input->rules->settings->type == EFFECT_CONFETTI) {
        KERNEL_PICK(isa, fly_confetti)(input, part);
    } else {
        KERNEL_PICK(isa, fly_spheres)(input, part);
    }
    if (input->has_flow) {
        KERNEL_PICK(isa, drift_with_flow)(input, part);
    }
    if (input->obstacle_count) {
        KERNEL_PICK(isa, collide_with_obstacles)(input, part);
    }
}

typedef struct step_job {
    isa_level isa;
    uint32_t count;
    step_input inputs[STEPS_AT_ONCE];
} step_job;

static void step_in_place(void *data, batch *part, uint32_t task)
{
    (void)task;
    const step_job *job = data;
    const float *ahead = part->ahead;
    batch_room before;
    /* Each step prefetches a share of the next span, so that none of them waits for memory. */
    part->pace = BATCH_PARTICLES / job->count;
    for (uint32_t step = 0; step < job->count; step++) {
        const step_input *input = &job->inputs[step];
        const bool looks_back = input->has_flow || input->obstacle_count;
        part->before = looks_back ? batch_copy_state(part, &before) : part->state;
        part->ahead = ahead + step * BATCH_PARTICLES / job->count;
        effect_step_batch(job->isa, input, part);
    }
}

static void launch_until(running_effect *effect, int32_t tick)
{
    const uint32_t due = schedule_born_by(&effect->births, tick);
    while (effect->born < due) {
        effect_launch_next(effect, tick);
    }
}

/* A birth ends a run of steps, because it may take the slot of a particle that has died. */
static bool has_plain_step(const running_effect *effect, int32_t tick)
{
    return tick - effect->stepped >= STEP_TICKS &&
           schedule_born_by(&effect->births, effect->stepped + STEP_TICKS) == effect->born;
}

/* One step costs more in memory traffic than in arithmetic, so each batch takes several. */
static void take_steps(running_effect *effect, int32_t tick)
{
    launch_until(effect, effect->stepped + STEP_TICKS);
    const particle_range range = effect_range_at(effect, effect->stepped + STEP_TICKS);
    fln_context *context = effect->scene->context;
    step_job job;
    job.isa = context->isa;
    job.count = 0;
    do {
        job.inputs[job.count++] = effect_step_input(effect, effect->stepped + STEP_TICKS);
        obstacles_next_step(&effect->obstacles);
        effect->stepped += STEP_TICKS;
    } while (job.count < STEPS_AT_ONCE && has_plain_step(effect, tick));
    pool_run(context, &effect->particles, range, step_in_place, &job);
}

void effect_advance(running_effect *effect, int32_t tick)
{
    if (!effect->started) {
        place_obstacles(effect, scene_at(effect->scene, 0), 0);
        obstacles_next_step(&effect->obstacles);
        effect->started = true;
    }
    while (tick - effect->stepped >= STEP_TICKS) {
        take_steps(effect, tick);
    }
    launch_until(effect, tick);
    effect->now = tick;
}
