#include "cli/digest.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

uint64_t digest_of_name(const char *name)
{
    return XXH3_64bits(name, strlen(name));
}

static int add_text(const char *text, size_t size, void *state)
{
    return XXH3_128bits_update(state, text, size) == XXH_OK ? 0 : -1;
}

digest digest_of_json(const json_t *value)
{
    digest result = {""};
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_128bits_reset(&state);
    if (json_dump_callback(value, add_text, &state, JSON_COMPACT | JSON_SORT_KEYS) == 0) {
        const XXH128_hash_t hash = XXH3_128bits_digest(&state);
        snprintf(result.text, sizeof result.text, "%016" PRIx64 "%016" PRIx64, hash.high64,
                 hash.low64);
    }
    return result;
}
