#include "formats/outputs/sequence.h"

#include "base/buffer.h"
#include "base/context.h"
#include "base/file_watch.h"
#include "base/files.h"
#include "base/real_path.h"
#include "formats/outputs/identify.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_DIGITS = 9 };

/* Where the number goes in a pattern. */
typedef struct number_place {
    const char *start;
    int width;
} number_place;

static number_place find_number(const char *pattern)
{
    number_place longest = {pattern, 0};
    for (const char *at = path_name(pattern); (at = strchr(at, '#'));) {
        const number_place run = {at, (int)strspn(at, "#")};
        longest = run.width >= longest.width ? run : longest;
        at += run.width;
    }
    return longest;
}

bool sequence_is_numbered(const char *pattern)
{
    return find_number(pattern).width > 0;
}

char *sequence_frame_path(arena *memory, const char *pattern, uint32_t frame)
{
    const number_place place = find_number(pattern);
    return arena_format(memory, "%.*s%0*u%s", (int)(place.start - pattern), pattern, place.width,
                        frame, place.start + place.width);
}

bool sequence_ask(const fln_context *context, const char *pattern, uint32_t count, fln_error *error)
{
    for (uint32_t frame = 0; frame < count && files_are_watched(context); frame++) {
        SCRATCH_ARENA(scratch, context);
        if (!file_ask(context, sequence_frame_path(&scratch, pattern, frame), FLN_FILE_WRITE,
                      error)) {
            return false;
        }
    }
    return true;
}

typedef struct found_frame {
    uint32_t number;
    bool is_wide; /* it has more digits than the pattern has marks */
} found_frame;

typedef struct frame_search {
    const char *name; /* the pattern's file name */
    number_place place;
    uint32_t first;
    buffer *found;
} frame_search;

static void note_if_frame(void *user, const char *name)
{
    const frame_search *search = user;
    const size_t before = (size_t)(search->place.start - search->name);
    const char *ending = search->place.start + search->place.width;
    const size_t width = (size_t)search->place.width;
    if (strlen(name) < strlen(search->name) || strncmp(name, search->name, before) != 0) {
        return;
    }
    const size_t length = strlen(name) - before - strlen(ending);
    const char *digits = name + before;
    if (strspn(digits, "0123456789") < length || strcmp(digits + length, ending) != 0 ||
        (length > width && digits[0] == '0') || length > strspn(digits, "0") + MOST_DIGITS) {
        return;
    }
    found_frame frame = {0, length > width};
    for (size_t i = 0; i < length; i++) {
        frame.number = 10 * frame.number + (uint32_t)(digits[i] - '0');
    }
    if (frame.number >= search->first) {
        buffer_append(search->found, &frame, sizeof frame);
    }
}

static int compare_frames(const void *first, const void *second)
{
    const found_frame *a = first;
    const found_frame *b = second;
    return (a->number > b->number) - (a->number < b->number);
}

/* A number that outgrows the marks belongs to the sequence only if it follows on from the frame
 * before: "Attack20000.png" is frame 0 of "Attack2####.png", and no part of "Attack####.png". */
static size_t count_own_frames(const found_frame *frames, size_t count, uint32_t first)
{
    size_t own = 0;
    while (own < count && (!frames[own].is_wide ||
                           frames[own].number == (own > 0 ? frames[own - 1].number + 1 : first))) {
        own++;
    }
    return own;
}

/* `was_ours` is false, and the file stays, if it holds anything but an output of that kind. */
static bool remove_frame(const fln_context *context, const char *path, uint32_t kind,
                         bool *was_ours, fln_error *error)
{
    uint32_t kinds = 0;
    if (!path) {
        return fail_memory(error);
    }
    if (!path_is_link(path) && !output_identify(context, path, &kinds, error)) {
        return false;
    }
    *was_ours = kinds != OUTPUT_NOTHING && (kinds & kind);
    return !*was_ours ||
           (file_ask(context, path, FLN_FILE_REMOVE, error) && file_remove(path, error));
}

bool sequence_remove_later(const fln_context *context, const char *pattern, uint32_t count,
                           uint32_t kind, fln_error *error)
{
    SCRATCH_ARENA(scratch, context);
    SCRATCH_BUFFER(found, context);
    frame_search search = {path_name(pattern), find_number(pattern), count, &found};
    const char *folder = path_beside(&scratch, pattern, ".");
    if (folder) {
        folder_visit(folder, note_if_frame, &search);
    }
    if (!folder || found.failed) {
        return fail_memory(error);
    }
    found_frame *frames = (found_frame *)found.data;
    const size_t found_count = found.size / sizeof *frames;
    if (found_count > 0) {
        qsort(frames, found_count, sizeof *frames, compare_frames);
    }
    size_t others = 0;
    uint32_t first_other = 0;
    /* From the last, so that what an interrupted run leaves has no gap. */
    for (size_t i = count_own_frames(frames, found_count, count); i-- > 0;) {
        SCRATCH_ARENA(names, context);
        bool was_ours = false;
        if (!remove_frame(context, sequence_frame_path(&names, pattern, frames[i].number), kind,
                          &was_ours, error)) {
            return false;
        }
        others += !was_ours;
        first_other = was_ours ? first_other : frames[i].number;
    }
    if (others > 0) {
        context_warn(context,
                     "%s: the last frame is number %u. Flounce did not write number %u%s, so it "
                     "stays; move it out of the sequence",
                     pattern, count - 1, first_other, others > 1 ? " (the first of several)" : "");
    }
    return true;
}
