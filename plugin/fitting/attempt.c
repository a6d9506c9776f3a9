/* An attempt goes in passes. Each bakes the whole recipe, and then searches every part on quick
 * simulations of that part alone. What the bake did beyond those, which is mostly the mesh
 * clean-up, is taken as fixed during the search and measured anew in the next pass (defect
 * correction). */
#include "fitting/attempt.h"

#include "bake/baked.h"
#include "base/tasks.h"
#include "fitting/fit_report.h"
#include "fitting/search.h"
#include "fitting/turn_search.h"
#include "recipe/chain_presets.h"
#include "recipe/defaults.h"

#include <math.h>

#define NEGLIGIBLE_SHARE 1e-3 /* of a part's swing */
#define RECOVERED_SHARE 0.02  /* of a part's swing */
#define STILL_SHARE 1e-4      /* of the rig's size: a part that swings less is not animated */

enum { MOST_PASSES = 8, PATIENCE = 2, MOST_GUESSES = 16, MOST_LENDERS = 3, WORK_OF_A_PART = 1000 };

typedef struct part_job part_job;
typedef bool part_task(part_job *job);

typedef struct fit_run {
    const fln_rig *rig;
    const fln_bake_desc *desc;
    const fln_progress *host;
    shot_list shots;
    part_list parts;
    uint32_t pass;
    double done; /* of the attempt, as the host was last told */
    shared_progress progress;
    fln_baked **baked; /* for each shot */
    fln_baked **drafts;
    part_task *task;
    part_job *jobs; /* for each part */
} fit_run;

/* The work on one part in one pass. */
struct part_job {
    const fit_run *run;
    fitted_part *part;
    const fln_recipe *alone; /* the chains of its system */
    progress_tracker tracker;
    dial_values found;
    fln_error error;
};

static size_t sample_count(const fit_run *run, const fitted_part *part)
{
    return run->shots.frame_count * part->markers.count;
}

static bool simulate(part_job *job, const dial_values *values, float *places, fln_error *error)
{
    const shot_list *shots = &job->run->shots;
    fln_recipe *recipe = part_rewrite(&job->run->parts, job->part, job->alone, values, error);
    /* The number of trials is not known, so each takes a share of the remaining progress. */
    progress_begin_stage(&job->tracker, 1 - 0.995 * (1 - job->tracker.stage_end));
    for (uint32_t index = 0; recipe && places && index < shots->count; index++) {
        places = shot_simulate(&shots->items[index], recipe, &job->part->markers, &job->tracker,
                               places, error);
    }
    object_release(recipe);
    return recipe && places;
}

static bool measure_misses(void *data, const dial_values *values, float *misses, fln_error *error)
{
    part_job *job = data;
    const fitted_part *part = job->part;
    if (!simulate(job, values, misses, error)) {
        return false;
    }
    for (size_t index = 0; index < 3 * sample_count(job->run, part); index++) {
        misses[index] += part->defect[index];
    }
    return true;
}

static bool read_places(part_job *job, fln_baked *const *baked, float *places)
{
    const shot_list *shots = &job->run->shots;
    for (uint32_t index = 0; places && index < shots->count; index++) {
        places = shot_places(&shots->items[index], baked[index]->whole, &job->part->markers, places,
                             &job->error);
    }
    return places;
}

/* Turns places into misses, and returns the typical one. */
static double subtract_wanted(const fitted_part *part, float *places, size_t count)
{
    for (size_t index = 0; index < 3 * count; index++) {
        places[index] -= part->wanted[index];
    }
    return typical_miss(places, count, NEGLIGIBLE_SHARE * part->swing);
}

/* Measures the pass's bakes. The given motion may be a draft, or not Flounce's work at all, so the
 * search follows the draft where that is clearly the nearer. */
static bool compare(part_job *job)
{
    const fit_run *run = job->run;
    fitted_part *part = job->part;
    const size_t count = sample_count(run, part);
    SCRATCH_ARENA(scratch, run->rig->base.context);
    float *baked = ARENA_NEW(&scratch, float, 3 * count);
    float *draft = ARENA_NEW(&scratch, float, 3 * count);
    if (scratch.failed) {
        return fail_memory(&job->error);
    }
    if (!read_places(job, run->baked, baked) || !read_places(job, run->drafts, draft) ||
        !simulate(job, &part->values, part->defect, &job->error)) {
        return false;
    }
    part->errors = (part_errors){places_distance(baked, part->wanted, count),
                                 places_distance(draft, part->wanted, count)};
    const double baked_miss = subtract_wanted(part, baked, count);
    const double draft_miss = subtract_wanted(part, draft, count);
    const bool is_draft = draft_miss < 0.8 * baked_miss;
    part->miss = is_draft ? draft_miss : baked_miss;
    for (size_t index = 0; index < 3 * count; index++) {
        part->defect[index] = (is_draft ? draft : baked)[index] - part->defect[index];
    }
    return true;
}

