/* Finds the files that a pattern stands for. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct file_list {
    size_t count;
    size_t capacity;
    char **paths;         /* in the order of their bytes, on every machine */
    size_t root;          /* how much of each comes before the first part with a wildcard */
    bool searched;        /* false if the pattern was one file's name */
    const char *any_file; /* the pattern that a folder stands for */
} file_list;

/* `*`, `?` and `[a-z]` match within a name, in any case, and `**` is any run of folders. A folder
 * stands for the models and clips in it, and for VMD files only `for_clips`. A pattern that matches
 * nothing is listed itself, so that it makes a job that fails. False if memory ran out; free
 * `files` even then. */
bool wildcards_expand(const char *pattern, bool for_clips, file_list *files);
void file_list_free(file_list *files);
