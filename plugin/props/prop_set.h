/* The `props` room loads a recipe's props and partners, chooses their clips, and places them as the
 * scenery that a character's garments keep out of. */
#pragma once

#include "geometry/scenery.h"
#include "recipe/recipe.h"

typedef struct prop_set {
    scenery around; /* the props, and then the partners' bodies */
    uint32_t first_partner;
    const fln_recipe **recipes; /* for each of those; NULL for a prop */
} prop_set;

/* The character that the props stand around. */
typedef struct prop_user {
    const fln_rig *rig;
    const fln_recipe *recipe; /* with the clip's overrides */
    const fln_clip *clip;     /* these two may be NULL */
    const fln_asset *asset;
    bool skips_clips; /* all stay at rest */
} prop_user;

static inline const scenery *prop_set_scenery(const prop_set *set)
{
    return set ? &set->around : NULL;
}

/* Gives a new reference, or NULL if the recipe has neither props nor partners. */
bool prop_set_load(const prop_user *user, const fln_progress *progress, const prop_set **set,
                   fln_error *error);

/* A new reference to the scenery of a partner, in its own space: the character, the props and the
 * other partners. `baked` has the character's result, and then each earlier partner's or NULL.
 * Those are met whole, with their garments. */
const scenery *prop_set_seen_by(const prop_set *set, uint32_t partner, const fln_asset *character,
                                const fln_clip *const *baked, fln_error *error);