/* The dials that each preset would give the part. */
static bool list_presets(const fitted_part *part, dial_values *guesses, uint32_t *count)
{
    for (const choice *preset = chain_presets; preset->name && *count < MOST_GUESSES; preset++) {
        json_auto_t *chain = json_pack("{ss}", "preset", preset->name);
        json_auto_t *in_force = chain ? defaults_filled(&chain_group, chain) : NULL;
        if (!in_force) {
            return false;
        }
        dial_values *guess = &guesses[(*count)++];
        *guess = dials_read(&part->set, in_force);
        for (uint32_t index = 0; index < part->set.count; index++) {
            guess->of[index] = isnan(part->start.of[index]) ? NAN : guess->of[index];
        }
    }
    return true;
}

/* The part's first values, with the changes that were found for another of its model. */
static dial_values with_changes_of(const fitted_part *other, const fitted_part *part)
{
    dial_values values = part->start;
    for (uint32_t index = 0; index < part->set.count; index++) {
        const double found = other->values.of[index];
        const bool is_changed = found != other->start.of[index] && !isnan(found);
        const bool is_plain = found == 1 && part->set.dials[index].role != DIAL_ROOT;
        if ((is_changed || is_plain) && !isnan(values.of[index])) {
            values.of[index] = found;
        }
    }
    return values;
}

/* A character's chains are often tuned alike. */
static void list_siblings(const part_list *parts, const fitted_part *part, dial_values *guesses,
                          uint32_t *count)
{
    for (const fitted_part *other = parts->items;
         other < parts->items + parts->count && *count < MOST_GUESSES; other++) {
        if (other != part && other->set.dials == part->set.dials &&
            other->miss < other->swing / 10) {
            guesses[(*count)++] = with_changes_of(other, part);
        }
    }
}

static bool needs_search(const fitted_part *part)
{
    return part->is_animated && part->miss > 1.5 * NEGLIGIBLE_SHARE * part->swing;
}

static bool search_part(part_job *job)
{
    const fit_run *run = job->run;
    const fitted_part *part = job->part;
    const bool has_presets = part->first_owner->model == MODEL_POSE;
    dial_values guesses[MOST_GUESSES];
    search_desc desc = {.set = part->set,
                        .start = part->start,
                        .guesses = guesses,
                        .sample_count = sample_count(run, part),
                        .negligible = NEGLIGIBLE_SHARE * part->swing,
                        .is_bold = run->pass % 2,
                        .measure = measure_misses,
                        .data = job};
    if (run->pass > 0) {
        list_siblings(&run->parts, part, guesses, &desc.guess_count);
    } else if (has_presets && !list_presets(part, guesses, &desc.guess_count)) {
        return fail_memory(&job->error);
    }
    return !needs_search(part) ||
           search_dials(&desc, run->rig->base.context, &job->found, &job->error);
}

static void work_on_part(void *data, uint32_t index, uint32_t worker)
{
    (void)worker;
    fit_run *run = data;
    part_job *job = &run->jobs[index];
    fitted_part *part = &run->parts.items[index];
    *job =
        (part_job){run, part, .tracker = {&run->progress, WORK_OF_A_PART}, .found = part->values};
    job->alone = part->is_animated ? parts_write(&run->parts, part, run->rig, &job->error) : NULL;
    if (job->alone) {
        run->task(job);
    }
    object_release(job->alone);
}

/* Each pass takes half of the remaining progress, and its bake a fifth of that. */
static int32_t tell_host(fit_run *run, double share_of_pass)
{
    run->done = fmax(run->done, 1 - ldexp(1 - share_of_pass / 2, -(int)run->pass));
    return !progress_report(run->host, "fitting", run->done, &(fln_error){0});
}

static int32_t tell_of_bake(void *run, const char *stage, double fraction)
{
    (void)stage;
    return tell_host(run, fraction / 5);
}

static int32_t tell_of_search(void *run, const char *stage, double fraction)
{
    (void)stage;
    return tell_host(run, (1 + 4 * fraction) / 5);
}

static bool bake_shots(fit_run *run, const fln_recipe *recipe, uint32_t flags, fln_baked **baked,
                       fln_error *error)
{
    fln_bake_desc desc = *run->desc;
    desc.flags |= flags;
    return bake_clips_among(run->shots.inputs, run->shots.count, recipe, &desc, NULL,
                            &(fln_progress){tell_of_bake, run}, baked, error);
}

