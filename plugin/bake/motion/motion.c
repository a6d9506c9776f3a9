#include "bake/motion/motion.h"

#include "bake/motion/handover.h"
#include "bake/motion/lead_in.h"
#include "base/bounds.h"
#include "base/context.h"
#include "base/text.h"
#include "model/timeline/rotation.h"
#include "recipe/clip_names.h"

#include <string.h>

enum {
    MOST_PREDECESSORS = 64,
    BLEND_STEPS = STEPS_PER_SECOND,
    /* Passes stop when two agree, when they nearly do and stop improving, or at a limit. */
    PATIENCE_STEPS = 3 * STEPS_PER_SECOND,
    MOST_LOOP_STEPS = 20 * STEPS_PER_SECOND,
    MOST_CHOICE_STEPS = 10 * STEPS_PER_SECOND,
};
#define REPEAT_RADIANS 3e-4F
#define NEAR_RADIANS 0.05F
#define CALM_KICK 0.7F

typedef struct player {
    motion *recorded;
    clip_run *played;
    size_t width;
    fln_transform *animated;
    fln_transform *pose;
    fln_transform *earlier; /* in a loop, the rows of the pass before */
    fln_transform *samples; /* the first pass's, for the others; NULL unless it is a short loop */
} player;

static void record_step(const player *run, uint32_t step)
{
    clip_run_read_row(run->played, run->animated, run->recorded->animated + step * run->width);
    clip_run_read_row(run->played, run->pose, run->recorded->simulated + step * run->width);
}

static void sample_step(const player *run, uint32_t step, double time)
{
    TIME_STAGE(run->played->recipe->base.context, STAGE_SAMPLE);
    const bone_list *read = &run->played->chains->read;
    fln_transform *kept = run->samples ? run->samples + (size_t)(step - 1) * read->count : NULL;
    if (kept && run->recorded->passes > 0) {
        bones_from_row(read, kept, run->animated);
    } else {
        timeline_sample(&run->played->line, time, run->animated);
        if (kept) {
            bones_to_row(read, run->animated, kept);
        }
    }
    clip_run_copy_pose(run->played, run->animated, run->pose);
}

/* Teleports the solver at each bridge from `next` on that ends by `time`. Returns the next one. */
static const bridge *cross_bridges(const player *run, const bridge *next, double time)
{
    const timeline *line = &run->played->line;
    const bridge *const last = line->bridges + line->bridge_count;
    if (next == last || next->end > time) {
        return next;
    }
    clip_run_copy_pose(run->played, run->animated, run->pose);
    for (; next < last && next->end <= time; next++) {
        bridge_cross(next, run->pose);
    }
    solver_rebase(run->played->solver, run->pose);
    return next;
}

static bool play_pass(const player *run, fln_error *error)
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
        sample_step(run, step, wraps ? 0 : time);
        solver_advance(run->played->solver, run->pose);
        record_step(run, step);
        /* The number of passes is not known, so each takes half of the remaining progress. */
        const double share = (double)step / recorded->step_count;
        const double done =
            line->period > 0 ? 1 - ldexp(1 - share / 2, -(int)recorded->passes) : share;
        if (!progress_tick(run->played->tracker, done, error)) {
            return false;
        }
    }
    recorded->passes++;
    return true;
}

static bool play_another_pass(player *run, fln_error *error)
{
    motion *recorded = run->recorded;
    fln_transform *const spare = run->earlier;
    run->earlier = recorded->simulated;
    recorded->simulated = spare;
    record_step(run, 0);
    solver_set_clock(run->played->solver, run->played->line.begin,
                     (double)recorded->step_count / STEPS_PER_SECOND);
    if (!play_pass(run, error)) {
        return false;
    }
    const size_t first = recorded->fade.first * run->width;
    recorded->fade.mismatch = transforms_difference(
        recorded->simulated + first, run->earlier + first, recorded->fade.count * run->width);
    return true;
}

