#include "base/context.h"
#include "base/tasks.h"
#include "particles/liquid/passes.h"
#include "particles/state/clock.h"

#include <math.h>

/* In m/s²: the strongest pull between two particles at a `cohesion` of 1. */
#define FULL_TENSION 30.0F
/* In reaches a step squared. More would crush the liquid. */
#define MOST_TENSION 0.025F
/* The share of the difference from a neighbour's velocity that a step takes away, for each unit of
 * weight. The least damps the solver's own noise, and the most is still stable. */
#define LEAST_VISCOSITY 0.01F
#define MOST_VISCOSITY 0.3F
#define FAR_AWAY 1e15F

enum { FEWEST_CELLS = 1024 };

int32_t liquid_step_ticks(float size)
{
    return STEP_TICKS / (size >= 0.008F ? 4 : size >= 0.002F ? 8 : 16);
}

liquid_solver liquid_create(arena *memory, uint32_t capacity)
{
    uint32_t cells = FEWEST_CELLS;
    while (cells < capacity) {
        cells *= 2;
    }
    /* Whole vectors may be read and written at both ends. */
    const size_t room = padded_to_lanes(capacity) + 2 * (size_t)MAX_LANES;
    /* The strides are those of Roberts's sequence, which keeps the nine rows about a cell far
     * apart. */
    return (liquid_solver){.cells = {cells - 1, (uint32_t)(cells * 0.7548776662) | 1,
                                     (uint32_t)(cells * 0.5698402910) | 1},
                           .cell_starts = ARENA_NEW(memory, uint32_t, cells + 3),
                           .keys = ARENA_NEW(memory, uint32_t, room),
                           .offsets = ARENA_NEW(memory, uint32_t, room),
                           .axes = {ARENA_NEW(memory, float, room), ARENA_NEW(memory, float, room),
                                    ARENA_NEW(memory, float, room)},
                           .places = arena_allocate(memory, room, sizeof(float[4])),
                           .motions = arena_allocate(memory, room, sizeof(float[4])),
                           .neighbors =
                               arena_reserve(memory, room * NEIGHBOR_ROOM, sizeof(uint32_t)),
                           .neighbor_counts = ARENA_NEW(memory, uint8_t, room)};
}

typedef struct liquid_job {
    isa_level isa;
    liquid_pass pass;
} liquid_job;

static void find_cells(void *data, batch *part, uint32_t task)
{
    (void)task;
    const liquid_job *job = data;
    KERNEL_PICK(job->isa, liquid_find_cells)(&job->pass, part);
}

/* A counting sort, which keeps the order of birth within a cell. The dead go last. */
static void sort_by_cell(const liquid_pass *pass, const pool *particles, particle_range range)
{
    liquid_solver *solver = pass->solver;
    const uint32_t dead = solver->cells.mask + 1;
    const uint32_t *keys = solver->keys + (range.first - pass->first);
    const uint32_t count = range.end - range.first;
    uint32_t *starts = solver->cell_starts;
    memset(starts, 0, (dead + 3) * sizeof *starts);
    for (uint32_t i = 0; i < count; i++) {
        starts[keys[i] + 2]++;
    }
    for (uint32_t key = 2, sum = 0; key < dead + 2; key++) {
        starts[key] = sum += starts[key];
    }
    for (uint32_t i = 0, slot = range.first % particles->slots; i < count; i++) {
        solver->offsets[starts[keys[i] + 1]++] =
            (uint32_t)block_offset(slot, particles->state_size);
        slot = slot + 1 < particles->slots ? slot + 1 : 0;
    }
    solver->count = starts[dead];
}

static particle_range run_of(const liquid_job *job, uint32_t task)
{
    const uint32_t end = (task + 1) * LIQUID_TASK_PARTICLES;
    const uint32_t count = job->pass.solver->count;
    return (particle_range){task * LIQUID_TASK_PARTICLES, end < count ? end : count};
}

static void gather(void *data, uint32_t task, uint32_t worker)
{
    (void)worker;
    const liquid_job *job = data;
    const liquid_pass pass = job->pass;
    const liquid_solver solver = *pass.solver;
    const particle_range run = run_of(job, task);
    for (uint32_t i = run.first; i < run.end; i++) {
        const float *state = pass.state + solver.offsets[i];
        const vvec3 place = liquid_place(&pass, state);
        solver.axes[0][i] = place.x;
        solver.axes[1][i] = place.y;
        solver.axes[2][i] = place.z;
        v3_store(solver.places[i], 1, place);
        solver.places[i][3] = pass.step->obstacle_count ? state[STATE_WALLS] : 0;
        v3_store(solver.motions[i], 1,
                 v3_scale(v3_load(state + STATE_VELOCITY, ROW), pass.per_speed));
    }
}

static void find_pressures(void *data, uint32_t task, uint32_t worker)
{
    (void)worker;
    const liquid_job *job = data;
    KERNEL_PICK(job->isa, liquid_find_pressures)(&job->pass, run_of(job, task));
}

static void change_velocities(void *data, uint32_t task, uint32_t worker)
{
    (void)worker;
    const liquid_job *job = data;
    KERNEL_PICK(job->isa, liquid_change_velocities)(&job->pass, run_of(job, task));
}

void liquid_push(liquid_solver *solver, fln_context *context, const pool *particles,
                 particle_range range, const step_input *step)
{
    if (range.first >= range.end) {
        return;
    }
    const effect_settings *settings = step->rules->settings;
    const float seconds = (float)step->length * TICK_SECONDS;
    const float per_metre =
        1 / fmaxf(LIQUID_REACH * step->rules->size.value * step->size_scale, 1e-6F);
    const float tension =
        settings->cohesion *
        fminf(FULL_TENSION * step->size_scale * seconds * seconds * per_metre, MOST_TENSION);
    liquid_job job = {context->isa,
                      {.solver = solver,
                       .step = step,
                       .state = particles->state,
                       .first = range.first / ROW * ROW,
                       .per_metre = per_metre,
                       .per_speed = per_metre * seconds,
                       .tension = tension,
                       .viscosity = vmix(LEAST_VISCOSITY, MOST_VISCOSITY, settings->viscosity)}};
    pool_run(context, particles, range, find_cells, &job);
    sort_by_cell(&job.pass, particles, range);
    v3_store(solver->places[solver->count], 1, (vvec3){FAR_AWAY, 0, 0});
    memset(solver->motions[solver->count], 0, sizeof *solver->motions);
    const uint32_t tasks = (solver->count + LIQUID_TASK_PARTICLES - 1) / LIQUID_TASK_PARTICLES;
    tasks_run(context, tasks, gather, &job);
    tasks_run(context, tasks, find_pressures, &job);
    tasks_run(context, tasks, change_velocities, &job);
}
