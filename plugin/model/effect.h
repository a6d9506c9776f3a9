/* What the renderer and the cache writers need to know about a running effect. */
#pragma once

#include "model/dissolve.h"
#include "model/particle_arrays.h"

typedef struct effect_summary {
    /* Confetti is drawn as quads of `size` by `size * aspect`, and the rest as spheres. */
    const effect_settings *settings;
    const char *name;
    uint32_t first_id;           /* ids run on from one effect to the next, in order of birth */
    uint32_t count;              /* of all that can be born */
    uint32_t capacity;           /* never more than this many are alive at once */
    const dissolve_field *field; /* NULL unless it is a dissolve */
} effect_summary;
