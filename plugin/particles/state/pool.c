#include "particles/state/pool.h"

#include "base/tasks.h"

#include <string.h>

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
    range = aligned_part(range, BATCH_PARTICLES, 0);
    const uint32_t base = range.first / ROW * ROW;
    const uint32_t slot = base % particles->slots;
    float *state = particles->state + block_offset(slot, particles->state_size);
    const uint32_t next = (slot / SPAN_PARTICLES + 1) * SPAN_PARTICLES % particles->slots;
    const float *next_span = particles->state + block_offset(next, particles->state_size);
    return (batch){.range = range,
                   .ahead = next_span + slot % SPAN_PARTICLES,
                   .pace = BATCH_PARTICLES,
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
    batch_function function;
    void *data;
} pool_job;

static void run_task(void *data, uint32_t task, uint32_t worker)
{
    (void)worker;
    const pool_job *job = data;
    particle_range left = pool_task_range(job->range, task);
    while (left.first < left.end) {
        batch part = pool_first_batch(job->particles, left);
        left.first = part.range.end;
        job->function(job->data, &part, task);
    }
}

void pool_run(fln_context *context, const pool *particles, particle_range range,
              batch_function function, void *data)
{
    pool_job job = {particles, range, function, data};
    tasks_run(context, pool_task_count(range), run_task, &job);
}
