#include "setup/plan.h"

#define LONG_CHAIN 0.22F

enum {
    UPPER_BODY = REGION_HEAD | REGION_TRUNK | REGION_HIPS,
    LOWER_BODY = REGION_HIPS | REGION_LEG | REGION_FLOOR
};

/* Where a name has several words, the first here wins: a "hair ribbon" is a ribbon. */
const swing_traits traits_of[SWING_KIND_COUNT] = {
    [SWING_ROPE] = {"cord", WORD(ROPE), "hair", "ponytail", UPPER_BODY | LOWER_BODY},
    [SWING_RIBBON] = {"ribbon", WORD(RIBBON), "hair", "ponytail", UPPER_BODY | LOWER_BODY},
    [SWING_SLEEVE] = {"sleeve", WORD(SLEEVE), "skirt", "skirt", REGION_ARM | REGION_FOREARM, true},
    [SWING_SKIRT] = {"skirt", WORD(SKIRT), "skirt", "skirt", LOWER_BODY, true},
    [SWING_CAPE] = {"cape", WORD(CAPE), "skirt", "cape", REGION_TRUNK | LOWER_BODY, true},
    [SWING_PONYTAIL] = {"ponytail", WORD(PONYTAIL), "hair", "ponytail",
                        UPPER_BODY | LOWER_BODY | REGION_ARM},
    [SWING_HAIR] = {"hair", WORD(HAIR), "hair", "ponytail", UPPER_BODY | LOWER_BODY | REGION_ARM},
    [SWING_EAR] = {"ear", WORD(EAR), "ears", "tail", REGION_HEAD},
    [SWING_TAIL] = {"tail", WORD(TAIL), "tail", "tail", UPPER_BODY | LOWER_BODY},
    [SWING_FEELER] = {"feeler", WORD(FEELER), "ears", "tail", REGION_NONE},
    [SWING_CHEST] = {"chest", WORD(BUST), "chest", "chest", REGION_NONE},
    [SWING_UPRIGHT] = {"upright hair or ribbon", 0, "ears", "ears", REGION_HEAD},
};

const char *chain_preset(const setup_plan *plan, const planned_chain *chain)
{
    const swing_traits *traits = &traits_of[chain->kind];
    return chain->length > LONG_CHAIN * plan->size ? traits->long_preset : traits->preset;
}

int32_t last_bone(const setup_plan *plan, int32_t bone)
{
    while (plan->bones[bone].main_child != FLN_NONE) {
        bone = plan->bones[bone].main_child;
    }
    return bone;
}

void part_direction(const setup_plan *plan, int32_t part, vec3 direction)
{
    glm_vec3_copy(GLM_YUP, direction);
    for (int side = 0; side < SIDE_COUNT && part != FLN_NONE; side++) {
        const int32_t *limbs = plan->human.parts.limbs[side];
        for (int index = LIMB_UPPER_ARM; index < LIMB_HAND; index++) {
            if (limbs[index] == part && limbs[index + 1] != FLN_NONE) {
                glm_vec3_sub(rest_position(plan, limbs[index + 1]), rest_position(plan, part),
                             direction);
                glm_vec3_normalize(direction);
            }
        }
    }
}

bool is_on_forearm(const setup_plan *plan, int32_t bone)
{
    const int32_t part = plan->bones[bone].part;
    const humanoid *parts = &plan->human.parts;
    return part != FLN_NONE && (part == parts->limbs[SIDE_LEFT][LIMB_LOWER_ARM] ||
                                part == parts->limbs[SIDE_RIGHT][LIMB_LOWER_ARM]);
}

region collider_region(const setup_plan *plan, int32_t bone)
{
    const int32_t part = plan->bones[bone].part;
    for (int side = 0; side < SIDE_COUNT; side++) {
        if (survey_in_branch(&plan->survey, plan->human.parts.limbs[side][LIMB_HAND], part)) {
            return REGION_HAND;
        }
    }
    return is_on_forearm(plan, bone) ? REGION_FOREARM : plan->bones[bone].region;
}

unsigned regions_met(const setup_plan *plan, const planned_chain *chain)
{
    unsigned regions = REGION_NONE;
    for (uint32_t index = 0; index < plan->collider_count; index++) {
        regions |= chain->meets[index] ? plan->colliders[index].region : REGION_NONE;
    }
    return regions;
}

bool is_collider_used(const setup_plan *plan, uint32_t collider)
{
    for (uint32_t index = 0; index < plan->chain_count; index++) {
        if (plan->chains[index].meets[collider]) {
            return true;
        }
    }
    return false;
}

void along_bone_axes(const fln_rig *rig, int32_t bone, const float vector[3], vec3 local)
{
    vec3 result;
    for (int axis = 0; axis < 3; axis++) {
        vec3 unit;
        glm_vec3_normalize_to(rig->rest_matrices[bone].columns[axis], unit);
        result[axis] = glm_vec3_dot(unit, (float *)vector);
    }
    glm_vec3_copy(result, local);
}
