/* The two files that sum a batch up, from its jobs' records: report.json and index.html. Neither
 * tells when or where a job ran, so they are the same however the work was shared out. */
#pragma once

#include "cli/batch/record.h"

/* A clip, or a job that has an error or no result. */
typedef struct summary_row {
    float score; /* the clip's; infinity for a job */
    uint32_t job;
    int32_t clip; /* its place in the record; FLN_NONE for a job */
} summary_row;

typedef struct summary {
    const plan *batch;
    size_t row_count;
    summary_row *rows; /* worst first */
} summary;

/* How the two files start. */
#define REPORT_START "{\"version\":1,\"jobs\":[\n"
#define PAGE_START                                                                                 \
    "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"                              \
    "<meta http-equiv=\"Content-Security-Policy\" content=\"script-src 'none'\">\n"

/* Fails if either would replace a file that no batch wrote. */
bool summary_claim(session *run, const plan *batch);
bool summary_write(session *run, const plan *batch);

/* The job's record; for one that has not run, a blank with that as its error. */
json_t *summary_record(const plan *batch, const job *work);

void summary_print_page(FILE *page, const summary *results);
