#include "formats/common/clip_names.h"

#include "base/context.h"

#include <jansson.h>

/* `owners` has the index of the clip that owns each name. */
static void take_name(json_t *owners, const char *name, uint32_t index, arena *memory)
{
    if (name && !json_object_get(owners, name)) {
        memory->failed |= json_object_set_new(owners, name, json_integer(index)) != 0;
    }
}

/* `numbers` has the next number to try after each stem, so that many namesakes cost little. */
static const char *free_name(const json_t *owners, json_t *numbers, const char *stem, arena *memory)
{
    const json_t *next = json_object_get(numbers, stem);
    json_int_t number = next ? json_integer_value(next) : 2;
    const char *name = stem;
    while (name && json_object_get(owners, name)) {
        name = arena_format(memory, "%s %lld", stem, (long long)number++);
    }
    memory->failed |= json_object_set_new(numbers, stem, json_integer(number)) != 0;
    return name;
}

bool clip_names_make_unique(named_clip *clips, uint32_t count, arena *memory)
{
    json_auto_t *owners = json_object();
    json_auto_t *numbers = json_object();
    memory->failed |= !owners || !numbers;
    for (clip_kind kind = CLIP_ADDED; kind <= CLIP_KEPT; kind++) {
        for (uint32_t i = 0; i < count; i++) {
            take_name(owners, clips[i].kind == kind ? clips[i].name : NULL, i, memory);
        }
    }
    for (uint32_t i = 0; i < count && !memory->failed; i++) {
        const char *wanted = clips[i].name;
        const json_int_t owner = json_integer_value(json_object_get(owners, wanted));
        if (owner == i) {
            continue;
        }
        const bool is_replaced = clips[owner].kind == CLIP_ADDED && clips[i].kind != CLIP_ADDED;
        const char *stem = is_replaced ? arena_format(memory, "%s (original)", wanted) : wanted;
        clips[i].name = stem ? free_name(owners, numbers, stem, memory) : NULL;
        take_name(owners, clips[i].name, i, memory);
        if (!memory->failed) {
            context_warn(memory->context, "two clips are named \"%s\", so %s is written as \"%s\"",
                         wanted, is_replaced ? "the character's own" : "one", clips[i].name);
        }
    }
    return !memory->failed;
}
