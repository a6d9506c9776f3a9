#include "model/chain_roots.h"

#include "base/text.h"
#include "model/helper_bones.h"
#include "model/mirror.h"

#include <stdlib.h>
#include <string.h>

typedef struct named_bone {
    const char *name;
    int32_t bone;
} named_bone;

typedef struct bone_marks {
    int32_t place;    /* in the list, or FLN_NONE */
    int32_t named_by; /* the entry that names it as a root, or FLN_NONE */
    bool is_pattern_root;
    bool is_covered; /* by the pattern in hand: it or a bone above it matches or is excluded */
} bone_marks;

typedef struct finder {
    const fln_rig *rig;
    const fln_recipe *recipe;
    chain_root_list *roots;
    bone_marks *marks;
    named_bone *matches;
    bool is_strict;
    fln_error *error;
} finder;

bool is_bone_pattern(const fln_rig *rig, const char *text)
{
    return text_is_pattern(text) && rig_lookup(rig, text) == FLN_NONE;
}

/* The entry's own root is number 0. */
static variant root_of(const chain_settings *entry, uint32_t number)
{
    return number > 0 ? entry->more_roots.items[number - 1]
                      : (variant){entry->place, entry->root, entry};
}

/* Where the text of a root is, below its place. */
static const char *key_of(const variant *root)
{
    const chain_settings *settings = root->settings;
    return strcmp(settings->place.path, root->place.path) == 0 ? "root" : NULL;
}

/* Within an entry, a later mention gives a root its settings, but a pattern gives way to a name. */
static bool add_root(const finder *work, const variant *written, chain_root root, bool is_pattern)
{
    bone_marks *marks = &work->marks[root.bone];
    if (marks->place == FLN_NONE) {
        marks->place = (int32_t)work->roots->count++;
    } else if (work->roots->items[marks->place].entry != root.entry) {
        const char *name = work->rig->names[root.bone];
        return !work->is_strict ||
               recipe_fail(work->recipe, &written->place, key_of(written), work->error,
                           "bone \"%s\" is already in the chain of \"%s\" (%s); remove one chain, "
                           "or put the bone in one's \"exclude\"",
                           name, name, work->roots->items[marks->place].settings->place.path);
    } else if (is_pattern && !marks->is_pattern_root) {
        return true;
    }
    marks->is_pattern_root = is_pattern;
    work->roots->items[marks->place] = root;
    return true;
}

static int compare_names(const void *first, const void *second)
{
    const named_bone *one = first;
    const named_bone *other = second;
    const int order = text_compare_naturally(one->name, other->name);
    return order != 0 ? order : one->bone - other->bone;
}

/* Lists the topmost bones that match and are not excluded. */
static uint32_t find_matches(const finder *work, const variant *written)
{
    const fln_rig *rig = work->rig;
    const name_list *excluded = &((const chain_settings *)written->settings)->exclude;
    for (uint32_t bone = 0; bone < rig->bone_count; bone++) {
        work->marks[bone].is_covered = false;
    }
    for (uint32_t i = 0; i < excluded->count; i++) {
        const int32_t bone = rig_find(rig, excluded->items[i], &(fln_error){0});
        if (bone != FLN_NONE) {
            work->marks[bone].is_covered = true;
        }
    }
    uint32_t count = 0;
    for (int32_t bone = 0; bone < (int32_t)rig->bone_count; bone++) {
        bool *is_covered = &work->marks[bone].is_covered;
        *is_covered |= rig->parents[bone] != FLN_NONE && work->marks[rig->parents[bone]].is_covered;
        if (!*is_covered && text_matches(written->root, rig->names[bone]) &&
            !bone_is_helper(rig, bone)) {
            *is_covered = true;
            work->matches[count++] = (named_bone){rig->names[bone], bone};
        }
    }
    qsort(work->matches, count, sizeof *work->matches, compare_names);
    return count;
}

