/* The first pass counts the keys and the second writes them in place, so they are held only once.
 */
#include "formats/caches/paths.h"

#include "formats/caches/key_fit.h"
#include "formats/caches/lives.h"
#include "formats/caches/rounding.h"
#include "model/transform.h"

#include <string.h>

/* A little under 1 mm, and under 1 degree by what slerp adds. A quaternion moves half its angle. */
#define POSITION_TOLERANCE 0.00099F
#define ROTATION_TOLERANCE 0.007F
#define SIZE_TOLERANCE 0.0005F
/* For a small particle the tolerances are these shares of its size instead. */
#define POSITION_SHARE 0.25F
#define SIZE_SHARE 0.05F

/* About what glTF takes to describe one array of times. */
enum { TIMES_OVERHEAD = 120 };

enum { COUNT_PASS, WRITE_PASS, PASS_COUNT };

typedef struct recorder {
    const cache_job *job;
    double start;
    bool turns;
    effect_paths *effect;
    char *keys; /* NULL while they are counted */
} recorder;

typedef struct flight_state {
    key_fit fits[PATH_TRACKS];
    uint32_t written[PATH_TRACKS];
    float largest_size; /* so far */
} flight_state;

static void write_value(const recorder *work, uint32_t channel, const float value[4], char *target)
{
    if (channel == FLN_CHANNEL_ROTATION) {
        float unit[4] = {value[0], value[1], value[2], value[3]};
        quat_normalize(unit);
        for (size_t i = 0; i < 4; i++) {
            ((int16_t *)target)[i] = (int16_t)lrintf(unit[i] * INT16_MAX);
        }
    } else if (channel == FLN_CHANNEL_SCALE) {
        glm_vec3_fill((float *)target, fmaxf(value[0], 0) / work->effect->largest_size);
    } else {
        memcpy(target, value, sizeof(float[3]));
    }
}

static void take_key(const recorder *work, const life_sample *sample, uint32_t channel,
                     track_key key)
{
    flight_state *state = sample->state;
    path_track *track = &work->effect->items[sample->number].tracks[channel];
    const size_t index = state->written[channel]++;
    if (!work->keys) {
        track->key_count++;
        track->last_frame = key.frame;
        return;
    }
    if (channel == FLN_CHANNEL_SCALE) {
        /* Rounded, many particles have the same scales and can share them. */
        key.value[0] = round_size(key.value[0], SIZE_TOLERANCE);
    }
    ((float *)(work->keys + track->times))[index] =
        (float)(work->start + cache_time(work->job, key.frame));
    write_value(work, channel, key.value,
                work->keys + track->values + index * path_value_size(channel));
}

static void add(const recorder *work, const life_sample *sample, uint32_t channel, track_key given,
                float tolerance)
{
    key_fit *fit = &((flight_state *)sample->state)->fits[channel];
    const path_track *track = &work->effect->items[sample->number].tracks[channel];
    if (track->is_dense && given.frame <= track->last_frame) {
        fit->sample = given;
        take_key(work, sample, channel, given);
    } else if (!track->is_dense && key_fit_add(fit, &given, tolerance)) {
        take_key(work, sample, channel, fit->key);
    }
}

/* What barely moves is followed closely, or a piece at rest could lie under the floor. */
static void add_motion(const recorder *work, const life_sample *sample, uint32_t channel,
                       track_key given, float tolerance)
{
    const float *last = ((flight_state *)sample->state)->fits[channel].sample.value;
    float step = 0;
    for (int i = 0; i < 4; i++) {
        step = glm_max(step, fabsf(given.value[i] - last[i]));
    }
    add(work, sample, channel, given, glm_min(tolerance, step / 4 + tolerance / 100));
}

static track_key rotation_near(const life_sample *sample, const float last[4])
{
    const float *given = sample->values[PARTICLE_ROTATION];
    const float sign =
        glm_vec3_dot((float *)given, (float *)last) + given[3] * last[3] < 0 ? -1 : 1;
    return (track_key){sample->frame,
                       {sign * given[0], sign * given[1], sign * given[2], sign * given[3]}};
}

static void note_looks(const recorder *work, const life_sample *sample, bool is_new)
{
    effect_paths *effect = work->effect;
    particle_path *path = &effect->items[sample->number];
    const float *position = sample->values[PARTICLE_POSITION];
    if (!work->keys) {
        path->first_frame = is_new ? sample->frame : path->first_frame;
        path->last_frame = sample->frame;
        effect->largest_size = glm_max(effect->largest_size, *sample->values[PARTICLE_SIZE]);
        glm_vec3_minv(effect->bounds[0], (float *)position, effect->bounds[0]);
        glm_vec3_maxv(effect->bounds[1], (float *)position, effect->bounds[1]);
    } else if (sample->frame == (path->first_frame + path->last_frame) / 2) {
        memcpy(path->color, sample->values[PARTICLE_COLOR], sizeof path->color);
        memcpy(path->position, position, sizeof path->position);
    }
}

