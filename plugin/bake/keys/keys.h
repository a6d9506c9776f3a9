/* The keys of the simulated bones during a bake: a row of bone-local transforms for each time. */
#pragma once

#include "base/buffer.h"
#include "jiggle/chains/chains.h"
#include "model/timeline/frame_grid.h"

typedef struct key_table {
    const chain_set *chains; /* the bones that it writes are the columns */
    uint32_t count;
    buffer times;
    buffer rows;
    /* For each column, a bit for each channel that needs a track although the solver does not write
     * it. May be NULL. */
    uint8_t *added_channels;
} key_table;

/* A table that is freed when its scope ends. */
#define SCRATCH_KEYS(name, owner, chains_)                                                         \
    __attribute__((cleanup(keys_free))) key_table name = {                                         \
        .chains = (chains_), .times = {.context = (owner)}, .rows = {.context = (owner)}}

void keys_free(key_table *keys);
bool keys_failed(const key_table *keys);
bool keys_reserve(key_table *keys, uint32_t count);
void keys_append(key_table *keys, double time, const fln_transform *row);

static inline double keys_time(const key_table *keys, uint32_t key)
{
    return ((const double *)(const void *)keys->times.data)[key];
}

static inline fln_transform *keys_row(const key_table *keys, uint32_t key)
{
    return (fln_transform *)(void *)keys->rows.data + (size_t)key * keys->chains->written.count;
}

/* A clip like `source` with only the simulated tracks. `kept` has a flag for each key of each
 * column, one column after another; NULL keeps them all. */
fln_clip *keys_to_clip(const key_table *keys, const bool *kept, const fln_clip *source, double fps,
                       fln_error *error);