static bool add_written(const finder *work, uint32_t entry, const variant *written)
{
    chain_root root = {FLN_NONE, FLN_NONE, entry, written->settings};
    if (!is_bone_pattern(work->rig, written->root)) {
        root.bone = rig_find(work->rig, written->root, work->error);
        return root.bone != FLN_NONE
                   ? add_root(work, written, root, false)
                   : !work->is_strict ||
                         recipe_blame(work->recipe, &written->place, key_of(written), work->error);
    }
    const uint32_t count = find_matches(work, written);
    for (uint32_t i = 0; i < count; i++) {
        root.bone = work->matches[i].bone;
        const int32_t owner = work->marks[root.bone].named_by;
        if ((owner == FLN_NONE || owner == (int32_t)entry) &&
            !add_root(work, written, root, true)) {
            return false;
        }
    }
    return count > 0 || !work->is_strict ||
           recipe_fail(work->recipe, &written->place, key_of(written), work->error,
                       "no bone in %s matches \"%s\"; `flounce inspect` lists the bones",
                       work->rig->name, written->root);
}

/* A pattern may take in a bone in the middle, which has no twin. */
static bool add_twin(const finder *work, const chain_root *root)
{
    const int32_t twin = mirror_bone(work->rig, root->bone);
    if (twin == FLN_NONE) {
        return !work->is_strict || work->marks[root->bone].is_pattern_root ||
               recipe_fail(work->recipe, &root->settings->place, "mirror", work->error,
                           "%s has no bone of the other side for \"%s\"; name a bone that is "
                           "marked L or R, Left or Right",
                           work->rig->name, work->rig->names[root->bone]);
    }
    if (work->marks[twin].place == FLN_NONE && work->marks[twin].named_by == FLN_NONE) {
        work->marks[twin].place = (int32_t)work->roots->count;
        work->roots->items[work->roots->count++] =
            (chain_root){twin, root->bone, root->entry, root->settings};
    }
    return true;
}

static bool add_entry(const finder *work, uint32_t entry)
{
    const chain_settings *settings = &work->recipe->settings.chains.items[entry];
    const uint32_t first = work->roots->count;
    for (uint32_t number = 0; number <= settings->more_roots.count; number++) {
        const variant written = root_of(settings, number);
        if (!add_written(work, entry, &written)) {
            return false;
        }
    }
    for (uint32_t i = first, end = work->roots->count; i < end; i++) {
        if (work->roots->items[i].settings->mirror && !add_twin(work, &work->roots->items[i])) {
            return false;
        }
    }
    return true;
}

static void mark_named_roots(const finder *work)
{
    for (uint32_t bone = 0; bone < work->rig->bone_count; bone++) {
        work->marks[bone] = (bone_marks){FLN_NONE, FLN_NONE};
    }
    for (uint32_t entry = 0; entry < work->recipe->settings.chains.count; entry++) {
        const chain_settings *settings = &work->recipe->settings.chains.items[entry];
        for (uint32_t number = 0; number <= settings->more_roots.count; number++) {
            const char *text = root_of(settings, number).root;
            const int32_t bone = is_bone_pattern(work->rig, text)
                                     ? FLN_NONE
                                     : rig_find(work->rig, text, &(fln_error){0});
            if (bone != FLN_NONE) {
                work->marks[bone].named_by = (int32_t)entry;
            }
        }
    }
}

bool chain_roots_find(const fln_rig *rig, const fln_recipe *recipe, arena *memory,
                      chain_root_list *roots, fln_error *error)
{
    SCRATCH_ARENA(scratch, memory->context);
    *roots = (chain_root_list){.items = arena_reserve(memory, rig->bone_count, sizeof(chain_root))};
    const finder work = {rig,
                         recipe,
                         roots,
                         ARENA_NEW(&scratch, bone_marks, rig->bone_count),
                         ARENA_NEW(&scratch, named_bone, rig->bone_count),
                         error != NULL,
                         error ? error : &(fln_error){0}};
    memory->failed |= scratch.failed;
    if (memory->failed) {
        return fail_memory(work.error);
    }
    mark_named_roots(&work);
    for (uint32_t entry = 0; entry < recipe->settings.chains.count; entry++) {
        if (!add_entry(&work, entry)) {
            return false;
        }
    }
    return true;
}