static bool for_each_part(fit_run *run, part_task *task,
                          int32_t (*tell)(void *, const char *, double), fln_error *error)
{
    const fln_progress progress = {tell, run};
    run->task = task;
    run->progress = (shared_progress){&progress, thread_identity(),
                                      (uint64_t)run->parts.count * WORK_OF_A_PART};
    tasks_run(run->rig->base.context, run->parts.count, work_on_part, run);
    for (uint32_t index = 0; index < run->parts.count; index++) {
        if (run->jobs[index].error.code != FLN_OK) {
            *error = run->jobs[index].error;
            return false;
        }
    }
    return true;
}

/* Bakes the parts' values, and measures the result. */
static bool try_values(fit_run *run, fln_error *error)
{
    fln_recipe *recipe = parts_write(&run->parts, NULL, run->rig, error);
    const bool compared = recipe && bake_shots(run, recipe, 0, run->baked, error) &&
                          bake_shots(run, recipe, FLN_BAKE_DRAFT, run->drafts, error) &&
                          for_each_part(run, compare, tell_of_bake, error);
    for (uint32_t index = 0; index < run->shots.count; index++) {
        object_release(run->baked[index]);
        object_release(run->drafts[index]);
        run->baked[index] = run->drafts[index] = NULL;
    }
    object_release(recipe);
    return compared;
}

static double miss_of_system(const part_list *parts, uint32_t system)
{
    double sum = 0;
    for (const fitted_part *part = parts->items; part < parts->items + parts->count; part++) {
        sum += part->system == system ? part->markers.count * part->miss : 0;
    }
    return sum;
}

/* Notes the values that were just baked, where they are the best so far. Returns whether any are
 * clearly better. */
static bool note_best(part_list *parts)
{
    bool has_gained = false;
    for (fitted_part *part = parts->items; part < parts->items + parts->count; part++) {
        const double miss = miss_of_system(parts, part->system);
        has_gained |= miss < 0.9 * part->least_miss;
        if (miss < part->least_miss) {
            part->least_miss = miss;
            part->best = part->values;
        }
    }
    return has_gained;
}

/* Returns whether that changes any. */
static bool go_back_to_best(part_list *parts)
{
    bool has_moved = false;
    for (fitted_part *part = parts->items; part < parts->items + parts->count; part++) {
        has_moved |= !dials_are_equal(&part->best, &part->values);
        part->values = part->best;
    }
    return has_moved;
}

/* Puts back every setting but the main ones, in the parts that still miss. What a search adds to
 * make up for an earlier pass's clean-up shows as needless only in a bake. Returns whether that
 * changes any. */
static bool keep_main_settings(part_list *parts)
{
    bool has_moved = false;
    for (fitted_part *part = parts->items; part < parts->items + parts->count; part++) {
        if (needs_search(part)) {
            const dial_values plain = dials_main_only(&part->set, &part->values, &part->start);
            has_moved |= !dials_are_equal(&plain, &part->values);
            part->values = plain;
        }
    }
    return has_moved;
}

static bool all_are_exact(const part_list *parts)
{
    uint32_t index = 0;
    while (index < parts->count && !needs_search(&parts->items[index])) {
        index++;
    }
    return index == parts->count;
}

/* Bakes the values, keeps them where they are the best so far, and leaves the best measured. */
static bool try_and_keep_best(fit_run *run, fln_error *error)
{
    if (!try_values(run, error)) {
        return false;
    }
    note_best(&run->parts);
    return !go_back_to_best(&run->parts) || try_values(run, error);
}

static bool is_recovered(const fitted_part *part)
{
    return part->errors.baked <= RECOVERED_SHARE * part->swing;
}

/* Gives the parts that are not recovered the changes of `lender`. Returns whether any changes. */
static bool lend_changes(part_list *parts, const fitted_part *lender)
{
    bool has_moved = false;
    for (fitted_part *part = parts->items; part < parts->items + parts->count; part++) {
        if (part->is_animated && !is_recovered(part) && part->set.dials == lender->set.dials) {
            part->values = with_changes_of(lender, part);
            has_moved |= !dials_are_equal(&part->values, &part->best);
        }
    }
    return has_moved;
}

/* Where the clean-up moves a part as much as its settings do, only a whole bake can tell the right
 * ones, and the likeliest are those of another part. */
static bool try_siblings(fit_run *run, fln_error *error)
{
    part_list *parts = &run->parts;
    uint32_t trials = 0;
    for (const fitted_part *lender = parts->items;
         lender < parts->items + parts->count && trials < MOST_LENDERS; lender++) {
        if (lender->is_animated && is_recovered(lender) &&
            !dials_are_equal(&lender->values, &lender->start) && lend_changes(parts, lender)) {
            trials++;
            if (!try_and_keep_best(run, error)) {
                return false;
            }
        }
    }
    return true;
}

static bool try_start(fit_run *run, fln_error *error)
{
    part_list *parts = &run->parts;
    if (!try_values(run, error)) {
        return false;
    }
    for (fitted_part *part = parts->items; part < parts->items + parts->count; part++) {
        part->first_error = part->errors.baked;
    }
    note_best(parts);
    return true;
}

