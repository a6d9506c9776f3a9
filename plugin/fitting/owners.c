#include "fitting/owners.h"

#include "recipe/defaults.h"
#include "recipe/pointer.h"
#include "recipe/variants.h"

#include <string.h>

static bool add_owner(owner_list *owners, const fln_recipe *recipe, uint32_t entry,
                      const chain_settings *settings)
{
    const char *entry_path = recipe->settings.chains.items[entry].place.path;
    const json_t *given = pointer_find(recipe->json, settings->place.path);
    json_auto_t *merged = variant_merged(pointer_find(recipe->json, entry_path),
                                         strcmp(entry_path, settings->place.path) ? given : NULL);
    setting_owner *owner = &owners->items[owners->count++];
    *owner = (setting_owner){
        entry,           settings->place.path + strlen(entry_path),
        settings->model, dials_of_model(settings->model),
        .given = given,  .in_force = merged ? defaults_filled(&chain_group, merged) : NULL};
    owner->start = dials_read(&owner->set, owner->in_force);
    return owner->in_force;
}

/* Adds the owner of those settings, if any chain from `first` on has them. */
static bool take_chains(owner_list *owners, const fln_recipe *recipe, const chain_set *chains,
                        uint32_t first, const chain_settings *settings)
{
    const uint32_t entry = chains->chains[first].entry;
    bool has_chains = false;
    for (uint32_t chain = first;
         chain < chains->chain_count && chains->chains[chain].entry == entry; chain++) {
        if (strcmp(chains->chains[chain].settings->place.path, settings->place.path) == 0) {
            owners->of_chains[chain] = owners->count;
            has_chains = true;
        }
    }
    return !has_chains || add_owner(owners, recipe, entry, settings);
}

bool owners_find(owner_list *owners, const fln_recipe *recipe, const chain_set *chains,
                 arena *memory)
{
    *owners = (owner_list){.items = ARENA_NEW(memory, setting_owner, chains->chain_count),
                           .of_chains = ARENA_NEW(memory, uint32_t, chains->chain_count)};
    bool is_whole = !memory->failed;
    for (uint32_t first = 0; is_whole && first < chains->chain_count; first++) {
        const uint32_t index = chains->chains[first].entry;
        if (first > 0 && chains->chains[first - 1].entry == index) {
            continue;
        }
        const chain_settings *entry = &recipe->settings.chains.items[index];
        is_whole = take_chains(owners, recipe, chains, first, entry);
        for (uint32_t root = 0; is_whole && root < entry->more_roots.count; root++) {
            const chain_settings *own = entry->more_roots.items[root].settings;
            is_whole = own == entry || take_chains(owners, recipe, chains, first, own);
        }
    }
    return is_whole;
}

void owners_clear(owner_list *owners)
{
    for (uint32_t index = 0; index < owners->count; index++) {
        json_decref(owners->items[index].in_force);
    }
}

/* A NULL value removes the key. */
static bool put(json_t *settings, const char *key, const json_t *value)
{
    if (!value) {
        json_object_del(settings, key);
    }
    return !value || json_object_set_new(settings, key, json_deep_copy(value)) == 0;
}

/* Where the entry's value has changed, the variant keeps its own, unless that is the same. */
static bool follow_entry(const setting_owner *owner, const char *key, const json_t *given,
                         const json_t *entry, json_t *own)
{
    const json_t *shared = json_object_get(entry, key);
    if (!shared || json_equal(shared, json_object_get(given, key))) {
        return true;
    }
    const json_t *value = json_object_get(json_object_get(own, key) ? own : owner->in_force, key);
    return put(own, key, json_equal(value, shared) ? NULL : value);
}

bool owner_write(const setting_owner *owner, const dial_values *values, const json_t *given,
                 json_t *entry)
{
    const dial *const end = owner->set.dials + owner->set.count;
    json_t *own = pointer_find(entry, owner->path);
    bool is_whole = own;
    for (const dial *each = owner->set.dials; is_whole && each < end; each++) {
        is_whole = put(own, each->key, json_object_get(owner->given, each->key));
    }
    is_whole = is_whole && dials_write(&owner->set, values, owner->in_force, own);
    for (const dial *each = owner->set.dials; is_whole && own != entry && each < end; each++) {
        is_whole = each->role == DIAL_TIP || each->role == DIAL_MIDDLE ||
                   follow_entry(owner, each->key, given, entry, own);
    }
    return is_whole;
}
