/* Decides what may be corrected, on the meshes as they are drawn. */
#include "bake/cleanup/job.h"

#include "base/context.h"
#include "base/tasks.h"

#include <string.h>

/* A garment is clear if no more centimetres than these show: of crossing, and of depth. */
#define CLEAR_OF_BODY 0.5F
#define CLEAR_OF_GARMENTS 3.0F
#define CLEAR_OF_FLOOR 0.2F

/* A correction has this many knots to fade in and out. */
enum { FADE_KNOTS = 8, KNOTS_PER_TICK = 32 };

typedef struct inspector {
    arena memory;
    fln_transform *pose;
    matrix *bones;
    posed_outfit posed;
    posed_scenery *props; /* NULL if there are none */
    float room;           /* for more crossing, in centimetres */
} inspector;

typedef struct inspection {
    const cleanup_job *job;
    inspector *workers;
    uint32_t first;       /* the knot of task 0 */
    bool *clips;          /* like `is_free` */
    bool takes_key_knots; /* every FADE_KNOTS-th, which go first; or else the others */
} inspection;

static void add_if_shown(void *data, const crossing *found)
{
    inspector *own = data;
    if (own->room >= 0 && outfit_shows_among(&own->posed, own->props, crossing_middle(found))) {
        own->room -= crossing_length(found) / own->posed.worn->centimetre;
    }
}

static void add_prop_if_shown(void *data, const scenery_crossing *found)
{
    add_if_shown(data, &(crossing){.ends = {found->ends[0], found->ends[1]}});
}

static bool garment_clips(inspector *own, const joint_set *set, uint32_t part)
{
    const outfit *worn = own->posed.worn;
    const float sunk = joint_set_floor(set, &own->posed) - own->posed.parts[part].bounds->low[1];
    if (sunk > fmaxf(0, set->floor - worn->floor) + CLEAR_OF_FLOOR * worn->centimetre) {
        return true;
    }
    own->room = CLEAR_OF_BODY;
    outfit_cross(&own->posed, part, PART_BODY, add_if_shown, own);
    if (own->props) {
        scenery_cross(own->props, set->props[part], &own->posed.parts[part], add_prop_if_shown,
                      own);
    }
    own->room = own->room < 0 ? own->room : CLEAR_OF_GARMENTS;
    for (uint32_t other = FIRST_GARMENT; own->room >= 0 && other < worn->part_count; other++) {
        if (other != part) {
            outfit_cross(&own->posed, part, other, add_if_shown, own);
        }
    }
    return own->room < 0;
}

/* A garment that clips on the key knots before and after a knot is freed there and all around,
 * whatever the knot itself shows. */
static void infer_from_key_knots(const inspection *work, uint32_t at, bool *clips)
{
    const knot_set *knots = &work->job->knots;
    const size_t parts = work->job->set.worn->part_count;
    const uint32_t before = at - at % FADE_KNOTS;
    bool is_between = at > before && before + FADE_KNOTS < knots->count;
    for (uint32_t index = before; is_between && index < before + FADE_KNOTS; index++) {
        is_between = knots->knots[index].is_joined;
    }
    for (size_t part = 0; is_between && part < parts; part++) {
        clips[part] =
            work->clips[before * parts + part] && work->clips[(before + FADE_KNOTS) * parts + part];
    }
}

static bool is_any_open(const joint_set *set, const bool *clips)
{
    bool is_open = false;
    for (uint32_t part = FIRST_GARMENT; part < set->worn->part_count; part++) {
        is_open |= !clips[part] && set->garments[part].count > 0;
    }
    return is_open;
}

static void inspect_knot(void *data, uint32_t index, uint32_t worker)
{
    const inspection *work = data;
    const cleanup_job *job = work->job;
    const outfit *worn = job->set.worn;
    if (((work->first + index) % FADE_KNOTS == 0) != work->takes_key_knots) {
        return;
    }
    inspector *own = &work->workers[worker];
    if (!own->memory.context) {
        own->memory.context = job->context;
        own->pose = ARENA_NEW(&own->memory, fln_transform, worn->rig->bone_count);
        own->bones = ARENA_NEW(&own->memory, matrix, worn->rig->bone_count);
        own->posed = posed_outfit_create(worn, &own->memory);
        own->props = job->set.around ? posed_scenery_create(job->set.around, &own->memory) : NULL;
    }
    const knot *at = &job->knots.knots[work->first + index];
    bool *clips = work->clips + (size_t)(work->first + index) * worn->part_count;
    infer_from_key_knots(work, work->first + index, clips);
    for (int time = 0;
         !own->memory.failed && time <= at->has_middle && is_any_open(&job->set, clips); time++) {
        keyed_clip_sample(&job->clip, at->times[time], own->pose);
        rig_matrices(worn->rig, own->pose, own->bones);
        posed_outfit_set(&own->posed, own->bones);
        if (own->props) {
            posed_scenery_set(own->props, job->clip.played->line.begin + at->times[time],
                              own->bones, NULL);
        }
        for (uint32_t part = FIRST_GARMENT; part < worn->part_count; part++) {
            clips[part] = clips[part] || (job->set.garments[part].count > 0 &&
                                          garment_clips(own, &job->set, part));
        }
    }
}

static bool inspect_knots(inspection *work, bool takes_key_knots, fln_error *error)
{
    const cleanup_job *job = work->job;
    const uint32_t count = job->knots.count;
    const uint32_t block = takes_key_knots ? FADE_KNOTS * KNOTS_PER_TICK : KNOTS_PER_TICK;
    work->takes_key_knots = takes_key_knots;
    for (work->first = 0; work->first < count; work->first += block) {
        const uint32_t left = count - work->first;
        tasks_run(job->context, left < block ? left : block, inspect_knot, work);
        const double done = takes_key_knots ? 0 : CLIPPING_FOUND * work->first / count;
        if (!progress_slow_tick(job->tracker, done, error)) {
            return false;
        }
    }
    return true;
}

/* One way round from a knot, as far as the motion is unbroken. */
static void free_neighbours(const cleanup_job *job, uint32_t at, uint32_t part, bool forward)
{
    const uint32_t count = job->knots.count;
    for (uint32_t steps = 0; steps <= FADE_KNOTS; steps++) {
        job->is_free[(size_t)at * job->set.worn->part_count + part] = true;
        const uint32_t next = (forward ? at + 1 : at + count - 1) % count;
        if (!job->knots.knots[forward ? at : next].is_joined) {
            return;
        }
        at = next;
    }
}

bool cleanup_find_clipping(cleanup_job *job, fln_error *error)
{
    SCRATCH_ARENA(scratch, job->context);
    const uint32_t count = job->knots.count;
    const uint32_t parts = job->set.worn->part_count;
    inspection work = {job, ARENA_NEW(&scratch, inspector, job->context->threads), 0,
                       ARENA_NEW(&scratch, bool, (size_t)count *parts)};
    if (scratch.failed) {
        return fail_memory(error);
    }
    bool succeeded = inspect_knots(&work, true, error) && inspect_knots(&work, false, error);
    for (inspector *own = work.workers; own < work.workers + job->context->threads; own++) {
        succeeded = succeeded && (!own->memory.failed || fail_memory(error));
        arena_free(&own->memory);
    }
    for (size_t cell = 0; succeeded && cell < (size_t)count * parts; cell++) {
        if (work.clips[cell]) {
            free_neighbours(job, (uint32_t)(cell / parts), (uint32_t)(cell % parts), false);
            free_neighbours(job, (uint32_t)(cell / parts), (uint32_t)(cell % parts), true);
        }
    }
    return succeeded;
}
