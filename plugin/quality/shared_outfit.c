#include "quality/shared_outfit.h"

#include "quality/garment_bones.h"

#include <string.h>

static const shared_outfit *create(const fln_asset *asset, const bool *swings, fln_error *error)
{
    shared_outfit *made = object_create(asset->base.context, sizeof *made, error);
    if (!made) {
        return NULL;
    }
    object_hold(made, asset->rig);
    made->swings = ARENA_COPY(&made->base.memory, swings, asset->rig->bone_count);
    const bool created = outfit_create(&made->worn, asset, swings, &made->base.memory);
    return object_finish_creating(made, created || fail_memory(error), error);
}

const shared_outfit *shared_outfit_get(const fln_asset *asset, const chain_set *chains,
                                       fln_error *error)
{
    SCRATCH_ARENA(scratch, asset->base.context);
    const bool *swings = garment_bones_flag(asset->rig, chains, &scratch);
    if (!swings) {
        fail_memory(error);
        return NULL;
    }
    asset_cache *cache = &asset->caches[CACHED_OUTFIT];
    mutex_lock(&cache->lock);
    const shared_outfit *found = cache->kept;
    if (!found || memcmp(found->swings, swings, asset->rig->bone_count * sizeof *swings) != 0) {
        object_release(found);
        cache->kept = found = create(asset, swings, error);
    }
    object_retain(found);
    mutex_unlock(&cache->lock);
    return found;
}
