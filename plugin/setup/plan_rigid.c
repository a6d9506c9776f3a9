/* The clean-up moves only the bones of chains. So a garment's bones that do not swing get a rigid
 * chain, which follows the animation exactly and meets no collider. */
#include "setup/plan.h"

#define GARMENT_WORDS (SWING_WORDS & ~(WORD(EAR) | WORD(BUST) | WORD(FEELER) | WORD(PHYSICS)))

/* A sleeve may have a joint at each of the arm's. It is the arm itself if it carries fingers. */
static bool is_fitted_sleeve(const setup_plan *plan, int32_t bone)
{
    const surveyed_bone *facts = &plan->survey.bones[bone];
    return (facts->words & WORD(SLEEVE)) && plan->bones[bone].region == REGION_ARM &&
           !((facts->words | facts->words_below) & FINGER_WORDS);
}

static bool is_garment_bone(const setup_plan *plan, int32_t bone)
{
    const planned_bone *facts = &plan->bones[bone];
    const surveyed_bone *surveyed = &plan->survey.bones[bone];
    return (facts->swing & GARMENT_WORDS) && !facts->is_extra &&
           !((surveyed->words | surveyed->words_below) & (WORD(RIGID) | WORD(FACE))) &&
           (!facts->is_body || is_fitted_sleeve(plan, bone)) && is_joint(plan->survey.asset, bone);
}

/* Whether each bone is, or carries, a part of the body or a chain that swings. */
static bool *flag_carriers(const setup_plan *plan)
{
    bool *carries = ARENA_NEW(plan->memory, bool, plan->rig->bone_count);
    for (int32_t bone = (int32_t)plan->rig->bone_count; carries && bone-- > 0;) {
        const int32_t parent = plan->rig->parents[bone];
        carries[bone] |= plan->bones[bone].part == bone || plan->bones[bone].chain != FLN_NONE;
        if (parent != FLN_NONE) {
            carries[parent] |= carries[bone];
        }
    }
    return carries;
}

/* A bone of no length would be warned of, so what stands on its parent starts a chain. */
static bool continues_rigid_chain(const setup_plan *plan, int32_t bone)
{
    const int32_t parent = plan->rig->parents[bone];
    return parent != FLN_NONE && plan->bones[parent].rigid_root != FLN_NONE &&
           survey_distance(&plan->survey, parent, bone) > SAME_PLACE * plan->size;
}

void plan_rigid_chains(setup_plan *plan)
{
    const bool *carries = plan->finds_chains && plan->chain_count > 0 ? flag_carriers(plan) : NULL;
    for (int32_t bone = 0; carries && bone < (int32_t)plan->rig->bone_count; bone++) {
        const bool has_skin = plan->survey.bones[bone].skin > 0;
        if (carries[bone] || (has_skin && !is_garment_bone(plan, bone))) {
            continue;
        }
        if (continues_rigid_chain(plan, bone)) {
            plan->bones[bone].rigid_root = plan->bones[plan->rig->parents[bone]].rigid_root;
        } else if (has_skin) {
            plan->bones[bone].rigid_root = bone;
        }
    }
}
