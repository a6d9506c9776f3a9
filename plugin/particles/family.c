#include "particles/family.h"

#include "base/text.h"
#include "particles/state/emission.h"

#include <string.h>

static const char *parent_name(const effect_settings *settings)
{
    const char *name = settings->born_from.effect;
    return settings->type != EFFECT_DISSOLVE && name && *name ? name : NULL;
}

/* The first from `first` on that has the parent's name, but for the effect itself. */
static int32_t parent_from(const fln_recipe *recipe, uint32_t effect, uint32_t first)
{
    const effect_settings *effects = recipe->settings.effects.items;
    const char *name = parent_name(&effects[effect]);
    for (uint32_t i = first; name && i < recipe->settings.effects.count; i++) {
        if (i != effect && strcmp(effect_name(&effects[i]), name) == 0) {
            return (int32_t)i;
        }
    }
    return FLN_NONE;
}

int32_t family_parent(const fln_recipe *recipe, uint32_t effect)
{
    return parent_from(recipe, effect, 0);
}

static bool check_name(const fln_recipe *recipe, uint32_t effect, fln_error *error)
{
    const parent_settings *from = &recipe->settings.effects.items[effect].born_from;
    const int32_t parent = family_parent(recipe, effect);
    if (parent != FLN_NONE) {
        return parent_from(recipe, effect, (uint32_t)parent + 1) == FLN_NONE ||
               recipe_fail(recipe, &from->place, "effect", error,
                           "several effects are named \"%s\"; give each its own `name`",
                           from->effect);
    }
    suggestion nearest = {.wanted = from->effect};
    for (uint32_t i = 0; i < recipe->settings.effects.count; i++) {
        if (i != effect) {
            suggestion_offer(&nearest, effect_name(&recipe->settings.effects.items[i]));
        }
    }
    return recipe_fail(recipe, &from->place, "effect", error, "no other effect is named \"%s\"%s",
                       from->effect, suggestion_hint(&nearest));
}

static bool has_first_ancestor(const fln_recipe *recipe, uint32_t effect)
{
    int32_t ancestor = (int32_t)effect;
    for (uint32_t i = 0; ancestor != FLN_NONE && i < recipe->settings.effects.count; i++) {
        ancestor = family_parent(recipe, (uint32_t)ancestor);
    }
    return ancestor == FLN_NONE;
}

static bool check_event(const fln_recipe *recipe, const parent_settings *from,
                        const effect_settings *parent, fln_error *error)
{
    if (from->on == EVENT_COLLISION) {
        return parent->collide ||
               recipe_fail(recipe, &from->place, "on", error,
                           "the particles of \"%s\" meet no colliders; turn its `collide` on",
                           from->effect);
    }
    return parent->life > 0 || (parent->collide && parent->die_on_collision) ||
           recipe_fail(
               recipe, &from->place, "on", error,
               "the particles of \"%s\" never die; give them a `life` or `die_on_collision`",
               from->effect);
}

bool family_check(const fln_recipe *recipe, uint32_t effect, fln_error *error)
{
    const effect_settings *effects = recipe->settings.effects.items;
    const effect_settings *own = &effects[effect];
    if (!parent_name(own)) {
        return true;
    }
    if (!check_name(recipe, effect, error)) {
        return false;
    }
    if (!has_first_ancestor(recipe, effect)) {
        return recipe_fail(recipe, &own->born_from.place, "effect", error,
                           "effects are born from each other in a circle; one of them needs an "
                           "emitter of its own");
    }
    return check_event(recipe, &own->born_from, &effects[family_parent(recipe, effect)], error);
}

double family_count(const fln_recipe *recipe, uint32_t effect)
{
    const effect_settings *own = &recipe->settings.effects.items[effect];
    const int32_t parent = family_parent(recipe, effect);
    if (parent != FLN_NONE) {
        return own->born_from.count ? own->born_from.count * family_count(recipe, (uint32_t)parent)
                                    : 0;
    }
    return own->type == EFFECT_DISSOLVE ? own->count : emission_count(own) * own->bursts;
}
