#include "base/process.h"

#include "base/files.h"
#include "platform/child.h"
#include "platform/clock.h"

#include <stdio.h>
#include <string.h>

enum { CHUNK_SIZE = 1 << 16, POLL_MILLISECONDS = 50 };

/* Gives back the part of the last chunk that was not filled. */
static void keep_of_chunk(buffer *bytes, size_t filled)
{
    bytes->size -= CHUNK_SIZE - filled;
    bytes->data[bytes->size] = '\0';
}

static bool converse(child *helper, const process_request *request, buffer *output,
                     process_result *result, fln_error *error)
{
    const uint64_t begun = clock_nanoseconds();
    double reported = 0;
    while (!helper->has_ended && result->end == PROCESS_ENDED) {
        char *room = buffer_extend(output, CHUNK_SIZE);
        if (!room) {
            return fail_memory(error);
        }
        keep_of_chunk(output, child_exchange(helper, POLL_MILLISECONDS, room, CHUNK_SIZE));
        const double seconds = (double)(clock_nanoseconds() - begun) * 1e-9;
        if (output->size > request->max_output) {
            result->end = PROCESS_OVERFLOWED;
        } else if (!helper->has_ended && seconds > request->timeout) {
            result->end = PROCESS_TIMED_OUT;
        } else if (seconds >= reported + POLL_MILLISECONDS * 1e-3) {
            reported = seconds;
            /* The helper reports no progress, so it is estimated from the elapsed time. */
            if (!progress_report(request->progress, request->stage, seconds / (seconds + 5),
                                 error)) {
                return false;
            }
        }
    }
    return true;
}

bool process_run(const process_request *request, buffer *output, process_result *result,
                 fln_error *error)
{
    *result = (process_result){.end = PROCESS_ENDED};
    SCRATCH_ARENA(scratch, output->context);
    const size_t room_size = child_scratch_size();
    void *room = arena_allocate(&scratch, room_size, 1);
    if (!room) {
        return fail_memory(error);
    }
    child helper = {.input = request->input, .input_size = request->input_size};
    const system_error code = child_start(&helper, request->arguments, room, room_size);
    if (code != 0) {
        char text[128];
        result->end = PROCESS_NOT_STARTED;
        snprintf(result->detail, sizeof result->detail, "%s",
                 system_error_text(code, text, sizeof text));
        return true;
    }
    const bool finished = converse(&helper, request, output, result, error);
    const char *crash = child_finish(&helper);
    const char *detail = helper.messages;
    if (crash && result->end == PROCESS_ENDED) {
        result->end = PROCESS_CRASHED;
        detail = crash;
    }
    snprintf(result->detail, sizeof result->detail, "%.*s", (int)strcspn(detail, "\n"), detail);
    return finished;
}

char *process_locate(arena *memory, const char *name)
{
    char own[PATH_BYTES];
    if (!own_file(own)) {
        return arena_format(memory, "(the plugin's folder)/%s", name);
    }
    const int folder_length = (int)(path_name(own) - own);
    char *beside = arena_format(memory, "%.*s%s" PROGRAM_EXTENSION, folder_length, own, name);
    if (!beside || path_exists(beside)) {
        return beside;
    }
    /* A program with the plugin linked in, such as a test, stands beside the library folder. */
    char *sibling =
        arena_format(memory, "%.*s../lib/%s" PROGRAM_EXTENSION, folder_length, own, name);
    return !sibling || path_exists(sibling) ? sibling : beside;
}

bool process_receive(buffer *input)
{
    for (size_t got = CHUNK_SIZE; got == CHUNK_SIZE;) {
        char *room = buffer_extend(input, CHUNK_SIZE);
        if (!room || handle_read(child_input(), room, CHUNK_SIZE, &got) != 0) {
            return false;
        }
        keep_of_chunk(input, got);
    }
    return true;
}