static void visit(void *user, const life_sample *sample)
{
    const recorder *work = user;
    flight_state *state = sample->state;
    const float *at = sample->values[PARTICLE_POSITION];
    const float size = *sample->values[PARTICLE_SIZE];
    const bool is_new = !state->fits[FLN_CHANNEL_SCALE].started;
    note_looks(work, sample, is_new);
    if (is_new && sample->frame > 0) {
        add(work, sample, FLN_CHANNEL_SCALE, (track_key){sample->frame - 1}, 0);
    }
    state->largest_size = glm_max(state->largest_size, size);
    add(work, sample, FLN_CHANNEL_SCALE, (track_key){sample->frame, {size}},
        size > 0 ? glm_min(SIZE_TOLERANCE, SIZE_SHARE * state->largest_size) : 0);
    add_motion(work, sample, FLN_CHANNEL_TRANSLATION,
               (track_key){sample->frame, {at[0], at[1], at[2]}},
               glm_min(POSITION_TOLERANCE, POSITION_SHARE * state->largest_size));
    if (work->turns) {
        add_motion(work, sample, FLN_CHANNEL_ROTATION,
                   rotation_near(sample, state->fits[FLN_CHANNEL_ROTATION].sample.value),
                   ROTATION_TOLERANCE);
    }
}

static void end(void *user, const life_sample *sample)
{
    const recorder *work = user;
    if (sample->frame + 1 < work->job->frame_count) {
        add(work, sample, FLN_CHANNEL_SCALE, (track_key){sample->frame + 1}, 0);
    }
    for (uint32_t channel = 0; channel < PATH_TRACKS; channel++) {
        key_fit *fit = &((flight_state *)sample->state)->fits[channel];
        if (key_fit_finish(fit)) {
            take_key(work, sample, channel, fit->key);
        }
    }
}

static bool play_effects(const cache_paths *paths, const cache_job *job, double start,
                         uint32_t pass, fln_error *error)
{
    const uint32_t wanted = PARTICLE_BIT(POSITION) | PARTICLE_BIT(ROTATION) | PARTICLE_BIT(SIZE) |
                            (pass == WRITE_PASS ? PARTICLE_BIT(COLOR) : 0);
    bool played = true;
    for (uint32_t i = 0; played && i < job->effect_count; i++) {
        recorder work = {job, start, job->effects[i].settings->type == EFFECT_CONFETTI,
                         &paths->effects[i], paths->keys};
        played =
            lives_visit(job, i, pass, PASS_COUNT,
                        &(life_visitor){&work, wanted, sizeof(flight_state), visit, end}, error);
    }
    return played;
}

/* A restless track is smaller with a key on every frame, since it then needs no times of its own.
 */
static void choose_dense_tracks(particle_path *path)
{
    path_track *moves = &path->tracks[FLN_CHANNEL_TRANSLATION];
    path_track *turns = &path->tracks[FLN_CHANNEL_ROTATION];
    const uint32_t last =
        moves->last_frame > turns->last_frame ? moves->last_frame : turns->last_frame;
    const uint32_t frames = last - path->first_frame + 1;
    for (uint32_t channel = FLN_CHANNEL_TRANSLATION; channel <= FLN_CHANNEL_ROTATION; channel++) {
        path_track *track = &path->tracks[channel];
        const size_t size = path_value_size(channel);
        if (track->key_count > 1 &&
            frames * size < track->key_count * (size + sizeof(float)) + TIMES_OVERHEAD) {
            *track = (path_track){.key_count = frames, .last_frame = last, .is_dense = true};
        }
    }
}

static void place_tracks(cache_paths *paths, particle_path *path)
{
    choose_dense_tracks(path);
    for (uint32_t channel = 0; channel < PATH_TRACKS; channel++) {
        path_track *track = &path->tracks[channel];
        track->times =
            (uint32_t)(track->is_dense ? path->first_frame * sizeof(float) : paths->size);
        paths->size += track->is_dense ? 0 : track->key_count * sizeof(float);
        track->values = (uint32_t)paths->size;
        paths->size += (size_t)track->key_count * path_value_size(channel);
    }
}

bool paths_record(cache_paths *paths, arena *memory, const cache_job *job, double start,
                  fln_error *error)
{
    *paths = (cache_paths){ARENA_NEW(memory, effect_paths, job->effect_count)};
    for (uint32_t i = 0; paths->effects && i < job->effect_count; i++) {
        paths->effects[i] =
            (effect_paths){ARENA_NEW(memory, particle_path, job->effects[i].count),
                           1e-6F,
                           {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}}};
    }
    if (memory->failed) {
        return fail_memory(error);
    }
    if (!play_effects(paths, job, start, COUNT_PASS, error)) {
        return false;
    }
    paths->size = paths->shared_size = job->frame_count * sizeof(float);
    for (uint32_t effect = 0; effect < job->effect_count; effect++) {
        for (uint32_t number = 0; number < job->effects[effect].count; number++) {
            place_tracks(paths, &paths->effects[effect].items[number]);
        }
    }
    paths->keys = arena_allocate(memory, paths->size, 1);
    return (paths->keys || fail_memory(error)) &&
           play_effects(paths, job, start, WRITE_PASS, error);
}
