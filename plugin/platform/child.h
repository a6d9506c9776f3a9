/* A child process, started so that the host's signals and descriptors stay as they were. */
#pragma once

#include "platform/files.h"

#if defined(_WIN32)
#define PROGRAM_EXTENSION ".exe"
#else
#define PROGRAM_EXTENSION ""
#endif

/* The caller sets `input`, and reads `has_ended` and `messages`. The rest is the platform's own. */
typedef struct child {
    const char *input; /* for its standard input */
    size_t input_size;
    bool has_ended;     /* its standard output is closed */
    char messages[256]; /* how its standard error began */
    intptr_t id;
    file_handle data_channel;
    file_handle message_channel;
    size_t sent;
} child;

/* The bytes of scratch memory that child_start needs. */
size_t child_scratch_size(void);
/* `arguments` are the program and then the rest, with a NULL last. The program is an absolute path
 * or, except on Windows, a name on PATH. Finish the child unless this fails; `scratch` is zeroed,
 * and lasts until then. */
system_error child_start(child *helper, const char *const *arguments, void *scratch,
                         size_t scratch_size);
/* Waits that long at most, sends some input, and returns how much output it put in `room`. */
size_t child_exchange(child *helper, int milliseconds, char *room, size_t size);
/* Ends the child if it still runs. Returns the name of its crash, or NULL. */
const char *child_finish(child *helper);

/* The path of the library or program that holds this code, with links followed. */
bool own_file(char path[PATH_BYTES]);

/* Called by the child. Limits its memory, makes it end with its parent, and redirects standard
 * output so that libraries cannot print to it. Returns the real output, for child_reply. */
file_handle child_confine_self(uint64_t max_memory);
file_handle child_input(void);
bool child_reply(file_handle output, const char *bytes, size_t size);
