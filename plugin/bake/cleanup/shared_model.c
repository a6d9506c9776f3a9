#include "bake/cleanup/shared_model.h"

#include "bake/cleanup/make_model.h"

static const shared_model *create(const fln_asset *asset, const shared_outfit *dressed,
                                  fln_error *error)
{
    shared_model *made = object_create(dressed->base.context, sizeof *made, error);
    if (!made) {
        return NULL;
    }
    object_hold(made, dressed);
    const bool created =
        cleanup_model_create(&made->model, asset, &dressed->worn, &made->base.memory);
    return object_finish_creating(made, created || fail_memory(error), error);
}

const shared_model *shared_model_get(const fln_asset *asset, const shared_outfit *dressed,
                                     fln_error *error)
{
    asset_cache *cache = &asset->caches[CACHED_CLEANUP_MODEL];
    mutex_lock(&cache->lock);
    const shared_model *found = cache->kept;
    if (!found || found->model.worn != &dressed->worn) {
        object_release(found);
        cache->kept = found = create(asset, dressed, error);
    }
    object_retain(found);
    mutex_unlock(&cache->lock);
    return found;
}
