#include "abi/entry.h"

#include "base/bounds.h"
#include "base/file_watch.h"
#include "base/files.h"
#include "formats/outputs/identify.h"
#include "formats/outputs/sequence.h"

#include <string.h>

static fln_status read_bytes(fln_context *context, const char *path, fln_blob **bytes,
                             fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE_RESULT(bytes);
    REQUIRE(context);
    REQUIRE(path);
    SCRATCH_ARENA(scratch, context);
    char *contents = NULL;
    size_t size = 0;
    if (file_read(&scratch, path, LIMIT_FILE_BYTES, &contents, &size, error)) {
        *bytes = blob_create(context, contents, size, error);
    }
    return error->code;
}

static fln_status describe(fln_context *context, const char *path, fln_file *file, fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE(context);
    REQUIRE(path);
    fln_file own;
    if (file_describe(context, path, &own, error)) {
        DESCRIPTOR_WRITE(fln_file, file, &own, error);
    }
    return error->code;
}

static fln_status find_changed(fln_context *context, const fln_file *files, uint32_t count,
                               int32_t *changed, fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE(context);
    REQUIRE(changed);
    SCRATCH_ARENA(scratch, context);
    fln_file *own = ARENA_NEW(&scratch, fln_file, count);
    if (!own) {
        fail_memory(error);
        return error->code;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!DESCRIPTOR_READ(fln_file, &own[i], files, i, error)) {
            return error->code;
        }
        REQUIRE(own[i].path);
    }
    files_find_changed(context, own, count, changed, error);
    return error->code;
}

static fln_status identify(fln_context *context, const char *path, uint32_t *kinds,
                           fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE(context);
    REQUIRE(path);
    REQUIRE(kinds);
    output_identify(context, path, kinds, error);
    return error->code;
}

static bool check_pattern(const char *pattern, fln_error *error)
{
    return sequence_is_numbered(pattern) ||
           fail(error, FLN_ERROR_ARGUMENT, "%s: put #### in the name for the frame's number",
                pattern);
}

static fln_status frame_path(fln_context *context, const char *pattern, uint32_t frame,
                             fln_blob **path, fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE_RESULT(path);
    REQUIRE(context);
    REQUIRE(pattern);
    if (!check_pattern(pattern, error)) {
        return error->code;
    }
    SCRATCH_ARENA(scratch, context);
    const char *text = sequence_frame_path(&scratch, pattern, frame);
    if (text) {
        *path = blob_create(context, text, strlen(text), error);
    } else {
        fail_memory(error);
    }
    return error->code;
}

static fln_status remove_later_frames(fln_context *context, const char *pattern, uint32_t count,
                                      uint32_t kind, fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE(context);
    REQUIRE(pattern);
    if (count == 0) {
        fail(error, FLN_ERROR_ARGUMENT, "%s: a sequence has at least one frame", pattern);
    } else if (check_pattern(pattern, error)) {
        sequence_remove_later(context, pattern, count, kind, error);
    }
    return error->code;
}

const fln_files_api files_api = {
    .read = read_bytes,
    .describe = describe,
    .find_changed = find_changed,
    .identify = identify,
    .frame_path = frame_path,
    .remove_later_frames = remove_later_frames,
};
