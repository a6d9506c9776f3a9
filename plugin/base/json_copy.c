/* jansson's own shallow copy, and its json_object_update_missing, leave a member out in silence if
 * memory runs out. */
#include "base/json.h"

json_t *json_shallow_copy(const json_t *container)
{
    json_t *given = (json_t *)container;
    if (!json_is_object(given) && !json_is_array(given)) {
        return json_deep_copy(given);
    }
    json_t *copy = json_is_object(given) ? json_object() : json_array();
    if ((json_is_object(given) ? json_object_update(copy, given)
                               : json_array_extend(copy, given)) != 0) {
        json_decref(copy);
        return NULL;
    }
    return copy;
}

int json_add_missing(json_t *target, const json_t *others)
{
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach ((json_t *)others, key, value) {
        if (!json_object_get(target, key) && json_object_set_nocheck(target, key, value) != 0) {
            return -1;
        }
    }
    return json_is_object(target) && json_is_object(others) ? 0 : -1;
}
