/* The quality report in words. Each `clip` is an item of the report's "clips". */
#pragma once

#include <jansson.h>
#include <stdio.h>

typedef struct quality_column {
    const char *key;
    const char *title;
    const char *unit;
    double scale; /* from the report's unit to this one */
    int decimals;
} quality_column;

enum { QUALITY_COLUMN_COUNT = 8 };
extern const quality_column quality_columns[QUALITY_COLUMN_COUNT];

typedef struct quality_words {
    char text[512];
} quality_words;

/* "0.42", or "-" for a check that does not apply. */
quality_words quality_value(const json_t *clip, const quality_column *column);
/* "penetration 3.10 mm (limit 1.00) at frame 12 on ...", or "" if the check passed. */
quality_words quality_fault(const json_t *clip, const quality_column *column);
/* "no", "yes", "travels", and so on. */
const char *quality_loop(const json_t *clip);

void quality_print_table(FILE *stream, const json_t *report);
