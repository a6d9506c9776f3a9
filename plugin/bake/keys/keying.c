#include "bake/keys/keying.h"

#include "model/timeline/rotation.h"
#include "quality/penetration_meter.h"

#include <float.h>
#include <string.h>

enum {
    MOST_SPLITS = 16,
    PROBES_PER_SECOND = 120,
    FEWEST_PROBES = 3,
    MOST_PROBES_FOR_SPEED = 32,
    SEAM_ROUNDS = 6,
};
#define SHORTEST_SPLIT_SECONDS (1.0 / 1000)
#define SAME_RADIANS 1e-4F
#define MOST_OF_A_STEP 0.75
/* As a share of the rig's size: a limb and a chain together, which is the least that is grazed. */
#define GRAZED_RADIUS 0.04F

typedef struct key {
    double time;
    fln_transform *row;
    float *depths;      /* one for each line of the penetration meter */
    float (*places)[3]; /* of the points and then the colliders, from the first point */
} key;

typedef struct keyer {
    const motion *recorded;
    const clip_run *played;
    key_table *keys;
    penetration_meter meter;
    float tolerance;
    float probe_spacing; /* metres */
    fln_transform *animated;
    fln_transform *pose;
    key frames[2];
    key splits[MOST_SPLITS];
    key probe;
    key seam;
    bool has_seam; /* both ends of the loop take that key */
} keyer;

/* The line that interpolation takes furthest past what it is allowed. */
typedef struct intrusion {
    uint32_t line;
    float excess;
    float depth;
} intrusion;

static void note_places(const penetration_meter *meter, float (*places)[3])
{
    const chain_set *chains = meter->chains;
    for (uint32_t point = 0; point < chains->point_count; point++) {
        glm_vec3_sub(meter->centres[point], meter->centres[0], *places++);
    }
    for (uint32_t collider = 0; collider < chains->colliders.count; collider++) {
        glm_vec3_sub(meter->colliders[collider].position, meter->centres[0], *places++);
    }
}

static void measure(keyer *work, key *measured)
{
    clip_run_copy_pose(work->played, work->animated, work->pose);
    clip_run_write_row(work->played, measured->row, work->pose);
    penetration_meter_seek(&work->meter, work->played->line.begin + measured->time);
    penetration_meter_place(&work->meter, work->pose);
    penetration_meter_measure(&work->meter, work->animated, measured->depths);
    note_places(&work->meter, measured->places);
}

static bool is_clear(const keyer *work, const key *measured)
{
    for (uint32_t line = 0; line < work->meter.line_count; line++) {
        if (measured->depths[line] > work->tolerance / 2) {
            return false;
        }
    }
    return true;
}

static void resolve(keyer *work, key *measured)
{
    solver_resolve(work->played->solver, work->played->line.begin + measured->time, work->pose);
    clip_run_read_row(work->played, work->pose, measured->row);
    measure(work, measured);
}

static void push_clear(keyer *work, key *measured)
{
    if (!is_clear(work, measured) && !timeline_bridge_at(&work->played->line, measured->time)) {
        resolve(work, measured);
    }
}

static void measure_at(keyer *work, double time, key *measured)
{
    measured->time = time;
    timeline_sample_keys(&work->played->line, time, work->animated);
    measure(work, measured);
}

static void make_key(keyer *work, double time, key *made)
{
    made->time = time;
    timeline_sample_keys(&work->played->line, time, work->animated);
    const bool is_step = motion_sample(work->recorded, time, work->animated, made->row);
    if (work->meter.line_count == 0) {
        return;
    }
    measure(work, made);
    if (!is_step) {
        push_clear(work, made);
    }
}

/* A clip may end only nearly as it began. Its chains must still end exactly so, and therefore be
 * clear of the body in both poses. */
