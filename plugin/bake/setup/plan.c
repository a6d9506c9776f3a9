#include "bake/setup/plan.h"

#define LONG_CHAIN 0.22F

enum {
    UPPER_BODY = REGION_HEAD | REGION_TRUNK | REGION_HIPS,
    LOWER_BODY = REGION_HIPS | REGION_LEG | REGION_FLOOR
};

/* Where a name has several words, the first here wins: a "hair ribbon" is a ribbon. */
const swing_traits traits_of[SWING_KIND_COUNT] = {
    [SWING_ROPE] = {"cord", WORD(ROPE), "hair", "ponytail", UPPER_BODY | LOWER_BODY},
    [SWING_RIBBON] = {"ribbon", WORD(RIBBON), "hair", "ponytail", UPPER_BODY | LOWER_BODY},
    [SWING_SKIRT] = {"skirt", WORD(SKIRT), "skirt", "skirt", LOWER_BODY, true},
    [SWING_CAPE] = {"cape", WORD(CAPE), "skirt", "cape", REGION_TRUNK | LOWER_BODY, true},
    [SWING_PONYTAIL] = {"ponytail", WORD(PONYTAIL), "hair", "ponytail",
                        UPPER_BODY | LOWER_BODY | REGION_ARM},
    [SWING_HAIR] = {"hair", WORD(HAIR), "hair", "ponytail", UPPER_BODY | LOWER_BODY | REGION_ARM},
    [SWING_EAR] = {"ear", WORD(EAR), "ears", "tail", REGION_HEAD},
    [SWING_TAIL] = {"tail", WORD(TAIL), "tail", "tail", UPPER_BODY | LOWER_BODY},
    [SWING_FEELER] = {"feeler", WORD(FEELER), "ears", "tail", REGION_NONE},
    [SWING_CHEST] = {"chest", WORD(BUST), "chest", "chest", REGION_NONE},
};

/* Thin at the root, which lies on the body. */
const curve radius_curve = {3, (const curve_point[]){{0, 0.3F}, {0.4F, 1}, {1, 0.7F}}};

const char *chain_preset(const setup_plan *plan, const planned_chain *chain)
{
    const swing_traits *traits = &traits_of[chain->kind];
    return chain->length > LONG_CHAIN * plan->size ? traits->long_preset : traits->preset;
}

int32_t last_bone(const setup_plan *plan, int32_t bone)
{
    while (plan->bones[bone].heir != FLN_NONE) {
        bone = plan->bones[bone].heir;
    }
    return bone;
}

bool is_collider_used(const setup_plan *plan, uint32_t collider)
{
    for (uint32_t index = 0; index < plan->chain_count; index++) {
        if (plan->chains[index].colliders >> collider & 1) {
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
