#include "recipe/clip_names.h"

#include "base/text.h"

#include <string.h>
#include <strings.h>

bool clip_name_matches(const char *name, const char *clip_name)
{
    const char *bar = strrchr(clip_name, '|');
    return text_matches_any_case(name, clip_name) || (bar && text_matches_any_case(name, bar + 1));
}

bool override_applies(const fln_recipe *recipe, const clip_override *override,
                      const char *clip_name)
{
    if (!clip_name_matches(override->name, clip_name)) {
        return false;
    }
    bool has_own_spelling = false;
    for (uint32_t index = 0; index < recipe->settings.clips.count; index++) {
        const char *other = recipe->settings.clips.items[index].name;
        has_own_spelling |=
            strcasecmp(other, override->name) == 0 && text_matches(other, clip_name);
    }
    return !has_own_spelling || text_matches(override->name, clip_name);
}