static void find_seam(keyer *work)
{
    const timeline *line = &work->played->line;
    key *seam = &work->seam;
    if (line->period == 0 || line->period != line->clip->duration) {
        return;
    }
    make_key(work, line->period, seam);
    make_key(work, 0, &work->probe);
    if (is_clear(work, seam) ||
        transforms_difference(seam->row, work->probe.row, work->played->chains->written.count) >
            SAME_RADIANS) {
        return;
    }
    for (int round = 0; round < SEAM_ROUNDS; round++) {
        measure_at(work, round % 2 ? 0 : line->period, seam);
        resolve(work, seam);
    }
    work->has_seam = true;
}

static void make_frame(keyer *work, const frame_grid *grid, uint32_t frame, key *made)
{
    const double time = frame_grid_time(grid, frame);
    if (work->has_seam && (frame == 0 || frame + 1 == grid->count)) {
        memcpy(made->row, work->seam.row, work->played->chains->written.count * sizeof *made->row);
        measure_at(work, time, made);
    } else {
        make_key(work, time, made);
    }
}

/* What a player shows that share of the way between two keys. */
static void interpolate(keyer *work, const key *from, const key *to, float share, key *made)
{
    for (uint32_t column = 0; column < work->played->chains->written.count; column++) {
        made->row[column] = transform_blend(&from->row[column], &to->row[column], share);
    }
    measure_at(work, from->time + (to->time - from->time) * share, made);
}

/* About the most that a point and a collider move past each other between two keys. */
static float closing_distance(const keyer *work, const key *from, const key *to)
{
    const chain_set *chains = work->played->chains;
    float farthest[2] = {0};
    for (uint32_t index = 0; index < chains->point_count + chains->colliders.count; index++) {
        const bool is_collider = index >= chains->point_count;
        if (!is_collider ||
            chains->colliders.items[index - chains->point_count].local.shape != FLN_SHAPE_PLANE) {
            farthest[is_collider] = glm_max(
                farthest[is_collider], distance_between(from->places[index], to->places[index]));
        }
    }
    return farthest[0] + farthest[1];
}

static intrusion find_intrusion(keyer *work, const key *from, const key *to)
{
    const timeline *line = &work->played->line;
    const double length = to->time - from->time;
    const double for_time = fmax(FEWEST_PROBES + 1, round(length * PROBES_PER_SECOND));
    const double for_speed = ceilf(closing_distance(work, from, to) / work->probe_spacing);
    const uint32_t parts = (uint32_t)fmax(for_time, fmin(for_speed, MOST_PROBES_FOR_SPEED));
    intrusion worst = {0};
    for (uint32_t part = 1; part < parts; part++) {
        const float share = (float)part / (float)parts;
        if (timeline_bridge_at(line, from->time + length * share)) {
            continue;
        }
        interpolate(work, from, to, share, &work->probe);
        for (uint32_t index = 0; index < work->meter.line_count; index++) {
            /* More keys cannot mend what is already wrong on the keys. */
            const float on_keys = glm_max(from->depths[index], to->depths[index]);
            const float allowed = glm_max(work->tolerance, on_keys + work->tolerance / 4);
            const float depth = work->probe.depths[index];
            if (depth - allowed > worst.excess) {
                worst = (intrusion){index, depth - allowed, depth};
            }
        }
    }
    return worst;
}

/* The solver's own step where one lies well between the keys, and otherwise the middle. */
static double split_time(const keyer *work, const key *from, const key *to)
{
    const double middle = (from->time + to->time) / 2;
    const double step = round(middle * work->recorded->rate) / work->recorded->rate;
    return fabs(step - middle) < 0.35 * (to->time - from->time) ? step : middle;
}

/* Within one step a bone may whip round a collider. Blends of the steps, pushed clear, would jump
 * from its one side to the other; blends of keys that are clear already find the way round. */
static void make_split(keyer *work, const key *from, const key *to, key *split)
{
    if ((to->time - from->time) * work->recorded->rate < MOST_OF_A_STEP) {
        interpolate(work, from, to, 0.5F, split);
        push_clear(work, split);
    } else {
        make_key(work, split_time(work, from, to), split);
    }
}

