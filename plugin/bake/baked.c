#include "bake/baked.h"

#include "bake/keys/keying.h"
#include "bake/keys/reduction.h"
#include "base/bounds.h"
#include "base/context.h"
#include "base/tasks.h"
#include "base/text.h"
#include "formats/load.h"

#include <math.h>

enum { DEFAULT_FPS = 30 };

typedef struct bake_run {
    const fln_clip *const *clips;
    clip_library library;
    bool measures;
    shared_progress progress;
    fln_baked **baked;
    /* For each worker, its first failure. The earliest clip's is the one that is told. */
    struct failure {
        uint32_t clip;
        fln_error error;
    } * failures;
    _Atomic uint32_t first_failed;
} bake_run;

static uint64_t work_in(const fln_clip *clip)
{
    return 1000 + (uint64_t)(clip->duration * 1000);
}

static bool choose_frames(const take *played, frame_grid *grid, fln_error *error)
{
    const fln_clip *clip = played->line.clip;
    const double own = clip->fps > 0 ? fmin(clip->fps, LIMIT_FPS) : DEFAULT_FPS;
    *grid = frame_grid_for(clip, played->settings->fps > 0 ? played->settings->fps : own);
    if ((double)grid->count * played->chains->written.count > LIMIT_CLIP_KEYS) {
        return fail(error, FLN_ERROR_LIMIT,
                    "clip \"%s\": %u frames of %u bones are past the limit of %u keys; lower the "
                    "frame rate or split the clip",
                    clip->name, grid->count, played->chains->written.count, LIMIT_CLIP_KEYS);
    }
    return true;
}

/* Gives `baked` the caller's reference to `clip`. */
static const fln_clip *hand_over(fln_baked *baked, const fln_clip *clip)
{
    object_hold(baked, clip);
    object_release(clip);
    return baked->base.memory.failed ? NULL : clip;
}

static bool make_clips(fln_baked *baked, take *played, const key_table *keys, double fps,
                       fln_error *error)
{
    const float tolerance = played->settings->reduce;
    const bool *kept = tolerance > 0 ? keys_reduce(keys, played, tolerance, error) : NULL;
    if (tolerance > 0 && !kept) {
        return false;
    }
    baked->simulated = hand_over(baked, keys_to_clip(keys, kept, played->line.clip, fps, error));
    if (baked->simulated) {
        baked->whole = hand_over(baked, clip_overlay(played->line.clip, baked->simulated, error));
    }
    return baked->whole || (baked->base.memory.failed && fail_memory(error));
}

static bool bake_take(fln_baked *baked, take *played, const bake_run *run, fln_error *error)
{
    frame_grid grid;
    motion recorded;
    baked->period = played->line.period;
    SCRATCH_KEYS(keys, baked->base.context, played->chains);
    watch_begin_stage(played->watcher, run->measures ? 0.4 : 0.6);
    if (!choose_frames(played, &grid, error) ||
        !motion_record(&recorded, played, &run->library, error)) {
        return false;
    }
    watch_begin_stage(played->watcher, run->measures ? 0.7 : 1);
    if (!keys_from_motion(&keys, &recorded, &grid, error) ||
        !make_clips(baked, played, &keys, grid.fps, error)) {
        return false;
    }
    if (!run->measures) {
        return true;
    }
    watch_begin_stage(played->watcher, 1);
    quality *measured = ARENA_NEW(&baked->base.memory, quality, 1);
    if (!measured) {
        return fail_memory(error);
    }
    baked->measured = measured;
    const bool succeeded =
        quality_measure(measured, played, baked->whole, &grid, &baked->base.memory, error);
    measured->added_keys = keys.count - grid.count;
    return succeeded;
}

