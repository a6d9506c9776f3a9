#include "setup/garments.h"

#include "recipe/variants.h"

#include <string.h>

const char *garment_of_kind(swing_kind kind)
{
    return traits_of[kind == SWING_PONYTAIL || kind == SWING_UPRIGHT ? SWING_HAIR : kind].name;
}

const char *garment_named(const char *bone_name)
{
    const word_set words = bone_words_read(bone_name);
    for (swing_kind kind = 0; kind < SWING_KIND_COUNT; kind++) {
        if (words & traits_of[kind].word) {
            return garment_of_kind(kind);
        }
    }
    return NULL;
}

static size_t place_in(const json_t *list, const json_t *item)
{
    size_t place = 0;
    while (place < json_array_size(list) && !json_equal(json_array_get(list, place), item)) {
        place++;
    }
    return place;
}

static bool all_have(const json_t *chains, const char *key, const json_t *item)
{
    bool have = true;
    for (size_t i = 0; have && i < json_array_size(chains); i++) {
        const json_t *value = json_object_get(json_array_get(chains, i), key);
        have = value && (!item || place_in(value, item) < json_array_size(value));
    }
    return have;
}

/* The first chain's value wins a tie. */
static json_t *commonest(const json_t *chains, const char *key)
{
    json_t *best = NULL;
    size_t most = 0;
    for (size_t i = 0; i + most < json_array_size(chains); i++) {
        json_t *value = json_object_get(json_array_get(chains, i), key);
        size_t count = 0;
        for (size_t other = i; other < json_array_size(chains); other++) {
            count += json_equal(value, json_object_get(json_array_get(chains, other), key));
        }
        best = count > most ? value : best;
        most = count > most ? count : most;
    }
    return best;
}

static void share_value(draft *recipe, json_t *entry, const json_t *chains, const char *key)
{
    json_t *shared = commonest(chains, key);
    draft_set(recipe, entry, key, json_incref(shared));
    for (size_t i = 0; !recipe->memory->failed && i < json_array_size(chains); i++) {
        json_t *chain = json_array_get(chains, i);
        if (json_equal(json_object_get(chain, key), shared)) {
            json_object_del(chain, key);
        }
    }
}

/* For a list of names whose order does not matter: the entry takes those that all chains have. */
static void share_names(draft *recipe, json_t *entry, const json_t *chains, const char *key)
{
    const json_t *first = json_object_get(json_array_get(chains, 0), key);
    for (size_t i = 0; i < json_array_size(first); i++) {
        if (all_have(chains, key, json_array_get(first, i))) {
            draft_append(recipe, entry, key, json_incref(json_array_get(first, i)));
        }
    }
    const json_t *shared = json_object_get(entry, key);
    for (size_t i = 0; i < json_array_size(chains); i++) {
        json_t *own = json_object_get(json_array_get(chains, i), key);
        for (size_t item = 0; item < json_array_size(shared); item++) {
            json_array_remove(own, place_in(own, json_array_get(shared, item)));
        }
        if (json_array_size(own) == 0) {
            json_object_del(json_array_get(chains, i), key);
        }
    }
}

static bool all_equal(const json_t *chains, const char *key)
{
    const json_t *first = json_object_get(json_array_get(chains, 0), key);
    bool equal = true;
    for (size_t i = 1; equal && i < json_array_size(chains); i++) {
        equal = json_equal(first, json_object_get(json_array_get(chains, i), key));
    }
    return equal;
}

static bool has_root(const json_t *chains, const json_t *bone)
{
    bool found = false;
    for (size_t i = 0; !found && i < json_array_size(chains); i++) {
        found = json_equal(json_object_get(json_array_get(chains, i), "root"), bone);
    }
    return found;
}

/* An exclusion concerns only the chain above it, so the entry lists them all, where editors look.
 * One that is the root of another of its chains stays, since the entry must not exclude that. */
static void share_exclusions(draft *recipe, json_t *entry, const json_t *chains)
{
    for (size_t i = 0; i < json_array_size(chains); i++) {
        json_t *own = json_object_get(json_array_get(chains, i), "exclude");
        for (size_t item = 0; item < json_array_size(own);) {
            if (has_root(chains, json_array_get(own, item))) {
                item++;
            } else {
                draft_append(recipe, entry, "exclude", json_incref(json_array_get(own, item)));
                json_array_remove(own, item);
            }
        }
        if (json_array_size(own) == 0) {
            json_object_del(json_array_get(chains, i), "exclude");
        }
    }
}

/* Takes the shared settings out of `chains`. */
static void fill_entry(draft *recipe, json_t *entry, const json_t *chains)
{
    json_t *first = json_array_get(chains, 0);
    draft_set(recipe, entry, "root", json_incref(json_object_get(first, "root")));
    json_auto_t *keys = json_deep_copy(first);
    recipe->memory->failed |= !keys;
    const char *key = NULL;
    const json_t *value = NULL;
    json_object_foreach (keys, key, value) {
        if (strcmp(key, "root") == 0 || strcmp(key, "exclude") == 0 ||
            !all_have(chains, key, NULL)) {
            continue;
        }
        if (!variant_joins(key) || all_equal(chains, key)) {
            share_value(recipe, entry, chains, key);
        } else if (strcmp(key, "ignore_colliders") == 0 || strcmp(key, "meets") == 0) {
            share_names(recipe, entry, chains, key);
        }
    }
    share_exclusions(recipe, entry, chains);
    for (size_t i = 0; i < json_array_size(chains); i++) {
        json_t *chain = json_array_get(chains, i);
        if (json_object_size(chain) > 1) {
            draft_append(recipe, entry, VARIANTS_KEY, json_incref(chain));
        } else if (i > 0) {
            draft_append(recipe, entry, VARIANTS_KEY, json_incref(json_object_get(chain, "root")));
        }
    }
}

void garments_gather(draft *recipe, const char *const *names)
{
    json_auto_t *chains = json_incref(json_object_get(recipe->root, "chains"));
    json_auto_t *garments = json_object();
    if (!chains || recipe->memory->failed) {
        return;
    }
    for (size_t i = 0; i < json_array_size(chains); i++) {
        if (names[i]) {
            draft_append(recipe, garments, names[i], json_incref(json_array_get(chains, i)));
        }
    }
    draft_set(recipe, recipe->root, "chains", json_array());
    for (size_t i = 0; !recipe->memory->failed && i < json_array_size(chains); i++) {
        const json_t *members = names[i] ? json_object_get(garments, names[i]) : NULL;
        if (!members) {
            draft_append(recipe, recipe->root, "chains", json_incref(json_array_get(chains, i)));
        } else if (json_array_get(members, 0) == json_array_get(chains, i)) {
            json_t *entry = draft_add(recipe, recipe->root, "chains");
            draft_set(recipe, entry, "name", json_string(names[i]));
            fill_entry(recipe, entry, members);
        }
    }
}
