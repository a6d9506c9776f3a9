/* Fits a capsule to the skin of one part of a body. */
#pragma once

#include "model/transform.h"

enum { FEWEST_POINTS = 8 };

/* Relative to its part's joint. */
typedef struct capsule {
    vec3 ends[2];
    float radii[2];
} capsule;

/* A part's skin, relative to its joint. */
typedef struct part_skin {
    uint32_t count;
    vec3 *points;
    float *values;
} part_skin;

void capsule_set_ends(capsule *fitted, vec3 centre, vec3 direction, float half_length);

/* A limb's capsule runs along `axis` to the next joint, and tapers as its skin does. Reorders the
 * points. */
void capsule_fit_limb(part_skin *skin, vec3 axis, capsule *fitted);
/* A lump gets the capsule that fills the box around its skin, one of whose sides runs along `way`.
 * One that is not whole, as a piece of trunk, is taken to be no thinner that way than across. */
void capsule_fit_lump(part_skin *skin, vec3 way, bool is_whole, capsule *fitted);
