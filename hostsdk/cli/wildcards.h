/* Finds the files that a pattern stands for. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct file_list {
    GPtrArray *paths;     /* in the order of their bytes, on every machine */
    size_t root;          /* how much of each comes before the first part with a wildcard */
    bool searched;        /* false if the pattern was one file's name */
    const char *any_file; /* the pattern that a folder stands for */
} file_list;

/* `*`, `?` and `[a-z]` match within a name, in any case, and `**` is any run of folders. A folder
 * stands for the models and clips in it, and for VMD files only `for_clips`. A pattern that matches
 * nothing is listed itself, so that it makes a job that fails. The caller owns `paths`. */
file_list wildcards_expand(const char *pattern, bool for_clips);
/* It has a wildcard, and no file has that very name. */
bool is_file_pattern(const char *text);

/* The names in a folder that name_matches takes, in the order of their bytes. */
GPtrArray *folder_list(const char *folder, const char *pattern, bool has_list);
