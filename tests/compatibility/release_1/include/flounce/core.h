/* What every Flounce interface shares: the entry point, errors, transforms and progress.
 *
 * Units are metres, seconds and degrees. Space is right-handed with Y up. Quaternions are xyzw,
 * matrices are 16 floats in column-major order, and text is UTF-8.
 *
 * Objects are opaque and counted. A call that hands one out through a `**` argument gives the
 * caller a reference to release; an object keeps alive what it needs, so the order of releases
 * is free, and releasing NULL does nothing. Release everything before unloading the plugin.
 * Unless its header says otherwise, an object is immutable and any thread may use it.
 *
 * A struct that starts with `size` may grow at its end: zero it and set `size` to its sizeof.
 * In an array of such structs, the first `size` is also the stride. The plugin copies what it
 * keeps, so arguments need only live until the call returns.
 *
 * A call that fails changes nothing, and leaves its `**` result NULL. */
#ifndef FLOUNCE_CORE_H
#define FLOUNCE_CORE_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t fln_status;
enum {
    FLN_OK = 0,
    FLN_ERROR_ARGUMENT = 1,    /* the host passed something that the call cannot take */
    FLN_ERROR_MEMORY = 2,      /* an allocation failed */
    FLN_ERROR_IO = 3,          /* a file could not be read or written */
    FLN_ERROR_FORMAT = 4,      /* a file is damaged or cut off */
    FLN_ERROR_UNSUPPORTED = 5, /* a format or feature that Flounce does not handle */
    FLN_ERROR_RECIPE = 6,      /* a bad setting; the error's `path` names it */
    FLN_ERROR_LIMIT = 7,       /* past a documented limit */
    FLN_ERROR_NOT_FOUND = 8,   /* nothing has that name */
    FLN_ERROR_CANCELLED = 9,   /* the progress callback asked to stop */
    FLN_ERROR_IMPORTER = 10    /* flounce-import is missing, crashed or ran out of time */
};

/* Owned by the caller, and optional in every call. This struct never grows. */
typedef struct fln_error {
    fln_status code;
    char path[252];     /* JSON pointer of the setting at fault, or "" */
    char message[1024]; /* for people: the place, the cause and the way out */
} fln_error;

/* Scales, then rotates, then translates. This struct never grows. */
typedef struct fln_transform {
    float translation[3];
    float rotation[4];
    float scale[3];
} fln_transform;

/* Optional in every long call. `report` runs on the calling thread; non-zero cancels.
 * This struct never grows. */
typedef struct fln_progress {
    int32_t (*report)(void *user, const char *stage, double fraction);
    void *user;
} fln_progress;

/* An index that refers to nothing. */
enum { FLN_NONE = -1 };

typedef struct fln_context fln_context;
typedef struct fln_blob fln_blob;
typedef struct fln_recipe fln_recipe;
typedef struct fln_rig fln_rig;
typedef struct fln_clip fln_clip;
typedef struct fln_asset fln_asset;

/* The plugin's only export. Returns the constant function table with that id, such as
 * "flounce.solver/1", or NULL. A released table never changes. [any thread] */
const void *flounce_get_interface(const char *id);

#define FLN_ENTRY_POINT "flounce_get_interface"
typedef const void *(*fln_entry_point)(const char *id);

#ifdef __cplusplus
}
#endif

#endif
