#include "formats/caches/lives.h"

#include <string.h>

typedef struct follower {
    const effect_summary *effect;
    const life_visitor *visitor;
    particle_arrays arrays;
    char *states; /* a ring; the numbers of the living span no more than the effect's capacity */
    uint32_t known_count;
    uint32_t *known; /* those that lived in the last frame, in order */
} follower;

static life_sample sample_of(const follower *work, uint32_t number, uint32_t frame)
{
    return (life_sample){
        number, frame, work->states + number % work->effect->capacity * work->visitor->state_size};
}

static uint32_t number_at(const follower *work, uint32_t index)
{
    return particle_id(&work->arrays, index) - work->effect->first_id;
}

/* Returns how many live on into `frame`. They come before the newborn in the arrays. */
static uint32_t end_the_dead(const follower *work, uint32_t frame)
{
    uint32_t survivors = 0;
    for (uint32_t i = 0; i < work->known_count; i++) {
        if (survivors < work->arrays.count && number_at(work, survivors) == work->known[i]) {
            survivors++;
        } else if (work->visitor->end) {
            const life_sample last = sample_of(work, work->known[i], frame - 1);
            work->visitor->end(work->visitor->user, &last);
        }
    }
    return survivors;
}

static void visit_frame(follower *work, uint32_t frame)
{
    const uint32_t survivors = end_the_dead(work, frame);
    size_t widths[PARTICLE_ATTRIBUTE_COUNT];
    for (particle_attribute attribute = 0; attribute < PARTICLE_ATTRIBUTE_COUNT; attribute++) {
        widths[attribute] = particle_attribute_width(attribute);
    }
    for (uint32_t i = 0; i < work->arrays.count; i++) {
        work->known[i] = number_at(work, i);
        life_sample sample = sample_of(work, work->known[i], frame);
        if (i >= survivors) {
            memset(sample.state, 0, work->visitor->state_size);
        }
        for (size_t attribute = 0; attribute < PARTICLE_ATTRIBUTE_COUNT; attribute++) {
            const float *values = work->arrays.values[attribute];
            sample.values[attribute] = values ? values + i * widths[attribute] : NULL;
        }
        work->visitor->visit(work->visitor->user, &sample);
    }
    work->known_count = work->arrays.count;
}

bool lives_visit(const cache_job *job, uint32_t effect, uint32_t pass, uint32_t passes,
                 const life_visitor *visitor, fln_error *error)
{
    SCRATCH_ARENA(scratch, job->context);
    const uint32_t capacity = job->effects[effect].capacity;
    follower work = {.effect = &job->effects[effect],
                     .visitor = visitor,
                     .states = arena_reserve(&scratch, capacity, visitor->state_size),
                     .known = ARENA_NEW(&scratch, uint32_t, capacity)};
    if (!particle_arrays_allocate(&scratch, capacity, visitor->wanted | PARTICLE_BIT(ID),
                                  &work.arrays, error)) {
        return false;
    }
    for (uint32_t frame = 0; frame < job->frame_count; frame++) {
        if (!cache_report(job, pass * job->effect_count + effect, passes * job->effect_count, frame,
                          error)) {
            return false;
        }
        cache_read_frame(job, effect, frame, &work.arrays);
        visit_frame(&work, frame);
    }
    work.arrays.count = 0;
    end_the_dead(&work, job->frame_count);
    return true;
}
