#include "fitting/parts.h"

#include "edit/edit.h"

/* A union-find forest, in which each set is named by its first member. */
static uint32_t *sets_of_one(uint32_t count, arena *memory)
{
    uint32_t *sets = ARENA_NEW(memory, uint32_t, count);
    for (uint32_t member = 0; sets && member < count; member++) {
        sets[member] = member;
    }
    return sets;
}

static uint32_t first_of(uint32_t *sets, uint32_t member)
{
    while (sets[member] != member) {
        member = sets[member] = sets[sets[member]];
    }
    return member;
}

static void join(uint32_t *sets, uint32_t one, uint32_t other)
{
    one = first_of(sets, one);
    other = first_of(sets, other);
    sets[one < other ? other : one] = one < other ? one : other;
}

static bool are_alike(const setting_owner *one, const setting_owner *other)
{
    return one->model == other->model && dials_are_equal(&one->start, &other->start);
}

/* `groups` has the sets of owners that become parts. */
static void join_linked(const part_list *parts, const chain_set *chains, uint32_t *groups)
{
    const owner_list *owners = &parts->owners;
    for (const chain_link *link = chains->links; link < chains->links + chains->link_count;
         link++) {
        const uint32_t one = owners->of_chains[chains->points[link->points[0]].chain];
        const uint32_t other = owners->of_chains[chains->points[link->points[1]].chain];
        join(parts->entry_systems, owners->items[one].entry, owners->items[other].entry);
        if (are_alike(&owners->items[one], &owners->items[other])) {
            join(groups, one, other);
        }
    }
}

static void join_alike(const part_list *parts, bool across_entries, uint32_t *groups)
{
    const setting_owner *owners = parts->owners.items;
    for (uint32_t owner = 0; owner < parts->owners.count; owner++) {
        uint32_t first = 0;
        while (!(across_entries || owners[first].entry == owners[owner].entry) ||
               !are_alike(&owners[first], &owners[owner])) {
            first++;
        }
        join(groups, first, owner);
        join(parts->entry_systems, owners[first].entry, owners[owner].entry);
    }
}

static void join_touching(const chain_set *chains, const fln_rig *rig, uint32_t *systems)
{
    const bound_chain *bound = chains->chains;
    for (const chain_pair *pair = chains->pairs; pair < chains->pairs + chains->pair_count;
         pair++) {
        join(systems, bound[pair->chains[0]].entry, bound[pair->chains[1]].entry);
    }
    for (const bound_chain *chain = bound; chain < bound + chains->chain_count; chain++) {
        int32_t above = rig->parents[chains->points[chain->first_point].bone];
        while (above != FLN_NONE && chains->bone_points[above] == FLN_NONE) {
            above = rig->parents[above];
        }
        if (above != FLN_NONE) {
            join(systems, chain->entry,
                 bound[chains->points[chains->bone_points[above]].chain].entry);
        }
    }
}

static void mark_parts(part_list *parts, const chain_set *chains, const fln_rig *rig, arena *memory)
{
    bool *wanted = ARENA_NEW(memory, bool, chains->chain_count);
    for (uint32_t index = 0; wanted && index < parts->count; index++) {
        for (uint32_t chain = 0; chain < chains->chain_count; chain++) {
            wanted[chain] = parts->owner_parts[parts->owners.of_chains[chain]] == index;
        }
        parts->items[index].markers = markers_of(chains, wanted, rig, memory);
    }
}

static uint32_t entry_count(const part_list *parts)
{
    return parts->recipe->settings.chains.count;
}

