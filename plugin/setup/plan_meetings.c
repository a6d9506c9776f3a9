/* Lists the chains that collide with each other, for the pairs of families that the trials chose.
 */
#include "setup/plan.h"

static bool may_touch(const setup_plan *plan, const planned_chain *a, const planned_chain *b)
{
    const float reach = a->length + a->most_radius + b->length + b->most_radius;
    return (a->family != b->family || a < b) &&
           plan->meeting_families[a->family * plan->family_count + b->family] &&
           survey_distance(&plan->survey, a->root, b->root) < reach &&
           !survey_in_branch(&plan->survey, a->root, b->root) &&
           !survey_in_branch(&plan->survey, b->root, a->root);
}

/* The chains of one sheet are kept apart by its links. */
static void part_sheet(const setup_plan *plan, const planned_link *link)
{
    for (uint32_t one = 0; one < link->count; one++) {
        for (uint32_t other = 0; other < link->count; other++) {
            plan->chains[link->chains[one]].meets_chains[link->chains[other]] = false;
        }
    }
}

void plan_meetings(setup_plan *plan)
{
    for (uint32_t index = 0; plan->meeting_families && index < plan->chain_count; index++) {
        planned_chain *chain = &plan->chains[index];
        chain->meets_chains = ARENA_NEW(plan->memory, bool, plan->chain_count);
        for (uint32_t other = 0; chain->meets_chains && other < plan->chain_count; other++) {
            chain->meets_chains[other] = may_touch(plan, chain, &plan->chains[other]);
        }
    }
    for (uint32_t index = 0;
         plan->meeting_families && !plan->memory->failed && index < plan->link_count; index++) {
        part_sheet(plan, &plan->links[index]);
    }
}
