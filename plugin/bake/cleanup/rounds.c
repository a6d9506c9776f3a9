/* The rounds start from the simulated motion. A garment that stays caught in the body gets a second
 * start, in which every pose grows from the rest pose to its own (a homotopy): that keeps cloth on
 * the side of a limb that it was modelled on. The better start is then refined, and what is
 * nearly clear is polished. */
#include "bake/cleanup/rounds.h"

#include "bake/cleanup/step.h"
#include "base/context.h"
#include "base/tasks.h"

#include <string.h>

/* Coarse rounds look only at the knots. Fine ones look at them and between them by turns. */
#define COARSE_ROUNDS 5
#define GROWING_ROUNDS 6
#define FINE_ROUNDS 10
#define POLISHING_ROUNDS 8

/* See energy_settings and step_garment. Steps are bold at first, which gets out of shallow minima,
 * and the fine rounds anneal them. Depth only guides, so its price gives way to that of the
 * crossings, which are what shows. */
#define DEPTH_PRICE 1200.0F
#define LAST_DEPTH_PRICE 800.0F
#define GROWING_PRICE 2000.0F
#define COARSE_PRICE 4000.0F
#define FINE_PRICE 6000.0F
#define GROWING_STRIDE 5.0F
#define BOLD_STRIDE 16.0F
#define LAST_STRIDE 1.6F
#define BOLD_DAMPING 3.0F
#define LAST_DAMPING 100.0F
#define MOMENTUM 0.45F

/* A garment is caught if it crosses and its deepest point is, on average, this many centimetres
 * inside. The second start is taken if it leaves less than this share of the energy, since it
 * strays from the simulation. */
#define CAUGHT_DEPTH 1.3F
#define CAUGHT_CROSSING 1.0F
#define CLEARLY_BETTER 0.7F

/* A garment that crosses in no more than this share of its looks is worth polishing: the crossing
 * is likely to be avoidable, and the clear looks cost next to nothing. */
#define NEARLY_CLEAR 0.3F
#define POLISHING_PRICE 15000.0F
#define POLISHING_STRIDE 3.0F
#define POLISHING_DAMPING 50.0F

typedef struct round_plan {
    uint32_t looks; /* for each knot */
    energy_settings energy;
    float damping;
    float momentum;
    unsigned coasting_looks; /* a bit for each look of a knot */
} round_plan;

typedef struct worker_room {
    arena memory;
    energy_meter meter;
    spatial *corrections; /* of one look */
    bool *is_free;
    stepper *steps;
} worker_room;

struct round_runner {
    fln_context *context;
    progress_tracker *tracker;
    window *solved;
    uint32_t capacity;
    worker_room *workers;
    round_plan round;
    progress_span span;    /* of the next round */
    garment_score *scores; /* for each part, before the last step */
    /* The first start, while the second is tried. */
    garment_score *first_scores;
    spatial *first_corrections;
    bool *first_free;
};

round_runner *round_runner_create(const clip_run *played, window *solved, uint32_t capacity,
                                  arena *memory)
{
    fln_context *context = played->source->base.context;
    const size_t parts = solved->set->worn->part_count;
    const round_runner work = {
        .context = context,
        .tracker = played->tracker,
        .solved = solved,
        .capacity = capacity,
        .workers = ARENA_NEW(memory, worker_room, context->threads),
        .scores = ARENA_NEW(memory, garment_score, parts),
        .first_scores = ARENA_NEW(memory, garment_score, parts),
        .first_corrections = ARENA_NEW(memory, spatial, (size_t)capacity * solved->set->count),
        .first_free = ARENA_NEW(memory, bool, capacity *parts),
    };
    return memory->failed ? NULL : ARENA_COPY(memory, &work, 1);
}

void round_runner_finish(round_runner *work)
{
    for (uint32_t worker = 0; worker < work->context->threads; worker++) {
        arena_free(&work->workers[worker].memory);
    }
}

