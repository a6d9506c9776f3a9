/* Gathers the chains of a garment into one named entry of the recipe. */
#pragma once

#include "setup/plan.h"

/* `names` has a garment for each of the draft's chains, or NULL for one that stays as it is. What
 * most of a garment's chains share goes on its entry and the rest into `more_roots`, so that every
 * chain keeps the settings that it had. */
void garments_gather(draft *recipe, const char *const *names);

const char *garment_of_kind(swing_kind kind);
/* The garment that the words of a name give, or NULL. */
const char *garment_named(const char *bone_name);
