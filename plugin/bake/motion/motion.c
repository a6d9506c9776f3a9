#include "bake/motion/motion.h"

#include "bake/motion/rotation.h"
#include "base/bounds.h"
#include "base/context.h"
#include "base/text.h"

#include <string.h>

enum {
    MOST_PREDECESSORS = 64,
    BLEND_STEPS = STEPS_PER_SECOND,
    /* Laps go on until they repeat, stop getting nearer to it, or have taken too long. */
    PATIENCE_STEPS = 3 * STEPS_PER_SECOND,
    MOST_LOOP_STEPS = 30 * STEPS_PER_SECOND,
};
#define REPEAT_RADIANS 3e-4F

typedef struct player {
    motion *recorded;
    take *played;
    size_t width;
    fln_transform *animated;
    fln_transform *pose;
} player;

static void record_step(const player *run, uint32_t step)
{
    take_read_row(run->played, run->animated, run->recorded->animated + step * run->width);
    take_read_row(run->played, run->pose, run->recorded->simulated + step * run->width);
}

static void sample_step(const player *run, double time)
{
    TIME_STAGE(run->played->recipe->base.context, STAGE_SAMPLE);
    timeline_sample(&run->played->line, time, run->animated);
    take_copy_pose(run->played, run->animated, run->pose);
}

/* Carries the chains over the bridges from `next` on that end by `time`. Returns the one after. */
static const bridge *cross_bridges(const player *run, const bridge *next, double time)
{
    const timeline *line = &run->played->line;
    const bridge *const last = line->bridges + line->bridge_count;
    if (next == last || next->end > time) {
        return next;
    }
    take_copy_pose(run->played, run->animated, run->pose);
    for (; next < last && next->end <= time; next++) {
        bridge_cross(next, run->pose);
    }
    solver_rebase(run->played->solver, run->pose);
    return next;
}

static bool play_lap(const player *run, fln_error *error)
{
    motion *recorded = run->recorded;
    const timeline *line = &run->played->line;
    const bridge *next = line->bridges;
    const bridge *const last = line->bridges + line->bridge_count;
    for (uint32_t step = 1; step <= recorded->step_count; step++) {
        const bool wraps = line->period > 0 && step == recorded->step_count;
        const double time = wraps ? line->period : step / recorded->rate;
        recorded->bridges[step] = next < last && (next->begin < time || wraps) ? next : NULL;
        next = cross_bridges(run, next, wraps ? INFINITY : time);
        sample_step(run, wraps ? 0 : time);
        solver_advance(run->played->solver, run->pose);
        record_step(run, step);
        /* How many laps there will be is not known, so each takes half of what is left. */
        const double lap = (double)step / recorded->step_count;
        const double done = line->period > 0 ? 1 - ldexp(1 - lap / 2, -(int)recorded->laps) : lap;
        if (!watch_tick(run->played->watcher, done, error)) {
            return false;
        }
    }
    recorded->laps++;
    return true;
}

/* The last lap began where the one before it ended. Fading its end into that one's therefore
 * closes it, in position, speed and acceleration, however little the two agree. */
static void fade_into(fln_transform *rows, const fln_transform *earlier, uint32_t count,
                      size_t width)
{
    for (uint32_t row = 0; row + 1 < count; row++) {
        const float t = (float)(row + 1) / (float)count;
        const float share = t * t * t * (10 + t * (6 * t - 15));
        for (size_t index = row * width; index < (row + 1) * width; index++) {
            rows[index] = transform_blend(&rows[index], &earlier[index], share);
        }
    }
    memcpy(rows + (count - 1) * width, earlier + (count - 1) * width, width * sizeof *rows);
}

static bool play_until_it_repeats(const player *run, fln_error *error)
{
    motion *recorded = run->recorded;
    const uint32_t steps = recorded->step_count;
    const uint32_t window = steps < BLEND_STEPS ? steps : BLEND_STEPS;
    const size_t size = window * run->width;
    fln_transform *earlier = ARENA_NEW(&run->played->memory, fln_transform, size);
    if (!earlier) {
        return fail_memory(error);
    }
    recorded->first_blended = steps + 1 - window;
    fln_transform *ending = recorded->simulated + recorded->first_blended * run->width;
    float best = INFINITY;
    for (uint32_t since_best = 0; best > REPEAT_RADIANS && since_best < PATIENCE_STEPS;) {
        memcpy(earlier, ending, size * sizeof *earlier);
        record_step(run, 0);
        solver_set_clock(run->played->solver, 0, (double)steps / STEPS_PER_SECOND);
        if (!play_lap(run, error)) {
            return false;
        }
        const float difference = transforms_difference(ending, earlier, size);
        since_best = difference < 0.8F * best ? 0 : since_best + steps;
        best = since_best == 0 ? difference : best;
        if (recorded->laps * steps >= MOST_LOOP_STEPS) {
            break;
        }
    }
    fade_into(ending, earlier, window, run->width);
    return true;
}

