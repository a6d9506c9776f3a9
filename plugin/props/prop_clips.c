#include "props/prop_clips.h"

#include "recipe/clip_names.h"
#include "retarget/retarget.h"

#include <string.h>

static const fln_clip *clip_named(const fln_asset *asset, const char *name)
{
    const fln_clip *loose_match = NULL;
    for (uint32_t index = asset->clip_count; index-- > 0;) {
        const fln_clip *clip = asset->clips[index];
        if (strcmp(clip->name, name) == 0) {
            return clip;
        }
        if (clip_name_matches(name, clip->name) || clip_name_matches(clip->name, name)) {
            loose_match = clip;
        }
    }
    return loose_match;
}

/* Counts the clips that have keys, since exporters write empty takes beside the real ones. */
static const fln_clip *first_keyed_clip(const fln_asset *asset, uint32_t *count)
{
    const fln_clip *first = NULL;
    for (uint32_t index = asset->clip_count; index-- > 0;) {
        if (asset->clips[index]->track_count > 0) {
            first = asset->clips[index];
            ++*count;
        }
    }
    return first;
}

/* Sets `clip` to the one that the recipe names, or else to a keyed one named as the character's. */
static bool find_by_name(const prop_user *user, const prop_settings *settings,
                         const fln_asset *asset, const fln_clip **clip, fln_error *error)
{
    if (!settings->clip) {
        *clip = user->clip ? clip_named(asset, user->clip->name) : NULL;
        *clip = *clip && (*clip)->track_count > 0 ? *clip : NULL;
        return true;
    }
    *clip = *settings->clip ? clip_named(asset, settings->clip) : NULL;
    return *clip || !*settings->clip || asset_find_clip(asset, settings->clip, error) != FLN_NONE ||
           recipe_blame(user->recipe, &settings->place, "clip", error);
}

bool prop_choose_clip(const prop_user *user, const prop_settings *settings, const fln_asset *asset,
                      const fln_clip **clip, fln_error *error)
{
    if (!find_by_name(user, settings, asset, clip, error)) {
        return false;
    }
    *clip = *clip || settings->clip ? *clip : first_keyed_clip(asset, &(uint32_t){0});
    object_retain(*clip);
    return true;
}

bool partner_choose_clip(const prop_user *user, const prop_settings *settings,
                         const fln_asset *asset, const fln_asset *clip_file,
                         const fln_progress *progress, const fln_clip **clip, fln_error *error)
{
    const fln_asset *source = clip_file ? clip_file : asset;
    const fln_clip *chosen = NULL;
    *clip = NULL;
    if (!find_by_name(user, settings, source, &chosen, error)) {
        return false;
    }
    uint32_t count = 0;
    const fln_clip *first = first_keyed_clip(source, &count);
    if (!chosen && !settings->clip) {
        const bool follows = count != 1 && user->clip && user->asset;
        chosen = follows ? user->clip : first;
        source = follows ? user->asset : source;
    }
    if (!chosen || chosen->rig == asset->rig) {
        object_retain(*clip = chosen);
        return true;
    }
    SCRATCH_BUFFER(explanation, asset->base.context);
    const fln_retarget_desc desc = {.size = sizeof desc};
    *clip = retarget_clip(source, chosen, asset, &desc, progress, &explanation, error);
    return *clip || (error->code != FLN_ERROR_CANCELLED &&
                     recipe_blame(user->recipe, &settings->place,
                                  source == clip_file ? "clips_from" : "clip", error));
}
