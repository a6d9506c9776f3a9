/* An owner is an object of a recipe that gives chains their settings: an entry of "chains", or one
 * of its variants in "more_roots". */
#pragma once

#include "fitting/dials.h"
#include "jiggle/chains/chains.h"

typedef struct setting_owner {
    uint32_t entry;
    const char *path; /* its pointer within the entry; "" for the entry itself */
    uint32_t model;
    dial_set set;
    dial_values start;
    const json_t *given;
    json_t *in_force; /* with its defaults, and what it inherits */
} setting_owner;

/* Those that have a chain, in the recipe's order. */
typedef struct owner_list {
    uint32_t count;
    setting_owner *items;
    uint32_t *of_chains; /* the owner of each chain */
} owner_list;

/* Call owners_clear even after a failure, which is for want of memory. */
bool owners_find(owner_list *owners, const fln_recipe *recipe, const chain_set *chains,
                 arena *memory);
void owners_clear(owner_list *owners);

/* Gives it those values in `entry`, a copy of its entry `given`. An entry must be written before
 * its variants, each of which then states only what it does not inherit. */
bool owner_write(const setting_owner *owner, const dial_values *values, const json_t *given,
                 json_t *entry);
