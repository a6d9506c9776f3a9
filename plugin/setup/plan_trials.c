/* Chooses the variants by coordinate descent. Each option is fitted, played on the test motions and
 * measured on the skin. Families hardly affect each other, so one trial tests an option for all of
 * them, and each keeps or drops it by its own figures. */
#include "setup/plan.h"

#include "setup/test_motions.h"
#include "setup/trial.h"

#include <math.h>

#define NEGLIGIBLE 1.5F  /* centimetres of crossing */
#define LEAST_STAKE 5.0F /* likewise */
#define CHANCE 0.04F     /* the share of its stake that a family may gain by any small change */
#define TANGLING_COST 0.5F
/* Of the stake, for a change by the whole of the first trial's figure. */
#define SHAKE_COST 0.6F
#define STRETCH_COST 0.15F
#define SWING_COST 0.5F
#define LIFE_COST 2.0F
#define MOST_SWING 1.1F /* of the first trial's, at no cost */
#define LEAST_LIFE 0.85F

enum { MOST_BONES = 2000, MOST_OWN_CLIPS = 4, MOST_OPTIONS = 6, MOST_MEETINGS = 2 };

typedef struct option {
    variable what;
    float value; /* 0 ends a family's list */
} option;

typedef option option_list[MOST_OPTIONS + 1];

static const option body_options[] = {
    {VARY_FITTED_COLLIDERS, 1}, {VARY_ARM_PADDING, 0.01F}, {VARY_LEG_PADDING, 0.008F}};
static const option_list skirt_options = {{VARY_LINKS, 1},        {VARY_LINKS, -1},
                                          {VARY_LEAD, 0.5F},      {VARY_SUBDIVISIONS, 1},
                                          {VARY_STIFFNESS, 0.2F}, {VARY_THICKNESS, 0.6F}};
static const option_list cape_options = {{VARY_UPPER_ARMS, 1},   {VARY_FOREARMS, 1},
                                         {VARY_LINKS, 1},        {VARY_LEAD, 0.5F},
                                         {VARY_SUBDIVISIONS, 1}, {VARY_THICKNESS, 0.6F}};
static const option_list sleeve_options = {
    {VARY_FOREARMS, 1}, {VARY_HANDS, 1}, {VARY_THICKNESS, 0.6F}, {VARY_STIFFNESS, 0.2F}};
static const option_list strand_options = {
    {VARY_FOREARMS, 1}, {VARY_HANDS, 1}, {VARY_THICKNESS, 0.6F}, {VARY_LIMIT_ANGLE, 10}};

static const option *options_of(swing_kind kind)
{
    switch (kind) {
    case SWING_SKIRT:
        return skirt_options;
    case SWING_CAPE:
        return cape_options;
    case SWING_SLEEVE:
        return sleeve_options;
    default:
        return strand_options;
    }
}

/* What the search knows of one family. */
typedef struct contender {
    swing_kind kind;
    uint32_t chain_count;
    const option *next; /* to try */
    trial_figures first;
    trial_figures best;
    trial_variant kept;
} contender;

typedef struct search {
    setup_plan *plan;
    const fln_recipe *base;
    setup_trial *trial;
    fln_recipe *recipe; /* that was played last */
    contender *families;
    trial_figures *latest; /* for each family */
    float *tangles;        /* in the order of `meeting_families` */
} search;

/* `slack` keeps a small first figure from making much of a small change. */
static float ratio(float value, float first, float slack)
{
    return (value + slack) / (first + slack);
}

/* The clipping that a family's options can do something about. A skirt is pinched, and flips, if an
 * arm may press it to the legs; so is a sleeve between its arm and the trunk. */
static float avoidable(swing_kind kind, const trial_figures *figures)
{
    return kind == SWING_SKIRT    ? figures->clipping - figures->on_arms
           : kind == SWING_SLEEVE ? figures->on_arms
                                  : figures->clipping;
}

