/* Changing bytes mostly breaks the syntax of a text. These changes keep it, to reach what lies
 * behind the reader. */
#include "fuzz.h"

#include <jansson.h>

#include <ctype.h>
#include <string.h>

enum { MOST_PLACES = 4096 };

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t capacity);

static const char *const odd_numbers[] = {
    "0",     "1",     "2",    "3",      "-1",         "4",          "7",
    "255",   "65536", "0.5",  "-0.0",   "2147483647", "4294967295", "9223372036854775807",
    "1e-30", "1e-9",  "1e6",  "-1e6",   "1e19",       "3e38",       "-9223372036854775807",
    "1e300", "180",   "1000", "1e-300", "5121",       "5122",       "46186158000"};
static const char *const odd_values[] = {"null", "true", "[]", "{}", "\"\"", "\"*\"", "\"#0\""};

#define ANY_OF(array, seed) (array)[(size_t)rand_r(seed) % COUNT_OF(array)]

/* A member of an object, or with no key an item of an array. */
typedef struct place {
    json_t *owner;
    const char *key;
    size_t index;
    json_t *value;
} place;

static size_t list_places(json_t *root, place places[MOST_PLACES])
{
    size_t count = 1;
    places[0] = (place){.value = root};
    for (size_t next = 0; next < count; next++) {
        json_t *owner = places[next].value;
        for (size_t i = 0; i < json_array_size(owner) && count < MOST_PLACES; i++) {
            places[count++] = (place){owner, NULL, i, json_array_get(owner, i)};
        }
        for (void *at = json_object_iter(owner); at && count < MOST_PLACES;
             at = json_object_iter_next(owner, at)) {
            places[count++] =
                (place){owner, json_object_iter_key(at), 0, json_object_iter_value(at)};
        }
    }
    return count;
}

static void replace(const place *changed, json_t *value)
{
    if (changed->key) {
        json_object_set_new(changed->owner, changed->key, value);
    } else {
        json_array_set_new(changed->owner, changed->index, value);
    }
}

static void change_place(const place *changed, const place *donor, unsigned *seed)
{
    switch (rand_r(seed) % 4) {
    case 0:
        replace(changed, json_loads(ANY_OF(odd_values, seed), JSON_DECODE_ANY, NULL));
        break;
    case 1:
        replace(changed, json_deep_copy(donor->value));
        break;
    case 2:
        json_array_append_new(changed->owner, json_deep_copy(changed->value));
        json_object_set_new(changed->owner, donor->key, json_deep_copy(donor->value));
        break;
    default:
        json_array_remove(changed->owner, changed->index);
        json_object_del(changed->owner, changed->key);
    }
}

static size_t change_json(char *text, size_t size, size_t capacity, unsigned *seed)
{
    static place places[MOST_PLACES];
    json_t *root = json_loadb(text, size, 0, NULL);
    const size_t count = list_places(root, places) - 1;
    char *changed = NULL;
    if (count > 0) {
        const place *donor = &places[1 + (size_t)rand_r(seed) % count];
        change_place(&places[1 + (size_t)rand_r(seed) % count], donor, seed);
        changed = json_dumps(root, JSON_COMPACT);
    }
    size = changed && strlen(changed) <= capacity ? strlen(changed) : 0;
    memcpy(text, changed ? changed : "", size);
    free(changed);
    json_decref(root);
    return size;
}

static bool starts_number(const char *at)
{
    return at[-1] && strchr(":,[ ", at[-1]) && (isdigit((unsigned char)*at) || *at == '-');
}

static size_t change_number(char *text, size_t size, size_t capacity, unsigned *seed)
{
    size_t start = 1 + (size_t)rand_r(seed) % (size + 1);
    while (start < size && !starts_number(text + start)) {
        start++;
    }
    size_t end = start;
    while (end < size && text[end] && strchr("0123456789+-.e", text[end])) {
        end++;
    }
    const char *number = ANY_OF(odd_numbers, seed);
    const size_t length = strlen(number);
    if (start >= size || size - (end - start) + length > capacity) {
        return 0;
    }
    memmove(text + start + length, text + end, size - end);
    for (size_t i = 0; i < length; i++) {
        text[start + i] = number[i];
    }
    return size - (end - start) + length;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed)
{
    const int kind = rand_r(&seed) % 3;
    const size_t changed = kind == 0   ? change_json((char *)bytes, size, capacity, &seed)
                           : kind == 1 ? change_number((char *)bytes, size, capacity, &seed)
                                       : 0;
    return changed ? changed : LLVMFuzzerMutate(bytes, size, capacity);
}