static bool play_until_it_repeats(player *run, fln_error *error)
{
    const motion *recorded = run->recorded;
    float best = INFINITY;
    uint32_t since_best = 0;
    do {
        if (!play_another_pass(run, error)) {
            return false;
        }
        since_best = recorded->fade.mismatch < 0.8F * best ? 0 : since_best + recorded->step_count;
        best = since_best == 0 ? recorded->fade.mismatch : best;
    } while (recorded->fade.mismatch > REPEAT_RADIANS &&
             recorded->passes * recorded->step_count < MOST_LOOP_STEPS &&
             (recorded->fade.mismatch > NEAR_RADIANS || since_best < PATIENCE_STEPS));
    return true;
}

/* A chain in chaotic motion never repeats, and a blend of two far poses may lie inside the body.
 * This runs some more passes. It keeps the one that comes closest to the pass before, anywhere in
 * the loop, and has a low acceleration at its seam. */
static bool choose_among_passes(player *run, fln_error *error)
{
    motion *recorded = run->recorded;
    arena *memory = &run->played->memory;
    const uint32_t steps = recorded->step_count;
    const size_t size = (steps + 1) * run->width;
    loop_pass best = {ARENA_NEW(memory, fln_transform, size), steps, run->width};
    loop_pass next = {ARENA_NEW(memory, fln_transform, size), steps, run->width};
    float *scratch = ARENA_NEW(memory, float, steps + 1);
    if (memory->failed) {
        return fail_memory(error);
    }
    loop_fade best_fade = recorded->fade;
    float least_cost = 0;
    for (uint32_t played = 0; played <= MOST_CHOICE_STEPS; played += steps) {
        if (played > 0 && !play_another_pass(run, error)) {
            return false;
        }
        memcpy(next.rows, recorded->simulated, size * sizeof *next.rows);
        const loop_fade fade = loop_pass_best_fade(&next, run->earlier, recorded->fade, scratch);
        loop_pass_fade_into(&next, run->earlier, fade);
        const float excess = fmaxf(loop_pass_seam_kick(&next) / CALM_KICK, 1);
        const float cost = fade.mismatch * excess * excess;
        if (played == 0 || cost < least_cost) {
            const loop_pass spare = best;
            best = next;
            next = spare;
            best_fade = fade;
            least_cost = cost;
        }
    }
    recorded->simulated = best.rows;
    recorded->fade = best_fade;
    return true;
}

static bool close_loop(player *run, fln_error *error)
{
    motion *recorded = run->recorded;
    const uint32_t steps = recorded->step_count;
    const uint32_t faded = steps < BLEND_STEPS ? steps : BLEND_STEPS;
    recorded->fade = (loop_fade){steps + 1 - faded, faded};
    run->earlier = ARENA_NEW(&run->played->memory, fln_transform, (steps + 1) * run->width);
    if (!run->earlier) {
        return fail_memory(error);
    }
    if (!play_until_it_repeats(run, error)) {
        return false;
    }
    if (recorded->fade.mismatch > NEAR_RADIANS) {
        return choose_among_passes(run, error);
    }
    loop_pass_fade_into(&(loop_pass){recorded->simulated, steps, run->width}, run->earlier,
                        recorded->fade);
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
    recorded->animated = ARENA_NEW(memory, fln_transform, (recorded->step_count + 1) * run->width);
    recorded->simulated = ARENA_NEW(memory, fln_transform, (recorded->step_count + 1) * run->width);
    recorded->bridges = ARENA_NEW(memory, const bridge *, recorded->step_count + 1);
    if (line->period > 0 && steps < MOST_LOOP_STEPS) {
        const size_t width = run->played->chains->read.count;
        run->samples = ARENA_NEW(memory, fln_transform, recorded->step_count * width);
    }
    run->animated = clip_run_new_pose(run->played, memory);
    run->pose = clip_run_new_pose(run->played, memory);
    return !memory->failed || fail_memory(error);
}

static int32_t tick_warming_up(void *tracker, const char *stage, double fraction)
{
    (void)stage;
    (void)fraction;
    return !progress_tick(tracker, 0, &(fln_error){0});
}