/* In centimetres of clipping. The rest is judged against the first trial, so that a garment is not
 * made clear by making it dead, jittery or stretched, or by holding it off the body. */
static float cost(const contender *family, const trial_figures *now)
{
    const trial_figures *first = &family->first;
    const float faults = SHAKE_COST * (ratio(now->shake, first->shake, 0.2F) - 1) +
                         STRETCH_COST * (ratio(now->stretch, first->stretch, 0.5F) - 1) +
                         SWING_COST * fmaxf(ratio(now->swing, first->swing, 1) - MOST_SWING, 0) +
                         LIFE_COST * fmaxf(LEAST_LIFE - ratio(now->life, first->life, 0.1F), 0);
    return now->clipping + TANGLING_COST * now->tangling +
           (avoidable(family->kind, first) + LEAST_STAKE) * faults;
}

static float gain(const contender *family, const trial_figures *now)
{
    return cost(family, &family->best) - cost(family, now);
}

static float chance(const contender *family)
{
    return CHANCE * (avoidable(family->kind, &family->best) + LEAST_STAKE);
}

static bool is_clipping(const contender *family)
{
    return avoidable(family->kind, &family->best) > NEGLIGIBLE;
}

/* Plays the plan's variants, unless they give the recipe that was played last. */
static bool play(search *work, fln_error *error)
{
    SCRATCH_ARENA(scratch, work->plan->memory->context);
    setup_plan fitted;
    fln_recipe *recipe = plan_fit(work->plan, &scratch, &fitted, error)
                             ? plan_recipe(&fitted, work->base, error)
                             : NULL;
    const bool is_known = recipe && work->recipe && json_equal(recipe->json, work->recipe->json);
    object_release(work->recipe);
    work->recipe = recipe;
    return is_known || (recipe && setup_trial_run(work->trial, recipe, work->latest, error));
}

static bool try_on_body(search *work, const option *tried, fln_error *error)
{
    setup_plan *plan = work->plan;
    bool is_wanted = false;
    for (uint32_t index = 0; index < plan->family_count; index++) {
        is_wanted |= is_clipping(&work->families[index]);
    }
    if (!is_wanted) {
        return true;
    }
    plan->body_variant.values[tried->what] = tried->value;
    if (!play(work, error)) {
        return false;
    }
    float total = 0;
    for (uint32_t index = 0; index < plan->family_count; index++) {
        const contender *family = &work->families[index];
        total += gain(family, &work->latest[index]) - chance(family) / 2;
    }
    for (uint32_t index = 0; total > 0 && index < plan->family_count; index++) {
        work->families[index].best = work->latest[index];
    }
    plan->body_variant.values[tried->what] = total > 0 ? tried->value : 0;
    return true;
}

/* Lets the two families meet that crossed most in the first trial, of those not yet tried. */
static bool try_meeting(search *work, fln_error *error)
{
    const setup_plan *plan = work->plan;
    size_t worst = 0;
    for (size_t pair = 0; pair < (size_t)plan->family_count * plan->family_count; pair++) {
        worst = work->tangles[pair] > work->tangles[worst] ? pair : worst;
    }
    if (!(work->tangles[worst] > NEGLIGIBLE)) {
        return true;
    }
    work->tangles[worst] = 0;
    plan->meeting_families[worst] = true;
    if (!play(work, error)) {
        return false;
    }
    const size_t a = worst / plan->family_count;
    const size_t b = worst % plan->family_count;
    plan->meeting_families[worst] =
        gain(&work->families[a], &work->latest[a]) + gain(&work->families[b], &work->latest[b]) > 0;
    if (plan->meeting_families[worst]) {
        work->families[a].best = work->latest[a];
        work->families[b].best = work->latest[b];
    }
    return true;
}

/* A sleeve would be pinched against the body, and hair rattles on the hem of a skirt. */
static bool may_meet(swing_kind a, swing_kind b)
{
    const bool has_skirt = a == SWING_SKIRT || b == SWING_SKIRT;
    return a != SWING_SLEEVE && b != SWING_SLEEVE &&
           (!has_skirt || (traits_of[a].is_sheet && traits_of[b].is_sheet));
}

