#include "geometry/key_set.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

key_set key_set_create(size_t most, arena *memory)
{
    size_t slots = 2;
    while (slots < 2 * most) {
        slots *= 2;
    }
    return (key_set){.slot_mask = slots - 1,
                     .slots = ARENA_NEW(memory, uint32_t, slots),
                     .keys = arena_reserve(memory, most, sizeof(set_key))};
}

/* Where the key is, or would go. */
static size_t slot_of(const key_set *set, set_key key)
{
    size_t slot = XXH3_64bits(&key, sizeof key) & set->slot_mask;
    while (set->slots[slot] && memcmp(&set->keys[set->slots[slot] - 1], &key, sizeof key) != 0) {
        slot = (slot + 1) & set->slot_mask;
    }
    return slot;
}

int32_t key_set_find(const key_set *set, set_key key)
{
    return (int32_t)set->slots[slot_of(set, key)] - 1;
}

uint32_t key_set_add(key_set *set, set_key key)
{
    const size_t slot = slot_of(set, key);
    if (!set->slots[slot]) {
        set->keys[set->count] = key;
        set->slots[slot] = ++set->count;
    }
    return set->slots[slot] - 1;
}

set_key grid_cell(float3 point, float size, int32_t tag)
{
    const float3 cells = min4(max4(point / size + 0.5F, splat4(-2e9F)), splat4(2e9F));
    return (set_key){
        {(int32_t)floorf(cells[0]), (int32_t)floorf(cells[1]), (int32_t)floorf(cells[2]), tag}};
}
