#include "particles/surface/births.h"

#include "base/context.h"
#include "base/tasks.h"
#include "model/noise_hash.h"
#include "particles/surface/paint.h"

#include <math.h>

enum {
    ROUND_BATCHES = 64,
    ROUND_POINTS = ROUND_BATCHES * POINT_BATCH,
    TRIES_PER_PARTICLE = 200,
    FINEST_SPACING = INSTANT_TICKS / 8,
    UNBORN = -1,
    DIGIT_BITS = 11
};

/* Births are close enough in time that the edge moves at most half its width between them. */
static int32_t birth_spacing(const effect_settings *settings)
{
    int32_t spacing = INSTANT_TICKS;
    const curve_point *keys = settings->progress.points;
    for (uint32_t i = 1; i < settings->progress.count; i++) {
        const double ticks = (double)(keys[i].x - keys[i - 1].x) * TICKS_PER_SECOND;
        const double travel = fabsf(keys[i].y - keys[i - 1].y);
        while (spacing > FINEST_SPACING && travel * spacing > 0.5 * settings->width * ticks) {
            spacing /= 2;
        }
    }
    return spacing;
}

/* When a point with this value first vanishes or appears; NaN if it never does. */
static double crossing_time(const dissolve_field *field, float value)
{
    const curve_point *keys = field->progress.points;
    for (uint32_t i = 1; i < field->progress.count; i++) {
        if ((value < keys[i].y) != (value < keys[0].y)) {
            const double share = (double)(value - keys[i - 1].y) / (keys[i].y - keys[i - 1].y);
            return field->settings->start + keys[i - 1].x + share * (keys[i].x - keys[i - 1].x);
        }
    }
    return NAN;
}

typedef struct search {
    isa_level isa;
    const dissolve_field *field;
    point_source source;
    surface_paint paint;
    int32_t spacing;
    uint64_t tried;
    surface_birth *candidates; /* of one round */
} search;

/* How long before the edge reaches its point a particle is born. */
static int32_t lead_of(const search *state, uint64_t index)
{
    const effect_settings *settings = state->field->settings;
    if (!settings->reverse) {
        return 0;
    }
    const float chance = hash_unit(hash_mix((uint32_t)index - state->source.seed));
    const int64_t life =
        ticks_from_seconds(settings->life * (1 - chance * settings->life_variation));
    return life > state->spacing ? (int32_t)life / state->spacing * state->spacing : state->spacing;
}

static surface_birth birth_at(const search *state, const surface_point *point, float value,
                              int32_t lead)
{
    const effect_settings *settings = state->field->settings;
    surface_birth birth = {.point = *point, .tick = UNBORN, .life = lead};
    const double instant =
        ceil(crossing_time(state->field, value) * TICKS_PER_SECOND / state->spacing) *
        state->spacing;
    if (!(instant >= lead && instant <= INT32_MAX) ||
        !paint_at(&state->paint, point, birth.color)) {
        return birth;
    }
    birth.tick = (int32_t)instant - lead;
    const float progress = dissolve_progress(state->field, seconds_from_ticks((int64_t)instant));
    /* If the progress jumps, the point is beyond the edge's width, but its particle must show. */
    const float edge = dissolve_edge_rate(state->field, value, progress);
    birth.edge = edge > 0 ? edge : 1;
    for (int i = 0; i < 3; i++) {
        birth.color[i] = vmix(1, birth.color[i], settings->surface_color);
    }
    return birth;
}

static void try_batch(void *data, uint32_t batch, uint32_t worker)
{
    (void)worker;
    const search *state = data;
    const size_t first = (size_t)batch * POINT_BATCH;
    surface_point points[POINT_BATCH];
    float values[POINT_BATCH];
    for (size_t i = 0; i < POINT_BATCH; i++) {
        points[i] = point_source_pick(&state->source, state->tried + first + i);
    }
    KERNEL_PICK(state->isa, field_at_points)
    (state->field, state->source.asset, points, POINT_BATCH, values);
    for (size_t i = 0; i < POINT_BATCH; i++) {
        state->candidates[first + i] =
            birth_at(state, &points[i], values[i], lead_of(state, state->tried + first + i));
    }
}

