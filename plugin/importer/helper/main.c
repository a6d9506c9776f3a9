/* flounce-import: reads a character file on standard input and answers with a blob.
 * Its arguments are the blob's version, the file's path and the other folders that it may read. */
#include "base/bounds.h"
#include "base/context.h"
#include "base/process.h"
#include "importer/helper/job.h"
#include "importer/source_format.h"
#include "platform/child.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { VERSION_ARGUMENT = 1, PATH_ARGUMENT, FIRST_FOLDER_ARGUMENT };

enum { LIKELY_FILE_SIZE = 32 << 20 };

void job_finish(const import_job *job, const fln_error *error)
{
    buffer reply = {.context = job->context};
    if (error) {
        blob_write_error(&reply, error);
    } else {
        buffer_reserve(&reply, blob_likely_size(job->source));
        blob_write_scene(&reply, &job->scene);
    }
    if (reply.failed) {
        fputs("out of memory", stderr);
    }
    /* Freeing a large scene piece by piece would take as long as reading it. */
    _Exit(!reply.failed && child_reply(job->reply_channel, reply.data, reply.size) ? 0 : 1);
}

/* Ends the helper if memory runs out, so that no reader needs to check a JSON value for NULL. */
static void *allocate_or_end(size_t size)
{
    void *block = malloc(size);
    if (!block) {
        fputs("out of memory", stderr);
        _Exit(1);
    }
    return block;
}

static bool receive_source(source_file *source, fln_error *error)
{
    static buffer input;
    input.context = source->base.context;
    buffer_reserve(&input, LIKELY_FILE_SIZE);
    if (!process_receive(&input)) {
        return fail_memory(error);
    }
    source->bytes = input.data;
    source->size = input.size;
    return source_identify(source, error);
}

int main(int count, char **arguments)
{
    if (count < FIRST_FOLDER_ARGUMENT || strcmp(arguments[VERSION_ARGUMENT], BLOB_VERSION) != 0) {
        fputs("flounce-import " FLOUNCE_VERSION " is started by the libflounce.so of the same "
              "version; install the two together\n",
              stderr);
        return 2;
    }
    fln_error error = {0};
    import_job job = {.reply_channel = child_confine_self(LIMIT_IMPORT_MEMORY_BYTES)};
    json_set_alloc_funcs(allocate_or_end, free);
    job.context =
        context_create(&(fln_context_desc){.size = sizeof(fln_context_desc), .threads = 1}, &error);
    source_file *source = job.context ? object_create(job.context, sizeof *source, &error) : NULL;
    if (!source) {
        fputs(error.message, stderr);
        return 1;
    }
    source->path = arguments[PATH_ARGUMENT];
    source->folders = (const char *const *)arguments + FIRST_FOLDER_ARGUMENT;
    source->folder_count = (uint32_t)(count - FIRST_FOLDER_ARGUMENT);
    job.memory.context = job.context;
    job.source = source;
    const bool imported = receive_source(source, &error) && job_import(&job, &error);
    job_finish(&job, imported ? NULL : &error);
}
