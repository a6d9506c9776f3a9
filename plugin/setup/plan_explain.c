/* Says what set-up chose and why, and what else might swing. */
#include "setup/plan.h"

#include "anatomy/name_run.h"

#include <string.h>

static void explain_chains(const setup_plan *plan, swing_kind kind, chain_evidence evidence,
                           const char *preset, buffer *text)
{
    static const char *const reasons[EVIDENCE_COUNT] = {"by name", "by shape and place",
                                                        "by the file's rigid bodies", "as asked"};
    name_run roots = {0};
    for (const planned_chain *chain = plan->chains; chain < plan->chains + plan->chain_count;
         chain++) {
        if (chain->kind == kind && chain->evidence == evidence &&
            strcmp(chain_preset(plan, chain), preset) == 0) {
            name_run_add(&roots, plan->rig->names[chain->root]);
        }
    }
    if (roots.count > 0) {
        const bool is_long = strcmp(preset, traits_of[kind].preset) != 0;
        buffer_format(text, "  %s%s, %s (preset \"%s\"): ", is_long ? "long " : "",
                      traits_of[kind].name, reasons[evidence], preset);
        name_run_write(&roots, text);
        buffer_text(text, "\n");
    }
}

static void explain_kind(const setup_plan *plan, swing_kind kind, buffer *text)
{
    const swing_traits *traits = &traits_of[kind];
    for (chain_evidence evidence = 0; evidence < EVIDENCE_COUNT; evidence++) {
        explain_chains(plan, kind, evidence, traits->preset, text);
        if (strcmp(traits->preset, traits->long_preset) != 0) {
            explain_chains(plan, kind, evidence, traits->long_preset, text);
        }
    }
}

static void explain_rigid_chains(const setup_plan *plan, buffer *text)
{
    name_run roots = {0};
    for (int32_t bone = 0; bone < (int32_t)plan->rig->bone_count; bone++) {
        if (plan->bones[bone].rigid_root == bone) {
            name_run_add(&roots, plan->rig->names[bone]);
        }
    }
    if (roots.count > 0) {
        buffer_text(text, "  rigid, for the clean-up alone to move: ");
        name_run_write(&roots, text);
        buffer_text(text, "\n");
    }
}

static void explain_links(const setup_plan *plan, buffer *text)
{
    for (const planned_link *link = plan->links; link < plan->links + plan->link_count; link++) {
        const planned_chain *first = &plan->chains[link->chains[0]];
        buffer_format(text, "Links: %u %s chains from %s, %s.\n", link->count,
                      traits_of[first->kind].name, plan->rig->names[first->root],
                      link->ring ? "in a ring" : "side by side");
    }
}

static void explain_colliders(const setup_plan *plan, collider_origin origin, const char *reason,
                              buffer *text)
{
    name_run names = {0};
    for (uint32_t index = 0; index < plan->collider_count; index++) {
        const planned_collider *collider = &plan->colliders[index];
        if (collider->origin == origin && is_collider_used(plan, index)) {
            name_run_add(&names, collider->name);
        }
    }
    if (names.count > 0) {
        buffer_format(text, "Colliders, %s: ", reason);
        name_run_write(&names, text);
        buffer_text(text, ".\n");
    }
}

/* Whether a chain from this bone would fork at once, or take in a chain that was found. */
static bool gathers_strands(const setup_plan *plan, int32_t bone)
{
    uint32_t children = 0;
    for (int32_t child = plan->rig->first_children[bone]; child != FLN_NONE;
         child = plan->rig->next_siblings[child]) {
        if (plan->bones[last_bone(plan, child)].chain != FLN_NONE) {
            return true;
        }
        children += !plan->bones[child].is_extra;
    }
    return plan->bones[bone].forks || (plan->bones[bone].joints == 2 && children > 1);
}