static bool can_split(const keyer *work, const key *from, const key *to)
{
    const double on_timeline = fabs(work->played->line.clip->start) + to->time;
    return to->time - from->time > fmax(SHORTEST_SPLIT_SECONDS, 32 * FLT_EPSILON * on_timeline);
}

/* Appends the keys that are needed between two others. `splits` is a stack of pending ones. */
static void add_contact_keys(keyer *work, key *from, const key *frame)
{
    for (uint32_t pending = 0;;) {
        const key *to = pending > 0 ? &work->splits[pending - 1] : frame;
        const bool has_room = pending < MOST_SPLITS && can_split(work, from, to);
        const intrusion worst = has_room ? find_intrusion(work, from, to) : (intrusion){0};
        if (worst.excess > 0) {
            key *split = &work->splits[pending];
            make_split(work, from, to, split);
            if (split->depths[worst.line] < worst.depth - worst.excess / 2) {
                pending++;
                continue;
            }
        }
        if (pending == 0) {
            return;
        }
        const key passed = *from;
        *from = work->splits[--pending];
        work->splits[pending] = passed;
        keys_append(work->keys, from->time, from->row);
    }
}

static key new_key(const keyer *work, arena *memory)
{
    const chain_set *chains = work->played->chains;
    return (key){.row = ARENA_NEW(memory, fln_transform, chains->written.count),
                 .depths = ARENA_NEW(memory, float, work->meter.line_count),
                 .places =
                     arena_allocate(memory, (size_t)chains->point_count + chains->colliders.count,
                                    sizeof(float[3]))};
}

static bool make_room(keyer *work, arena *memory)
{
    const clip_run *played = work->played;
    const float limit = penetration_limit(played->recipe, played->line.clip->rig);
    /* Half, because a probe seldom lands on the very deepest moment. */
    work->tolerance = limit / 2;
    /* A chord of this length cuts into that radius by the tolerance. */
    work->probe_spacing = sqrtf(8 * GRAZED_RADIUS * played->line.clip->rig->size * work->tolerance);
    if (!penetration_meter_init(&work->meter, played->line.clip->rig, played->chains, limit,
                                memory)) {
        return false;
    }
    work->animated = clip_run_new_pose(played, memory);
    work->pose = clip_run_new_pose(played, memory);
    work->frames[0] = new_key(work, memory);
    work->frames[1] = new_key(work, memory);
    work->probe = new_key(work, memory);
    work->seam = new_key(work, memory);
    for (uint32_t index = 0; work->meter.line_count > 0 && index < MOST_SPLITS; index++) {
        work->splits[index] = new_key(work, memory);
    }
    return !memory->failed;
}

bool keys_from_motion(key_table *keys, const motion *recorded, const frame_grid *grid,
                      fln_error *error)
{
    const clip_run *played = recorded->played;
    SCRATCH_ARENA(scratch, played->memory.context);
    keyer work = {.recorded = recorded, .played = played, .keys = keys};
    if (!make_room(&work, &scratch) || !keys_reserve(keys, grid->count)) {
        return fail_memory(error);
    }
    if (work.meter.line_count > 0) {
        find_seam(&work);
    }
    const bool may_add_keys = played->settings->contact_keys && work.meter.line_count > 0;
    for (uint32_t frame = 0; frame < grid->count; frame++) {
        key *made = &work.frames[frame % 2];
        make_frame(&work, grid, frame, made);
        if (may_add_keys && frame > 0) {
            add_contact_keys(&work, &work.frames[1 - frame % 2], made);
        }
        keys_append(keys, made->time, made->row);
        if (keys_failed(keys)) {
            return fail_memory(error);
        }
        if (!progress_tick(played->tracker, (double)frame / grid->count, error)) {
            return false;
        }
    }
    return true;
}
