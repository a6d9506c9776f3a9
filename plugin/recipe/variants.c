#include "recipe/variants.h"

#include "recipe/chain_keys.h"

#include <string.h>

bool variant_takes(const char *key)
{
    return strcmp(key, "name") != 0 && strcmp(key, VARIANTS_KEY) != 0;
}

bool variant_joins(const char *key)
{
    for (size_t i = 0; i < chain_group.count; i++) {
        if (strcmp(chain_group.parameters[i].key, key) == 0) {
            return chain_group.parameters[i].list;
        }
    }
    return false;
}

json_t *variant_merged(const json_t *entry, const json_t *own)
{
    json_t *merged = json_object();
    int failed = json_object_update(merged, (json_t *)entry);
    json_object_del(merged, VARIANTS_KEY);
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach ((json_t *)own, key, value) {
        json_t *shared = json_object_get(entry, key);
        if (variant_joins(key) && json_is_array(value) && json_is_array(shared)) {
            /* Its own items come first, so that a message gives their true places. */
            json_t *both = json_array();
            failed |= json_array_extend(both, value) || json_array_extend(both, shared);
            failed |= json_object_set_new(merged, key, both);
        } else if (!json_is_null(value)) {
            failed |= json_object_set(merged, key, value);
        }
    }
    if (failed) {
        json_decref(merged);
        return NULL;
    }
    return merged;
}
