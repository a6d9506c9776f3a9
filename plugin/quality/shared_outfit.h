/* Splitting a character's skin into body and garments costs more than baking a short clip. So the
 * asset keeps the last split, for every clip, thread and preview that swings the same bones. */
#pragma once

#include "geometry/outfit.h"
#include "jiggle/chains/chains.h"

typedef struct shared_outfit {
    object base;
    const bool *swings;
    outfit worn;
} shared_outfit;

/* A new reference, or NULL if memory runs out. `chains` are bound to the asset's rig. */
const shared_outfit *shared_outfit_get(const fln_asset *asset, const chain_set *chains,
                                       fln_error *error);
