/* Runs jobs one after another on one thread, and keeps what the next job is likely to share. */
#pragma once

#include "cli/baking.h"
#include "cli/batch/contact_sheet.h"
#include "cli/batch/record.h"

typedef struct worker {
    const plan *batch;
    const arguments *common; /* --threads, --isa and --stats */
    session run;
    /* The last job's model and recipe, the words that made them, and the messages from that. */
    json_t *setup_words;
    fln_asset *asset;
    fln_recipe *recipe;
    char *setup_messages;
    file_guard setup_files; /* only its inputs are used */
    contact_sheet sheet;
} worker;

/* Close it even after a failure, which leaves its message in `self->run.error`. */
bool worker_open(worker *self, const fln_api *api, const plan *batch, const arguments *common);
void worker_close(worker *self);

/* Fills `record` with the job's results, or its error. */
void worker_run(worker *self, const job *work, json_t *record);
