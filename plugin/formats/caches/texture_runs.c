#include "formats/caches/texture_runs.h"

#include "formats/caches/lives.h"

#include <math.h>
#include <string.h>

/* A particle is at rest while no attribute has changed by more than this. */
static const struct {
    particle_attribute attribute;
    uint32_t width;
    float tolerance;
} watched[] = {{PARTICLE_POSITION, 3, 1e-5F},
               {PARTICLE_ROTATION, 4, 2e-4F},
               {PARTICLE_SIZE, 1, 1e-6F},
               {PARTICLE_COLOR, 4, 1e-4F},
               {PARTICLE_EMISSION, 1, 1e-3F}};

/* The values in the last texel of the run so far. */
typedef float last_texel[COUNT_OF(watched)][4];

typedef struct run_finder {
    texture_runs *all;
    texel_run *runs;
    float *largest_size;
} run_finder;

static bool has_changed(const life_sample *sample, last_texel last)
{
    bool changed = false;
    for (size_t i = 0; i < COUNT_OF(watched) && !changed; i++) {
        for (size_t part = 0; part < watched[i].width; part++) {
            changed |= fabsf(sample->values[watched[i].attribute][part] - last[i][part]) >
                       watched[i].tolerance;
        }
    }
    return changed;
}

static void extend_run(void *user, const life_sample *sample)
{
    const run_finder *work = user;
    texel_run *run = &work->runs[sample->number];
    float(*last)[4] = sample->state;
    run->first_frame = run->length == 0 ? sample->frame : run->first_frame;
    run->last_frame = sample->frame;
    if (run->length > 0 && !has_changed(sample, last)) {
        return;
    }
    run->length = sample->frame - run->first_frame + 1;
    for (size_t i = 0; i < COUNT_OF(watched); i++) {
        memcpy(last[i], sample->values[watched[i].attribute], watched[i].width * sizeof(float));
    }
    const float size = *sample->values[PARTICLE_SIZE];
    *work->largest_size = fmaxf(*work->largest_size, size);
    for (int axis = 0; axis < 3; axis++) {
        const float at = sample->values[PARTICLE_POSITION][axis];
        work->all->bounds[0][axis] = fminf(work->all->bounds[0][axis], at - size);
        work->all->bounds[1][axis] = fmaxf(work->all->bounds[1][axis], at + size);
    }
}

bool texture_runs_find(texture_runs *runs, arena *memory, const cache_job *job, uint32_t passes,
                       fln_error *error)
{
    const uint32_t count = cache_count_before(job, job->effect_count);
    *runs = (texture_runs){count,
                           ARENA_NEW(memory, texel_run, count),
                           0,
                           ARENA_NEW(memory, float, job->effect_count),
                           {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}}};
    uint32_t wanted = 0;
    for (size_t i = 0; i < COUNT_OF(watched); i++) {
        wanted |= 1U << watched[i].attribute;
    }
    bool found = !memory->failed || fail_memory(error);
    for (uint32_t i = 0; found && i < job->effect_count; i++) {
        run_finder work = {runs, runs->items + cache_count_before(job, i), &runs->largest_sizes[i]};
        found = lives_visit(job, i, 0, passes,
                            &(life_visitor){&work, wanted, sizeof(last_texel), extend_run}, error);
    }
    for (uint32_t i = 0; found && i < count; i++) {
        runs->items[i].first_texel = runs->texel_count;
        runs->texel_count += runs->items[i].length;
    }
    if (runs->texel_count == 0) {
        memset(runs->bounds, 0, sizeof runs->bounds);
    }
    return found;
}
