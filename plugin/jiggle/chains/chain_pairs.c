/* Finds the pairs of chains that collide with each other, from their `meets`. */
#include "jiggle/chains/chains.h"

#include "base/text.h"
#include "model/chain_roots.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct pairer {
    const fln_rig *rig;
    const fln_recipe *recipe;
    chain_set *set;
    fln_error *error;
    double bone_pairs;
} pairer;

/* Only counts it while the set has no room for pairs. */
static void add_pair(pairer *work, uint32_t one, uint32_t other)
{
    chain_set *set = work->set;
    if (set->pairs) {
        set->pairs[set->pair_count] =
            (chain_pair){{one < other ? one : other, one < other ? other : one}};
    }
    set->pair_count++;
    work->bone_pairs += (double)set->chains[one].point_count * set->chains[other].point_count;
}

static bool add_matching(pairer *work, uint32_t index, const char *text, const char *key)
{
    const chain_set *set = work->set;
    const recipe_place *place = &set->chains[index].settings->place;
    bool is_name = false;
    for (uint32_t other = 0; other < set->chain_count; other++) {
        is_name |= chain_is_called(&set->chains[other], text);
    }
    const bool is_bone = !is_name && !is_bone_pattern(work->rig, text);
    const int32_t bone = is_bone ? rig_find(work->rig, text, work->error) : FLN_NONE;
    if (is_bone && bone == FLN_NONE) {
        return recipe_blame(work->recipe, place, key, work->error);
    }
    bool has_match = false;
    for (uint32_t other = 0; other < set->chain_count; other++) {
        const int32_t root = set->points[set->chains[other].first_point].bone;
        const bool matches = is_name ? chain_is_called(&set->chains[other], text)
                             : is_bone
                                 ? root == chain_mirror_bone(work->rig, &set->chains[index], bone)
                                 : text_matches(text, work->rig->names[root]);
        if (matches && set->chains[other].settings->model == MODEL_POSE) {
            has_match = true;
            if (other != index) {
                add_pair(work, index, other);
            }
        }
    }
    if (work->bone_pairs > LIMIT_MEETING_BONES) {
        return fail(
            work->error, FLN_ERROR_LIMIT,
            "%s: %s/%s: more than %u pairs of bones meet; list only the chains that can touch",
            work->recipe->name, place->path, key, LIMIT_MEETING_BONES);
    }
    return has_match ||
           recipe_fail(work->recipe, place, key, work->error,
                       "no chain of the \"pose\" model has the root \"%s\"; name a root "
                       "that is listed in \"chains\"",
                       text);
}

static bool add_pairs(pairer *work)
{
    work->set->pair_count = 0;
    work->bone_pairs = 0;
    for (uint32_t index = 0; index < work->set->chain_count; index++) {
        const chain_settings *settings = work->set->chains[index].settings;
        for (uint32_t i = 0; settings->model == MODEL_POSE && i < settings->meets.count; i++) {
            char key[32];
            snprintf(key, sizeof key, "meets/%u", i);
            if (!add_matching(work, index, settings->meets.items[i], key)) {
                return false;
            }
        }
    }
    return true;
}

static int compare_pairs(const void *first, const void *second)
{
    const uint32_t *one = ((const chain_pair *)first)->chains;
    const uint32_t *other = ((const chain_pair *)second)->chains;
    const int end = one[0] == other[0];
    return (one[end] > other[end]) - (one[end] < other[end]);
}

bool chain_pairs_bind(const fln_rig *rig, const fln_recipe *recipe, arena *memory, chain_set *set,
                      fln_error *error)
{
    pairer work = {rig, recipe, set, error};
    if (!add_pairs(&work)) {
        return false;
    }
    set->pairs = ARENA_NEW(memory, chain_pair, set->pair_count);
    if (!set->pairs) {
        return fail_memory(error);
    }
    add_pairs(&work);
    /* Two chains may each name the other. */
    qsort(set->pairs, set->pair_count, sizeof *set->pairs, compare_pairs);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < set->pair_count; i++) {
        if (kept == 0 || compare_pairs(&set->pairs[kept - 1], &set->pairs[i]) != 0) {
            set->pairs[kept++] = set->pairs[i];
        }
    }
    set->pair_count = kept;
    return true;
}
