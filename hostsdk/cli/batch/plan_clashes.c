/* Jobs run in any order, so none may write what another reads or writes. */
#include "cli/batch/plan.h"

#include "cli/digest.h"

#include <stdlib.h>

/* Paths are kept as hashes, so that memory hardly grows with the jobs. */
typedef struct claim {
    uint64_t path;
    uint32_t job;
    uint32_t kind; /* 0 for the bake, and then each extra */
} claim;

typedef struct claims {
    const char *here;
    size_t count;
    claim *items;
} claims;

static const char *key_of(uint32_t kind)
{
    return kind == 0 ? "output" : job_extras[kind - 1];
}

/* The same for each way to spell a path. Links are followed only to a file that exists. */
static uint64_t path_identity(const claims *written, const char *path)
{
    g_autofree char *real = os_real_path(path);
    g_autofree char *full =
        real ? NULL : g_canonicalize_filename(path_tidy(path).text, written->here);
    g_autofree char *key = os_path_key(real ? real : full);
    return digest_of_name(key);
}

static int compare_paths(const void *first, const void *second)
{
    const claim *a = first;
    const claim *b = second;
    return (a->path > b->path) - (a->path < b->path);
}

static void list_claims(const plan *batch, claims *written)
{
    written->count = 0;
    for (uint32_t index = 0; index < batch->job_count; index++) {
        for (uint32_t kind = 0; kind <= EXTRA_COUNT; kind++) {
            const path_text path = job_path(&batch->jobs[index], key_of(kind), NULL);
            if (path.text[0]) {
                written->items[written->count++] =
                    (claim){path_identity(written, path.text), index, kind};
            }
        }
    }
    qsort(written->items, written->count, sizeof(claim), compare_paths);
}

/* The job that writes `path`, or NULL. `path` may be NULL. */
static const claim *writer_of(const claims *written, const char *path)
{
    const claim wanted = {path ? path_identity(written, path) : 0};
    return path ? bsearch(&wanted, written->items, written->count, sizeof wanted, compare_paths)
                : NULL;
}

/* With "*.glb" baked into "{name}_baked.glb", a second run finds the first one's outputs. */
static void drop_found_outputs(plan *batch, const claims *written)
{
    size_t kept = 0;
    for (size_t index = 0; index < batch->job_count; index++) {
        const job work = batch->jobs[index];
        const claim *writer = writer_of(written, work.model);
        writer = writer ? writer : writer_of(written, work.clips_from);
        if (!work.searched || !writer || writer->job == index) {
            batch->jobs[kept++] = work;
        }
    }
    batch->job_count = kept;
}

static bool check_inputs(session *run, const plan *batch, const claims *written)
{
    for (const job *work = batch->jobs; work < batch->jobs + batch->job_count; work++) {
        const char *input = writer_of(written, work->model) ? work->model : work->clips_from;
        if (writer_of(written, input)) {
            return session_fail(
                run, "%s: %s is both read and written; give the outputs a folder of their own",
                batch->name, input);
        }
    }
    return true;
}

static bool check_report(session *run, const plan *batch)
{
    const path_text report = path_format("%s/report.json", batch->report_folder.text);
    g_autofree char *manifest_name = g_path_get_basename(batch->name);
    bool is_read = paths_are_one_file(report.text, manifest_name);
    for (const job *work = batch->jobs; work < batch->jobs + batch->job_count; work++) {
        is_read = is_read || paths_are_one_file(report.text, job_path(work, "recipe", NULL).text);
    }
    return !is_read ||
           session_fail(run, "%s: %s is both read and written; give the report a folder of its own",
                        batch->name, report.text);
}

static bool check_outputs(session *run, const plan *batch, const claims *written)
{
    for (const claim *later = written->items + 1; later < written->items + written->count;
         later++) {
        if (later->path == later[-1].path) {
            const job *first = &batch->jobs[later[-1].job];
            const job *second = &batch->jobs[later->job];
            return session_fail(run,
                                "%s: the jobs for %s and %s would both write %s; tell them apart "
                                "with {name}, {model} or {folder} in \"%s\"",
                                batch->name, job_source(first), job_source(second),
                                job_path(second, key_of(later->kind), NULL).text,
                                key_of(later->kind));
        }
    }
    return true;
}

bool plan_resolve_clashes(session *run, plan *batch)
{
    g_autofree char *here = os_real_path(".");
    claims written = {.here = here,
                      .items = calloc(batch->job_count * (EXTRA_COUNT + 1), sizeof(claim))};
    if (!written.items) {
        return session_fail(run, "out of memory");
    }
    list_claims(batch, &written);
    drop_found_outputs(batch, &written);
    list_claims(batch, &written);
    const bool clear = check_inputs(run, batch, &written) && check_outputs(run, batch, &written) &&
                       check_report(run, batch);
    free(written.items);
    return clear;
}
