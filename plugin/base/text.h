/* Matching, sorting and suggesting names; and UTF-8. */
#pragma once

#include "base/memory.h"

/* Finds the candidate nearest to `wanted` by edit distance. `best` is NULL if none is near. */
typedef struct suggestion {
    const char *wanted;
    const char *best;
    size_t distance;
    char hint[160];
} suggestion;

void suggestion_offer(suggestion *nearest, const char *candidate);
/* `; did you mean "Tail"?`, or "". */
const char *suggestion_hint(suggestion *nearest);

/* In `pattern`, * is any run of characters and ? is any one. */
bool text_matches(const char *pattern, const char *text);
/* The same, where A to Z equal a to z. */
bool text_matches_any_case(const char *pattern, const char *text);
bool text_is_pattern(const char *text);

/* As strcmp, but "Skirt2" comes before "Skirt10". */
int text_compare_naturally(const char *first, const char *second);

/* The length of the valid UTF-8 character that starts `text`, or 0. */
size_t utf8_length(const char *text);
/* Steps past one character and returns it; past one byte, as '?', if that is not UTF-8. */
uint32_t utf8_next(const char **text);
bool utf8_is_valid(const char *text);
/* Replaces each byte that is not valid UTF-8 with '?'. */
void utf8_mend(char *text);
/* A copy as valid UTF-8. NULL becomes "". */
char *text_copy(arena *memory, const char *text);
