/* Copies the ABI's size-prefixed structs in and out, for hosts built with older or newer
 * headers. */
#pragma once

#include "base/error.h"

/* Copies item `index` of the host's array `given`. Fields that the host lacks become zero; fields
 * that we lack must be zero. `first_size` is the struct's size in the release that added it. */
bool descriptor_read(void *own, size_t own_size, size_t first_size, const void *given, size_t index,
                     const char *name, fln_error *error);

/* Fills as much of the host's struct as it has, and keeps its `size`. */
bool descriptor_write(void *given, const void *own, size_t own_size, size_t first_size,
                      const char *name, fln_error *error);

/* For structs that have never grown. */
#define DESCRIPTOR_READ(type, own, given, index, error)                                            \
    descriptor_read(own, sizeof(type), sizeof(type), given, index, #type, error)
#define DESCRIPTOR_WRITE(type, given, own, error)                                                  \
    descriptor_write(given, own, sizeof(type), sizeof(type), #type, error)
