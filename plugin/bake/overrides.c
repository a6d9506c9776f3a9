#include "bake/overrides.h"

#include "base/context.h"
#include "base/text.h"
#include "recipe/clip_names.h"
#include "recipe/keys.h"

/* Offers `nearest` the names that do not match. */
static bool matches_any(suggestion *nearest, const fln_clip *const *clips, uint32_t count)
{
    for (uint32_t index = 0; index < count; index++) {
        if (clip_name_matches(nearest->wanted, clips[index]->name)) {
            return true;
        }
        suggestion_offer(nearest, clips[index]->name);
    }
    return false;
}

void overrides_warn_of_unmatched(const fln_recipe *recipe, const fln_clip *const *clips,
                                 uint32_t count, const fln_asset *asset)
{
    for (uint32_t index = 0; index < recipe->settings.clips.count; index++) {
        const clip_override *override = &recipe->settings.clips.items[index];
        suggestion nearest = {.wanted = override->name};
        bool is_matched = matches_any(&nearest, clips, count) ||
                          (asset && matches_any(&nearest, asset->clips, asset->clip_count));
        for (uint32_t clip = 0; !is_matched && clip < count; clip++) {
            is_matched =
                matches_any(&nearest, clips[clip]->companions, clips[clip]->companion_count);
        }
        if (!is_matched) {
            context_warn(recipe->base.context, "%s: %s: the override \"%s\" matches no clip here%s",
                         recipe->name, override->place.path, override->name,
                         suggestion_hint(&nearest));
        }
    }
}

void overrides_warn_of_missed_keys(const fln_recipe *recipe, const fln_clip *clip)
{
    const recipe_settings *all = &recipe->settings;
    const recipe_place *missed = keys_outside(&wind_group, &all->wind, clip->duration);
    for (uint32_t index = 0; !missed && index < all->chains.count; index++) {
        missed = keys_outside(&chain_group, &all->chains.items[index], clip->duration);
    }
    for (uint32_t index = 0; !missed && index < all->colliders.count; index++) {
        missed = keys_outside(&collider_group, &all->colliders.items[index], clip->duration);
    }
    if (missed) {
        context_warn(recipe->base.context,
                     "%s: %s: a setting's keys all lie outside the %.3g s of \"%s\"; a time is in "
                     "seconds, or is a frame of the clip's file, as in \"20f\"",
                     recipe->name, missed->path, clip->duration, clip->name);
    }
}
