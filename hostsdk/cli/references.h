/* The files that a model or a recipe names. */
#pragma once

#include <stddef.h>

typedef struct whole_file {
    char *bytes; /* NULL if the file cannot be read; a zero byte follows them. Free them. */
    size_t size;
} whole_file;

whole_file read_whole(const char *path);

/* A glTF names buffers and textures under the first key, and a recipe textures under the second. */
#define MODEL_REFERENCE "\"uri\""
#define RECIPE_REFERENCE "\"file\""

/* Visits each path under `quoted_key` in the file at `path`. The key is looked for in the bytes,
 * which spares parsing every model of a batch that has not changed. */
void visit_references(const char *path, whole_file file, const char *quoted_key,
                      void (*visit)(void *user, const char *path), void *user);
