/* Numbered sequences of files, such as "frames/run_####.png". */
#pragma once

#include "base/error.h"
#include "base/memory.h"

/* Whether the file's name has a # for the number. The other functions need one. */
bool sequence_is_numbered(const char *pattern);

/* With the frame's number in place of the longest run of # in the file's name, or of the last of
 * equal runs. NULL if memory ran out. */
char *sequence_frame_path(arena *memory, const char *pattern, uint32_t frame);

/* Asks the host about every frame, so that a refusal comes before the first is written. */
bool sequence_ask(const fln_context *context, const char *pattern, uint32_t count,
                  fln_error *error);

/* Removes the frames from number `count` on that hold an output of the FLN_OUTPUT_ `kind`. */
bool sequence_remove_later(const fln_context *context, const char *pattern, uint32_t count,
                           uint32_t kind, fln_error *error);
