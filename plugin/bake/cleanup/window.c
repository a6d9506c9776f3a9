#include "bake/cleanup/window.h"

#include <string.h>

window *window_create(const mass_matrix *mass, uint32_t capacity, arena *memory)
{
    const joint_set *set = mass->set;
    window *made = ARENA_NEW(memory, window, 1);
    if (!made) {
        return NULL;
    }
    made->set = set;
    made->mass = mass;
    made->corrections = ARENA_NEW(memory, spatial, (size_t)capacity * set->count);
    made->steps = ARENA_NEW(memory, spatial, (size_t)capacity * set->count);
    made->is_free = ARENA_NEW(memory, bool, (size_t)capacity * set->worn->part_count);
    made->looks = ARENA_NEW(memory, look, capacity * LOOKS_PER_KNOT);
    for (uint32_t index = 0; !memory->failed && index < capacity * LOOKS_PER_KNOT; index++) {
        made->looks[index] = look_create(set, memory);
    }
    return memory->failed ? NULL : made;
}

void window_forget(window *solved)
{
    memset(solved->steps, 0, (size_t)solved->size * solved->set->count * sizeof *solved->steps);
    for (uint32_t index = 0; index < solved->size * LOOKS_PER_KNOT; index++) {
        look_forget(&solved->looks[index], solved->set);
    }
}