static bool is_retraced(void *data, fln_error *error)
{
    fit_run *run = data;
    return try_values(run, error) && all_are_exact(&run->parts);
}

static bool search_by_turns(fit_run *run, fln_error *error)
{
    return all_are_exact(&run->parts) ||
           turn_search(&run->parts, &run->shots, &(turn_judge){is_retraced, run},
                       &(fln_progress){tell_of_search, run}, error);
}

static bool play_passes(fit_run *run, fln_error *error)
{
    part_list *parts = &run->parts;
    for (int patience = PATIENCE; patience > 0 && run->pass < MOST_PASSES && !all_are_exact(parts);
         patience = note_best(parts) ? PATIENCE : patience - 1) {
        if (!for_each_part(run, search_part, tell_of_search, error)) {
            return false;
        }
        for (uint32_t index = 0; index < parts->count; index++) {
            parts->items[index].values = run->jobs[index].found;
        }
        run->pass++;
        if (!try_values(run, error)) {
            return false;
        }
    }
    const bool has_gone_back = go_back_to_best(parts);
    if ((keep_main_settings(parts) || has_gone_back) && !try_and_keep_best(run, error)) {
        return false;
    }
    return try_siblings(run, error);
}

static bool read_wanted(const fit_run *run, fitted_part *part, arena *memory, fln_error *error)
{
    const size_t count = sample_count(run, part);
    part->values = part->best = part->start;
    part->least_miss = INFINITY;
    part->wanted = ARENA_NEW(memory, float, 3 * count);
    part->defect = ARENA_NEW(memory, float, 3 * count);
    if (memory->failed) {
        return fail_memory(error);
    }
    float *wanted = part->wanted;
    float *still = part->defect;
    for (const shot *each = run->shots.items; each < run->shots.items + run->shots.count; each++) {
        wanted = shot_places(each, each->given, &part->markers, wanted, error);
        still = wanted ? shot_places(each, each->input, &part->markers, still, error) : NULL;
        if (!still) {
            return false;
        }
    }
    part->swing = places_distance(part->wanted, part->defect, count);
    part->is_animated = part->swing > STILL_SHARE * run->rig->size;
    return true;
}

static bool prepare(fit_run *run, const shot_sources *sources, arena *memory, fln_error *error)
{
    if (!shots_open(&run->shots, sources, memory, error)) {
        return false;
    }
    run->baked = ARENA_NEW(memory, fln_baked *, run->shots.count);
    run->drafts = ARENA_NEW(memory, fln_baked *, run->shots.count);
    run->jobs = ARENA_NEW(memory, part_job, run->parts.count);
    bool is_animated = false;
    for (uint32_t index = 0; index < run->parts.count; index++) {
        if (!read_wanted(run, &run->parts.items[index], memory, error)) {
            return false;
        }
        is_animated |= run->parts.items[index].is_animated;
    }
    return is_animated ||
           fail(error, FLN_ERROR_NOT_FOUND,
                "%s: the chains' bones do not swing in %s\"%s\"%s, so there is no motion to fit; "
                "choose a clip in which they are animated, or other chains",
                run->rig->name, sources->count > 1 ? "" : "clip ", sources->clips[0]->name,
                sources->count > 1 ? " or any other clip" : "");
}

static double summed_squares(const part_list *parts)
{
    double sum = 0;
    for (const fitted_part *part = parts->items; part < parts->items + parts->count; part++) {
        sum += part->markers.count * part->errors.baked * part->errors.baked;
    }
    return sum;
}

bool attempt_fit(const attempt_desc *desc, attempt *made, fln_error *error)
{
    const shot_sources *sources = &desc->sources;
    SCRATCH_ARENA(scratch, sources->recipe->base.context);
    fit_run run = {.rig = sources->clips[0]->rig, .desc = desc->bake, .host = desc->progress};
    *made = (attempt){0};
    if (parts_find(&run.parts, sources->recipe, sources->chains, run.rig, desc->joins_alike,
                   &scratch, error)) {
        made->part_count = run.parts.count;
        if (run.parts.count != desc->known_part_count && prepare(&run, sources, &scratch, error) &&
            try_start(&run, error) &&
            (desc->is_by_turns ? search_by_turns(&run, error) : play_passes(&run, error))) {
            made->recipe = parts_write(&run.parts, NULL, run.rig, error);
        }
    }
    if (made->recipe) {
        made->squares = summed_squares(&run.parts);
        made->report = fit_report(&run.parts, &run.shots);
        made->recipe =
            object_finish_creating(made->recipe, made->report || fail_memory(error), error);
    }
    shots_close(&run.shots);
    owners_clear(&run.parts.owners);
    return error->code == FLN_OK;
}