static fln_baked *bake_clip(bake_run *run, const fln_clip *clip, fln_error *error)
{
    fln_baked *baked = object_create(clip->base.context, sizeof *baked, error);
    if (!baked) {
        return NULL;
    }
    const bake_settings *shared = &run->library.recipe->settings.bake;
    baked->options = (write_options){shared->animation_only, shared->keep_springs};
    watch watcher = {.shared = &run->progress, .total = work_in(clip)};
    SCRATCH_TAKE(played);
    const bool succeeded = take_open(&played, clip, run->library.recipe, &watcher, error) &&
                           bake_take(baked, &played, run, error) && watch_finish(&watcher, error);
    return object_finish_creating(baked, succeeded, error);
}

static void bake_task(void *data, uint32_t index, uint32_t worker)
{
    bake_run *run = data;
    uint32_t first_failed = run->first_failed;
    if (index > first_failed) {
        return;
    }
    fln_error error = {0};
    run->baked[index] = bake_clip(run, run->clips[index], &error);
    if (run->baked[index]) {
        return;
    }
    run->failures[worker] = (struct failure){index, error};
    while (index < first_failed &&
           !atomic_compare_exchange_weak(&run->first_failed, &first_failed, index)) {
    }
}

static void warn_of_second_bake(const chain_set *chains, const fln_clip *const *clips,
                                uint32_t count)
{
    for (uint32_t clip = 0; clip < count; clip++) {
        for (uint32_t index = 0; index < chains->written.count; index++) {
            const int32_t bone = chains->written.items[index];
            if (clip_was_baked(clips[clip], bone)) {
                context_warn(
                    clips[clip]->base.context,
                    "%s: \"%s\" is already baked in clip \"%s\", so its swing is added twice; "
                    "bake from the original file",
                    clips[clip]->origin->path, clips[clip]->rig->names[bone], clips[clip]->name);
                return;
            }
        }
    }
}

/* Said once here, and not by each clip's solver. */
static bool check_recipe(const fln_clip *const *clips, uint32_t count, const fln_recipe *recipe,
                         arena *scratch, fln_error *error)
{
    chain_set chains;
    if (!chains_bind(clips[0]->rig, recipe, scratch, &chains, error)) {
        return false;
    }
    chains_warn(&chains, clips[0]->rig, recipe);
    warn_of_second_bake(&chains, clips, count);
    return true;
}

static bool tell_failure(const bake_run *run, uint32_t count, uint32_t workers, fln_error *error)
{
    for (uint32_t worker = 0; worker < workers; worker++) {
        const struct failure *failed = &run->failures[worker];
        if (failed->error.code != FLN_OK && failed->clip == run->first_failed) {
            *error = failed->error;
        }
    }
    for (uint32_t index = 0; index < count; index++) {
        object_release(run->baked[index]);
        run->baked[index] = NULL;
    }
    return false;
}

bool bake_clips(const fln_clip *const *clips, uint32_t count, const fln_recipe *recipe,
                const fln_bake_desc *desc, const fln_progress *progress, fln_baked **baked,
                fln_error *error)
{
    if (count == 0) {
        return true;
    }
    fln_context *context = clips[0]->base.context;
    const fln_asset *asset = desc->asset;
    SCRATCH_ARENA(scratch, context);
    bake_run run = {
        .clips = clips,
        .library = {recipe,
                    {clips, asset ? asset->clips : NULL},
                    {count, asset ? asset->clip_count : 0}},
        .measures = desc->flags & FLN_BAKE_REPORT,
        .progress = {.host = progress, .caller = thread_identity()},
        .baked = baked,
        .failures = ARENA_NEW(&scratch, struct failure, context->threads),
        .first_failed = count,
    };
    if (!run.failures) {
        return fail_memory(error);
    }
    if (!check_recipe(clips, count, recipe, &scratch, error) ||
        !progress_report(progress, "baking", 0, error)) {
        return false;
    }
    for (uint32_t index = 0; index < count; index++) {
        run.progress.total += work_in(clips[index]);
    }
    tasks_run(context, count, bake_task, &run);
    return run.first_failed == count || tell_failure(&run, count, context->threads, error);
}
