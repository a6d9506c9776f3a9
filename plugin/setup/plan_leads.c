/* A thigh slips past a chain that no colliding link holds close to its neighbours, and then shows
 * through the cloth between them. So such a chain of a skirt follows the knees, by its `sync`, as
 * they move toward it. */
#include "setup/plan.h"

#include <math.h>

#define LEAD 0.7F /* of the thigh's own turn */

static bool lies_on_thighs(const setup_plan *plan, const planned_chain *chain, float hip_height)
{
    const region where = plan->bones[chain->root].region;
    const bool is_skirt = chain->kind == SWING_SKIRT && (where & (REGION_HIPS | REGION_TRUNK));
    const bool is_coat_tail = chain->kind == SWING_CAPE && where == REGION_HIPS;
    return (is_skirt || is_coat_tail) && chain->end[1] < hip_height &&
           (regions_met(plan, chain) & REGION_LEG);
}

/* `outward` is the level, unit direction from the leg to the chain. A knee that passes by
 * takes the chain half along, and one that goes away leaves it. */
static void choose_ways(vec3 outward, vec3 forward, knee_lead *lead)
{
    for (int axis = 0; axis < 3; axis++) {
        lead->positive[axis] = glm_clamp_zo(0.5F + outward[axis]);
        lead->negative[axis] = glm_clamp_zo(0.5F - outward[axis]);
    }
    /* A knee rises as it comes forward. */
    lead->positive[1] = glm_clamp_zo(0.5F + glm_vec3_dot(outward, forward));
    lead->negative[1] = 0;
}

static void lead_by_knees(const setup_plan *plan, planned_chain *chain, float strength)
{
    const humanoid *parts = &plan->human.parts;
    float *left = rest_position(plan, parts->limbs[SIDE_LEFT][LIMB_UPPER_LEG]);
    float *right = rest_position(plan, parts->limbs[SIDE_RIGHT][LIMB_UPPER_LEG]);
    const float thigh = survey_distance(&plan->survey, parts->limbs[SIDE_LEFT][LIMB_UPPER_LEG],
                                        parts->limbs[SIDE_LEFT][LIMB_LOWER_LEG]);
    vec3 across;
    vec3 forward;
    vec3 place;
    glm_vec3_sub(left, right, across);
    glm_vec3_crossn(across, GLM_YUP, forward);
    glm_vec3_sub(chain->end, right, place);
    if (!lies_on_thighs(plan, chain, left[1]) || !(thigh * glm_vec3_norm2(across) > 0)) {
        return;
    }
    const float amount = strength * LEAD * fminf(chain->length / thigh, 1);
    const float leftness = glm_clamp_zo(glm_vec3_dot(place, across) / glm_vec3_norm2(across));
    for (int side = 0; side < SIDE_COUNT; side++) {
        knee_lead *lead = &chain->knee_leads[side];
        vec3 outward;
        glm_vec3_sub(chain->end, side == SIDE_LEFT ? left : right, outward);
        outward[1] = 0;
        glm_vec3_normalize(outward);
        lead->amount = amount * (side == SIDE_LEFT ? leftness : 1 - leftness);
        choose_ways(outward, forward, lead);
    }
}

void plan_leads(setup_plan *plan)
{
    for (uint32_t index = 0; plan->human.evidence && index < plan->chain_count; index++) {
        planned_chain *chain = &plan->chains[index];
        const float usual = chain->is_in_closed_ring ? 0 : 1;
        lead_by_knees(plan, chain, usual + chain_varies(plan, chain, VARY_LEAD));
    }
}
