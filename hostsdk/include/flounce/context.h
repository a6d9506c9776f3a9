/* A context holds the host's services, the worker threads and the stage timers. */
#ifndef FLOUNCE_CONTEXT_H
#define FLOUNCE_CONTEXT_H

#include "files.h"

#define FLN_CONTEXT_ID "flounce.context/1"

enum { FLN_LOG_NOTE = 0, FLN_LOG_WARNING = 1 };
enum { FLN_CONTEXT_TIMERS = 1 };

typedef void (*fln_task)(void *data, uint32_t index);

/* Every field is optional. Callbacks may run on any thread that works for the context, several
 * at once, in the "C" locale and with denormals flushed to zero. */
typedef struct fln_context_desc {
    uint32_t size;
    uint32_t threads; /* 0: one per core. Results never depend on it. */
    const char *isa;  /* "scalar", "sse2", "avx2", "avx512" or "neon"; NULL: the best here */
    void *user;       /* the first argument of each callback */
    /* Give both or neither. Blocks must be aligned to 64 bytes; NULL is a clean failure. */
    void *(*allocate)(void *user, uint64_t bytes);
    void (*deallocate)(void *user, void *block);
    void (*log)(void *user, int32_t level, const char *message);
    /* Runs task(data, i) for each i below count and returns when all have finished.
     * With it the plugin starts no thread of its own. */
    void (*parallel_for)(void *user, uint32_t count, fln_task task, void *data);
    uint64_t flags; /* FLN_CONTEXT_TIMERS turns the stage timers on */
    /* Told of each file that a call reads, misses, names, writes or removes, maybe more than once.
     * To refuse a write or a removal, fill `error` and return its code; for any other use the
     * result is ignored. It may call the functions of files.h. */
    fln_status (*watch_file)(void *user, const fln_file *file, fln_error *error);
} fln_context_desc;

typedef struct fln_context_api {
    /* The plugin's version, as "major.minor.patch". */
    const char *(*version)(void);

    /* `desc` may be NULL. */
    fln_status (*create)(const fln_context_desc *desc, fln_context **context, fln_error *error);
    void (*release)(fln_context *context);

    /* The instruction set and the number of threads in use. */
    const char *(*isa)(const fln_context *context);
    uint32_t (*threads)(const fln_context *context);

    /* Names the timed stages, from index 0; NULL past the last. */
    const char *(*timer_name)(uint32_t index);
    /* The calls and wall time of a stage since the last reset, summed over threads. */
    fln_status (*timer_read)(const fln_context *context, const char *name, uint64_t *calls,
                             double *seconds, fln_error *error);
    void (*timers_reset)(fln_context *context);

    /* A blob is bytes or text that a call hands back. A zero byte follows its `size` bytes. */
    const char *(*blob_data)(const fln_blob *blob);
    uint64_t (*blob_size)(const fln_blob *blob);
    void (*blob_release)(fln_blob *blob);

    /* Writes a file as the plugin does: whole or not at all, making missing folders. */
    fln_status (*write_file)(fln_context *context, const char *path, const void *bytes,
                             uint64_t size, fln_error *error);
} fln_context_api;

#endif
