/* Which files a result depends on, and which files an output may replace. A context's `watch_file`
 * is told of each file as the plugin uses it, and an asset lists those of its load. With these a
 * host can tell when a result is out of date, and avoid overwriting work. */
#ifndef FLOUNCE_FILES_H
#define FLOUNCE_FILES_H

#include "core.h"

#define FLN_FILES_ID "flounce.files/1"

enum {
    FLN_FILE_READ = 0,    /* its bytes were used */
    FLN_FILE_MISSING = 1, /* it was looked for, and would have been read if it were there */
    FLN_FILE_NAMED = 2,   /* a model or a recipe names it, whether or not it is read */
    FLN_FILE_WRITE = 3,   /* it is about to be written or replaced */
    FLN_FILE_REMOVE = 4   /* it is about to be removed, as a frame of an earlier, longer run */
};

typedef struct fln_file {
    uint32_t size;
    uint32_t use;     /* an FLN_FILE_ value */
    const char *path; /* starts as the path that the host gave; links are not followed */
    /* XXH3-128 in hexadecimal: of the bytes that were read, or of those to be written if they are
     * known beforehand. Otherwise "". */
    char hash[40];
} fln_file;

enum {
    FLN_OUTPUT_BAKE = 1,
    FLN_OUTPUT_REPORT = 2,    /* a bake's quality report */
    FLN_OUTPUT_PARTICLES = 4, /* a cache, a map or a field, or one of their side files */
    FLN_OUTPUT_PREVIEW = 8,   /* a picture or a film of `flounce preview` */
    FLN_OUTPUT_RIGGED = 16    /* a character whose garments were given bones */
};

typedef struct fln_files_api {
    /* Reads a file of a host's own as the plugin does, so that `watch_file` is told of it. */
    fln_status (*read)(fln_context *context, const char *path, fln_blob **bytes, fln_error *error);

    /* Fills `file` with `path` and the hash that the file has now. `watch_file` is not told. */
    fln_status (*describe)(fln_context *context, const char *path, fln_file *file,
                           fln_error *error);

    /* Finds the first file that was read and now has other bytes, or was missing and is now there;
     * or gives FLN_NONE. Files of any other use are passed over. */
    fln_status (*find_changed)(fln_context *context, const fln_file *files, uint32_t count,
                               int32_t *changed, fln_error *error);

    /* Tells from a file's contents which FLN_OUTPUT_ kinds it can be, and so which may replace it.
     * Gives 0 for a file that Flounce did not write, and every bit where there is nothing to lose:
     * no file, an empty one, a device or a pipe. */
    fln_status (*identify)(fln_context *context, const char *path, uint32_t *kinds,
                           fln_error *error);

    /* The path of one frame: `pattern` with the number in place of the #### in its file name. */
    fln_status (*frame_path)(fln_context *context, const char *pattern, uint32_t frame,
                             fln_blob **path, fln_error *error);

    /* After writing `count` frames of an FLN_OUTPUT_ `kind`, removes the later ones that an
     * earlier run left. Any other file stays, with a warning. `particles->write` does this itself.
     * If it fails, some may be gone already. */
    fln_status (*remove_later_frames)(fln_context *context, const char *pattern, uint32_t count,
                                      uint32_t kind, fln_error *error);
} fln_files_api;

#endif
