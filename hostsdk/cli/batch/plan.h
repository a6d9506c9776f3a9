/* The jobs of a manifest, with its patterns expanded to files. */
#pragma once

#include "cli/batch/job.h"
#include "cli/batch/manifest.h"
#include "cli/cli.h"
#include "cli/wildcards.h"

#define OVERWRITE_ADVICE "replace it with --overwrite"

typedef struct plan {
    const char *name; /* the manifest's path, as it was typed */
    bool overwrites;  /* whether outputs may replace other work */
    manifest source;
    path_text report_folder;
    size_t job_count;
    job *jobs; /* in the same order on every machine */
    size_t list_count;
    file_list *lists; /* these own the jobs' paths */
} plan;

/* Reads the manifest that the command line names, and moves the process into its folder, so that
 * paths and results are the same wherever a batch is started. Free `batch` even after a failure. */
bool plan_batch(session *run, plan *batch);
void plan_free(plan *batch);

/* Follows plan_batch. Drops the jobs whose input a pattern found among the outputs, and fails if
 * two jobs would write one file or a job would write an input. */
bool plan_resolve_clashes(session *run, plan *batch);
