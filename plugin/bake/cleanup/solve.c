/* Solves the corrections a window at a time, so that memory does not grow with the clip. */
#include "bake/cleanup/job.h"

#include "bake/cleanup/rounds.h"

#include <string.h>

/* A window begins with knots that are solved, and ends with some that the next solves again. */
enum { HELD_KNOTS = 3, TRIAL_KNOTS = 16 };

/* A clip with fewer knots a second than this gets more rounds, up to a limit: a pose that is held
 * is seen for longer. */
#define USUAL_KNOT_RATE 30.0F
#define MOST_EFFORT 3.0F

/* Of the `size` knots from `first`, which may run on past the end of a loop, those from `begin` to
 * `end` are solved. */
typedef struct knot_range {
    uint32_t first;
    uint32_t size;
    uint32_t begin;
    uint32_t end;
} knot_range;

/* False if nothing in it is free. */
static bool open_window(const cleanup_job *job, knot_range range, window *solved)
{
    const size_t parts = job->set.worn->part_count;
    const size_t flags = (range.end - range.begin) * parts;
    if (!memchr(job->is_free + range.begin * parts, true, flags)) {
        return false;
    }
    solved->size = range.size;
    memset(solved->is_free, 0, range.size * parts);
    memcpy(window_free(solved, range.begin - range.first), job->is_free + range.begin * parts,
           flags);
    bool is_joined[MOST_WINDOW_KNOTS];
    float motions[MOST_WINDOW_KNOTS];
    for (uint32_t at = 0; at < range.size; at++) {
        const size_t index = (range.first + at) % job->knots.count;
        const knot *own = &job->knots.knots[index];
        is_joined[at] = own->is_joined && (at + 1 < range.size || range.size == job->knots.count);
        motions[at] = own->motion;
        solved->has_middle[at] = is_joined[at] && own->has_middle;
        memcpy(window_row(solved, at), job->corrections + index * job->set.count,
               job->set.count * sizeof(spatial));
        for (uint32_t time = 0; time < LOOKS_PER_KNOT; time++) {
            solved->looks[at * LOOKS_PER_KNOT + time].time =
                job->clip.played->line.begin + own->times[time];
            keyed_clip_sample(&job->clip, own->times[time],
                              solved->looks[at * LOOKS_PER_KNOT + time].simulated);
        }
    }
    smoothing_assemble(&solved->smoothing, is_joined, motions, range.size);
    return true;
}

static bool solve_windows(const cleanup_job *job, window *solved, uint32_t capacity,
                          round_runner *rounds, fln_error *error)
{
    const uint32_t count = job->knots.count;
    const float sparseness = USUAL_KNOT_RATE * (float)job->clip.grid->duration / (float)count;
    const float effort = fminf(fmaxf(sparseness, 1), MOST_EFFORT);
    const double share = (1 - CLIPPING_FOUND) / count;
    /* A long loop's last window runs on into its first knots. */
    const bool wraps = count > capacity && job->knots.knots[count - 1].is_joined;
    const uint32_t last = count + (wraps ? HELD_KNOTS : 0);
    for (uint32_t begin = 0, kept = 0; begin < count; begin = kept) {
        const uint32_t first = begin > 0 ? begin - HELD_KNOTS : 0;
        const bool is_final = last - first <= capacity;
        const uint32_t size = is_final ? last - first : capacity;
        const knot_range range = {first, size, begin, first + size < count ? first + size : count};
        kept = is_final ? count : range.end - TRIAL_KNOTS;
        if (!open_window(job, range, solved)) {
            continue;
        }
        const progress_span span = {CLIPPING_FOUND + share * begin, share * (kept - begin)};
        if (!rounds_run(rounds, effort, span, error)) {
            return false;
        }
        memcpy(job->corrections + (size_t)begin * job->set.count, window_row(solved, begin - first),
               (size_t)(kept - begin) * job->set.count * sizeof(spatial));
    }
    return true;
}

bool cleanup_solve(cleanup_job *job, fln_error *error)
{
    SCRATCH_ARENA(scratch, job->context);
    const uint32_t capacity =
        job->knots.count < MOST_WINDOW_KNOTS ? job->knots.count : MOST_WINDOW_KNOTS;
    mass_matrix mass;
    window *solved = mass_matrix_create(&mass, &job->set, &scratch)
                         ? window_create(&mass, capacity, &scratch)
                         : NULL;
    round_runner *rounds =
        solved ? round_runner_create(job->clip.played, solved, capacity, &scratch) : NULL;
    if (!rounds) {
        return fail_memory(error);
    }
    const bool succeeded = solve_windows(job, solved, capacity, rounds, error);
    round_runner_finish(rounds);
    return succeeded;
}