/* Takes over the state of `earlier`, if there is one. */
static bool start(const player *run, const clip_run *earlier, fln_error *error)
{
    clip_run *played = run->played;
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
    const fln_progress progress = {tick_warming_up, played->tracker};
    const lead_in_result led = earlier ? LEAD_IN_NONE : lead_in(played, &progress);
    if (led == LEAD_IN_NO_MEMORY) {
        return fail_memory(error);
    }
    if (led == LEAD_IN_CANCELLED) {
        return fail(error, FLN_ERROR_CANCELLED, "cancelled");
    }
    const double period = played->line.period > 0 ? run->recorded->step_count : 0;
    const uint32_t warm_up =
        earlier ? 0 : (uint32_t)round(played->settings->warm_up * STEPS_PER_SECOND);
    solver_set_clock(played->solver, played->line.begin, period / STEPS_PER_SECOND);
    if (earlier || led == LEAD_IN_PLAYED || warm_up > 0) {
        if (!solver_hold_watched(played->solver, run->pose, warm_up, &progress)) {
            return fail(error, FLN_ERROR_CANCELLED, "cancelled");
        }
        solver_show(played->solver, run->pose);
    } else {
        solver_advance(played->solver, run->pose);
    }
    record_step(run, 0);
    return true;
}

/* `earlier` is the motion of the clip that it starts from, or NULL. */
static bool play(motion *recorded, clip_run *played, const motion *earlier, fln_error *error)
{
    *recorded = (motion){.played = played};
    player run = {.recorded = recorded, .played = played, .width = played->chains->written.count};
    if (!make_room(&run, error) || !start(&run, earlier ? earlier->played : NULL, error) ||
        !play_pass(&run, error)) {
        return false;
    }
    if (played->line.period > 0) {
        return close_loop(&run, error);
    }
    return !earlier || handover_blend(recorded, earlier) || fail_memory(error);
}

static const fln_clip *find_predecessor(const clip_run *played, const clip_library *library,
                                        fln_error *error)
{
    suggestion nearest = {.wanted = clip_run_predecessor(played)};
    const fln_clip *loose_match = NULL;
    for (size_t list = 0; list < COUNT_OF(library->clips); list++) {
        for (uint32_t index = 0; index < library->counts[list]; index++) {
            const fln_clip *clip = library->clips[list][index];
            if (strcmp(clip->name, nearest.wanted) == 0) {
                return clip;
            }
            if (!loose_match && clip_name_matches(nearest.wanted, clip->name)) {
                loose_match = clip;
            }
            suggestion_offer(&nearest, clip->name);
        }
    }
    if (loose_match) {
        return loose_match;
    }
    recipe_fail(played->recipe, &played->settings->place, "start_from", error,
                "no clip \"%s\" for \"%s\" to start from%s", nearest.wanted,
                played->line.clip->name, suggestion_hint(&nearest));
    return NULL;
}

/* Fills `line` with the clips that lead up to `played`, nearest first. */
static bool list_predecessors(const clip_run *played, const clip_library *library, clip_run *line,
                              uint32_t *count, fln_error *error)
{
    for (const clip_run *later = played; clip_run_predecessor(later); later = &line[*count - 1]) {
        const fln_clip *clip = find_predecessor(later, library, error);
        if (!clip) {
            return false;
        }
        if (*count == MOST_PREDECESSORS || clip == played->source) {
            return recipe_fail(later->recipe, &later->settings->place, "start_from", error,
                               "the clips that lead up to \"%s\" form a ring, or are more than %d; "
                               "let one of them start by itself",
                               played->line.clip->name, MOST_PREDECESSORS);
        }
        if (!clip_run_open(&line[(*count)++], clip, library, played->tracker, error)) {
            return false;
        }
    }
    return true;
}

bool motion_record(motion *recorded, clip_run *played, const clip_library *library,
                   fln_error *error)
{
    if (!clip_run_predecessor(played)) {
        return play(recorded, played, NULL, error);
    }
    clip_run *line = ARENA_NEW(&played->memory, clip_run, MOST_PREDECESSORS);
    uint32_t count = 0;
    bool succeeded =
        line ? list_predecessors(played, library, line, &count, error) : fail_memory(error);
    motion earlier = {0};
    for (uint32_t index = count; succeeded && index-- > 0;) {
        succeeded = play(recorded, &line[index], earlier.played ? &earlier : NULL, error);
        earlier = *recorded;
    }
    succeeded = succeeded && play(recorded, played, &earlier, error);
    for (uint32_t index = 0; index < count; index++) {
        clip_run_close(&line[index]);
    }
    return succeeded;
}
