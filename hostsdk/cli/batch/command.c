#include "cli/batch/clip_notes.h"
#include "cli/batch/scheduler.h"
#include "cli/batch/summary.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SHARDS = 100000, MOST_WORKERS = 1024 };

typedef struct tally {
    size_t total;
    size_t states[JOB_STATE_COUNT];
    size_t below_quality;
    size_t below_strict_quality;
} tally;

static bool has(const session *run, const char *flag)
{
    return arguments_count(run->arguments, flag) > 0;
}

/* Shard 0 is shard N, so that counting from 0 and from 1 both cover every job once. */
static bool read_shard(session *run, schedule *options)
{
    const char *text = arguments_value(run->arguments, "--shard", 0);
    if (!text) {
        return true;
    }
    char *slash = NULL;
    char *end = NULL;
    const long shard = strtol(text, &slash, 10);
    const long count = slash != text && *slash == '/' ? strtol(slash + 1, &end, 10) : 0;
    if (count < 1 || count > MOST_SHARDS || *end || shard < 0 || shard > count) {
        return session_misused(run, "--shard takes K/N with K from 1 to N, as in 3/8, not \"%s\"",
                               text);
    }
    options->first = (uint32_t)((shard + count - 1) % count);
    options->stride = (uint32_t)count;
    return true;
}

static bool read_schedule(session *run, schedule *options)
{
    *options = (schedule){.mode = has(run, "--force") ? RUN_ALL : RUN_CHANGED, .stride = 1};
    if (has(run, "--merge") && (has(run, "--shard") || has(run, "--force"))) {
        return session_misused(run, "--merge bakes nothing, so it takes no --shard or --force");
    }
    if (has(run, "--merge") || (has(run, "--dry-run") && !has(run, "--force"))) {
        options->mode = CHECK_ONLY;
    }
    return session_integer(run, "--jobs", 0, MOST_WORKERS, &options->workers) &&
           read_shard(run, options);
}

static bool list_jobs(session *run, plan *batch, const schedule *options)
{
    if (options->mode == CHECK_ONLY && !scheduler_run(run, batch, options)) {
        return false;
    }
    for (size_t index = options->first; index < batch->job_count; index += options->stride) {
        if (batch->jobs[index].state != JOB_UNCHANGED) {
            g_autofree char *line = job_command_line(&batch->jobs[index]);
            print_plain(stdout, "%s\n", line ? line : "(out of memory)");
        }
    }
    return true;
}

static tally count_jobs(const plan *batch, const schedule *options)
{
    tally counts = {0};
    for (size_t index = options->first; index < batch->job_count; index += options->stride) {
        const job *work = &batch->jobs[index];
        counts.total++;
        counts.states[work->state]++;
        counts.below_quality += work->below_quality;
        counts.below_strict_quality +=
            work->below_quality && json_is_true(json_object_get(work->entry, "strict"));
    }
    return counts;
}

static bool check_results(session *run, const plan *batch, const tally *counts)
{
    if (counts->states[JOB_FAILED] + counts->states[JOB_NOT_RUN] > 0) {
        return session_fail(run, "%s: of %zu jobs, %zu failed and %zu have no result", batch->name,
                            counts->total, counts->states[JOB_FAILED], counts->states[JOB_NOT_RUN]);
    }
    if (counts->below_strict_quality > 0) {
        run->failure = EXIT_QUALITY;
        return session_fail(run, "%s: %zu of %zu jobs fail the quality check", batch->name,
                            counts->below_strict_quality, counts->total);
    }
    return true;
}

static bool write_summary(session *run, const plan *batch, const tally *counts)
{
    if (has(run, "--shard") || counts->states[JOB_NOT_RUN] == counts->total) {
        return true;
    }
    clip_notes_warn_of_overrides(run, batch);
    if (!summary_write(run, batch)) {
        return false;
    }
    g_autofree char *page =
        os_real_path(path_format("%s/index.html", batch->report_folder.text).text);
    if (page) {
        terminal_note(&run->terminal, "Results: %s", page);
    }
    return true;
}

static bool run_jobs(session *run, plan *batch, const schedule *options)
{
    if (!scheduler_run(run, batch, options)) {
        return false;
    }
    clip_notes_print_loops(run, batch, options->first, options->stride);
    const tally counts = count_jobs(batch, options);
    terminal_note(&run->terminal, "%zu baked, %zu unchanged, %zu failed; %zu past a quality limit",
                  counts.states[JOB_BAKED], counts.states[JOB_UNCHANGED], counts.states[JOB_FAILED],
                  counts.below_quality);
    return write_summary(run, batch, &counts) && check_results(run, batch, &counts);
}

static bool run_batch(session *run)
{
    schedule options;
    plan batch = {0};
    const bool done = read_schedule(run, &options) && plan_batch(run, &batch) &&
                      plan_resolve_clashes(run, &batch) && summary_claim(run, &batch) &&
                      (has(run, "--dry-run") ? list_jobs : run_jobs)(run, &batch, &options);
    plan_free(&batch);
    return done;
}

const command batch_command = {
    .name = "batch",
    .usage = "MANIFEST [OPTIONS]",
    .summary = "bake many files, in parallel, and list the results on a page",
    .details =
        "A manifest is JSON. Paths start from its folder, and * and ** find files:\n"
        "\n"
        "  {\"version\": 1, \"model\": \"hero.glb\", \"recipe\": \"hero.json\",\n"
        "   \"clips_from\": \"clips/*.fbx\", \"output\": \"out/{name}.glb\"}\n"
        "\n"
        "Each file that is found makes a job. Unchanged jobs are skipped, a failure does not stop\n"
        "the rest, and a run that was killed goes on where it was. For hero_clips.json the "
        "results\n"
        "are in hero_clips_report/index.html, worst first.\n"
        "\n"
        "Keys: model, clips_from, clips, retarget, root_motion, bone_map, search, recipe,\n"
        "chains, fps, range, loop, animation_only, into, set, overrides, output, preview,\n"
        "preview_options, particles, particles_options, strict, sheets.\n"
        "At the top only: version, report, and jobs, a list whose items share the keys at the "
        "top.\n"
        "Paths take {name}, {model}, {folder} and {ext}; preview and particles also {clip}.\n",
    .options =
        (const option[]){
            {"--jobs", "N", "jobs to run at once (default: one per core)", "-j"},
            {"--shard", "K/N", "run only the Kth of N equal shares, and write no page"},
            {"--merge", NULL, "write the page from what the shards did"},
            {"--force", NULL, "run unchanged jobs too"},
            {"--overwrite", NULL, "replace files that Flounce did not write, or that were edited"},
            {"--dry-run", NULL, "print the bakes that would run"},
            {"--draft", NULL, "only simulate; skip the mesh clean-up"},
            {"--strict", NULL, "exit with 3 if a clip is past a quality limit"},
            {0},
        },
    .fewest_operands = 1,
    .most_operands = 1,
    .run = run_batch,
};