/* Made by the thread that uses it, so that idle threads cost nothing. NULL if memory runs out. */
static worker_room *room_of(const round_runner *work, uint32_t worker)
{
    worker_room *own = &work->workers[worker];
    const joint_set *set = work->solved->set;
    if (!own->memory.context) {
        own->memory.context = work->context;
        own->meter = energy_meter_create(set, &own->memory);
        own->corrections = ARENA_NEW(&own->memory, spatial, set->count);
        own->is_free = ARENA_NEW(&own->memory, bool, set->worn->part_count);
        own->steps = stepper_create(set, work->capacity, &own->memory);
    }
    return own->memory.failed ? NULL : own;
}

static void measure_look(void *data, uint32_t index, uint32_t worker)
{
    const round_runner *work = data;
    const window *solved = work->solved;
    const uint32_t at = index / LOOKS_PER_KNOT;
    const uint32_t time = index % LOOKS_PER_KNOT;
    const uint32_t next = (at + time) % solved->size;
    worker_room *own = room_of(work, worker);
    if (!own || time >= solved->looks_used || (time > 0 && !solved->has_middle[at])) {
        return;
    }
    for (uint32_t part = 0; part < solved->set->worn->part_count; part++) {
        own->is_free[part] = window_free(solved, at)[part] || window_free(solved, next)[part];
    }
    for (uint32_t i = 0; i < solved->set->count; i++) {
        own->corrections[i] = spatial_scale(
            spatial_add(window_row(solved, at)[i], window_row(solved, next)[i]), 0.5F);
    }
    energy_settings settings = work->round.energy;
    settings.coasts = work->round.coasting_looks >> time & 1;
    energy_measure(&own->meter, &solved->looks[index], own->corrections, own->is_free, &settings);
}

static void step_part(void *data, uint32_t part, uint32_t worker)
{
    const round_runner *work = data;
    worker_room *own = room_of(work, worker);
    if (own) {
        work->scores[part] =
            step_garment(own->steps, work->solved, part, work->round.damping, work->round.momentum);
    }
}

static bool run_round(round_runner *work, round_plan round, fln_error *error)
{
    work->round = round;
    work->solved->looks_used = round.looks;
    tasks_run(work->context, work->solved->size * LOOKS_PER_KNOT, measure_look, work);
    tasks_run(work->context, work->solved->set->worn->part_count, step_part, work);
    for (uint32_t worker = 0; worker < work->context->threads; worker++) {
        if (work->workers[worker].memory.failed) {
            return fail_memory(error);
        }
    }
    work->span.begin += work->span.length;
    return progress_slow_tick(work->tracker, work->span.begin, error);
}

static bool run_coarse(round_runner *work, float effort, fln_error *error)
{
    const round_plan coarse = {
        1, {1, DEPTH_PRICE, COARSE_PRICE, BOLD_STRIDE}, BOLD_DAMPING, MOMENTUM};
    bool succeeded = true;
    for (int number = 0; succeeded && number < (int)(effort * COARSE_ROUNDS); number++) {
        succeeded = run_round(work, coarse, error);
    }
    return succeeded;
}

static bool run_fine(round_runner *work, float effort, fln_error *error)
{
    bool succeeded = true;
    const int rounds = (int)(effort * FINE_ROUNDS);
    for (int number = 0; succeeded && number < rounds; number++) {
        const float cooled = (float)(number * number) / (float)(rounds * rounds);
        const float stride = BOLD_STRIDE / (1 + (BOLD_STRIDE / LAST_STRIDE - 1) * cooled);
        const round_plan fine = {
            LOOKS_PER_KNOT,
            {1, DEPTH_PRICE + (LAST_DEPTH_PRICE - DEPTH_PRICE) * sqrtf(cooled), FINE_PRICE, stride},
            BOLD_DAMPING + (LAST_DAMPING - BOLD_DAMPING) * cooled,
            MOMENTUM * (1 - cooled),
            1U << number % LOOKS_PER_KNOT};
        succeeded = run_round(work, fine, error);
    }
    return succeeded;
}

/* Sets one garment's corrections on one knot to a share of the first start's. */
static void take_first(const round_runner *work, uint32_t at, uint32_t part, float share)
{
    const joint_run run = work->solved->set->garments[part];
    const size_t first = (size_t)at * work->solved->set->count + run.first;
    for (size_t i = first; i < first + run.count; i++) {
        work->solved->corrections[i] = spatial_scale(work->first_corrections[i], share);
    }
}

