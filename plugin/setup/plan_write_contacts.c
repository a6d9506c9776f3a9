/* Writes the colliders and the chains that a chain meets, with patterns where they are shorter. */
#include "setup/plan.h"

#include "base/text.h"

#include <string.h>

enum { FEWEST_FOR_PATTERN = 3 };

static bool is_in_recipe(const setup_plan *plan, uint32_t collider)
{
    return plan->colliders[collider].origin == COLLIDER_FROM_RECIPE ||
           is_collider_used(plan, collider);
}

/* "thigh_?" for "thigh_L" and "thigh_R", if the chain ignores both. Else the collider's name. */
static const char *name_to_ignore(const setup_plan *plan, const planned_chain *chain,
                                  uint32_t collider)
{
    const char *name = plan->colliders[collider].name;
    const char *side = strstr(name, "_L") ? strstr(name, "_L") : strstr(name, "_R");
    if (!side || plan->colliders[collider].origin >= COLLIDER_FROM_BODY) {
        return name;
    }
    const char *pattern =
        arena_format(plan->memory, "%.*s_?%s", (int)(side - name), name, side + 2);
    uint32_t count = 0;
    for (uint32_t index = 0; pattern && index < plan->collider_count; index++) {
        if (is_in_recipe(plan, index) && text_matches(pattern, plan->colliders[index].name)) {
            if (chain->meets[index]) {
                return name;
            }
            count++;
        }
    }
    return count == SIDE_COUNT ? pattern : name;
}

/* A chain names what it ignores, so that it meets a collider that is added later. */
static void write_ignored(const setup_plan *plan, const planned_chain *chain, json_t *fields,
                          draft *recipe)
{
    const char *last = "";
    for (uint32_t index = 0; index < plan->collider_count; index++) {
        const char *name = plan->colliders[index].name;
        if (chain->meets[index] || !is_in_recipe(plan, index) || !name || !*name) {
            continue;
        }
        name = name_to_ignore(plan, chain, index);
        if (strcmp(name, last) != 0) {
            draft_append(recipe, fields, "ignore_colliders", json_string(name));
            last = name;
        }
    }
}

static bool is_root_met(const setup_plan *plan, const planned_chain *chain, int32_t bone)
{
    const int32_t other = plan->bones[bone].chain;
    return other != FLN_NONE && plan->chains[other].root == bone && chain->meets_chains[other];
}

/* The start that the names of the roots that a chain meets share, and a star. NULL if there are
 * few, or if it would match some other chain's root. */
static const char *pattern_of_roots(const setup_plan *plan, const planned_chain *chain)
{
    const char *first = NULL;
    size_t length = 0;
    uint32_t count = 0;
    for (uint32_t index = 0; index < plan->chain_count; index++) {
        const char *name = plan->rig->names[plan->chains[index].root];
        if (chain->meets_chains[index] && count++ == 0) {
            first = name;
            length = strlen(name);
        }
        /* A character of several bytes is not cut. */
        while (chain->meets_chains[index] &&
               (strncmp(first, name, length) != 0 || (first[length] & 0xC0) == 0x80)) {
            length--;
        }
    }
    if (count < FEWEST_FOR_PATTERN || !plan->finds_chains) {
        return NULL;
    }
    const char *pattern = arena_format(plan->memory, "%.*s*", (int)length, first);
    for (int32_t bone = 0; pattern && bone < (int32_t)plan->rig->bone_count; bone++) {
        const planned_bone *facts = &plan->bones[bone];
        const bool is_root = facts->rigid_root == bone ||
                             (facts->chain != FLN_NONE && plan->chains[facts->chain].root == bone);
        if (is_root &&
            text_matches(pattern, plan->rig->names[bone]) != is_root_met(plan, chain, bone)) {
            return NULL;
        }
    }
    return pattern;
}

static void write_meetings(const setup_plan *plan, const planned_chain *chain, json_t *fields,
                           draft *recipe)
{
    const char *pattern = pattern_of_roots(plan, chain);
    if (pattern) {
        draft_append(recipe, fields, "meets", json_string(pattern));
    }
    for (uint32_t index = 0; !pattern && index < plan->chain_count; index++) {
        if (chain->meets_chains[index]) {
            draft_append(recipe, fields, "meets", draft_bone(recipe, plan->chains[index].root));
        }
    }
}

void plan_write_contacts(const setup_plan *plan, const planned_chain *chain, json_t *fields,
                         draft *recipe)
{
    write_ignored(plan, chain, fields, recipe);
    if (chain->meets_chains) {
        write_meetings(plan, chain, fields, recipe);
    }
}
