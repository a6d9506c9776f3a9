#include "abi/entry.h"

#include "base/context.h"
#include "base/files.h"
#include "base/text.h"

#include <string.h>

static const char *version(void)
{
    return FLOUNCE_VERSION;
}

static fln_status create(const fln_context_desc *desc, fln_context **context, fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE_RESULT(context);
    fln_context_desc own = {.size = sizeof own};
    if (!desc || descriptor_read(&own, sizeof own, offsetof(fln_context_desc, watch_file), desc, 0,
                                 "fln_context_desc", error)) {
        *context = context_create(&own, error);
    }
    return error->code;
}

static const char *isa(const fln_context *context)
{
    return context ? isa_name(context->isa) : "";
}

static uint32_t threads(const fln_context *context)
{
    return context ? context->threads : 0;
}

static const char *timer_name(uint32_t index)
{
    return index < STAGE_COUNT ? stage_name(index) : NULL;
}

static fln_status timer_read(const fln_context *context, const char *name, uint64_t *calls,
                             double *seconds, fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE(context);
    REQUIRE(name);
    REQUIRE(calls);
    REQUIRE(seconds);
    suggestion nearest = {.wanted = name};
    for (timed_stage which = 0; which < STAGE_COUNT; which++) {
        if (strcmp(name, stage_name(which)) == 0) {
            *calls = context->timers[which].calls;
            *seconds = (double)context->timers[which].nanoseconds * 1e-9;
            return FLN_OK;
        }
        suggestion_offer(&nearest, stage_name(which));
    }
    fail(error, FLN_ERROR_NOT_FOUND, "no timer \"%s\"%s", name, suggestion_hint(&nearest));
    return error->code;
}

static void timers_reset(fln_context *context)
{
    for (timed_stage which = 0; context && which < STAGE_COUNT; which++) {
        context->timers[which].calls = 0;
        context->timers[which].nanoseconds = 0;
    }
}

static const char *blob_data(const fln_blob *blob)
{
    return blob ? blob->data : "";
}

static uint64_t blob_size(const fln_blob *blob)
{
    return blob ? blob->size : 0;
}

static void blob_release(fln_blob *blob)
{
    object_release(blob);
}

static fln_status write_file(fln_context *context, const char *path, const void *bytes,
                             uint64_t size, fln_error *error)
{
    ENTER_CALL(error);
    REQUIRE(context);
    REQUIRE(path);
    if (size > 0) {
        REQUIRE(bytes);
    }
    file_write(context, path, bytes, size, error);
    return error->code;
}

const fln_context_api context_api = {
    .version = version,
    .create = create,
    .release = context_release,
    .isa = isa,
    .threads = threads,
    .timer_name = timer_name,
    .timer_read = timer_read,
    .timers_reset = timers_reset,
    .blob_data = blob_data,
    .blob_size = blob_size,
    .blob_release = blob_release,
    .write_file = write_file,
};