/* What is not being solved grows with the poses. */
static void grow_held(const round_runner *work, float growth)
{
    for (uint32_t at = 0; at < work->solved->size; at++) {
        for (uint32_t part = 0; part < work->solved->set->worn->part_count; part++) {
            if (!window_free(work->solved, at)[part]) {
                take_first(work, at, part, growth);
            }
        }
    }
}

static bool is_caught(garment_score score)
{
    return score.depth > CAUGHT_DEPTH && score.crossing > CAUGHT_CROSSING;
}

/* Keeps the first start, and leaves only the caught garments free. False if there are none. */
static bool begin_second_start(round_runner *work)
{
    window *solved = work->solved;
    const uint32_t parts = solved->set->worn->part_count;
    bool is_needed = false;
    for (uint32_t part = 0; part < parts; part++) {
        is_needed |= is_caught(work->scores[part]);
    }
    if (!is_needed) {
        return false;
    }
    const size_t bytes = (size_t)solved->size * solved->set->count * sizeof(spatial);
    memcpy(work->first_scores, work->scores, parts * sizeof *work->scores);
    memcpy(work->first_corrections, solved->corrections, bytes);
    memcpy(work->first_free, solved->is_free, (size_t)solved->size * parts);
    memset(solved->corrections, 0, bytes);
    for (size_t cell = 0; cell < (size_t)solved->size * parts; cell++) {
        solved->is_free[cell] &= is_caught(work->scores[cell % parts]);
    }
    window_forget(solved);
    return true;
}

/* Gives each garment its first start back, unless the second is clearly better. */
static void keep_better_starts(round_runner *work)
{
    window *solved = work->solved;
    const uint32_t parts = solved->set->worn->part_count;
    for (uint32_t part = 0; part < parts; part++) {
        const bool is_better =
            is_caught(work->first_scores[part]) &&
            work->scores[part].energy < CLEARLY_BETTER * work->first_scores[part].energy;
        for (uint32_t at = 0; !is_better && at < solved->size; at++) {
            take_first(work, at, part, 1);
        }
    }
    memcpy(solved->is_free, work->first_free, (size_t)solved->size * parts);
    window_forget(solved);
}

static bool run_second_start(round_runner *work, float effort, fln_error *error)
{
    for (int number = 0; number < GROWING_ROUNDS; number++) {
        const float growth = (float)(number + 1) / (GROWING_ROUNDS + 1);
        const round_plan round = {
            1, {growth, DEPTH_PRICE, GROWING_PRICE, GROWING_STRIDE}, BOLD_DAMPING, MOMENTUM};
        grow_held(work, growth);
        if (!run_round(work, round, error)) {
            return false;
        }
    }
    grow_held(work, 1);
    if (!run_coarse(work, effort, error)) {
        return false;
    }
    keep_better_starts(work);
    return true;
}

static bool run_polishing(round_runner *work, fln_error *error)
{
    window *solved = work->solved;
    const size_t parts = solved->set->worn->part_count;
    for (int number = 0; number < POLISHING_ROUNDS; number++) {
        for (size_t cell = 0; cell < solved->size * parts; cell++) {
            const float crossed = work->scores[cell % parts].crossed;
            solved->is_free[cell] &= crossed > 0 && (number > 0 || crossed <= NEARLY_CLEAR);
        }
        if (!memchr(solved->is_free, true, solved->size * parts)) {
            break;
        }
        const float cooling = 1 + (float)number / 2;
        const round_plan round = {
            LOOKS_PER_KNOT,
            {1, LAST_DEPTH_PRICE, POLISHING_PRICE, POLISHING_STRIDE / cooling},
            POLISHING_DAMPING * cooling};
        if (!run_round(work, round, error)) {
            return false;
        }
    }
    return true;
}

bool rounds_run(round_runner *work, float effort, progress_span span, fln_error *error)
{
    const float most =
        GROWING_ROUNDS + POLISHING_ROUNDS + effort * (2 * COARSE_ROUNDS + FINE_ROUNDS);
    work->span = (progress_span){span.begin, span.length / most};
    window_forget(work->solved);
    return run_coarse(work, effort, error) &&
           (!begin_second_start(work) || run_second_start(work, effort, error)) &&
           run_fine(work, effort, error) && run_polishing(work, error);
}
