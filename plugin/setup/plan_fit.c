/* Fits links, contacts and sizes to a plan's chains, as its variants ask, and makes the recipe. */
#include "setup/plan.h"

#include <string.h>

static bool are_one_family(const setup_plan *plan, const planned_chain *a, const planned_chain *b)
{
    return a->kind == b->kind && plan->bones[a->root].region == plan->bones[b->root].region &&
           strcmp(chain_preset(plan, a), chain_preset(plan, b)) == 0;
}

void plan_families(setup_plan *plan)
{
    const planned_chain **founders =
        ARENA_NEW(plan->memory, const planned_chain *, plan->chain_count);
    for (uint32_t index = 0; founders && index < plan->chain_count; index++) {
        planned_chain *chain = &plan->chains[index];
        while (chain->family < plan->family_count &&
               !are_one_family(plan, founders[chain->family], chain)) {
            chain->family++;
        }
        if (chain->family == plan->family_count) {
            founders[plan->family_count++] = chain;
        }
    }
    plan->variants = ARENA_NEW(plan->memory, trial_variant, plan->family_count);
}

static float padding_of(const setup_plan *plan, const planned_collider *collider)
{
    const float *values = plan->body_variant.values;
    if (collider->origin == COLLIDER_FROM_RECIPE ||
        !(collider->region & (REGION_LEG | WHOLE_ARM))) {
        return 0;
    }
    return plan->size *
           values[collider->region == REGION_LEG ? VARY_LEG_PADDING : VARY_ARM_PADDING];
}

/* Copies the colliders, with room for a smaller twin of each. */
static bool take_colliders(setup_plan *plan)
{
    const bool prefers_fitted =
        plan->body_variant.values[VARY_FITTED_COLLIDERS] > 0 || plan->given_colliders.count == 0;
    const collider_list *source = prefers_fitted && plan->fitted_colliders.count > 0
                                      ? &plan->fitted_colliders
                                      : &plan->given_colliders;
    const size_t room = 2 * (size_t)source->count;
    plan->colliders = ARENA_NEW(plan->memory, planned_collider, room);
    for (uint32_t index = 0; index < plan->chain_count; index++) {
        plan->chains[index].meets = ARENA_NEW(plan->memory, bool, room);
    }
    for (uint32_t index = 0; !plan->memory->failed && index < source->count; index++) {
        planned_collider *collider = &plan->colliders[plan->collider_count++];
        *collider = source->items[index];
        shape_grow(&collider->shape, padding_of(plan, collider));
    }
    return !plan->memory->failed;
}

static void drop_unwanted_links(setup_plan *plan)
{
    uint32_t kept = 0;
    for (const planned_link *link = plan->links; link < plan->links + plan->link_count; link++) {
        if (link->collides || chain_varies(plan, &plan->chains[link->chains[0]], VARY_LINKS) >= 0) {
            plan->links[kept++] = *link;
        }
    }
    plan->link_count = kept;
}

/* The solver itself says where a recipe's bones and links lie, so the chains are bound once
 * before they have colliders. */
bool plan_fit(const setup_plan *unfitted, arena *memory, setup_plan *plan, fln_error *error)
{
    *plan = *unfitted;
    plan->memory = memory;
    plan->chains = ARENA_COPY(memory, unfitted->chains, unfitted->chain_count);
    if (!plan->chains) {
        return fail_memory(error);
    }
    plan_links(plan);
    fln_recipe *bare = plan_recipe(plan, NULL, error);
    chain_set bound;
    const bool is_bound = bare && chains_bind(plan->rig, bare, memory, &bound, error);
    if (is_bound && take_colliders(plan)) {
        plan_contacts(plan);
        plan_clearance(plan, bare, &bound);
        drop_unwanted_links(plan);
        plan_leads(plan);
        plan_meetings(plan);
    }
    object_release(bare);
    return is_bound && (!memory->failed || fail_memory(error));
}
