/* Paths with placeholders, such as "out/{folder}/{name}.glb". */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { PATH_CAPACITY = 4096 };

/* Empty if it did not fit, so that opening it fails. */
typedef struct path_text {
    char text[PATH_CAPACITY];
} path_text;

path_text path_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* With slashes for backslashes, no doubled slash and no "." folder. */
path_text path_tidy(const char *path);
/* By their text alone, and on Windows in any case. */
bool paths_read_alike(const char *first, const char *second);

typedef struct placeholders {
    const char *model;
    const char *source; /* the file that the clips come from */
    size_t source_root; /* how much of it comes before the first folder that a wildcard matched */
    const char *clip;   /* NULL leaves {clip} as it is */
} placeholders;

/* The first placeholder that cannot be filled in, or NULL. */
const char *path_template_check(const char *text, bool allows_clip);
path_text path_template_fill(const char *text, const placeholders *values);
