#include "bake/baked.h"

#include "bake/cleanup/cleanup.h"
#include "bake/keys/keying.h"
#include "bake/keys/reduction.h"
#include "bake/overrides.h"
#include "bake/rebake.h"
#include "base/bounds.h"
#include "base/context.h"
#include "base/tasks.h"
#include "base/text.h"
#include "model/logic_keys.h"
#include "model/timeline/section.h"
#include "quality/shared_outfit.h"

#include <math.h>

/* For one bone. A step is its animated and its simulated transform; a key is a transform in the
 * table, and then a time and a rotation in the track and in the clip's copy of that. */
enum {
    BYTES_PER_STEP = 2 * sizeof(fln_transform),
    BYTES_PER_KEY = sizeof(fln_transform) + 2 * (sizeof(double) + sizeof(float[4])),
    CHECKED_BYTES = 64 << 20,
};

/* Of a bake with a clean-up. The report takes about as much. */
#define DRAFT_SHARE_OF_WORK 0.05

typedef struct bake_run {
    const fln_clip *const *clips;
    clip_library library;     /* of their inputs */
    const fln_asset *dressed; /* NULL if the clips' rig has no meshes */
    bool measures;
    bool is_draft;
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

static bool choose_frames(const clip_run *played, frame_grid *grid, fln_error *error)
{
    const fln_clip *clip = played->line.clip;
    const double own = fmin(clip_frame_rate(clip), LIMIT_FPS);
    *grid = frame_grid_for(clip, played->settings->fps > 0 ? played->settings->fps : own);
    if ((double)grid->count * played->chains->written.count > LIMIT_CLIP_KEYS) {
        return fail(error, FLN_ERROR_LIMIT,
                    "clip \"%s\": %u frames of %u bones are past the limit of %u keys; lower the "
                    "frame rate or split the clip",
                    clip->name, grid->count, played->chains->written.count, LIMIT_CLIP_KEYS);
    }
    return true;
}

/* A bake's large blocks are needed one after another, the last when most of the work is done. So
 * their sum is asked for first, in one block that is never touched. */
static bool check_memory(const clip_run *played, const frame_grid *grid, fln_error *error)
{
    const double steps = grid->duration * STEPS_PER_SECOND;
    const uint32_t bones = played->chains->written.count;
    const double bytes = bones * (steps * BYTES_PER_STEP + (double)grid->count * BYTES_PER_KEY);
    /* Past the limit of keys, motion_record says so. */
    if (bytes < CHECKED_BYTES || steps * bones > LIMIT_CLIP_KEYS) {
        return true;
    }
    void *block = memory_allocate(played->memory.context, (size_t)bytes, 1);
    memory_free(played->memory.context, block);
    return block ||
           fail(error, FLN_ERROR_MEMORY,
                "clip \"%s\": out of memory; %u frames of %u bones need about %.1f GB. Bake "
                "a range of it, fewer chains or fewer frames a second",
                played->source->name, grid->count, bones, bytes / 1e9);
}

/* Gives `baked` the caller's reference to `clip`. */
static const fln_clip *hand_over(fln_baked *baked, const fln_clip *clip)
{
    object_hold(baked, clip);
    object_release(clip);
    return baked->base.memory.failed ? NULL : clip;
}

static const fln_clip *overlay_section(fln_baked *baked, const clip_run *played,
                                       const fln_clip *keyed, fln_error *error)
{
    const fln_clip *input = baked->input;
    const fln_clip *changes = rebake_changes(input, input, keyed, played->chains, error);
    const fln_clip *result = changes ? clip_overlay(played->line.clip, changes, error) : NULL;
    object_release(changes);
    return hand_over(baked, result);
}

/* `keyed` has the simulated tracks of the section that was played. */
static bool make_clips(fln_baked *baked, const fln_clip *given, const clip_run *played,
                       const fln_clip *keyed, fln_error *error)
{
    const timeline *line = &played->line;
    const bool is_section = line->clip != played->source;
    const fln_clip *extended =
        is_section ? section_put_back(keyed, played->source, line->begin, error) : NULL;
    if (extended || !is_section) {
        baked->simulated =
            hand_over(baked, rebake_changes(given, baked->input, is_section ? extended : keyed,
                                            played->chains, error));
        object_release(extended);
    }
    if (baked->simulated) {
        baked->whole = hand_over(baked, rebake_result(baked->input, baked->simulated, error));
    }
    const fln_clip *result =
        baked->whole && is_section ? overlay_section(baked, played, keyed, error) : baked->whole;
    return (result && playback_init(&baked->play, line, result, &baked->base.memory)) ||
           (baked->base.memory.failed && fail_memory(error));
}

static bool keep_keys(fln_baked *baked, const fln_clip *given, clip_run *played,
                      const key_table *keys, double fps, fln_error *error)
{
    const float tolerance = played->settings->reduce;
    const bool *kept = tolerance > 0 ? keys_reduce(keys, played, tolerance, error) : NULL;
    if (tolerance > 0 && !kept) {
        return false;
    }
    const fln_clip *keyed = keys_to_clip(keys, kept, played->line.clip, fps, error);
    const fln_clip *followed = keyed ? logic_follow_swing(played->line.clip, keyed, error) : NULL;
    const bool succeeded = followed && make_clips(baked, given, played, followed, error);
    object_release(followed);
    object_release(keyed);
    return succeeded;
}

/* Leaves `worn` NULL if no mesh follows the chains. */
static bool find_outfit(fln_baked *baked, const fln_asset *dressed, const chain_set *chains,
                        const shared_outfit **worn, fln_error *error)
{
    if (!dressed || chains->written.count == 0) {
        return true;
    }
    const shared_outfit *found = shared_outfit_get(dressed, chains, error);
    if (!found) {
        return false;
    }
    object_hold(baked, found);
    *worn = found->worn.part_count > FIRST_GARMENT ? found : NULL;
    object_release(found);
    return !baked->base.memory.failed || fail_memory(error);
}

/* The section that was played, with the keys as they are now. */
static const fln_clip *snapshot(const clip_run *played, const key_table *keys, double fps,
                                fln_error *error)
{
    const fln_clip *keyed = keys_to_clip(keys, NULL, played->line.clip, fps, error);
    const fln_clip *whole = keyed ? clip_overlay(played->line.clip, keyed, error) : NULL;
    object_release(keyed);
    return whole;
}

/* `simulation` is NULL for a draft. */
static bool measure(fln_baked *baked, const clip_run *played, const shared_outfit *dressed,
                    const fln_clip *simulation, const key_table *keys, const frame_grid *grid,
                    fln_error *error)
{
    quality *measured = ARENA_NEW(&baked->base.memory, quality, 1);
    if (!measured) {
        return fail_memory(error);
    }
    baked->measured = measured;
    quality_input input = {&played->line, played->recipe, played->chains, played->matters,
                           played->tracker};
    input.worn = dressed ? &dressed->worn : NULL;
    input.is_draft = !simulation;
    input.around = played->around;
    const bool is_cleaned = keys->added_channels;
    const bool succeeded =
        quality_measure(measured, &input, is_cleaned ? simulation : baked->play.result,
                        baked->play.result, grid, &baked->base.memory, error);
    measured->whole = baked->whole;
    measured->simulated = baked->simulated;
    measured->added_keys = keys->count - grid->count;
    return succeeded;
}

static bool bake_clip_run(fln_baked *baked, const fln_clip *given, clip_run *played,
                          const bake_run *run, fln_error *error)
{
    baked->keys_between_frames = played->settings->contact_keys;
    object_hold(baked, baked->recipe = played->recipe);
    object_hold(baked, baked->props = played->props);
    const bool may_clean = played->settings->clean_up && !run->is_draft;
    const shared_outfit *dressed = NULL;
    if ((may_clean || run->measures) &&
        !find_outfit(baked, run->dressed, played->chains, &dressed, error)) {
        return false;
    }
    const bool cleans = may_clean && dressed;
    const double keyed = run->measures ? 0.7 : 1;
    const double drafted = cleans ? DRAFT_SHARE_OF_WORK : keyed;
    frame_grid grid;
    motion recorded;
    SCRATCH_KEYS(keys, baked->base.context, played->chains);
    progress_begin_stage(played->tracker, 0.6 * drafted);
    if (!choose_frames(played, &grid, error) || !check_memory(played, &grid, error) ||
        !motion_record(&recorded, played, &run->library, error)) {
        return false;
    }
    progress_begin_stage(played->tracker, drafted);
    if (!keys_from_motion(&keys, &recorded, &grid, error)) {
        return false;
    }
    const fln_clip *simulation = NULL;
    if (cleans && run->measures && !(simulation = snapshot(played, &keys, grid.fps, error))) {
        return false;
    }
    progress_begin_stage(played->tracker,
                         cleans && run->measures ? 1 - DRAFT_SHARE_OF_WORK : keyed);
    const bool succeeded =
        (!cleans || cleanup_keys(&keys, played, &grid, run->dressed, dressed, error)) &&
        keep_keys(baked, given, played, &keys, grid.fps, error) &&
        (!run->measures || measure(baked, played, dressed, simulation, &keys, &grid, error));
    object_release(simulation);
    return succeeded;
}

static fln_baked *bake_clip(bake_run *run, uint32_t index, fln_error *error)
{
    const fln_clip *clip = run->library.clips[0][index];
    fln_baked *baked = object_create(clip->base.context, sizeof *baked, error);
    if (!baked) {
        return NULL;
    }
    baked->input = clip;
    object_hold(baked, clip);
    const bake_settings *shared = &run->library.recipe->settings.bake;
    baked->options = (write_options){shared->animation_only, shared->keep_springs, shared->into};
    progress_tracker tracker = {.shared = &run->progress, .total = work_in(clip)};
    SCRATCH_CLIP_RUN(played);
    const bool is_open = clip_run_open(&played, clip, &run->library, &tracker, error);
    if (is_open) {
        overrides_warn_of_missed_keys(played.recipe, clip);
    }
    const bool succeeded = is_open &&
                           bake_clip_run(baked, run->clips[index], &played, run, error) &&
                           progress_finish(&tracker, error);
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
    run->baked[index] = bake_clip(run, index, &error);
    if (run->baked[index]) {
        return;
    }
    run->failures[worker] = (struct failure){index, error};
    while (index < first_failed &&
           !atomic_compare_exchange_weak(&run->first_failed, &first_failed, index)) {
    }
}

/* Said once here, and not by each clip's solver. */
static bool check_recipe(const fln_rig *rig, const fln_recipe *recipe, arena *scratch,
                         fln_error *error)
{
    chain_set chains;
    if (!chains_bind(rig, recipe, scratch, &chains, error)) {
        return false;
    }
    chains_warn(&chains, rig, recipe);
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

static bool bake_inputs(const fln_clip *const *clips, const clip_library *inputs,
                        const fln_bake_desc *desc, const fln_progress *progress, fln_baked **baked,
                        fln_error *error)
{
    fln_context *context = clips[0]->base.context;
    const uint32_t count = inputs->counts[0];
    SCRATCH_ARENA(scratch, context);
    bake_run run = {
        .clips = clips,
        .library = *inputs,
        .dressed = inputs->asset && inputs->asset->mesh_count > 0 ? inputs->asset : NULL,
        .measures = desc->flags & FLN_BAKE_REPORT,
        .is_draft = desc->flags & FLN_BAKE_DRAFT,
        .progress = {.host = progress, .caller = thread_identity()},
        .baked = baked,
        .failures = ARENA_NEW(&scratch, struct failure, context->threads),
        .first_failed = count,
    };
    if (!run.failures) {
        return fail_memory(error);
    }
    if (!check_recipe(clips[0]->rig, inputs->recipe, &scratch, error) ||
        !progress_report(progress, "baking", 0, error)) {
        return false;
    }
    for (uint32_t index = 0; index < count; index++) {
        run.progress.total += work_in(clips[index]);
    }
    tasks_run(context, count, bake_task, &run);
    return run.first_failed == count || tell_failure(&run, count, context->threads, error);
}

uint32_t bake_list_others(const fln_clip *const *clips, uint32_t count, const fln_asset *asset,
                          const fln_clip **others)
{
    uint32_t listed = 0;
    for (uint32_t index = 0; index < count + (asset != NULL); index++) {
        const fln_clip *const *more = index < count ? clips[index]->companions : asset->clips;
        const uint32_t size = index < count ? clips[index]->companion_count : asset->clip_count;
        for (uint32_t item = 0; others && item < size; item++) {
            others[listed + item] = more[item];
        }
        listed += size;
    }
    return listed;
}

bool bake_clips_among(const fln_clip *const *clips, uint32_t count, const fln_recipe *recipe,
                      const fln_bake_desc *desc, const scenery *around,
                      const fln_progress *progress, fln_baked **baked, fln_error *error)
{
    if (count == 0) {
        return true;
    }
    const uint32_t others = bake_list_others(clips, count, desc->asset, NULL);
    const size_t total = (size_t)count + others;
    SCRATCH_ARENA(scratch, clips[0]->base.context);
    const fln_clip **inputs = ARENA_NEW(&scratch, const fln_clip *, total);
    if (!inputs) {
        return fail_memory(error);
    }
    bake_list_others(clips, count, desc->asset, inputs + count);
    size_t made = 0;
    for (; made < total; made++) {
        inputs[made] = made < count ? rebake_input(clips[made], recipe,
                                                   desc->flags & FLN_BAKE_KEEP_LOST, error)
                                    : rebake_input(inputs[made], recipe, true, error);
        if (!inputs[made]) {
            break;
        }
    }
    const clip_library library = {recipe,
                                  {inputs, inputs + count},
                                  {count, others},
                                  desc->asset && desc->asset->rig == clips[0]->rig ? desc->asset
                                                                                   : NULL,
                                  around};
    const bool succeeded =
        made == total && bake_inputs(clips, &library, desc, progress, baked, error);
    while (made > 0) {
        object_release(inputs[--made]);
    }
    return succeeded;
}