/* Keeps only points that the edge will cross, so that no particle is wasted. */
static bool gather(fln_context *context, search *state, surface_birth *found, uint32_t *count,
                   const fln_progress *progress, fln_error *error)
{
    const uint32_t wanted = state->field->settings->count;
    /* The limit on tries grows with the points found, so an edge across nothing ends early. */
    while (*count < wanted && state->source.area > 0 &&
           state->tried < (uint64_t)TRIES_PER_PARTICLE * (*count + POINT_BATCH)) {
        if (!progress_report(progress, "sampling the surface", (double)*count / wanted, error)) {
            return false;
        }
        tasks_run(context, ROUND_BATCHES, try_batch, state);
        state->tried += ROUND_POINTS;
        for (uint32_t i = 0; i < ROUND_POINTS && *count < wanted; i++) {
            if (state->candidates[i].tick != UNBORN) {
                found[(*count)++] = state->candidates[i];
            }
        }
    }
    return true;
}

static bool find_births(const scene_view *scene, search *state, uint32_t seed, surface_birth *found,
                        uint32_t *count, const fln_progress *progress, fln_error *error)
{
    SCRATCH_ARENA(scratch, scene->context);
    const fln_asset *asset = scene->source.asset;
    state->candidates = ARENA_NEW(&scratch, surface_birth, ROUND_POINTS);
    return point_source_create(&state->source, &scratch, asset, state->field->bind_positions, seed,
                               error) &&
           paint_load(&state->paint, &scratch, asset, state->field, scene->source.decode, error) &&
           gather(scene->context, state, found, count, progress, error);
}

static uint64_t sort_key(const surface_birth *birth, int32_t spacing, uint32_t mesh_count)
{
    return (uint64_t)(birth->tick / spacing) * mesh_count + birth->point.mesh;
}

/* A radix sort, which is stable and takes linear time. `spare` is as long as `births`. */
static void sort_births(surface_birth *births, surface_birth *spare, uint32_t count,
                        int32_t spacing, uint32_t mesh_count)
{
    uint64_t used_bits = 0;
    for (uint32_t i = 0; i < count; i++) {
        used_bits |= sort_key(&births[i], spacing, mesh_count);
    }
    const uint32_t mask = (1U << DIGIT_BITS) - 1;
    for (int shift = 0; used_bits >> shift; shift += DIGIT_BITS) {
        uint32_t starts[(1U << DIGIT_BITS) + 1] = {0};
        for (uint32_t i = 0; i < count; i++) {
            starts[((sort_key(&births[i], spacing, mesh_count) >> shift) & mask) + 1]++;
        }
        for (uint32_t digit = 1; digit <= mask; digit++) {
            starts[digit] += starts[digit - 1];
        }
        for (uint32_t i = 0; i < count; i++) {
            const uint64_t key = sort_key(&births[i], spacing, mesh_count);
            spare[starts[(key >> shift) & mask]++] = births[i];
        }
        memcpy(births, spare, count * sizeof *births);
    }
}

bool surface_births_choose(surface_births *births, arena *memory, const scene_view *scene,
                           const dissolve_field *field, uint32_t seed, const fln_progress *progress,
                           fln_error *error)
{
    const effect_settings *settings = field->settings;
    search state = {.isa = scene->context->isa, .field = field, .spacing = birth_spacing(settings)};
    surface_birth *items = ARENA_NEW(memory, surface_birth, settings->count);
    int32_t *ticks = ARENA_NEW(memory, int32_t, settings->count);
    uint32_t count = 0;
    if (memory->failed) {
        return fail_memory(error);
    }
    if (!find_births(scene, &state, seed, items, &count, progress, error)) {
        return false;
    }
    SCRATCH_ARENA(scratch, scene->context);
    surface_birth *spare = ARENA_NEW(&scratch, surface_birth, count);
    if (!spare) {
        return fail_memory(error);
    }
    sort_births(items, spare, count, state.spacing, scene->source.asset->mesh_count);
    for (uint32_t i = 0; i < count; i++) {
        ticks[i] = items[i].tick;
    }
    if (count < settings->count) {
        context_warn(scene->context,
                     "%s: %s/progress: the edge crosses so little surface that %u of %u particles "
                     "are born; let it run farther, as in [[0, 0], [2, 1]]",
                     scene->recipe->name, settings->place.path, count, settings->count);
    }
    *births = (surface_births){items, {.count = count, .ticks = ticks, .each = 1}, state.spacing};
    return true;
}
