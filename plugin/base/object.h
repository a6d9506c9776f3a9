/* The first member of everything that a host holds: a reference count and an arena. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

#include <stdatomic.h>

typedef struct object {
    fln_context *context;
    arena memory;
    atomic_uint references;
    struct object_hold *holds;
    void (*finish)(void *self); /* optional; frees what is neither in `memory` nor held */
} object;

/* A zeroed struct of `size` bytes whose first member is an object, with one reference. */
void *object_create(fln_context *context, size_t size, fln_error *error);

/* A new object of `size` bytes with the same members as `original`, which it holds. Its arena may
 * have failed. */
void *object_derive(const void *original, size_t size, fln_error *error);

/* Both accept NULL. They take const objects, since the reference count is not part of the value. */
void object_retain(const void *self);
void object_release(const void *self);

/* Keeps `other`, which may be NULL, alive as long as `self`. A failure sets `memory.failed`. */
void object_hold(void *self, const void *other);

/* Ends a constructor: returns `self`, or releases it and returns NULL if `succeeded` is false or
 * its arena failed. */
void *object_finish_creating(void *self, bool succeeded, fln_error *error);

struct fln_blob {
    object base;
    const char *data;
    size_t size;
};

fln_blob *blob_create(fln_context *context, const void *data, size_t size, fln_error *error);
