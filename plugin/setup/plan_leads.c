/* A thigh slips past a chain that no colliding link holds close to its neighbours, and then shows
 * through the cloth between them. So such a chain of a skirt follows the knees, by its `sync`. */
#include "setup/plan.h"

#include <math.h>

#define FRONT_LEAD 0.7F /* of the thigh's own turn */
#define BACK_LEAD 0.35F /* less, as a raised knee would pull it into the seat */

static bool lies_on_thighs(const setup_plan *plan, const planned_chain *chain, float hip_height)
{
    const region where = plan->bones[chain->root].region;
    const bool is_skirt = chain->kind == SWING_SKIRT && (where & (REGION_HIPS | REGION_TRUNK));
    const bool is_coat_tail = chain->kind == SWING_CAPE && where == REGION_HIPS;
    return (is_skirt || is_coat_tail) && chain->end[1] < hip_height &&
           (regions_met(plan, chain) & REGION_LEG);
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
    glm_vec3_cross(across, GLM_YUP, forward);
    glm_vec3_sub(chain->end, right, place);
    if (!lies_on_thighs(plan, chain, left[1]) || !(thigh * glm_vec3_norm2(across) > 0)) {
        return;
    }
    const bool is_behind = glm_vec3_dot(place, forward) < -0.3F * glm_vec3_norm2(across);
    const float lead =
        strength * (is_behind ? BACK_LEAD : FRONT_LEAD) * fminf(chain->length / thigh, 1);
    const float leftness = glm_clamp_zo(glm_vec3_dot(place, across) / glm_vec3_norm2(across));
    chain->knee_leads[SIDE_LEFT].amount = lead * leftness;
    chain->knee_leads[SIDE_RIGHT].amount = lead * (1 - leftness);
}

void plan_leads(setup_plan *plan)
{
    for (uint32_t index = 0; plan->human.evidence && index < plan->chain_count; index++) {
        planned_chain *chain = &plan->chains[index];
        const float usual = chain->is_in_closed_ring ? 0 : 1;
        lead_by_knees(plan, chain, usual + chain_varies(plan, chain, VARY_LEAD));
    }
}
