/* The result of a job, kept as a file of its own. It is written after the job's outputs, so a run
 * that is killed loses only the jobs under way, and shards never write the same file. */
#pragma once

#include "cli/batch/plan.h"
#include "cli/digest.h"

/* Nine digits give back a float, which is all that a report holds. */
#define RECORD_FORMAT (JSON_COMPACT | JSON_REAL_PRECISION(9))

/* Within the report's folder. `clip` is the place of a clip among the job's. */
path_text record_sheet_name(const job *work, uint32_t clip);

/* A hash of the job's settings and the plugin's `version`: all its inputs besides files. */
digest digest_of_settings(const job *work, const char *version);

/* A record with no result yet. */
json_t *record_new(const job *work, const digest *settings);

bool record_save(session *run, const plan *batch, const job *work, const json_t *record);
/* NULL if there is none that can be read. */
json_t *record_load(const plan *batch, const job *work);

/* The job's record; for one that has not run, a blank with that as its error. */
json_t *record_load_or_blank(const plan *batch, const job *work);

/* Whether it was made with these settings, and its files are still as they were read or written. */
bool record_is_current(const session *run, const json_t *record, const digest *settings);
bool record_is_below_quality(const json_t *record);
