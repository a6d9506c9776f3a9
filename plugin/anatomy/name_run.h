/* A list of names for a message, cut short when it is long. */
#pragma once

#include "base/buffer.h"

enum { NAME_RUN_SHOWN = 8 };

/* Start one zeroed. */
typedef struct name_run {
    uint32_t count;
    const char *names[NAME_RUN_SHOWN];
} name_run;

static inline void name_run_add(name_run *run, const char *name)
{
    if (run->count++ < NAME_RUN_SHOWN) {
        run->names[run->count - 1] = name;
    }
}

/* "Hair_L, Hair_R, Tail and 12 more" */
static inline void name_run_write(const name_run *run, buffer *text)
{
    for (uint32_t index = 0; index < run->count && index < NAME_RUN_SHOWN; index++) {
        buffer_format(text, "%s%s", index ? ", " : "", run->names[index] ? run->names[index] : "");
    }
    if (run->count > NAME_RUN_SHOWN) {
        buffer_format(text, " and %u more", run->count - NAME_RUN_SHOWN);
    }
}
