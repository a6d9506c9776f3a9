#include "particles/state/pool.h"

#include "base/context.h"
#include "base/tasks.h"

#include <string.h>

/* A thread takes a run of neighbouring tasks, since it can prefetch only within its own run. */
enum { RUNS_PER_THREAD = 16 };

void pool_allocate(arena *memory, pool *particles, uint32_t capacity)
{
    /* With a spare batch, the oldest and the newest particles never share a block. */
    particles->slots = ((capacity + BATCH_PARTICLES) / SPAN_PARTICLES + 1) * SPAN_PARTICLES;
    const size_t blocks = particles->slots / ROW;
    particles->state = ARENA_NEW(memory, float, blocks * particles->state_size);
    particles->birth_data = ARENA_NEW(memory, float, blocks * particles->birth_data_size);
}

uint32_t pool_task_count(particle_range range)
{
    if (range.first >= range.end) {
        return 0;
    }
    return (range.end - 1) / TASK_PARTICLES - range.first / TASK_PARTICLES + 1;
}

/* The part of `range` that lies in its `index`th aligned run of `size` particles. */
static particle_range aligned_part(particle_range range, uint32_t size, uint32_t index)
{
    const uint32_t first = (range.first / size + index) * size;
    return (particle_range){first > range.first ? first : range.first,
                            first + size < range.end ? first + size : range.end};
}

particle_range pool_task_range(particle_range range, uint32_t task)
{
    return aligned_part(range, TASK_PARTICLES, task);
}

float *batch_copy_state(const batch *part, batch_room *room)
{
    return memcpy(room->values, part->state,
                  block_offset(part->slots, part->state_size) * sizeof *room->values);
}

batch pool_first_batch(const pool *particles, particle_range range)
{
    /* What follows the range may be another thread's, and fetching it would slow that one down. */
    const bool goes_on = aligned_part(range, SPAN_PARTICLES, 0).end < range.end;
    range = aligned_part(range, BATCH_PARTICLES, 0);
    const uint32_t base = range.first / ROW * ROW;
    const uint32_t slot = base % particles->slots;
    float *state = particles->state + block_offset(slot, particles->state_size);
    const uint32_t next = (slot / SPAN_PARTICLES + goes_on) * SPAN_PARTICLES % particles->slots;
    return (batch){.range = range,
                   .next_span = particles->state + block_offset(next, particles->state_size),
                   .fetch_first = slot % SPAN_PARTICLES,
                   .fetch_count = BATCH_PARTICLES,
                   .base = base,
                   .slots = (uint32_t)padded_to_lanes(range.end - base),
                   .state_size = particles->state_size,
                   .birth_data_size = particles->birth_data_size,
                   .before = state,
                   .state = state,
                   .birth_data =
                       particles->birth_data + block_offset(slot, particles->birth_data_size)};
}

typedef struct pool_job {
    const pool *particles;
    particle_range range;
    uint32_t run_count;
    batch_function function;
    void *data;
} pool_job;

static void run_tasks(void *data, uint32_t run, uint32_t worker)
{
    (void)worker;
    const pool_job *job = data;
    const uint64_t tasks = pool_task_count(job->range);
    const uint32_t first = (uint32_t)(run * tasks / job->run_count);
    const uint32_t end = (uint32_t)((run + 1) * tasks / job->run_count);
    particle_range left = {pool_task_range(job->range, first).first,
                           pool_task_range(job->range, end - 1).end};
    while (left.first < left.end) {
        batch part = pool_first_batch(job->particles, left);
        const uint32_t task = left.first / TASK_PARTICLES - job->range.first / TASK_PARTICLES;
        left.first = part.range.end;
        job->function(job->data, &part, task);
    }
}

void pool_run(fln_context *context, const pool *particles, particle_range range,
              batch_function function, void *data)
{
    const uint32_t tasks = pool_task_count(range);
    const uint32_t most_runs = context->threads > 1 ? context->threads * RUNS_PER_THREAD : 1;
    pool_job job = {particles, range, tasks < most_runs ? tasks : most_runs, function, data};
    tasks_run(context, job.run_count, run_tasks, &job);
}
