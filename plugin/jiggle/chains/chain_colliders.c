/* Finds the colliders that each chain meets, from its `colliders` and `ignore_colliders`. */
#include "jiggle/chains/chains.h"

#include "base/context.h"
#include "base/text.h"
#include "jiggle/chains/chain_props.h"

#include <stdio.h>
#include <string.h>

/* An item of either list. It is a pattern unless some collider has that very name. */
typedef struct selector {
    const char *text;
    bool is_pattern;
} selector;

static selector selector_read(const collider_set *all, const char *text)
{
    selector result = {text, text_is_pattern(text)};
    for (uint32_t i = 0; result.is_pattern && i < all->count; i++) {
        result.is_pattern = strcmp(all->items[i].name, text) != 0;
    }
    return result;
}

static bool selects(selector wanted, const bound_collider *collider)
{
    return wanted.is_pattern ? text_matches(wanted.text, collider->name)
                             : strcmp(wanted.text, collider->name) == 0;
}

static bool selects_any(const collider_set *all, const char *text)
{
    const selector wanted = selector_read(all, text);
    for (uint32_t i = 0; i < all->count; i++) {
        if (selects(wanted, &all->items[i])) {
            return true;
        }
    }
    return false;
}

static suggestion nearest_name(const collider_set *all, const char *text)
{
    suggestion nearest = {.wanted = text};
    for (uint32_t i = 0; i < all->count; i++) {
        suggestion_offer(&nearest, all->items[i].name);
    }
    return nearest;
}

static bool check_names(const fln_recipe *recipe, const collider_set *all,
                        const chain_settings *settings, fln_error *error)
{
    for (uint32_t i = 0; i < settings->colliders.count; i++) {
        if (!selects_any(all, settings->colliders.items[i]) &&
            !names_prop(recipe, settings->colliders.items[i])) {
            suggestion nearest = nearest_name(all, settings->colliders.items[i]);
            char key[32];
            snprintf(key, sizeof key, "colliders/%u", i);
            return recipe_fail(recipe, &settings->place, key, error,
                               "no collider has the name \"%s\"%s", nearest.wanted,
                               nearest.best ? suggestion_hint(&nearest)
                                            : "; give one that \"name\", or take it off this list");
        }
    }
    return true;
}

/* `is_decided` is room for a flag a collider. */
static void list_colliders(const chain_set *set, bound_chain *chain, bool *is_decided)
{
    const collider_set *all = &set->colliders;
    const name_list *ignored = &chain->settings->ignore_colliders;
    const name_list *listed = &chain->settings->colliders;
    memset(is_decided, 0, all->count * sizeof *is_decided);
    for (uint32_t item = 0; item < ignored->count; item++) {
        const selector unwanted = selector_read(all, ignored->items[item]);
        for (uint32_t i = 0; i < all->count; i++) {
            is_decided[i] |= selects(unwanted, &all->items[i]);
        }
    }
    for (uint32_t item = 0; item < (listed->items ? listed->count : 1); item++) {
        const selector wanted =
            listed->items ? selector_read(all, listed->items[item]) : (selector){"*", true};
        for (uint32_t i = 0; i < all->count; i++) {
            if (!is_decided[i] && selects(wanted, &all->items[i])) {
                is_decided[i] = set->is_met[i] = true;
                chain->colliders[chain->collider_count++] = i;
            }
        }
    }
}

