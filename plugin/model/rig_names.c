/* From what a person typed to a bone, and back. */
#include "model/rig.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_PATH_STEPS = 8, MAX_LISTED = 6 };

/* The place in `by_name` of the first bone whose name is not before `name`. */
static uint32_t first_not_before(const fln_rig *rig, const char *name)
{
    uint32_t low = 0;
    uint32_t high = rig->bone_count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (strcmp(rig->names[rig->by_name[middle]], name) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static int32_t named_at(const fln_rig *rig, uint32_t place, const char *name)
{
    const bool found =
        place < rig->bone_count && strcmp(rig->names[rig->by_name[place]], name) == 0;
    return found ? rig->by_name[place] : FLN_NONE;
}

int32_t rig_lookup(const fln_rig *rig, const char *name)
{
    return named_at(rig, first_not_before(rig, name), name);
}

static bool path_ends_with(const fln_rig *rig, int32_t bone, const char *path)
{
    size_t left = strlen(path);
    for (; bone != FLN_NONE; bone = rig->parents[bone]) {
        const size_t length = strlen(rig->names[bone]);
        if (length > left || memcmp(path + left - length, rig->names[bone], length) != 0) {
            return false;
        }
        left -= length;
        if (left == 0) {
            return true;
        }
        if (path[--left] != '/') {
            return false;
        }
    }
    return false;
}

typedef struct matches {
    uint32_t count;
    int32_t bones[MAX_LISTED];
} matches;

static void add_match(matches *found, int32_t bone)
{
    if (found->count < MAX_LISTED) {
        found->bones[found->count] = bone;
    }
    found->count++;
}

/* A bone's own name wins over the same text read as a path or an index. */
static matches find_matches(const fln_rig *rig, const char *name)
{
    matches found = {0};
    for (uint32_t place = first_not_before(rig, name); named_at(rig, place, name) != FLN_NONE;
         place++) {
        add_match(&found, rig->by_name[place]);
    }
    if (found.count == 0 && name[0] == '#' && name[1] >= '0' && name[1] <= '9') {
        char *end = NULL;
        const unsigned long long index = strtoull(name + 1, &end, 10);
        if (*end == '\0' && index < rig->bone_count) {
            add_match(&found, (int32_t)index);
        }
    }
    if (found.count == 0 && strchr(name, '/')) {
        for (int32_t bone = 0; bone < (int32_t)rig->bone_count; bone++) {
            if (path_ends_with(rig, bone, name)) {
                add_match(&found, bone);
            }
        }
    }
    return found;
}

const char *rig_unique_name(const fln_rig *rig, int32_t bone, arena *memory)
{
    const char *path = rig->names[bone];
    int32_t top = bone;
    for (int step = 0; path && *path && step < MAX_PATH_STEPS; step++) {
        const matches found = find_matches(rig, path);
        if (found.count == 1 && found.bones[0] == bone) {
            return path;
        }
        top = rig->parents[top];
        if (top == FLN_NONE) {
            break;
        }
        path = arena_format(memory, "%s/%s", rig->names[top], path);
    }
    return arena_format(memory, "#%d", bone);
}

static void fail_ambiguous(const fln_rig *rig, const char *name, const matches *found,
                           fln_error *error)
{
    SCRATCH_ARENA(scratch, rig->base.context);
    const char *list = "";
    for (uint32_t i = 0; i < found->count && i < MAX_LISTED && list; i++) {
        const char *unique = rig_unique_name(rig, found->bones[i], &scratch);
        list = unique ? arena_format(&scratch, "%s%s\"%s\"", list, i ? ", " : "", unique) : NULL;
    }
    if (!list) {
        fail_memory(error);
        return;
    }
    fail(error, FLN_ERROR_NOT_FOUND,
         "\"%s\" is ambiguous: %u bones in %s match it; choose one by its path or index: %s%s",
         name, found->count, rig->name, list, found->count > MAX_LISTED ? ", ..." : "");
}

int32_t rig_find(const fln_rig *rig, const char *name, fln_error *error)
{
    const matches found = find_matches(rig, name);
    if (found.count == 1) {
        return found.bones[0];
    }
    if (found.count > 1) {
        fail_ambiguous(rig, name, &found, error);
        return FLN_NONE;
    }
    suggestion nearest = {.wanted = name};
    for (uint32_t bone = 0; bone < rig->bone_count; bone++) {
        suggestion_offer(&nearest, rig->names[bone]);
    }
    fail(error, FLN_ERROR_NOT_FOUND, "no bone \"%s\" in %s%s", name, rig->name,
         nearest.best ? suggestion_hint(&nearest) : "; `flounce inspect` lists the bones");
    return FLN_NONE;
}
