#include "fitting/parts.h"

#include "edit/edit.h"

#include <string.h>

/* Sets of entries, each named by its first. */
typedef struct entry_sets {
    uint32_t *parts;
    uint32_t *systems;
} entry_sets;

static uint32_t first_of(uint32_t *set, uint32_t entry)
{
    while (set[entry] != entry) {
        entry = set[entry] = set[set[entry]];
    }
    return entry;
}

static void join(uint32_t *set, uint32_t one, uint32_t other)
{
    one = first_of(set, one);
    other = first_of(set, other);
    set[one < other ? other : one] = one < other ? one : other;
}

static uint32_t entry_of(const chain_set *chains, uint32_t chain)
{
    return chains->chains[chain].entry;
}

static dial_set dials_of(const part_list *parts, uint32_t entry)
{
    return dials_of_model(parts->recipe->settings.chains.items[entry].model);
}

static dial_values start_of(const part_list *parts, uint32_t entry)
{
    const dial_set set = dials_of(parts, entry);
    return dials_read(&set, json_array_get(parts->in_force, entry));
}

static void join_linked(const part_list *parts, const chain_set *chains, const entry_sets *sets)
{
    for (const chain_link *link = chains->links; link < chains->links + chains->link_count;
         link++) {
        const uint32_t one = entry_of(chains, chains->points[link->points[0]].chain);
        const uint32_t other = entry_of(chains, chains->points[link->points[1]].chain);
        const dial_values starts[2] = {start_of(parts, one), start_of(parts, other)};
        join(sets->systems, one, other);
        if (dials_are_equal(&starts[0], &starts[1])) {
            join(sets->parts, one, other);
        }
    }
}

static void join_alike(const part_list *parts, const entry_sets *sets, arena *memory)
{
    dial_values *starts = ARENA_NEW(memory, dial_values, parts->entry_count);
    for (uint32_t entry = 0; starts && entry < parts->entry_count; entry++) {
        starts[entry] = start_of(parts, entry);
        uint32_t first = 0;
        while (!dials_are_equal(&starts[first], &starts[entry])) {
            first++;
        }
        join(sets->parts, first, entry);
        join(sets->systems, first, entry);
    }
}

static void join_touching(const chain_set *chains, const fln_rig *rig, uint32_t *systems)
{
    for (const chain_pair *pair = chains->pairs; pair < chains->pairs + chains->pair_count;
         pair++) {
        join(systems, entry_of(chains, pair->chains[0]), entry_of(chains, pair->chains[1]));
    }
    for (uint32_t chain = 0; chain < chains->chain_count; chain++) {
        int32_t above = rig->parents[chains->points[chains->chains[chain].first_point].bone];
        while (above != FLN_NONE && chains->bone_points[above] == FLN_NONE) {
            above = rig->parents[above];
        }
        if (above != FLN_NONE) {
            join(systems, entry_of(chains, chain),
                 entry_of(chains, chains->points[chains->bone_points[above]].chain));
        }
    }
}

static void mark_parts(part_list *parts, const chain_set *chains, const fln_rig *rig, arena *memory)
{
    bool *wanted = ARENA_NEW(memory, bool, chains->chain_count);
    for (uint32_t index = 0; wanted && index < parts->count; index++) {
        for (uint32_t chain = 0; chain < chains->chain_count; chain++) {
            wanted[chain] = parts->entry_parts[entry_of(chains, chain)] == index;
        }
        parts->items[index].markers = markers_of(chains, wanted, rig, memory);
    }
}

bool parts_find(part_list *parts, const fln_recipe *recipe, const chain_set *chains,
                const fln_rig *rig, bool joins_alike, arena *memory, fln_error *error)
{
    const uint32_t count = recipe->settings.chains.count;
    *parts = (part_list){.items = ARENA_NEW(memory, fitted_part, count),
                         .entry_count = count,
                         .entry_parts = ARENA_NEW(memory, uint32_t, count),
                         .recipe = recipe,
                         .in_force = recipe_get(recipe, "/chains", error)};
    const entry_sets sets = {ARENA_NEW(memory, uint32_t, count),
                             ARENA_NEW(memory, uint32_t, count)};
    if (!parts->in_force || memory->failed) {
        return fail_memory(error);
    }
    for (uint32_t entry = 0; entry < count; entry++) {
        sets.parts[entry] = sets.systems[entry] = entry;
    }
    join_linked(parts, chains, &sets);
    if (joins_alike) {
        join_alike(parts, &sets, memory);
    }
    join_touching(chains, rig, sets.systems);
    for (uint32_t entry = 0; entry < count; entry++) {
        const uint32_t first = first_of(sets.parts, entry);
        parts->entry_parts[entry] = first < entry ? parts->entry_parts[first] : parts->count++;
        if (first == entry) {
            parts->items[parts->count - 1] = (fitted_part){.first_entry = entry,
                                                           .system = first_of(sets.systems, entry),
                                                           .set = dials_of(parts, entry),
                                                           .start = start_of(parts, entry)};
        }
    }
    mark_parts(parts, chains, rig, memory);
    return !memory->failed || fail_memory(error);
}

static const fitted_part *part_of(const part_list *parts, uint32_t entry)
{
    return &parts->items[parts->entry_parts[entry]];
}

/* Puts the entry at `index` of `chains`, as it was given but for those values. */
static bool write_entry(const part_list *parts, uint32_t entry, const dial_values *values,
                        json_t *chains, size_t index)
{
    const json_t *given = json_array_get(json_object_get(parts->recipe->json, "chains"), entry);
    const json_t *in_force = json_array_get(parts->in_force, entry);
    const dial_set *set = &part_of(parts, entry)->set;
    json_t *chain = json_array_get(chains, index);
    for (const dial *each = set->dials; chain && each < set->dials + set->count; each++) {
        const json_t *value = json_object_get(given, each->key);
        if (!value) {
            json_object_del(chain, each->key);
        } else if (json_object_set_new(chain, each->key, json_deep_copy(value)) != 0) {
            return false;
        }
    }
    return chain && dials_write(set, values, in_force, chain);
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
    uint32_t *others = ARENA_NEW(&scratch, uint32_t, parts->entry_count);
    if (!others) {
        fail_memory(error);
        return NULL;
    }
    uint32_t count = 0;
    for (uint32_t entry = 0; entry < parts->entry_count; entry++) {
        if (part_of(parts, entry)->system != only->system) {
            others[count++] = entry;
        }
    }
    return edit_remove(whole, rig, "chains", others, count, error);
}

fln_recipe *parts_write(const part_list *parts, const fitted_part *only, const fln_rig *rig,
                        fln_error *error)
{
    json_t *json = json_deep_copy(parts->recipe->json);
    bool is_whole = true;
    for (uint32_t entry = 0; is_whole && entry < parts->entry_count; entry++) {
        is_whole = write_entry(parts, entry, &part_of(parts, entry)->values,
                               json_object_get(json, "chains"), entry);
    }
    fln_recipe *whole = finish(parts->recipe, json, is_whole, error);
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
    bool is_whole = true;
    size_t index = 0;
    for (uint32_t entry = 0; is_whole && entry < parts->entry_count; entry++) {
        if (part_of(parts, entry) == only) {
            is_whole = write_entry(parts, entry, values, json_object_get(json, "chains"), index);
        }
        index += part_of(parts, entry)->system == only->system;
    }
    return finish(written, json, is_whole, error);
}
