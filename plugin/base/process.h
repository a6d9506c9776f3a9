/* Runs a helper program, leaving the host's signals and descriptors as they were. */
#pragma once

#include "base/buffer.h"
#include "base/memory.h"

typedef struct process_request {
    const char *const *arguments; /* the program, as a path or a name on PATH; NULL last */
    const char *input;            /* for its standard input */
    size_t input_size;
    size_t max_output;
    double timeout; /* seconds */
    const fln_progress *progress;
    const char *stage;
} process_request;

typedef enum process_end {
    PROCESS_ENDED, /* it exited; its status is unknown, as the host may have reaped it */
    PROCESS_CRASHED,
    PROCESS_TIMED_OUT,
    PROCESS_OVERFLOWED, /* wrote more than `max_output` */
    PROCESS_NOT_STARTED
} process_end;

typedef struct process_result {
    process_end end;
    char detail[256]; /* why it crashed or did not start, or how its standard error began */
} process_result;

/* Appends the program's standard output to `output`. False only if the host cancelled or memory
 * ran out. The program is gone when this returns. */
bool process_run(const process_request *request, buffer *output, process_result *result,
                 fln_error *error);

/* The path of a program in the plugin's folder, whether or not it is there. */
char *process_locate(arena *memory, const char *name);

/* For the helper: appends all of its standard input. */
bool process_receive(buffer *input);
