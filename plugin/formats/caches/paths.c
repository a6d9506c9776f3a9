#include "formats/caches/paths.h"

#include <string.h>

enum { SPAN_PASS, KEY_PASS, PASS_COUNT };

typedef struct recorder {
    particle_paths *paths;
    const cache_job *job;
    uint32_t effect;
    particle_arrays arrays;
} recorder;

typedef void (*visitor)(const recorder *state, particle_path *path, size_t index, uint32_t frame);

static bool visit_living(recorder *state, uint32_t pass, visitor visit, fln_error *error)
{
    const cache_job *job = state->job;
    for (uint32_t frame = 0; frame < job->frame_count; frame++) {
        if (!cache_report(job, state->effect * PASS_COUNT + pass, job->effect_count * PASS_COUNT,
                          frame, error)) {
            return false;
        }
        cache_read_frame(job, state->effect, frame, &state->arrays);
        for (uint32_t i = 0; i < state->arrays.count; i++) {
            const uint32_t number =
                particle_id(&state->arrays, i) - job->effects[state->effect].first_id;
            visit(state, &state->paths->items[number], i, frame);
        }
    }
    return true;
}

static void extend_span(const recorder *state, particle_path *path, size_t index, uint32_t frame)
{
    (void)index;
    if (path->key_count == 0) {
        path->first_frame = frame - (frame > 0);
    }
    path->key_count = frame - path->first_frame + 1 + (frame + 1 < state->job->frame_count);
}

static void set_place(const recorder *state, size_t key, size_t index)
{
    float *const *values = state->arrays.values;
    memcpy(&state->paths->positions[3 * key], &values[PARTICLE_POSITION][3 * index],
           3 * sizeof(float));
    /* Until it is set, a key holds the rotation of the one before it, or zeros. */
    float *rotation = &state->paths->rotations[4 * key];
    const float *given = &values[PARTICLE_ROTATION][4 * index];
    const float agreement = rotation[0] * given[0] + rotation[1] * given[1] +
                            rotation[2] * given[2] + rotation[3] * given[3];
    for (int i = 0; i < 4; i++) {
        rotation[i] = agreement < 0 ? -given[i] : given[i];
    }
}

static void set_keys(const recorder *state, particle_path *path, size_t index, uint32_t frame)
{
    const particle_paths *paths = state->paths;
    const uint32_t place = frame - path->first_frame;
    const size_t key = path->first_key + place;
    const float *first_rotation = &paths->rotations[4 * path->first_key];
    static const float unset[4] = {0};
    const bool newborn = memcmp(first_rotation, unset, sizeof unset) == 0;
    if (newborn) {
        set_place(state, path->first_key, index);
    }
    set_place(state, key, index);
    paths->sizes[key] = state->arrays.values[PARTICLE_SIZE][index];
    if (place + 1 < path->key_count) {
        memcpy(&paths->positions[3 * (key + 1)], &paths->positions[3 * key], 3 * sizeof(float));
        memcpy(&paths->rotations[4 * (key + 1)], &paths->rotations[4 * key], 4 * sizeof(float));
    }
    if (newborn || place == path->key_count / 2) {
        memcpy(path->color, &state->arrays.values[PARTICLE_COLOR][4 * index], sizeof path->color);
    }
}

bool paths_record(particle_paths *paths, arena *memory, const cache_job *job, uint32_t effect,
                  fln_error *error)
{
    const uint32_t count = job->effects[effect].count;
    *paths = (particle_paths){count, ARENA_NEW(memory, particle_path, count)};
    recorder state = {paths, job, effect};
    if (!cache_allocate(job, memory, PARTICLE_BIT(ID), &state.arrays, error) ||
        !visit_living(&state, SPAN_PASS, extend_span, error)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        paths->items[i].first_key = paths->key_count;
        paths->key_count += paths->items[i].key_count;
    }
    paths->positions = ARENA_NEW(memory, float, 3 * paths->key_count);
    paths->rotations = ARENA_NEW(memory, float, 4 * paths->key_count);
    paths->sizes = ARENA_NEW(memory, float, paths->key_count);
    const uint32_t wanted = PARTICLE_BIT(ID) | PARTICLE_BIT(POSITION) | PARTICLE_BIT(ROTATION) |
                            PARTICLE_BIT(SIZE) | PARTICLE_BIT(COLOR);
    return cache_allocate(job, memory, wanted, &state.arrays, error) &&
           visit_living(&state, KEY_PASS, set_keys, error);
}
