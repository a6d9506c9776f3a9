/* Finds the roots, and which bones go with each. */
#include "setup/plan.h"

#include "base/bounds.h"
#include "model/added_bones.h"

static swing_kind swing_from_name(const setup_plan *plan, int32_t root)
{
    const planned_bone *bone = &plan->bones[root];
    swing_kind kind = 0;
    while (kind < SWING_KIND_COUNT && !(bone->swing & traits_of[kind].word)) {
        kind++;
    }
    if (kind == SWING_TAIL && bone->region == REGION_HEAD) {
        return SWING_PONYTAIL;
    }
    /* Cloth on an arm is a sleeve, whatever garment it is named after. */
    const bool is_cloth = kind == SWING_SKIRT || kind == SWING_CAPE;
    return is_cloth && is_on_forearm(plan, root) ? SWING_SLEEVE : kind;
}

static bool may_swing(const setup_plan *plan, int32_t bone)
{
    return !plan->bones[bone].is_body && !plan->bones[bone].is_extra &&
           survey_moves_skin(&plan->survey, bone);
}

/* Whether a second child is about as much of a strand as the main child. One that stands on a
 * skinned bone's own joint, as a jacket's hem may on a skirt's, is only carried by it. */
static bool is_fork(const setup_plan *plan, int32_t bone)
{
    const int32_t main_child = plan->bones[bone].main_child;
    for (int32_t child = plan->rig->first_children[bone]; child != FLN_NONE;
         child = plan->rig->next_siblings[child]) {
        const bool rides = plan->survey.bones[bone].skin > 0 &&
                           survey_distance(&plan->survey, bone, child) < SAME_PLACE * plan->size;
        if (child != main_child && !rides && may_swing(plan, child) &&
            2 * plan->bones[child].joints >= plan->bones[main_child].joints) {
            return true;
        }
    }
    return false;
}

/* A bone that only groups strands, or leads to where they start, is not a root: each strand is. */
static bool is_hub(const setup_plan *plan, int32_t root, swing_kind kind)
{
    const planned_bone *facts = &plan->bones[root];
    if (facts->main_child == FLN_NONE) {
        return false;
    }
    const float stem = facts->reach - plan->bones[facts->main_child].reach;
    const bool is_bare = plan->survey.has_skin && plan->survey.bones[root].skin == 0;
    if (stem < 0.01F * facts->reach || (is_bare && stem > 0.5F * facts->reach)) {
        return true;
    }
    const float longest_stem = (traits_of[kind].is_sheet ? 0.5F : 0.2F) * facts->reach;
    for (int32_t bone = root; plan->bones[bone].main_child != FLN_NONE &&
                              facts->reach - plan->bones[bone].reach < longest_stem;
         bone = plan->bones[bone].main_child) {
        if (is_fork(plan, bone)) {
            return true;
        }
    }
    return false;
}

/* A ring on a tail or a short side strand is left out of the chain, and carried by it. */
static bool joins_chain(const setup_plan *plan, int32_t bone, int32_t parent)
{
    const planned_bone *facts = &plan->bones[bone];
    const int32_t main_child = plan->bones[parent].main_child;
    if (bone == main_child || main_child == FLN_NONE ||
        plan->chains[plan->bones[parent].chain].is_reversed) {
        return bone == main_child;
    }
    if (facts->request > 0 || (facts->body && !facts->is_requested)) {
        return false;
    }
    if (facts->is_requested) {
        return !facts->is_extra && (facts->joints > 1 || plan->bones[main_child].joints == 1);
    }
    return may_swing(plan, bone) && facts->joints > 2 &&
           facts->swing == plan->bones[main_child].swing;
}

/* An export of deforming bones alone leaves those round an ear's rim side by side. */
static bool is_on_ear_rim(const setup_plan *plan, int32_t bone)
{
    const surveyed_bone *bones = plan->survey.bones;
    const int32_t parent = plan->rig->parents[bone];
    uint32_t alike = 0;
    if (parent == FLN_NONE || !(bones[bone].words & WORD(EAR))) {
        return false;
    }
    for (int32_t other = plan->rig->first_children[parent]; other != FLN_NONE && alike < 3;
         other = plan->rig->next_siblings[other]) {
        alike += bones[other].words == bones[bone].words;
    }
    return alike == 3;
}

/* A face rig has single bones along the hairline and round the rim of each ear. */
static bool shapes_face(const setup_plan *plan, int32_t root)
{
    const surveyed_bone *bones = plan->survey.bones;
    const int32_t main_child = plan->bones[root].main_child;
    if (main_child != FLN_NONE && !(bones[main_child].words & WORD(END))) {
        return false;
    }
    for (int32_t bone = root; bone != FLN_NONE && !plan->bones[bone].is_body;
         bone = plan->rig->parents[bone]) {
        if ((bones[bone].words & WORD(FACE)) && (bone == root || bones[bone].skin == 0)) {
            return true;
        }
    }
    return is_on_ear_rim(plan, root);
}

static void leave_branch_alone(setup_plan *plan, int32_t root)
{
    const surveyed_bone *top = &plan->survey.bones[root];
    for (uint32_t order = top->order; order < top->order + top->branch_size; order++) {
        plan->bones[plan->survey.depth_first[order]].is_extra = true;
    }
}

