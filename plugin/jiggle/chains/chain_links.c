/* Finds the links between neighbouring chains, and those between two bones. */
#include "jiggle/chains/chains.h"

#include "base/text.h"
#include "model/chain_roots.h"
#include "model/transform.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct member {
    const char *name;
    uint32_t root; /* a point */
} member;

/* The chains of one entry of the recipe's `links`, each beside the next. */
typedef struct sheet {
    const link_settings *settings;
    uint32_t count;
    member *batch;
    int32_t bones[2]; /* of an entry that has no chains */
} sheet;

typedef struct linker {
    const fln_rig *rig;
    const fln_recipe *recipe;
    chain_set *set;
    fln_error *error;
    const sheet **last_sheets; /* for each chain */
} linker;

static int compare_members(const void *first, const void *second)
{
    const member *one = first;
    const member *other = second;
    const int order = text_compare_naturally(one->name, other->name);
    return order != 0 ? order : one->root < other->root ? -1 : 1;
}

static bool add_member(const linker *work, sheet *joined, uint32_t index, const char *key)
{
    const bound_chain *chain = &work->set->chains[index];
    const char *name = work->rig->names[work->set->points[chain->first_point].bone];
    if (chain->settings->model != MODEL_POSE) {
        return recipe_fail(work->recipe, &joined->settings->place, key, work->error,
                           "the chain of \"%s\" has the \"vrm\" model, which has no links; give it "
                           "the \"pose\" model",
                           name);
    }
    if (work->last_sheets[index] == joined) {
        return recipe_fail(work->recipe, &joined->settings->place, key, work->error,
                           "\"%s\" is listed twice; to close a ring, set \"ring\" to true", name);
    }
    work->last_sheets[index] = joined;
    work->set->chains[index].is_linked = true;
    joined->batch[joined->count++] = (member){name, chain->first_point};
    return true;
}

static bool add_matching(const linker *work, sheet *joined, const char *pattern, const char *key)
{
    const chain_set *set = work->set;
    const uint32_t first = joined->count;
    for (uint32_t i = 0; i < set->chain_count; i++) {
        const char *name = work->rig->names[set->points[set->chains[i].first_point].bone];
        if (text_matches(pattern, name) && !add_member(work, joined, i, key)) {
            return false;
        }
    }
    qsort(joined->batch + first, joined->count - first, sizeof(member), compare_members);
    return joined->count > first ||
           recipe_fail(work->recipe, &joined->settings->place, key, work->error,
                       "no chain has a root that matches \"%s\"; links join the roots that are "
                       "listed in \"chains\"",
                       pattern);
}

static bool add_named(const linker *work, sheet *joined, const char *name, const char *key)
{
    const int32_t bone = rig_find(work->rig, name, work->error);
    if (bone == FLN_NONE) {
        return recipe_blame(work->recipe, &joined->settings->place, key, work->error);
    }
    const int32_t point = work->set->bone_points[bone];
    if (point == FLN_NONE || work->set->points[point].parent != FLN_NONE) {
        return recipe_fail(work->recipe, &joined->settings->place, key, work->error,
                           "\"%s\" is not the root of a chain; add a chain for it", name);
    }
    return add_member(work, joined, work->set->points[point].chain, key);
}

static bool list_members(const linker *work, sheet *joined)
{
    const name_list *names = &joined->settings->chains;
    for (uint32_t i = 0; i < names->count; i++) {
        char key[32];
        snprintf(key, sizeof key, "chains/%u", i);
        const char *name = names->items[i];
        const uint32_t before = joined->count;
        for (uint32_t chain = 0; chain < work->set->chain_count; chain++) {
            if (chain_is_called(&work->set->chains[chain], name) &&
                !add_member(work, joined, chain, key)) {
                return false;
            }
        }
        if (joined->count == before &&
            !(is_bone_pattern(work->rig, name) ? add_matching : add_named)(work, joined, name,
                                                                           key)) {
            return false;
        }
    }
    return joined->count > 1 ||
           recipe_fail(work->recipe, &joined->settings->place, "chains", work->error,
                       "links need two chains or more; list the chains beside this one too, or "
                       "name two \"bones\" instead");
}

static bool find_two_bones(const linker *work, sheet *joined)
{
    const link_settings *settings = joined->settings;
    if (settings->chains.count > 0 || settings->bones.count != 2) {
        return recipe_fail(work->recipe, &settings->place, "bones", work->error,
                           "a link has either two \"bones\" or a list of \"chains\"; add a link "
                           "for each further pair");
    }
    for (int end = 0; end < 2; end++) {
        joined->bones[end] = rig_find(work->rig, settings->bones.items[end], work->error);
        if (joined->bones[end] == FLN_NONE) {
            return recipe_blame(work->recipe, &settings->place, end ? "bones/1" : "bones/0",
                                work->error);
        }
    }
    return joined->bones[0] != joined->bones[1] ||
           recipe_fail(work->recipe, &settings->place, "bones/1", work->error,
                       "\"%s\" cannot be linked to itself; name another bone",
                       settings->bones.items[1]);
}

