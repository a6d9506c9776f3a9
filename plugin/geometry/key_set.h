/* A hash set that numbers keys of four integers, such as the cells of a grid, as they first come.
 */
#pragma once

#include "geometry/float3.h"

typedef struct set_key {
    int32_t parts[4];
} set_key;

typedef struct key_set {
    uint32_t count;
    size_t slot_mask;
    uint32_t *slots; /* a key's number plus 1, or 0 */
    set_key *keys;
} key_set;

/* With room for `most` keys. A failure sets `memory->failed`. */
key_set key_set_create(size_t most, arena *memory);

/* The key's number, which for a new key is the count before the call. */
uint32_t key_set_add(key_set *set, set_key key);

/* The key's number, or FLN_NONE. */
int32_t key_set_find(const key_set *set, set_key key);

/* The cell of a grid that holds a point. Points with different tags share none. */
set_key grid_cell(float3 point, float size, int32_t tag);
