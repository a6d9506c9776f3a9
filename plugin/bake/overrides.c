#include "bake/overrides.h"

#include "base/context.h"
#include "base/text.h"
#include "recipe/clip_names.h"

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
