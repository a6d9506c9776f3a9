/* Keeps outputs from replacing a file that was read, or one that holds someone's other work. It
 * learns of the inputs from a context's `watch_file`. Any thread may call it. */
#pragma once

#include <flounce_loader.h>
#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

/* Stored in place of a hash, for an input that has none or several. */
#define INPUT_NAMED "named"
#define INPUT_MISSING "missing"
#define INPUT_CHANGED "changed" /* between two reads */

/* A kind of output that the plugin cannot recognise, so it may replace only an empty file. */
enum { OUTPUT_OF_HOST = 1 << 30 };

typedef struct file_guard {
    const fln_files_api *files;
    fln_context *context;
    bool is_forced;           /* whether other work may be replaced; an input never is */
    const char *force_advice; /* how to force it, for messages; may be NULL */
    json_t *inputs;           /* for each path, its hash or an INPUT_ word */
    json_t *outputs;          /* the set of the paths that passed the check */
    json_t *allowed;          /* the set of the paths that may be replaced, whatever they hold */
    bool is_incomplete;       /* memory ran out, so every check fails */
    GMutex lock;
} file_guard;

/* Set `context` once there is one. */
void file_guard_open(file_guard *guard, const fln_files_api *files);
void file_guard_close(file_guard *guard);

/* The work of `watch_file`: notes an input, and checks a write or a removal as file_guard_check
 * does. With a `kind` of 0 those pass unchecked. */
fln_status file_guard_watch(file_guard *guard, const fln_file *file, uint32_t kind,
                            fln_error *error);

/* Whether an output of the FLN_OUTPUT_ `kind` may take the place of `path`. The error's code is
 * FLN_ERROR_ARGUMENT for an input. */
bool file_guard_check(file_guard *guard, const char *path, uint32_t kind, fln_error *error);
/* Whether `path` leads to an input, or to where one was looked for. */
bool file_guard_has_input(file_guard *guard, const char *path);
/* Whether the file at `path` has the bytes of an input. */
bool file_guard_holds_copy(file_guard *guard, const char *path);
/* For a file that the host knows to be its own, or that the user agreed to lose. */
void file_guard_allow(file_guard *guard, const char *path);

/* Forgets every file. */
void file_guard_clear(file_guard *guard);
/* Adds the inputs and outputs of a guard that no other thread is using. */
void file_guard_merge(file_guard *guard, const file_guard *other);

/* Whether two paths lead to one file, through links or not. It need not exist. */
bool paths_are_one_file(const char *first, const char *second);