bool chain_colliders_bind(const fln_recipe *recipe, arena *memory, chain_set *set, fln_error *error)
{
    SCRATCH_ARENA(scratch, memory->context);
    const collider_set *all = &set->colliders;
    bool *is_decided = ARENA_NEW(&scratch, bool, all->count);
    set->is_met = ARENA_NEW(memory, bool, all->count);
    if (!is_decided || !set->is_met) {
        return fail_memory(error);
    }
    const bound_chain *meets_all = NULL;
    for (bound_chain *chain = set->chains; chain < set->chains + set->chain_count; chain++) {
        const chain_settings *settings = chain->settings;
        const bool chooses = settings->colliders.items || settings->ignore_colliders.count > 0;
        if (!chooses && meets_all) {
            chain->colliders = meets_all->colliders;
            chain->collider_count = meets_all->collider_count;
            continue;
        }
        chain->colliders = arena_reserve(memory, all->count, sizeof *chain->colliders);
        if (!chain->colliders) {
            return fail_memory(error);
        }
        if (!check_names(recipe, all, settings, error)) {
            return false;
        }
        list_colliders(set, chain, is_decided);
        meets_all = chooses ? meets_all : chain;
    }
    return true;
}

bool chain_meets(const bound_chain *chain, uint32_t collider)
{
    for (uint32_t i = 0; i < chain->collider_count; i++) {
        if (chain->colliders[i] == collider) {
            return true;
        }
    }
    return false;
}

static bool is_ignored_earlier(const chain_set *set, const bound_chain *last, const char *text)
{
    for (const bound_chain *chain = set->chains; chain < last; chain++) {
        const name_list *ignored = &chain->settings->ignore_colliders;
        for (uint32_t i = 0; i < ignored->count; i++) {
            if (strcmp(ignored->items[i], text) == 0) {
                return true;
            }
        }
    }
    return false;
}

/* No error, so that a collider can be deleted without editing every chain that ignored it. */
static void warn_of_unknown_names(const chain_set *set, const bound_chain *chain,
                                  const fln_recipe *recipe)
{
    const name_list *ignored = &chain->settings->ignore_colliders;
    for (uint32_t i = 0; i < ignored->count; i++) {
        const char *text = ignored->items[i];
        if (!selects_any(&set->colliders, text) && !names_prop(recipe, text) &&
            !is_ignored_earlier(set, chain, text)) {
            suggestion nearest = nearest_name(&set->colliders, text);
            context_warn(recipe->base.context,
                         "%s: %s/ignore_colliders/%u: no collider has the name \"%s\", so ignoring "
                         "it does nothing%s",
                         recipe->name, chain->settings->place.path, i, text,
                         suggestion_hint(&nearest));
        }
    }
}

static bool is_met_by_effect(const fln_recipe *recipe, const bound_collider *collider)
{
    for (uint32_t i = 0; i < recipe->settings.effects.count; i++) {
        const effect_settings *effect = &recipe->settings.effects.items[i];
        if (effect->collide && effect_chooses(&effect->colliders, collider->name)) {
            return true;
        }
    }
    return false;
}

static void warn_of_unmet(const fln_recipe *recipe, const bound_collider *collider)
{
    const collider_settings *settings = &recipe->settings.colliders.items[collider->recipe_index];
    if (*collider->name) {
        context_warn(recipe->base.context,
                     "%s: %s: no chain or effect meets the collider \"%s\"; add it to a chain's "
                     "\"colliders\", or take it out of its \"ignore_colliders\"",
                     recipe->name, settings->place.path, collider->name);
    } else {
        context_warn(recipe->base.context,
                     "%s: %s: no chain or effect meets this collider; give it a \"name\", and add "
                     "that to a chain's \"colliders\"",
                     recipe->name, settings->place.path);
    }
}

void chain_colliders_warn(const chain_set *set, const fln_recipe *recipe)
{
    for (const bound_chain *chain = set->chains; chain < set->chains + set->chain_count; chain++) {
        warn_of_unknown_names(set, chain, recipe);
    }
    const bound_collider *items = set->colliders.items;
    for (uint32_t i = 0; i < set->colliders.count; i++) {
        const bool is_twin = i > 0 && items[i].recipe_index == items[i - 1].recipe_index;
        if (!is_twin && !set->is_met[i] && !is_met_by_effect(recipe, &items[i])) {
            warn_of_unmet(recipe, &items[i]);
        }
    }
}
