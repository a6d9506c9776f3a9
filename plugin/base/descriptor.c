#include "base/descriptor.h"

#include <string.h>

/* No struct will grow this large, so a larger `size` is uninitialised. */
enum { MAX_DESCRIPTOR_SIZE = 4096 };

static bool read_size(const void *given, size_t own_size, size_t first_size, const char *name,
                      uint32_t *size, fln_error *error)
{
    if (!given) {
        return fail(error, FLN_ERROR_ARGUMENT, "the %s is NULL", name);
    }
    memcpy(size, given, sizeof *size);
    /* No release had a size that ends in the middle of a later pointer. */
    const bool cuts_field =
        *size > first_size && *size < own_size && (own_size - *size) % sizeof(void *) != 0;
    if (*size < first_size || *size > MAX_DESCRIPTOR_SIZE || cuts_field) {
        return fail(error, FLN_ERROR_ARGUMENT, "%s.size is %u; set it to sizeof(%s)", name, *size,
                    name);
    }
    return true;
}

bool descriptor_read(void *own, size_t own_size, size_t first_size, const void *given, size_t index,
                     const char *name, fln_error *error)
{
    uint32_t size = 0;
    if (!read_size(given, own_size, first_size, name, &size, error)) {
        return false;
    }
    const char *item = (const char *)given + index * size;
    for (size_t i = own_size; i < size; i++) {
        if (item[i] != 0) {
            return fail(error, FLN_ERROR_UNSUPPORTED,
                        "the %s sets a field that this version of Flounce lacks", name);
        }
    }
    const size_t shared = size < own_size ? size : own_size;
    memcpy(own, item, shared);
    memset((char *)own + shared, 0, own_size - shared);
    size = (uint32_t)own_size;
    memcpy(own, &size, sizeof size);
    return true;
}

bool descriptor_write(void *given, const void *own, size_t own_size, size_t first_size,
                      const char *name, fln_error *error)
{
    uint32_t size = 0;
    if (!read_size(given, own_size, first_size, name, &size, error)) {
        return false;
    }
    memset(given, 0, size);
    memcpy(given, own, size < own_size ? size : own_size);
    memcpy(given, &size, sizeof size);
    return true;
}
