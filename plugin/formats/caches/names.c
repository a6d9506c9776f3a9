#include "formats/caches/names.h"

#include "base/files.h"
#include "formats/outputs/sequence.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_IDENTIFIER = 64 };

bool path_check_numbering(const char *path, bool is_sequence, const char *what, fln_error *error)
{
    const char *name = path_name(path);
    if (is_sequence && !sequence_is_numbered(path)) {
        return fail(error, FLN_ERROR_ARGUMENT,
                    "%s: %s takes a file for each frame; put #### in the name for its number", path,
                    what);
    }
    return is_sequence || !strstr(name, "####") ||
           fail(error, FLN_ERROR_ARGUMENT, "%s: %s is not a sequence of files; leave the #### out",
                path, what);
}

char *path_with_label(arena *memory, const char *path, const char *label, const char *extension)
{
    const char *dot = strrchr(path_name(path), '.');
    dot = dot ? dot : path + strlen(path);
    return arena_format(memory, "%.*s.%s%s", (int)(dot - path), path, label ? label : "",
                        extension ? extension : dot);
}

static void plain_name(const char *name, char plain[LONGEST_IDENTIFIER])
{
    snprintf(plain, LONGEST_IDENTIFIER, "%s%s", *name < 'A' ? "_" : "", name);
    for (char *at = plain; *at; at++) {
        const char letter = (char)(*at | ' ');
        const bool kept = (letter >= 'a' && letter <= 'z') || (*at >= '0' && *at <= '9');
        *at = kept ? *at : '_';
    }
}

char *effect_identifier(arena *memory, const effect_summary *effects, uint32_t count,
                        uint32_t effect)
{
    char own[LONGEST_IDENTIFIER];
    plain_name(effects[effect].name, own);
    bool clash = false;
    for (uint32_t i = 0; i < count && !clash; i++) {
        char name[LONGEST_IDENTIFIER];
        plain_name(effects[i].name, name);
        /* Numbering them all keeps "a", "a" and "a_1" apart too. */
        for (uint32_t earlier = 0; earlier < i; earlier++) {
            char other[LONGEST_IDENTIFIER];
            plain_name(effects[earlier].name, other);
            clash |= strcasecmp(name, other) == 0;
        }
    }
    return clash ? arena_format(memory, "%s_%u", own, effect) : arena_string(memory, own);
}