/* A bun or a bow that stands up on a head is stiff, and would fold over if it moved like hair. */
static bool stands_up(const setup_plan *plan, const planned_chain *chain)
{
    return (chain->kind == SWING_HAIR || chain->kind == SWING_RIBBON) &&
           plan->bones[chain->root].region == REGION_HEAD &&
           chain->end[1] > rest_position(plan, chain->root)[1];
}

static void add_chain(setup_plan *plan, planned_chain *chain)
{
    chain->kind = stands_up(plan, chain) ? SWING_UPRIGHT : chain->kind;
    plan->bones[chain->root].chain = (int32_t)plan->chain_count;
    plan->chains[plan->chain_count++] = *chain;
}

static void try_root(setup_plan *plan, int32_t root)
{
    if (shapes_face(plan, root)) {
        leave_branch_alone(plan, root);
        return;
    }
    planned_chain chain = {.root = root, .kind = swing_from_name(plan, root)};
    chain.is_reversed = runs_backward(plan, root);
    if (chain.kind == SWING_NONE) {
        chain.kind = chain.is_reversed ? SWING_TAIL : swing_from_shape(plan, root);
        chain.evidence = FOUND_BY_SHAPE;
    }
    if (chain.kind != SWING_NONE && !is_hub(plan, root, chain.kind) &&
        chain_measure(plan, &chain)) {
        add_chain(plan, &chain);
    }
}

/* For a root that the user or the file's author chose. */
static void take_root(setup_plan *plan, int32_t root, chain_evidence evidence)
{
    planned_chain chain = {root, swing_from_name(plan, root),
                           bone_is_added(plan->rig, root) ? FOUND_BY_NAME : evidence};
    chain.is_reversed = runs_backward(plan, root);
    if (chain.kind == SWING_NONE) {
        chain.kind = chain.is_reversed ? SWING_TAIL : swing_from_place(plan, root);
    }
    chain_measure(plan, &chain);
    if (chain.length > 0 || evidence == FOUND_BY_REQUEST) {
        add_chain(plan, &chain);
    }
}

static void consider_root(setup_plan *plan, int32_t bone, bool hangs_on_chain)
{
    const planned_bone *facts = &plan->bones[bone];
    if (facts->request > 0) {
        take_root(plan, bone, FOUND_BY_REQUEST);
    } else if (!plan->finds_chains || facts->is_requested || !may_swing(plan, bone)) {
        return;
    } else if (facts->body) {
        take_root(plan, bone, FOUND_BY_BODIES);
    } else if ((!plan->physics || bone_is_added(plan->rig, bone)) &&
               (!hangs_on_chain || facts->joints > 2)) {
        try_root(plan, bone);
    }
}

static bool check_requests(const setup_plan *plan, fln_error *error)
{
    for (uint32_t index = 0; index < plan->root_count; index++) {
        const int32_t bone = plan->roots[index];
        const int32_t root = plan->chains[plan->bones[bone].chain].root;
        if (root != bone || plan->bones[bone].request != index + 1) {
            return fail(error, FLN_ERROR_ARGUMENT,
                        "%s: bone \"%s\" is already in the chain of \"%s\", so it needs no chain "
                        "of its own",
                        plan->rig->name, plan->rig->names[bone], plan->rig->names[root]);
        }
    }
    return true;
}

/* Requested chains come last, in the order given, so that a user can point at them by number. */
static void put_requests_last(setup_plan *plan)
{
    const planned_chain *found = ARENA_COPY(plan->memory, plan->chains, plan->chain_count);
    int32_t *places = ARENA_NEW(plan->memory, int32_t, plan->chain_count);
    if (plan->memory->failed) {
        return;
    }
    for (uint32_t index = 0, next = 0; index < plan->chain_count; index++) {
        const uint32_t request = plan->bones[found[index].root].request;
        places[index] =
            (int32_t)(request ? plan->chain_count - plan->root_count + request - 1 : next++);
        plan->chains[places[index]] = found[index];
    }
    for (planned_bone *bone = plan->bones; bone < plan->bones + plan->rig->bone_count; bone++) {
        bone->chain = bone->chain == FLN_NONE ? FLN_NONE : places[bone->chain];
    }
}

bool plan_chains(setup_plan *plan, fln_error *error)
{
    const fln_rig *rig = plan->rig;
    plan->chains = ARENA_NEW(plan->memory, planned_chain, rig->bone_count);
    if (!plan->chains) {
        return fail_memory(error);
    }
    for (int32_t bone = 0;
         bone < (int32_t)rig->bone_count && plan->chain_count <= LIMIT_SETUP_CHAINS; bone++) {
        const int32_t parent = rig->parents[bone];
        const bool hangs_on_chain = parent != FLN_NONE && plan->bones[parent].chain != FLN_NONE;
        if (hangs_on_chain && joins_chain(plan, bone, parent)) {
            plan->bones[bone].chain = plan->bones[parent].chain;
        } else {
            consider_root(plan, bone, hangs_on_chain);
        }
    }
    if (plan->chain_count > LIMIT_SETUP_CHAINS) {
        return fail(error, FLN_ERROR_LIMIT,
                    "%s: more than %u chains found; give a recipe that names the ones to bake",
                    rig->name, LIMIT_SETUP_CHAINS);
    }
    if (!check_requests(plan, error)) {
        return false;
    }
    put_requests_last(plan);
    return !plan->memory->failed || fail_memory(error);
}
