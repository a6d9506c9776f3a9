/* A command line, split into operands and options. */
#pragma once

#include <flounce/core.h>

#include <stdbool.h>

/* A list of these ends with a NULL name. */
typedef struct command_option {
    const char *name;  /* "--fps" */
    const char *value; /* what help calls its value; NULL for a flag */
    const char *help;
    const char *alias; /* "-o" */
    bool repeats;
} option;

typedef struct argument {
    const option *option; /* NULL for an operand */
    const char *value;
} argument;

typedef struct arguments {
    int count;
    argument *items;
} arguments;

/* `lists` ends with a NULL. The result points into `words`; free it even after a failure. */
bool arguments_parse(int count, const char *const *words, const option *const *lists,
                     arguments *parsed, fln_error *error);
/* The same for the options that come before the first operand. `used` counts their words. */
bool arguments_parse_leading(int count, const char *const *words, const option *const *lists,
                             arguments *parsed, int *used, fln_error *error);
void arguments_free(arguments *parsed);

/* With a NULL name, these count and give the operands. */
int arguments_count(const arguments *parsed, const char *name);
/* NULL if there are not that many. */
const char *arguments_value(const arguments *parsed, const char *name, int index);
/* All of them, and then a NULL. Free the list with g_free. */
const char **arguments_values(const arguments *parsed, const char *name);

/* Finds the known word nearest to a mistyped one. Call nearest_word_offer with each candidate. */
typedef struct nearest_word {
    const char *typed;
    const char *best; /* NULL if none is near */
    int distance;
} nearest_word;

void nearest_word_offer(nearest_word *nearest, const char *word);