/* Of two families, the one with fewer chains names the other. */
static void note_tangles(const search *work)
{
    const uint32_t count = work->plan->family_count;
    const contender *families = work->families;
    for (uint32_t a = 0; a < count; a++) {
        for (uint32_t b = a; b < count; b++) {
            const bool a_names = families[a].chain_count <= families[b].chain_count;
            /* The many locks of one hairstyle are modelled into each other. */
            const bool are_locks =
                a == b && !traits_of[families[a].kind].is_sheet && families[a].chain_count > 2;
            if (!are_locks && may_meet(families[a].kind, families[b].kind)) {
                work->tangles[a_names ? a * count + b : b * count + a] =
                    setup_trial_tangling(work->trial, a, b);
            }
        }
    }
}

/* A contact with the arms is tried even where nothing clips, and kept unless it does harm, since
 * the user's clips may bring an arm where the trials do not. Such options come first in a list. */
static bool is_precaution(const option *tried)
{
    return tried->what >= VARY_UPPER_ARMS && tried->what <= VARY_HANDS;
}

static bool takes_part(const contender *family)
{
    return family->next->value != 0 && (is_clipping(family) || is_precaution(family->next));
}

/* Each family that still clips tries its next option. */
static bool try_on_families(search *work, fln_error *error)
{
    const setup_plan *plan = work->plan;
    bool is_wanted = false;
    for (uint32_t index = 0; index < plan->family_count; index++) {
        const contender *family = &work->families[index];
        if (takes_part(family)) {
            plan->variants[index].values[family->next->what] = family->next->value;
            is_wanted = true;
        }
    }
    if (is_wanted && !play(work, error)) {
        return false;
    }
    for (uint32_t index = 0; index < plan->family_count; index++) {
        contender *family = &work->families[index];
        if (!takes_part(family)) {
            continue;
        }
        const float least_gain = is_precaution(family->next) ? -chance(family) : chance(family);
        if (gain(family, &work->latest[index]) > least_gain) {
            family->best = work->latest[index];
            family->kept = plan->variants[index];
        }
        plan->variants[index] = family->kept;
        family->next++;
    }
    return true;
}

static float total_clipping(const search *work)
{
    float total = 0;
    for (uint32_t index = 0; index < work->plan->family_count; index++) {
        total += work->families[index].best.clipping;
    }
    return total;
}

static bool descend(search *work, const fln_progress *progress, fln_error *error)
{
    setup_plan *plan = work->plan;
    if (!play(work, error)) {
        return false;
    }
    for (uint32_t index = 0; index < plan->family_count; index++) {
        work->families[index].first = work->families[index].best = work->latest[index];
    }
    plan->trial = (trial_outcome){total_clipping(work)};
    note_tangles(work);
    const size_t first_meeting = COUNT_OF(body_options) + MOST_OPTIONS;
    const size_t rounds = first_meeting + MOST_MEETINGS;
    for (size_t round = 0; round < rounds; round++) {
        const bool is_done =
            progress_report(progress, "set-up", (double)(round + 1) / (double)(rounds + 1),
                            error) &&
            (round < COUNT_OF(body_options) ? try_on_body(work, &body_options[round], error)
             : round < first_meeting        ? try_on_families(work, error)
                                            : try_meeting(work, error));
        if (!is_done) {
            return false;
        }
    }
    plan->trial.best = total_clipping(work);
    return true;
}

/* A person plays the test motions, and any other character a few of its own clips. They are held
 * by the caller. */