static bool make_room(player *run, fln_error *error)
{
    motion *recorded = run->recorded;
    const timeline *line = &run->played->line;
    const double duration = line->clip->duration;
    const double steps = line->period > 0
                             ? fmax(1, round(line->period * STEPS_PER_SECOND))
                             : ceil(duration * STEPS_PER_SECOND - motion_slack(recorded, duration));
    if (steps * (double)run->width > LIMIT_CLIP_KEYS) {
        return fail(
            error, FLN_ERROR_LIMIT,
            "clip \"%s\": %.0f steps of %zu bones are past the limit of %u keys; split the clip",
            line->clip->name, steps, run->width, LIMIT_CLIP_KEYS);
    }
    arena *memory = &run->played->memory;
    recorded->step_count = (uint32_t)fmax(steps, 0);
    recorded->rate = line->period > 0 ? steps / line->period : STEPS_PER_SECOND;
    recorded->first_blended = recorded->step_count + 1;
    recorded->animated = ARENA_NEW(memory, fln_transform, (recorded->step_count + 1) * run->width);
    recorded->simulated = ARENA_NEW(memory, fln_transform, (recorded->step_count + 1) * run->width);
    recorded->bridges = ARENA_NEW(memory, const bridge *, recorded->step_count + 1);
    run->animated = take_new_pose(run->played, memory);
    run->pose = take_new_pose(run->played, memory);
    return !memory->failed || fail_memory(error);
}

/* Takes over the state of `earlier`, if there is one. */
static bool start(const player *run, const take *earlier, fln_error *error)
{
    take *played = run->played;
    if (earlier) {
        const size_t size = solver_state_size(earlier->solver);
        void *state = arena_allocate(&played->memory, size, 1);
        if (!state) {
            return fail_memory(error);
        }
        solver_save(earlier->solver, state);
        if (!solver_load(played->solver, state, size, error)) {
            return recipe_fail(
                played->recipe, &played->settings->place, "start_from", error,
                "\"%s\" cannot start from \"%s\", whose overrides give it other chains",
                played->line.clip->name, earlier->line.clip->name);
        }
        solver_rebase(played->solver, run->pose);
    }
    const double period = played->line.period > 0 ? run->recorded->step_count : 0;
    const uint32_t warm_up = (uint32_t)round(played->settings->warm_up * STEPS_PER_SECOND);
    solver_set_clock(played->solver, 0, period / STEPS_PER_SECOND);
    if (earlier || warm_up > 0) {
        solver_hold(played->solver, run->pose, warm_up);
        solver_show(played->solver, run->pose);
    } else {
        solver_advance(played->solver, run->pose);
    }
    record_step(run, 0);
    return true;
}

static bool play(motion *recorded, take *played, const take *earlier, fln_error *error)
{
    *recorded = (motion){.played = played};
    player run = {.recorded = recorded, .played = played, .width = played->chains->written.count};
    return make_room(&run, error) && start(&run, earlier, error) && play_lap(&run, error) &&
           (played->line.period == 0 || play_until_it_repeats(&run, error));
}

static const fln_clip *find_predecessor(const take *played, const clip_library *library,
                                        fln_error *error)
{
    suggestion nearest = {.wanted = take_predecessor(played)};
    for (size_t list = 0; list < COUNT_OF(library->clips); list++) {
        for (uint32_t index = 0; index < library->counts[list]; index++) {
            const fln_clip *clip = library->clips[list][index];
            if (strcmp(clip->name, nearest.wanted) == 0) {
                return clip;
            }
            suggestion_offer(&nearest, clip->name);
        }
    }
    recipe_fail(played->recipe, &played->settings->place, "start_from", error,
                "no clip \"%s\" for \"%s\" to start from%s", nearest.wanted,
                played->line.clip->name, suggestion_hint(&nearest));
    return NULL;
}

/* Fills `line` with the clips that lead up to `played`, nearest first. */
static bool list_predecessors(const take *played, const clip_library *library, take *line,
                              uint32_t *count, fln_error *error)
{
    for (const take *later = played; take_predecessor(later); later = &line[*count - 1]) {
        const fln_clip *clip = find_predecessor(later, library, error);
        if (!clip) {
            return false;
        }
        if (*count == MOST_PREDECESSORS || clip == played->line.clip) {
            return recipe_fail(later->recipe, &later->settings->place, "start_from", error,
                               "the clips that lead up to \"%s\" form a ring, or are more than %d; "
                               "let one of them start by itself",
                               played->line.clip->name, MOST_PREDECESSORS);
        }
        if (!take_open(&line[(*count)++], clip, library->recipe, played->watcher, error)) {
            return false;
        }
    }
    return true;
}

bool motion_record(motion *recorded, take *played, const clip_library *library, fln_error *error)
{
    if (!take_predecessor(played)) {
        return play(recorded, played, NULL, error);
    }
    take *line = ARENA_NEW(&played->memory, take, MOST_PREDECESSORS);
    uint32_t count = 0;
    bool succeeded =
        line ? list_predecessors(played, library, line, &count, error) : fail_memory(error);
    for (uint32_t index = count; succeeded && index-- > 0;) {
        succeeded =
            play(recorded, &line[index], index + 1 < count ? &line[index + 1] : NULL, error);
    }
    succeeded = succeeded && play(recorded, played, &line[0], error);
    for (uint32_t index = 0; index < count; index++) {
        take_close(&line[index]);
    }
    return succeeded;
}
