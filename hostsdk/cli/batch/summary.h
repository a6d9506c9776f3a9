/* The two files that sum a batch up, from its jobs' records: report.json and index.html. Neither
 * tells when or where a job ran, so they are the same however the work was shared out. */
#pragma once

#include "cli/batch/record.h"

/* Fails if either would replace a file that no batch wrote. */
bool summary_claim(session *run, const plan *batch);
bool summary_write(session *run, const plan *batch);
