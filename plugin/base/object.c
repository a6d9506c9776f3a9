#include "base/object.h"

#include "base/context.h"

#include <string.h>

typedef struct object_hold {
    const void *held;
    struct object_hold *next;
} hold;

void *object_create(fln_context *context, size_t size, fln_error *error)
{
    object *self = memory_allocate(context, 1, size);
    if (!self) {
        fail_memory(error);
        return NULL;
    }
    memset(self, 0, size);
    self->context = context_retain(context);
    self->memory.context = context;
    atomic_init(&self->references, 1);
    return self;
}

void *object_derive(const void *original, size_t size, fln_error *error)
{
    const object *model = original;
    object *self = object_create(model->context, size, error);
    if (!self) {
        return NULL;
    }
    memcpy(self + 1, model + 1, size - sizeof *self);
    object_hold(self, original);
    return object_finish_creating(self, true, error);
}

void object_retain(const void *self)
{
    if (self) {
        atomic_fetch_add(&((object *)self)->references, 1);
    }
}

void object_release(const void *self)
{
    object *base = (object *)self;
    if (!base || atomic_fetch_sub(&base->references, 1) != 1) {
        return;
    }
    if (base->finish) {
        base->finish(base);
    }
    for (const hold *link = base->holds; link; link = link->next) {
        object_release(link->held);
    }
    fln_context *context = base->context;
    arena_free(&base->memory);
    memory_free(context, base);
    context_release(context);
}

void object_hold(void *self, const void *other)
{
    object *base = self;
    hold *link = other ? ARENA_NEW(&base->memory, hold, 1) : NULL;
    if (link) {
        object_retain(other);
        *link = (hold){other, base->holds};
        base->holds = link;
    }
}

void *object_finish_creating(void *self, bool succeeded, fln_error *error)
{
    const object *base = self;
    if (base->memory.failed) {
        succeeded = fail_memory(error);
    }
    if (!succeeded) {
        object_release(self);
        return NULL;
    }
    return self;
}

fln_blob *blob_create(fln_context *context, const void *data, size_t size, fln_error *error)
{
    fln_blob *blob = object_create(context, sizeof *blob, error);
    if (!blob) {
        return NULL;
    }
    char *copy = ARENA_NEW(&blob->base.memory, char, size + 1);
    if (copy && size) {
        memcpy(copy, data, size);
    }
    blob->data = copy;
    blob->size = size;
    return object_finish_creating(blob, true, error);
}