/* A free run of bones, or a lone one whose name suggests that it should swing. */
static bool is_likely_root(const setup_plan *plan, int32_t bone)
{
    const planned_bone *facts = &plan->bones[bone];
    const word_set body = BODY_WORDS & ~WORD_RANGE(MIDDLE, LITTLE);
    if (facts->is_body || facts->is_extra || facts->chain != FLN_NONE ||
        !survey_moves_skin(&plan->survey, bone) || gathers_strands(plan, bone)) {
        return false;
    }
    if (facts->swing) {
        return true;
    }
    return facts->joints > 1 && !(plan->survey.bones[bone].words & body) &&
           !(facts->region & (REGION_ARM | REGION_LEG)) &&
           (!plan->survey.has_skin || plan->survey.bones[bone].skin > 0);
}

static name_run find_likely_roots(const setup_plan *plan)
{
    name_run roots = {0};
    for (uint32_t order = 0; order < plan->rig->bone_count; order++) {
        const int32_t bone = plan->survey.depth_first[order];
        const bool is_likely = is_likely_root(plan, bone);
        if (is_likely && roots.count < NAME_RUN_SHOWN) {
            name_run_add(&roots, rig_unique_name(plan->rig, bone, plan->memory));
        } else {
            roots.count += is_likely;
        }
        if (is_likely || plan->bones[bone].chain != FLN_NONE) {
            order += plan->survey.bones[bone].branch_size - 1;
        }
    }
    return roots;
}

/* A clip's file often has the character's whole skeleton, but of its meshes only the face. */
static bool lacks_body_skin(const setup_plan *plan)
{
    const humanoid *parts = &plan->human.parts;
    return plan->human.evidence &&
           !survey_moves_skin(&plan->survey, parts->limbs[SIDE_LEFT][LIMB_UPPER_LEG]) &&
           !survey_moves_skin(&plan->survey, parts->limbs[SIDE_RIGHT][LIMB_UPPER_LEG]);
}

static void explain_nothing(const setup_plan *plan, const name_run *likely, buffer *text)
{
    buffer_format(text, "Found no hair, ears, tail, skirt, cape or ribbon in %s.\n",
                  plan->rig->name);
    if (likely->count == 0 && lacks_body_skin(plan)) {
        buffer_text(text, "It has a mesh but none on the body, and bones that move no mesh are "
                          "passed over. If it holds a clip, bake the character's file and give "
                          "this one to --clips-from.\n");
        return;
    }
    if (likely->count == 0) {
        buffer_text(text, "There are no likely roots either: every bone seems to be body, limb or "
                          "helper. `flounce inspect` lists them, and --chain BONE takes any. "
                          "`flounce rig` gives bones to garments that have none.\n");
        return;
    }
    buffer_text(text, "Likely roots, for --chain BONE: ");
    name_run_write(likely, text);
    buffer_text(text, ".\n");
}

void plan_explain(const setup_plan *plan, buffer *text)
{
    const name_run likely = find_likely_roots(plan);
    if (plan->chain_count == 0) {
        if (plan->finds_chains) {
            explain_nothing(plan, &likely, text);
        }
        return;
    }
    buffer_text(text, "Chains:\n");
    for (swing_kind kind = 0; kind < SWING_KIND_COUNT; kind++) {
        explain_kind(plan, kind, text);
    }
    explain_rigid_chains(plan, text);
    explain_links(plan, text);
    explain_colliders(plan, COLLIDER_FROM_BODY, "from the file's rigid bodies", text);
    explain_colliders(plan, COLLIDER_FROM_SKIN, "fitted to the skin", text);
    explain_colliders(plan, COLLIDER_FROM_SKELETON, "placed by the skeleton", text);
    if (plan->trial.best < plan->trial.first - 1) {
        buffer_format(text, "Tuned by trials, where clipping fell from %.0f to %.0f cm.\n",
                      plan->trial.first, plan->trial.best);
    }
    if (gravity_scale(plan) != 1) {
        buffer_format(text, "The character measures %.3g m, so any gravity is scaled by %.3g.\n",
                      plan->size, gravity_scale(plan));
    }
    if (likely.count > 0 && plan->finds_chains) {
        buffer_text(text, "Left alone, but could swing: ");
        name_run_write(&likely, text);
        buffer_text(text, ". `flounce setup --chain BONE` adds one to the chains above.\n");
    }
}
