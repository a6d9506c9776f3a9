/* Plays one effect, and follows each of its particles from frame to frame. */
#pragma once

#include "formats/caches/cache.h"

typedef struct life_sample {
    uint32_t number; /* the particle's id, less the effect's first */
    uint32_t frame;
    void *state;                                   /* zeroed at the particle's first frame */
    const float *values[PARTICLE_ATTRIBUTE_COUNT]; /* the wanted ones */
} life_sample;

typedef struct life_visitor {
    void *user;
    uint32_t wanted; /* PARTICLE_BIT values */
    size_t state_size;
    void (*visit)(void *user, const life_sample *sample);
    /* Gets the particle's last frame again, with no values. It may be NULL. */
    void (*end)(void *user, const life_sample *sample);
} life_visitor;

/* Only the living have a state, so memory does not grow with the frames. For progress, this is one
 * of `passes` over all effects. */
bool lives_visit(const cache_job *job, uint32_t effect, uint32_t pass, uint32_t passes,
                 const life_visitor *visitor, fln_error *error);
