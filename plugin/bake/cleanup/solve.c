/* Solves the corrections a window at a time. In each, the poses grow from the rest pose to their
 * own while the meshes are kept clear, which leaves cloth on the right side of each limb. The
 * rounds are the same for every window, so no frame's result waits on a far one's. */
#include "bake/cleanup/job.h"

#include "bake/cleanup/step.h"
#include "base/context.h"
#include "base/tasks.h"

#include <string.h>

enum {
    /* A window begins with knots that are solved, and ends with some that the next solves again. */
    HELD_KNOTS = 3,
    TRIAL_KNOTS = 16,
};

/* Rounds while the poses grow, then on the knots alone, and then also between them. */
#define GROWING_ROUNDS 10
#define COARSE_ROUNDS 4
#define FINE_ROUNDS 10
#define ROUNDS (GROWING_ROUNDS + COARSE_ROUNDS + FINE_ROUNDS)
#define ROUNDS_PER_GROWTH 2

/* See energy_settings and step_garment. Steps are bold at first, which gets out of shallow minima,
 * and the fine rounds anneal them. */
#define GROWING_PRICE 2000.0F
#define COARSE_PRICE 4000.0F
#define FINE_PRICE 6000.0F
#define GROWING_STRIDE 5.0F
#define BOLD_STRIDE 16.0F
#define LAST_STRIDE 1.6F
#define BOLD_DAMPING 3.0F
#define LAST_DAMPING 100.0F
#define MOMENTUM 0.45F

typedef struct round_plan {
    uint32_t looks; /* for each knot */
    energy_settings energy;
    float damping;
    float momentum;
} round_plan;

typedef struct worker_room {
    arena memory;
    energy_meter meter;
    spatial *corrections; /* of one look */
    bool *is_free;
    stepper *steps;
} worker_room;

typedef struct window_solver {
    cleanup_job *job;
    worker_room *workers;
    mass_matrix mass;
    window solved;
    uint32_t capacity; /* in knots */
    uint32_t first;    /* the window's first knot; it may run on past the end of a loop */
    bool is_joined[MOST_WINDOW_KNOTS];
    round_plan round;
} window_solver;

static round_plan plan_round(int number)
{
    if (number < GROWING_ROUNDS) {
        const int stage = number / ROUNDS_PER_GROWTH + 1;
        const float growth =
            (float)(stage * ROUNDS_PER_GROWTH) / (GROWING_ROUNDS + ROUNDS_PER_GROWTH);
        return (round_plan){1, {growth, GROWING_PRICE, GROWING_STRIDE}, BOLD_DAMPING, MOMENTUM};
    }
    if (number < GROWING_ROUNDS + COARSE_ROUNDS) {
        return (round_plan){1, {1, COARSE_PRICE, BOLD_STRIDE}, BOLD_DAMPING, MOMENTUM};
    }
    const float done = (float)(number - GROWING_ROUNDS - COARSE_ROUNDS) / FINE_ROUNDS;
    const float stride = BOLD_STRIDE / (1 + (BOLD_STRIDE / LAST_STRIDE - 1) * done * done);
    return (round_plan){LOOKS_PER_KNOT,
                        {1, FINE_PRICE, stride},
                        BOLD_DAMPING + (LAST_DAMPING - BOLD_DAMPING) * done * done,
                        MOMENTUM * (1 - done * done)};
}

static uint32_t knot_at(const window_solver *work, uint32_t at)
{
    return (work->first + at) % work->job->knots.count;
}

/* Made by the thread that uses it, so that idle threads cost nothing. NULL if memory runs out. */
static worker_room *room_of(const window_solver *work, uint32_t worker)
{
    worker_room *own = &work->workers[worker];
    const joint_set *set = &work->job->set;
    if (!own->memory.context) {
        own->memory.context = work->job->context;
        own->meter = energy_meter_create(set, &own->memory);
        own->corrections = ARENA_NEW(&own->memory, spatial, set->count);
        own->is_free = ARENA_NEW(&own->memory, bool, set->worn->part_count);
        own->steps = stepper_create(set, work->capacity, &own->memory);
    }
    return own->memory.failed ? NULL : own;
}

static void measure_look(void *data, uint32_t index, uint32_t worker)
{
    const window_solver *work = data;
    const window *solved = &work->solved;
    const uint32_t at = index / LOOKS_PER_KNOT;
    const bool is_middle = index % LOOKS_PER_KNOT;
    const uint32_t next = is_middle ? (at + 1) % solved->size : at;
    worker_room *own = room_of(work, worker);
    if (!own || (is_middle && !(work->is_joined[at] && work->round.looks > 1 &&
                                work->job->knots.knots[knot_at(work, at)].has_middle))) {
        return;
    }
    bool is_needed = false;
    for (uint32_t part = 0; part < solved->set->worn->part_count; part++) {
        own->is_free[part] = window_free(solved, at)[part] || window_free(solved, next)[part];
        is_needed |= own->is_free[part];
    }
    if (!is_needed) {
        return;
    }
    for (uint32_t i = 0; i < solved->set->count; i++) {
        own->corrections[i] = spatial_scale(
            spatial_add(window_row(solved, at)[i], window_row(solved, next)[i]), 0.5F);
    }
    energy_measure(&own->meter, &solved->looks[index], own->corrections, own->is_free,
                   &work->round.energy);
}

static void step_part(void *data, uint32_t part, uint32_t worker)
{
    const window_solver *work = data;
    worker_room *own = room_of(work, worker);
    if (own) {
        step_garment(own->steps, &work->solved, part, work->round.damping, work->round.momentum);
    }
}