bool parts_find(part_list *parts, const fln_recipe *recipe, const chain_set *chains,
                const fln_rig *rig, bool joins_alike, arena *memory, fln_error *error)
{
    *parts = (part_list){.items = ARENA_NEW(memory, fitted_part, chains->chain_count),
                         .recipe = recipe,
                         .owner_parts = ARENA_NEW(memory, uint32_t, chains->chain_count),
                         .entry_systems = sets_of_one(recipe->settings.chains.count, memory)};
    uint32_t *groups = sets_of_one(chains->chain_count, memory);
    if (!owners_find(&parts->owners, recipe, chains, memory)) {
        return fail_memory(error);
    }
    join_linked(parts, chains, groups);
    join_alike(parts, joins_alike, groups);
    join_touching(chains, rig, parts->entry_systems);
    for (uint32_t entry = 0; entry < entry_count(parts); entry++) {
        parts->entry_systems[entry] = first_of(parts->entry_systems, entry);
    }
    for (uint32_t index = 0; index < parts->owners.count; index++) {
        const setting_owner *owner = &parts->owners.items[index];
        const uint32_t first = first_of(groups, index);
        parts->owner_parts[index] = first < index ? parts->owner_parts[first] : parts->count++;
        if (first == index) {
            parts->items[parts->count - 1] =
                (fitted_part){.first_owner = owner,
                              .system = parts->entry_systems[owner->entry],
                              .set = owner->set,
                              .start = owner->start};
        }
    }
    mark_parts(parts, chains, rig, memory);
    return !memory->failed || fail_memory(error);
}

/* Writes each part's values into `json`. With `only`, that has just the entries of its system, and
 * that part gets `values`. */
static bool write_values(const part_list *parts, const fitted_part *only, const dial_values *values,
                         json_t *json)
{
    const json_t *given = json_object_get(parts->recipe->json, "chains");
    const setting_owner *owners = parts->owners.items;
    const json_t *written = json_object_get(json, "chains");
    size_t place = 0;
    for (uint32_t entry = 0, index = 0; entry < entry_count(parts); entry++) {
        const bool is_there = !only || parts->entry_systems[entry] == only->system;
        for (; index < parts->owners.count && owners[index].entry == entry; index++) {
            const fitted_part *part = &parts->items[parts->owner_parts[index]];
            if (is_there &&
                !owner_write(&owners[index], part == only ? values : &part->values,
                             json_array_get(given, entry), json_array_get(written, place))) {
                return false;
            }
        }
        place += is_there;
    }
    return true;
}

/* Takes the reference to `json`. */
static fln_recipe *finish(const fln_recipe *model, json_t *json, bool is_whole, fln_error *error)
{
    if (!is_whole) {
        json_decref(json);
    }
    fln_recipe *made =
        recipe_from_json(model->base.context, is_whole ? json : NULL, model->name, error);
    if (made) {
        made->comments = json_incref(model->comments);
    }
    return made;
}

static fln_recipe *without_other_systems(const part_list *parts, const fitted_part *only,
                                         const fln_recipe *whole, const fln_rig *rig,
                                         fln_error *error)
{
    SCRATCH_ARENA(scratch, whole->base.context);
    uint32_t *others = ARENA_NEW(&scratch, uint32_t, entry_count(parts));
    if (!others) {
        fail_memory(error);
        return NULL;
    }
    uint32_t count = 0;
    for (uint32_t entry = 0; entry < entry_count(parts); entry++) {
        if (parts->entry_systems[entry] != only->system) {
            others[count++] = entry;
        }
    }
    return edit_remove(whole, rig, "chains", others, count, error);
}

fln_recipe *parts_write(const part_list *parts, const fitted_part *only, const fln_rig *rig,
                        fln_error *error)
{
    json_t *json = json_deep_copy(parts->recipe->json);
    fln_recipe *whole = finish(parts->recipe, json, write_values(parts, NULL, NULL, json), error);
    if (!whole || !only) {
        return whole;
    }
    fln_recipe *some = without_other_systems(parts, only, whole, rig, error);
    object_release(whole);
    return some;
}

fln_recipe *part_rewrite(const part_list *parts, const fitted_part *only, const fln_recipe *written,
                         const dial_values *values, fln_error *error)
{
    json_t *json = json_deep_copy(written->json);
    return finish(written, json, write_values(parts, only, values, json), error);
}
