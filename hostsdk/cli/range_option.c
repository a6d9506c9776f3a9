#include "cli/range_option.h"

#include <stdlib.h>
#include <string.h>

enum { FARTHEST_FRAME = 1000000000 };

/* Leaves `frame` alone if the text up to `end` is empty. */
static bool read_frame(const char *text, const char *end, long *frame)
{
    char *after = NULL;
    const long number = strtol(text, &after, 10);
    *frame = text == end ? *frame : number;
    return after == end && number >= -FARTHEST_FRAME && number <= FARTHEST_FRAME;
}

fln_recipe *session_edit_range(session *run, fln_recipe *recipe)
{
    const char *text = arguments_value(run->arguments, "--range", 0);
    if (!recipe || !text) {
        return recipe;
    }
    const char *colon = strchr(text, ':');
    long first = -FARTHEST_FRAME;
    long last = FARTHEST_FRAME;
    if (!colon || !read_frame(text, colon, &first) ||
        !read_frame(colon + 1, text + strlen(text), &last) || first > last) {
        run->api->recipe->release(recipe);
        session_misused(run,
                        "--range takes the first frame and then the last, as in 10:40, 10: or :40, "
                        "not \"%s\"",
                        text);
        return NULL;
    }
    char value[64];
    snprintf(value, sizeof value, "[%ld, %ld]", first, last);
    return session_edit(run, recipe, "/bake/range", value);
}
