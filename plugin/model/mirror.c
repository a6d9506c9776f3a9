#include "model/mirror.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static const char *const sides[][2] = {
    {"Left", "Right"}, {"left", "right"}, {"LEFT", "RIGHT"}, {"左", "右"}, {"L", "R"}, {"l", "r"},
};

/* A lone letter is a side only as a word of its own: "Arm_L", "LArm" and "lArm", not "Leg". */
static bool is_side_mark(const char *name, const char *mark, size_t length)
{
    if (length > 1) {
        return true;
    }
    const bool inside_word =
        mark > name && islower((unsigned char)*mark) && isalpha((unsigned char)mark[-1]);
    return !inside_word && !islower((unsigned char)mark[1]);
}

static int32_t swap_side(const fln_rig *rig, const char *name, const char *from, const char *to)
{
    const size_t length = strlen(from);
    for (const char *mark = strstr(name, from); mark; mark = strstr(mark + 1, from)) {
        char other[512];
        snprintf(other, sizeof other, "%.*s%s%s", (int)(mark - name), name, to, mark + length);
        const int32_t twin = is_side_mark(name, mark, length) ? rig_lookup(rig, other) : FLN_NONE;
        if (twin != FLN_NONE) {
            return twin;
        }
    }
    return FLN_NONE;
}

int32_t mirror_bone(const fln_rig *rig, int32_t bone)
{
    for (size_t i = 0; i < 2 * COUNT_OF(sides); i++) {
        const char *const *pair = sides[i / 2];
        const int32_t twin = swap_side(rig, rig->names[bone], pair[i % 2], pair[1 - i % 2]);
        if (twin != FLN_NONE) {
            return twin;
        }
    }
    return FLN_NONE;
}
