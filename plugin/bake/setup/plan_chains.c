/* Finds the roots, and which bones go with each. */
#include "bake/setup/plan.h"

#include "base/bounds.h"

static swing_kind swing_from_name(const planned_bone *bone)
{
    swing_kind kind = 0;
    while (kind < SWING_KIND_COUNT && !(bone->swing & traits_of[kind].word)) {
        kind++;
    }
    return kind == SWING_TAIL && bone->region == REGION_HEAD ? SWING_PONYTAIL : kind;
}

static bool may_swing(const setup_plan *plan, int32_t bone)
{
    return !plan->bones[bone].is_body && !plan->bones[bone].is_extra &&
           survey_moves_skin(&plan->survey, bone);
}

/* Whether a second child is about as much of a strand as the heir is. */
static bool is_fork(const setup_plan *plan, int32_t bone)
{
    const int32_t heir = plan->bones[bone].heir;
    for (int32_t child = plan->rig->first_children[bone]; child != FLN_NONE;
         child = plan->rig->next_siblings[child]) {
        if (child != heir && may_swing(plan, child) &&
            2 * plan->bones[child].joints >= plan->bones[heir].joints) {
            return true;
        }
    }
    return false;
}

/* A bone that only gathers strands, or leads to where they start, is no root: each strand is. */
static bool is_hub(const setup_plan *plan, int32_t root, swing_kind kind)
{
    const planned_bone *facts = &plan->bones[root];
    if (facts->heir == FLN_NONE) {
        return false;
    }
    const float stem = facts->reach - plan->bones[facts->heir].reach;
    const bool is_bare = plan->survey.has_skin && plan->survey.bones[root].skin == 0;
    if (stem < 0.01F * facts->reach || (is_bare && stem > 0.5F * facts->reach)) {
        return true;
    }
    const float longest_stem = (traits_of[kind].is_sheet ? 0.5F : 0.2F) * facts->reach;
    for (int32_t bone = root; plan->bones[bone].heir != FLN_NONE &&
                              facts->reach - plan->bones[bone].reach < longest_stem;
         bone = plan->bones[bone].heir) {
        if (is_fork(plan, bone)) {
            return true;
        }
    }
    return false;
}

/* A fork does not turn, so a ring on a tail or a twig on a lock is left out, to be carried. */
static bool joins_chain(const setup_plan *plan, int32_t bone, int32_t parent)
{
    const int32_t heir = plan->bones[parent].heir;
    return bone == heir || (may_swing(plan, bone) && plan->bones[bone].joints > 2 &&
                            plan->bones[bone].swing == plan->bones[heir].swing);
}

/* A face rig has single bones along the hairline and round the rim of each ear. */
static bool shapes_face(const setup_plan *plan, int32_t root)
{
    const surveyed_bone *bones = plan->survey.bones;
    const int32_t heir = plan->bones[root].heir;
    if (heir != FLN_NONE && !(bones[heir].words & WORD(END))) {
        return false;
    }
    for (int32_t bone = root; bone != FLN_NONE && !plan->bones[bone].is_body;
         bone = plan->rig->parents[bone]) {
        if ((bones[bone].words & WORD(FACE)) && (bone == root || bones[bone].skin == 0)) {
            return true;
        }
    }
    return false;
}

/* The deforming bones of a Rigify tail hang from the tip of its controls, and run back to the body.
 * Swinging them would tear the tail off. */
static bool runs_backward(const setup_plan *plan, int32_t root)
{
    if (plan->bones[root].swing & ~WORD(TAIL)) {
        return false;
    }
    const int32_t *parents = plan->rig->parents;
    int32_t base = root;
    while (parents[base] != FLN_NONE && !plan->bones[parents[base]].is_body) {
        base = parents[base];
    }
    return plan->bones[base].is_extra && parents[base] != FLN_NONE &&
           2 * survey_distance(&plan->survey, base, last_bone(plan, root)) <
               survey_distance(&plan->survey, base, root);
}

static void leave_branch_alone(setup_plan *plan, int32_t root)
{
    const surveyed_bone *top = &plan->survey.bones[root];
    for (uint32_t order = top->order; order < top->order + top->branch_size; order++) {
        plan->bones[plan->survey.depth_first[order]].is_extra = true;
    }
}

static void try_root(setup_plan *plan, int32_t root)
{
    if (shapes_face(plan, root) || runs_backward(plan, root)) {
        leave_branch_alone(plan, root);
        return;
    }
    planned_chain chain = {.root = root, .kind = swing_from_name(&plan->bones[root])};
    chain.by_name = chain.kind != SWING_NONE;
    if (!chain.by_name) {
        chain.kind = swing_from_shape(plan, root);
    }
    if (chain.kind != SWING_NONE && !is_hub(plan, root, chain.kind) &&
        chain_measure(plan, &chain)) {
        plan->bones[root].chain = (int32_t)plan->chain_count;
        plan->chains[plan->chain_count++] = chain;
    }
}

bool plan_chains(setup_plan *plan, fln_error *error)
{
    const fln_rig *rig = plan->rig;
    plan->chains = ARENA_NEW(plan->memory, planned_chain, rig->bone_count);
    if (!plan->chains) {
        return fail_memory(error);
    }
    for (int32_t bone = 0; bone < (int32_t)rig->bone_count; bone++) {
        const int32_t parent = rig->parents[bone];
        const bool hangs_on_chain = parent != FLN_NONE && plan->bones[parent].chain != FLN_NONE;
        if (hangs_on_chain && joins_chain(plan, bone, parent)) {
            plan->bones[bone].chain = plan->bones[parent].chain;
        } else if (may_swing(plan, bone) && (!hangs_on_chain || plan->bones[bone].joints > 2)) {
            try_root(plan, bone);
        }
    }
    if (plan->chain_count > LIMIT_SETUP_CHAINS) {
        return fail(error, FLN_ERROR_LIMIT,
                    "%s: more than %u chains found; give a recipe that names the ones to bake",
                    rig->name, LIMIT_SETUP_CHAINS);
    }
    return true;
}
