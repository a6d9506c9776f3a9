/* Chooses which colliders each chain meets. */
#include "setup/plan.h"

#include <math.h>
#include <string.h>

#define NEAR_ROOT 0.08F
#define NEAR_LEG 0.1F
#define NEAR_HAND 0.5F
#define SHORT_HAIR 0.15F
#define NEAR_FLOOR 0.3F

enum { FLOOR_SAMPLES = 24 };

static bool is_shoulder(const setup_plan *plan, int32_t part)
{
    return part == plan->human.parts.limbs[SIDE_LEFT][LIMB_SHOULDER] ||
           part == plan->human.parts.limbs[SIDE_RIGHT][LIMB_SHOULDER];
}

/* The parts of the arms that the trials have added to what the chain meets. */
static unsigned regions_added(const setup_plan *plan, const planned_chain *chain)
{
    return (chain_varies(plan, chain, VARY_UPPER_ARMS) > 0 ? REGION_ARM : REGION_NONE) |
           (chain_varies(plan, chain, VARY_FOREARMS) > 0 ? REGION_FOREARM : REGION_NONE) |
           (chain_varies(plan, chain, VARY_HANDS) > 0 ? REGION_HAND : REGION_NONE);
}

/* What hangs on an arm meets that arm alone: it would be caught between the arm and the body. */
static bool is_of_other_limb(const setup_plan *plan, const planned_chain *chain,
                             const planned_collider *collider)
{
    const planned_bone *root = &plan->bones[chain->root];
    if (root->region != REGION_ARM || is_shoulder(plan, root->part)) {
        return false;
    }
    const int32_t part = collider->bone == FLN_NONE ? FLN_NONE : plan->bones[collider->bone].part;
    return part != root->part && !((regions_added(plan, chain) & collider->region) &&
                                   survey_in_branch(&plan->survey, root->part, part));
}

static bool is_near_root(const setup_plan *plan, const planned_chain *chain,
                         const planned_collider *collider, float distance)
{
    const float *root = chain->is_reversed ? chain->end : rest_position(plan, chain->root);
    return rod_depth(plan, (const float *[]){root, root}, (float[]){distance, distance},
                     &collider->shape) > 0;
}

/* How much nearer a collider may come than it is at rest, as a share of the character's size. */
static float travel_toward(const setup_plan *plan, const planned_chain *chain, region where)
{
    const bool is_short_hair =
        plan->bones[chain->root].region == REGION_HEAD && chain->length < SHORT_HAIR * plan->size;
    if (where & (REGION_FOREARM | REGION_HAND)) {
        return is_short_hair ? 0 : NEAR_HAND;
    }
    return where == REGION_FLOOR ? NEAR_FLOOR : where == REGION_LEG ? NEAR_LEG : 0;
}

static bool is_in_reach(const setup_plan *plan, const planned_chain *chain,
                        const planned_collider *collider)
{
    const float travel = travel_toward(plan, chain, collider->region) * plan->size;
    return is_near_root(plan, chain, collider, chain->length + chain->radius + travel);
}

static bool may_touch(const setup_plan *plan, const planned_chain *chain,
                      const planned_collider *collider)
{
    if (collider->region == REGION_NONE) {
        return true;
    }
    if (!((traits_of[chain->kind].meets | regions_added(plan, chain)) & collider->region) ||
        is_of_other_limb(plan, chain, collider)) {
        return false;
    }
    /* VRoid hangs a skirt on the thighs, which carry its roots into the hips. */
    if (plan->bones[chain->root].region == REGION_LEG && collider->region == REGION_HIPS) {
        return false;
    }
    /* As the back arches, its next piece would roll over the tail's root and pinch it. */
    if (chain->kind == SWING_TAIL && collider->region == REGION_TRUNK && plan->human.evidence &&
        is_near_root(plan, chain, collider, NEAR_ROOT * plan->size)) {
        return false;
    }
    return is_in_reach(plan, chain, collider);
}

