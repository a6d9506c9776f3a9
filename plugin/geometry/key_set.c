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

uint32_t key_set_add(key_set *set, set_key key)
{
    size_t slot = XXH3_64bits(&key, sizeof key) & set->slot_mask;
    while (set->slots[slot] && memcmp(&set->keys[set->slots[slot] - 1], &key, sizeof key) != 0) {
        slot = (slot + 1) & set->slot_mask;
    }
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
