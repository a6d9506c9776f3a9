/* The bones and links of a plan's chains at rest, and how deep they lie in colliders. */
#pragma once

#include "setup/plan.h"

#define MARGIN 0.002F    /* covers the rounding of what is written */
#define TOUCHING 0.0002F /* a depth that counts as none, so that rounding decides nothing */
#define THINNEST 0.6F    /* of the radius that a chain's skin asks for */

/* A bone or a link, at rest. */
typedef struct resting_line {
    vec3 ends[2];
    float rates[2];
    uint32_t chains[2];
    float thinnest;     /* the least radius that its chains will take */
    planned_link *link; /* NULL for a bone */
} resting_line;

typedef struct resting_lines {
    uint32_t count;
    resting_line *items;
} resting_lines;

/* `recipe` is the plan's so far, and `bound` is its chains on the rig. Rigid chains have none. */
resting_lines resting_lines_list(const setup_plan *plan, const fln_recipe *recipe,
                                 const chain_set *bound);

/* Turns the radii of a line's chains into those of its ends. */
void line_taper(const setup_plan *plan, const resting_line *line, float radii[2]);
bool line_meets(const setup_plan *plan, const resting_line *line, uint32_t collider);
/* As if its chains had these radii. 0 where it does not meet the collider. */
float line_depth(const setup_plan *plan, const resting_line *line, uint32_t collider,
                 float first_radius, float second_radius);
