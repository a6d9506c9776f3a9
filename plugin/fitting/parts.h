/* A part is the chains that are fitted as one: those of one owner, or of several with the same
 * settings, such as the linked panels of a skirt. */
#pragma once

#include "fitting/owners.h"
#include "fitting/shots.h"

/* Root mean squares over a part's markers and the shots' frames, in metres. */
typedef struct part_errors {
    double baked;
    double draft; /* without the mesh clean-up */
} part_errors;

typedef struct fitted_part {
    const setting_owner *first_owner;
    /* The same number for parts that move each other, so that they must be simulated together. */
    uint32_t system;
    marker_set markers;
    dial_set set;
    dial_values start;

    /* Three floats for each frame and marker: */
    float *wanted;
    float *defect; /* added to a simulation of the part alone, it gives the last bake's misses */
    double swing;  /* of `wanted`, from the places without any */
    bool is_animated;

    dial_values values; /* the latest */
    part_errors errors;
    double miss; /* the typical one, of the bake or else the draft: whichever is nearer */
    double first_error;
    dial_values best;
    double least_miss; /* of its whole system, with `best` */
} fitted_part;

typedef struct part_list {
    uint32_t count;
    fitted_part *items;
    const fln_recipe *recipe;
    owner_list owners;
    uint32_t *owner_parts;
    uint32_t *entry_systems;
} part_list;

/* Fills in the first five members of each part. Owners with the same settings are one part if they
 * share an entry or are linked, or with `joins_alike`. Clear `owners` even after a failure. */
bool parts_find(part_list *parts, const fln_recipe *recipe, const chain_set *chains,
                const fln_rig *rig, bool joins_alike, arena *memory, fln_error *error);

/* The recipe with each part's `values`. With `only`, it has just the chains of that part's system.
 */
fln_recipe *parts_write(const part_list *parts, const fitted_part *only, const fln_rig *rig,
                        fln_error *error);
/* A result of that with `only`, with other values for that part. */
fln_recipe *part_rewrite(const part_list *parts, const fitted_part *only, const fln_recipe *written,
                         const dial_values *values, fln_error *error);
