/* A fit first looks for the very settings of one of Flounce's own bakes. Unless that retraces the
 * shot, it makes up to three attempts to come near, and keeps one over another only if it is
 * clearly the nearer. */
#include "fitting/fit.h"

#include "base/json.h"
#include "base/tasks.h"
#include "fitting/attempt.h"

#define GOOD_ERROR 0.02 /* of the swing */
#define NO_ERROR 0.001
#define CLEAR_GAIN 0.8 /* a share of the squares */

static const struct {
    bool joins_alike;
    bool is_posed;
} ways[] = {
    /* Chains are mostly tuned by the garment, and together they tell more than each alone. */
    {true, false},
    {false, false},
    /* An animator may hold a tail up as well as swing it, and that pose is no setting's doing. */
    {true, true},
};

typedef struct fit_progress {
    const fln_progress *host;
    size_t attempts; /* that are over */
} fit_progress;

static int32_t tell_host(void *data, const char *stage, double fraction)
{
    const fit_progress *place = data;
    const size_t count = COUNT_OF(ways) + 1;
    return !progress_report(place->host, stage,
                            ((double)place->attempts + fraction) / (double)count, &(fln_error){0});
}

static void release(const attempt *made)
{
    object_release(made->recipe);
    json_decref(made->report);
}

static bool is_within(const attempt *made, const char *figure, double limit)
{
    return made->report && json_number_value(json_object_get(made->report, figure)) <= limit;
}

static void keep_nearer(attempt *best, const attempt *made)
{
    const bool is_better =
        made->recipe && (!best->recipe || made->squares < CLEAR_GAIN * best->squares);
    release(is_better ? best : made);
    *best = is_better ? *made : *best;
}

static bool try_ways(attempt_desc desc, fit_progress *place, attempt *best, fln_error *error)
{
    for (size_t way = 0; way < COUNT_OF(ways) && !is_within(best, "error", GOOD_ERROR); way++) {
        place->attempts++;
        desc.joins_alike = ways[way].joins_alike;
        desc.sources.is_posed = ways[way].is_posed;
        desc.known_part_count = desc.sources.is_posed ? 0 : best->part_count;
        attempt made = {0};
        if ((!desc.sources.is_posed || shots_have_foreign_keys(&desc.sources)) &&
            !attempt_fit(&desc, &made, error)) {
            return false;
        }
        keep_nearer(best, &made);
    }
    return true;
}

static bool make_attempts(attempt_desc desc, attempt *best, fln_error *error)
{
    fit_progress place = {desc.progress};
    const fln_progress progress = {tell_host, &place};
    desc.progress = &progress;
    attempt_desc by_turns = desc;
    by_turns.is_by_turns = true;
    attempt traced = {0};
    if (!attempt_fit(&by_turns, &traced, error)) {
        return false;
    }
    const bool succeeded = is_within(&traced, "error", NO_ERROR) ||
                           is_within(&traced, "draft_error", NO_ERROR) ||
                           try_ways(desc, &place, best, error);
    keep_nearer(best, &traced);
    return succeeded;
}

fln_recipe *fit_recipe(const fln_clip *const *clips, uint32_t count, const fln_recipe *recipe,
                       const fln_bake_desc *desc, const fln_progress *progress, json_t **report,
                       fln_error *error)
{
    SCRATCH_ARENA(scratch, recipe->base.context);
    chain_set chains;
    if (!chains_bind(clips[0]->rig, recipe, &scratch, &chains, error)) {
        return NULL;
    }
    if (chains.chain_count == 0) {
        recipe_fail(recipe, &recipe->settings.place, "chains", error,
                    "there is no chain to fit; add one for the bones that swing");
        return NULL;
    }
    attempt best = {0};
    if (!make_attempts((attempt_desc){{clips, count, desc->asset, recipe, &chains}, desc, progress},
                       &best, error) ||
        !progress_report(progress, "fitting", 1, error)) {
        release(&best);
        return NULL;
    }
    *report = best.report;
    return best.recipe;
}