/* A floor that a clip falls or dives through would stretch the chain up to it. */
static void free_sinking_chains(setup_plan *plan, uint32_t floor)
{
    const fln_asset *asset = plan->survey.asset;
    fln_transform *pose = ARENA_NEW(plan->memory, fln_transform, plan->rig->bone_count);
    matrix *placed = ARENA_NEW(plan->memory, matrix, plan->rig->bone_count);
    for (uint32_t at = 0; pose && placed && at < asset->clip_count * FLOOR_SAMPLES; at++) {
        const fln_clip *clip = asset->clips[at / FLOOR_SAMPLES];
        clip_sample(clip, clip->duration * (at % FLOOR_SAMPLES) / (FLOOR_SAMPLES - 1), pose);
        rig_matrices(plan->rig, pose, placed);
        for (uint32_t index = 0; index < plan->chain_count; index++) {
            planned_chain *chain = &plan->chains[index];
            if (placed[chain->root].columns[3][1] < chain->radius) {
                chain->meets[floor] = false;
            }
        }
    }
}

static void even_out_garment(setup_plan *plan, const planned_link *link)
{
    planned_chain *first = &plan->chains[link->chains[0]];
    for (uint32_t index = 1; index < link->count; index++) {
        const planned_chain *chain = &plan->chains[link->chains[index]];
        first->radius = fminf(first->radius, chain->radius);
        for (uint32_t collider = 0; collider < plan->collider_count; collider++) {
            first->meets[collider] |= chain->meets[collider];
        }
    }
    for (uint32_t index = 1; index < link->count; index++) {
        planned_chain *chain = &plan->chains[link->chains[index]];
        chain->radius = first->radius;
        memcpy(chain->meets, first->meets, plan->collider_count * sizeof *chain->meets);
    }
}

/* Chains and colliders that are both made from rigid bodies collide as the bodies' masks say. */
static void apply_body_masks(setup_plan *plan)
{
    /* For each chain and each group of its bodies, the groups that those meet. */
    uint32_t(*masks)[BODY_GROUP_COUNT] =
        arena_allocate(plan->memory, plan->chain_count, sizeof *masks);
    for (uint32_t index = 0; masks && index < plan->physics->body_count; index++) {
        const rigid_body *body = &plan->physics->bodies[index];
        if (body_chain(plan, index) != FLN_NONE) {
            masks[body_chain(plan, index)][body->group] |= body->meets;
        }
    }
    for (uint32_t number = 0; masks && number < plan->chain_count; number++) {
        planned_chain *chain = &plan->chains[number];
        for (uint32_t index = 0; index < plan->collider_count; index++) {
            const rigid_body *other = plan->colliders[index].body;
            if (!other || !plan->bones[chain->root].body ||
                (regions_added(plan, chain) & plan->colliders[index].region)) {
                continue;
            }
            uint32_t met = 0;
            for (uint32_t group = 0; group < BODY_GROUP_COUNT; group++) {
                met |= other->meets >> group & 1 ? masks[number][group] : 0;
            }
            chain->meets[index] =
                (met >> other->group & 1) && is_in_reach(plan, chain, &plan->colliders[index]);
        }
    }
}

void plan_contacts(setup_plan *plan)
{
    for (planned_chain *chain = plan->chains; chain < plan->chains + plan->chain_count; chain++) {
        for (uint32_t index = 0; index < plan->collider_count; index++) {
            chain->meets[index] = may_touch(plan, chain, &plan->colliders[index]);
        }
    }
    if (plan->physics) {
        apply_body_masks(plan);
    }
    for (uint32_t index = 0; index < plan->link_count; index++) {
        even_out_garment(plan, &plan->links[index]);
    }
    for (uint32_t index = 0; index < plan->collider_count; index++) {
        if (plan->colliders[index].region == REGION_FLOOR) {
            free_sinking_chains(plan, index);
        }
    }
}
