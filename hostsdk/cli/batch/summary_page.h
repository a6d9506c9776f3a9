/* The page that lists a batch's results. It needs no script and nothing from the network. */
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

#define PAGE_START                                                                                 \
    "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"                              \
    "<meta http-equiv=\"Content-Security-Policy\" content=\"script-src 'none'\">\n"

void summary_print_page(FILE *page, const summary *results);