static bool gather_clips(const setup_plan *plan, const fln_clip **clips, uint32_t *count,
                         fln_error *error)
{
    const fln_asset *asset = plan->survey.asset;
    for (uint32_t index = 0; plan->human.evidence && index < TEST_MOTION_COUNT; index++) {
        fln_error refusal = {0};
        clips[*count] = test_motion_create(asset, index, &refusal);
        if (clips[*count]) {
            ++*count;
        } else if (refusal.code == FLN_ERROR_MEMORY) {
            return fail_memory(error);
        }
    }
    const uint32_t own = *count > 0                           ? 0
                         : asset->clip_count < MOST_OWN_CLIPS ? asset->clip_count
                                                              : MOST_OWN_CLIPS;
    for (uint32_t index = 0; index < own; index++) {
        clips[*count] = asset->clips[(uint64_t)index * asset->clip_count / own];
        object_retain(clips[(*count)++]);
    }
    return true;
}

/* For each bone, the family of the chain that it is in or hangs from. Flesh counts as body. */
static int32_t *list_bone_families(const setup_plan *plan, arena *memory)
{
    int32_t *families = ARENA_NEW(memory, int32_t, plan->rig->bone_count);
    for (uint32_t bone = 0; families && bone < plan->rig->bone_count; bone++) {
        const int32_t chain = plan->bones[bone].chain;
        const int32_t parent = plan->rig->parents[bone];
        families[bone] = parent == FLN_NONE ? FLN_NONE : families[parent];
        if (chain != FLN_NONE && plan->chains[chain].kind != SWING_CHEST) {
            families[bone] = (int32_t)plan->chains[chain].family;
        }
    }
    return families;
}

static bool is_worth_trying(const setup_plan *plan)
{
    return plan->survey.has_skin && plan->chain_count > 0 && plan->rig->bone_count <= MOST_BONES;
}

static bool search_on_clips(setup_plan *plan, const fln_recipe *base, trial_desc *desc,
                            const fln_progress *progress, fln_error *error)
{
    SCRATCH_ARENA(scratch, plan->memory->context);
    search work = {.plan = plan,
                   .base = base,
                   .families = ARENA_NEW(&scratch, contender, plan->family_count),
                   .latest = ARENA_NEW(&scratch, trial_figures, plan->family_count)};
    const size_t pair_count = (size_t)plan->family_count * plan->family_count;
    work.tangles = ARENA_NEW(&scratch, float, pair_count);
    plan->meeting_families = ARENA_NEW(plan->memory, bool, pair_count);
    bool *arm_bones = ARENA_NEW(&scratch, bool, plan->rig->bone_count);
    for (uint32_t bone = 0; arm_bones && bone < plan->rig->bone_count; bone++) {
        arm_bones[bone] = plan->bones[bone].region == REGION_ARM;
    }
    desc->arm_bones = arm_bones;
    desc->bone_groups = list_bone_families(plan, &scratch);
    work.trial = scratch.failed || plan->memory->failed ? NULL : setup_trial_create(desc, &scratch);
    if (!work.trial) {
        return fail_memory(error);
    }
    for (uint32_t index = 0; index < plan->chain_count; index++) {
        const planned_chain *chain = &plan->chains[index];
        contender *family = &work.families[chain->family];
        *family = (contender){chain->kind, family->chain_count + 1, options_of(chain->kind)};
    }
    const bool is_done = descend(&work, progress, error);
    object_release(work.recipe);
    return is_done;
}

bool plan_trials(setup_plan *plan, const fln_recipe *base, const fln_progress *progress,
                 fln_error *error)
{
    _Static_assert((int)TEST_MOTION_COUNT <= MOST_OWN_CLIPS, "the test motions fit");
    const fln_clip *clips[MOST_OWN_CLIPS];
    trial_desc desc = {plan->survey.asset, 0, clips, plan->family_count};
    const bool is_done =
        !is_worth_trying(plan) ||
        (gather_clips(plan, clips, &desc.clip_count, error) &&
         (desc.clip_count == 0 || search_on_clips(plan, base, &desc, progress, error)));
    for (uint32_t index = 0; index < desc.clip_count; index++) {
        object_release(clips[index]);
    }
    return is_done;
}