/* What is held grows with the poses. */
static void load_held(const window_solver *work, float growth)
{
    const joint_set *set = &work->job->set;
    for (uint32_t at = 0; at < work->solved.size; at++) {
        const spatial *held = work->job->corrections + (size_t)knot_at(work, at) * set->count;
        for (uint32_t part = 0; part < set->worn->part_count; part++) {
            const joint_run run = set->garments[part];
            for (uint32_t i = run.first;
                 !window_free(&work->solved, at)[part] && i < run.first + run.count; i++) {
                window_row(&work->solved, at)[i] = spatial_scale(held[i], growth);
            }
        }
    }
}

/* Of the `size` knots from `first`, those from `begin` to `end` are solved. False if none is free.
 */
static bool open_window(window_solver *work, uint32_t first, uint32_t size, uint32_t begin,
                        uint32_t end)
{
    const cleanup_job *job = work->job;
    window *solved = &work->solved;
    const uint32_t parts = job->set.worn->part_count;
    work->first = first;
    solved->size = size;
    memset(solved->is_free, 0, (size_t)size * parts);
    for (uint32_t at = begin - first; at < end - first; at++) {
        memcpy(window_free(solved, at), job->is_free + (size_t)knot_at(work, at) * parts, parts);
    }
    if (!memchr(solved->is_free, true, (size_t)size * parts)) {
        return false;
    }
    memset(solved->steps, 0, (size_t)size * job->set.count * sizeof(spatial));
    memset(solved->corrections, 0, (size_t)size * job->set.count * sizeof(spatial));
    for (uint32_t at = 0; at < size; at++) {
        const knot *own = &job->knots.knots[knot_at(work, at)];
        work->is_joined[at] = own->is_joined && (at + 1 < size || size == job->knots.count);
        for (uint32_t time = 0; time < LOOKS_PER_KNOT; time++) {
            look *seen = &solved->looks[at * LOOKS_PER_KNOT + time];
            look_forget(seen, &job->set);
            keyed_clip_sample(&job->clip, own->times[time], seen->simulated);
        }
    }
    smoothing_assemble(&solved->smoothing, work->is_joined, size);
    return true;
}

/* The window's work is `span` of the knots, after `done` of them. */
static bool run_rounds(window_solver *work, uint32_t done, uint32_t span, fln_error *error)
{
    const cleanup_job *job = work->job;
    for (int number = 0; number < ROUNDS; number++) {
        work->round = plan_round(number);
        work->solved.looks_used = work->round.looks;
        load_held(work, work->round.energy.growth);
        tasks_run(job->context, work->solved.size * LOOKS_PER_KNOT, measure_look, work);
        tasks_run(job->context, job->set.worn->part_count, step_part, work);
        for (uint32_t worker = 0; worker < job->context->threads; worker++) {
            if (work->workers[worker].memory.failed) {
                return fail_memory(error);
            }
        }
        const double solved = (done + (double)span * number / ROUNDS) / job->knots.count;
        if (!progress_slow_tick(job->tracker, CLIPPING_FOUND + (1 - CLIPPING_FOUND) * solved,
                                error)) {
            return false;
        }
    }
    return true;
}

static bool solve_windows(window_solver *work, fln_error *error)
{
    const cleanup_job *job = work->job;
    const uint32_t count = job->knots.count;
    const bool wraps = count > work->capacity && job->knots.knots[count - 1].is_joined;
    for (uint32_t begin = 0, kept = 0; begin < count; begin = kept) {
        const uint32_t first = begin > 0 ? begin - HELD_KNOTS : 0;
        /* A long loop's last window runs on into its first knots. */
        const uint32_t last = count + (wraps ? HELD_KNOTS : 0);
        const bool is_final = last - first <= work->capacity;
        const uint32_t size = is_final ? last - first : work->capacity;
        const uint32_t end = first + size < count ? first + size : count;
        kept = is_final ? count : end - TRIAL_KNOTS;
        if (!open_window(work, first, size, begin, end)) {
            continue;
        }
        if (!run_rounds(work, begin, kept - begin, error)) {
            return false;
        }
        memcpy(job->corrections + (size_t)begin * job->set.count,
               window_row(&work->solved, begin - first),
               (size_t)(kept - begin) * job->set.count * sizeof(spatial));
    }
    return true;
}

bool cleanup_solve(cleanup_job *job, fln_error *error)
{
    SCRATCH_ARENA(scratch, job->context);
    const joint_set *set = &job->set;
    window_solver *work = ARENA_NEW(&scratch, window_solver, 1);
    if (!work || !mass_matrix_create(&work->mass, set, &scratch)) {
        return fail_memory(error);
    }
    const size_t knots =
        job->knots.count < MOST_WINDOW_KNOTS ? job->knots.count : MOST_WINDOW_KNOTS;
    window *solved = &work->solved;
    work->job = job;
    work->capacity = (uint32_t)knots;
    work->workers = ARENA_NEW(&scratch, worker_room, job->context->threads);
    solved->set = set;
    solved->mass = &work->mass;
    solved->corrections = ARENA_NEW(&scratch, spatial, knots * set->count);
    solved->steps = ARENA_NEW(&scratch, spatial, knots * set->count);
    solved->is_free = ARENA_NEW(&scratch, bool, knots * set->worn->part_count);
    solved->looks = ARENA_NEW(&scratch, look, knots * LOOKS_PER_KNOT);
    for (size_t index = 0; !scratch.failed && index < knots * LOOKS_PER_KNOT; index++) {
        solved->looks[index] = look_create(set, &scratch);
    }
    if (scratch.failed) {
        return fail_memory(error);
    }
    const bool succeeded = solve_windows(work, error);
    for (uint32_t worker = 0; worker < job->context->threads; worker++) {
        arena_free(&work->workers[worker].memory);
    }
    return succeeded;
}