bool chain_joint_swings(const chain_set *set, int32_t bone)
{
    const int32_t point = set->bone_points[bone];
    return point != FLN_NONE && set->points[point].parent != FLN_NONE &&
           set->chains[set->points[point].chain].settings->model == MODEL_POSE;
}

/* Only counts it while the set has no room for links. */
static void add_link(chain_set *set, chain_link link)
{
    if (set->links) {
        set->links[set->link_count] = link;
    }
    set->link_count++;
}

/* Adds nothing if neither bone swings: an override or an edit may have taken their chain away. */
static void link_two_bones(const fln_rig *rig, chain_set *set, const sheet *joined)
{
    const int32_t *bones = joined->bones;
    const bool swings[] = {chain_joint_swings(set, bones[0]), chain_joint_swings(set, bones[1])};
    if (!swings[0] && !swings[1]) {
        return;
    }
    const link_settings *settings = joined->settings;
    const float at_rest = glm_vec3_distance(rig->rest_matrices[bones[0]].columns[3],
                                            rig->rest_matrices[bones[1]].columns[3]);
    chain_link link = {.along = 1,
                       .settings = settings,
                       .length = isnan(settings->length) ? at_rest : settings->length,
                       .anchor = FLN_NONE,
                       .collides = settings->collide && swings[0] && swings[1]};
    for (int end = 0; end < 2; end++) {
        link.points[end] = (uint32_t)set->bone_points[bones[swings[end] ? end : 1 - end]];
        link.anchor = swings[end] ? link.anchor : bones[end];
        bound_chain *chain = &set->chains[set->points[link.points[end]].chain];
        chain->is_linked = chain->is_tied = true;
    }
    add_link(set, link);
}

static void add_rungs(chain_set *set, const sheet *joined, uint32_t pair, float along)
{
    int32_t left = set->points[joined->batch[pair].root].main_child;
    int32_t right = set->points[joined->batch[(pair + 1) % joined->count].root].main_child;
    const link_settings *settings = joined->settings;
    while (left != FLN_NONE && right != FLN_NONE) {
        add_link(set, (chain_link){{(uint32_t)left, (uint32_t)right},
                                   along,
                                   settings,
                                   settings->length,
                                   FLN_NONE,
                                   settings->collide});
        left = set->points[left].main_child;
        right = set->points[right].main_child;
    }
}

/* Links are solved in this order. Every other pair goes first, since those share no point and so
 * can be solved side by side. */
static void add_sheet(const fln_rig *rig, chain_set *set, const sheet *joined)
{
    const link_settings *settings = joined->settings;
    if (settings->bones.count > 0) {
        link_two_bones(rig, set, joined);
        return;
    }
    const uint32_t pairs = settings->ring && joined->count > 2 ? joined->count : joined->count - 1;
    const uint32_t parts = settings->collide ? settings->subdivisions + 1 : 1;
    for (uint32_t part = parts; part > 0; part--) {
        for (uint32_t parity = 0; parity < 2; parity++) {
            for (uint32_t pair = parity; pair < pairs; pair += 2) {
                add_rungs(set, joined, pair, (float)part / (float)parts);
            }
        }
    }
}

bool links_bind(const fln_rig *rig, const fln_recipe *recipe, arena *memory, chain_set *set,
                fln_error *error)
{
    SCRATCH_ARENA(scratch, memory->context);
    const uint32_t count = recipe->settings.links.count;
    const linker work = {rig, recipe, set, error,
                         ARENA_NEW(&scratch, const sheet *, set->chain_count)};
    member *found = ARENA_NEW(&scratch, member, set->chain_count);
    sheet *sheets = ARENA_NEW(&scratch, sheet, count);
    for (uint32_t i = 0; i < count && !scratch.failed; i++) {
        sheets[i] = (sheet){.settings = &recipe->settings.links.items[i], .batch = found};
        if (!(sheets[i].settings->bones.count > 0 ? find_two_bones : list_members)(&work,
                                                                                   &sheets[i])) {
            return false;
        }
        add_sheet(rig, set, &sheets[i]);
        if (set->link_count > LIMIT_LINKS) {
            return fail(error, FLN_ERROR_LIMIT,
                        "%s: %s: more than %u links; lower \"subdivisions\"", recipe->name,
                        sheets[i].settings->place.path, LIMIT_LINKS);
        }
        sheets[i].batch = ARENA_COPY(&scratch, found, sheets[i].count);
    }
    set->links = ARENA_NEW(memory, chain_link, set->link_count);
    if (scratch.failed || !set->links) {
        return fail_memory(error);
    }
    set->link_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        add_sheet(rig, set, &sheets[i]);
    }
    return true;
}
