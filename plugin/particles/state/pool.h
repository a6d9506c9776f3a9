/* Where one effect's particles are kept.
 *
 * They are numbered in order of birth and live in a ring, so none is ever moved. A block holds
 * MAX_LANES of them, one row of values after another. */
#pragma once

#include "base/isa.h"
#include "base/memory.h"

enum {
    ROW = MAX_LANES,
    BATCH_PARTICLES = 256, /* few enough to stay in the first-level cache from pass to pass */
    SPAN_PARTICLES = 4 * BATCH_PARTICLES, /* what is prefetched while the one before is stepped */
    TASK_PARTICLES = 16 * BATCH_PARTICLES
};

/* Offsets in a block of state, which steps change. */
enum {
    STATE_POSITION = 0 * ROW,
    STATE_VELOCITY = 3 * ROW,
    SPHERE_STATE = 6 * ROW,
    STATE_WALLS =
        6 * ROW, /* how many colliders a drop touches; one that is only near counts less */
    LIQUID_STATE = 7 * ROW,
    STATE_ROTATION = 6 * ROW,
    STATE_PITCH = 10 * ROW, /* the speeds at which a piece's front and side rise */
    STATE_ROLL = 11 * ROW,
    CONFETTI_STATE = 12 * ROW
};

/* Offsets in the rows that follow those, if an effect notes each particle's first collision. */
enum {
    TOUCH_TICK = 0 * ROW, /* int32_t: the end of the step, or 0 if there has been none */
    TOUCH_POSITION = 1 * ROW,
    TOUCH_NORMAL = 4 * ROW,
    TOUCH_STATE = 7 * ROW,
    LARGEST_STATE = CONFETTI_STATE + TOUCH_STATE
};

/* The STATE_PITCH that marks a piece as lying on a floor. Flight never produces a negative zero. */
#define LYING_PITCH (-0.0F)

/* Offsets in a block of birth data, which never changes afterwards. */
enum {
    BIRTH_TICK = 0 * ROW, /* int32_t ticks */
    EMITTER_BIRTH_DATA = 1 * ROW,
    BIRTH_NORMAL = 1 * ROW,
    BIRTH_COLOR = 4 * ROW,
    BIRTH_EDGE = 7 * ROW,
    SURFACE_BIRTH_DATA = 8 * ROW, /* also of a particle that is born from another */
    BIRTH_LIFE = 8 * ROW,
    BIRTH_THROW = 9 * ROW, /* the velocity that it would leave the surface with */
    RETURN_BIRTH_DATA = 12 * ROW
};

typedef struct particle_range {
    uint32_t first;
    uint32_t end;
} particle_range;

typedef struct pool {
    uint32_t slots;
    uint32_t state_size; /* floats in a block */
    uint32_t birth_data_size;
    float *state;
    float *birth_data;
} pool;

/* Neighbouring blocks. Kernels run over whole blocks, and so over a few unused slots. */
typedef struct batch {
    particle_range range;
    uint32_t base;  /* the number of the particle in the first slot */
    uint32_t slots; /* a multiple of ROW */
    uint32_t state_size;
    uint32_t birth_data_size;
    const float *before; /* the state when the step began */
    float *state;
    float *birth_data;
    /* For batch_fetch_ahead: a span's state, and the run of its slots that this batch fetches. */
    const float *next_span;
    uint32_t fetch_first;
    uint32_t fetch_count;
} batch;

/* Scratch memory for the state of any batch. */
typedef struct batch_room {
    _Alignas(MEMORY_ALIGNMENT) float values[BATCH_PARTICLES / ROW * LARGEST_STATE];
} batch_room;

float *batch_copy_state(const batch *part, batch_room *room);

/* Makes room for any run of `capacity` particles. A failure sets `memory->failed`. */
void pool_allocate(arena *memory, pool *particles, uint32_t capacity);

/* The batch at the start of a range that is not empty. */
batch pool_first_batch(const pool *particles, particle_range range);

/* `task` counts from 0 within the range, and each task's batches come in order. */
typedef void (*batch_function)(void *data, batch *part, uint32_t task);
uint32_t pool_task_count(particle_range range);
particle_range pool_task_range(particle_range range, uint32_t task);
void pool_run(fln_context *context, const pool *particles, particle_range range,
              batch_function function, void *data);

static inline size_t block_offset(uint32_t slot, uint32_t block_size)
{
    return (size_t)(slot / ROW) * block_size + slot % ROW;
}

static inline const float *batch_before(const batch *part, uint32_t slot)
{
    return part->before + block_offset(slot, part->state_size);
}

static inline float *batch_state(const batch *part, uint32_t slot)
{
    return part->state + block_offset(slot, part->state_size);
}

static inline float *batch_birth_data(const batch *part, uint32_t slot)
{
    return part->birth_data + block_offset(slot, part->birth_data_size);
}

/* Prefetches as many cache lines of the next span as there are rows from `first_row` to `end_row`.
 * Called for every slot and all `rows`, it overlaps memory traffic with arithmetic. It reads the
 * span's halves side by side, which on Zen 5 is faster than one stream or a dozen. */
static inline void batch_fetch_ahead(const batch *part, uint32_t slot, size_t rows,
                                     size_t first_row, size_t end_row)
{
    if (slot % ROW != 0) {
        return;
    }
    const size_t fetched = part->fetch_first + slot * part->fetch_count / BATCH_PARTICLES;
    const float *line = part->next_span + fetched * (rows / 2);
#pragma GCC unroll 8
    for (size_t row = first_row; row < end_row; row++) {
        __builtin_prefetch(line + row % 2 * (rows / 2) * SPAN_PARTICLES + row / 2 * ROW);
    }
}
