#include "formats/gltf/pack.h"

#include <stdlib.h>

enum { ALIGNMENT = 4 };

/* The bytes that a view, or its meshopt extension, names. */
typedef struct range {
    json_t *owner;
    int32_t view;
    uint32_t buffer;
    uint64_t offset;
    uint64_t length;
} range;

typedef struct packer {
    gltf_builder *builder;
    uint32_t buffer_count; /* of the base; as an index, it stands for the added data */
    int32_t *places;       /* for each of those, its new index: 0 if it is taken in */
    range *ranges;
    size_t range_count;
} packer;

static bool stays_apart(const packer *work, int32_t index, bool keeps_links)
{
    const gltf_document *base = work->builder->base;
    const char *uri = gltf_text(gltf_item(base, "buffers", index), "uri");
    return !gltf_buffer_has_data(base, index) ||
           (keeps_links && index > 0 && uri[0] && !uri_is_data(uri));
}

/* The new first buffer keeps the name and extras of the old one. */
static json_t *list_buffers(const packer *work, bool keeps_links)
{
    json_t *buffers = json_pack("[{}]");
    for (int32_t i = 0; (uint32_t)i < work->buffer_count; i++) {
        json_t *entry = gltf_item(work->builder->base, "buffers", i);
        if (stays_apart(work, i, keeps_links)) {
            work->places[i] = (int32_t)json_array_size(buffers);
            work->builder->failed |= json_array_append(buffers, entry) != 0;
        } else if (i == 0 && !gltf_meshopt_extension(entry)) {
            work->builder->failed |= json_array_set_new(buffers, 0, json_deep_copy(entry)) != 0;
        }
    }
    return buffers;
}

static bool add_range(packer *work, json_t *owner, int32_t view, fln_error *error)
{
    const range named = {owner, view, (uint32_t)gltf_link(owner, "buffer"),
                         gltf_size(json_object_get(owner, "byteOffset"), 0),
                         gltf_size(json_object_get(owner, "byteLength"), GLTF_BAD_SIZE)};
    if (named.buffer > work->buffer_count) {
        return fail(error, FLN_ERROR_FORMAT,
                    "the file is damaged: buffer view %d names no buffer; export it again", view);
    }
    const int32_t place = work->places[named.buffer];
    if (place == 0) {
        work->ranges[work->range_count++] = named;
    }
    if ((uint32_t)place != named.buffer) {
        gltf_set(work->builder, owner, "buffer", json_integer(place));
    }
    return true;
}

static bool list_ranges(packer *work, json_t *views, fln_error *error)
{
    for (int32_t i = 0; (size_t)i < json_array_size(views); i++) {
        json_t *view = json_array_get(views, (size_t)i);
        json_t *compressed = gltf_meshopt_extension(view);
        if (!add_range(work, view, i, error) ||
            (compressed && !add_range(work, compressed, i, error))) {
            return false;
        }
    }
    return true;
}

static int compare_ranges(const void *a, const void *b)
{
    const range *first = a;
    const range *second = b;
    if (first->buffer != second->buffer) {
        return first->buffer < second->buffer ? -1 : 1;
    }
    return (first->offset > second->offset) - (first->offset < second->offset);
}

static bool read_buffer_of(const packer *work, const range *wanted, gltf_bytes *whole,
                           fln_error *error)
{
    gltf_builder *builder = work->builder;
    *whole = (gltf_bytes){builder->added.data, builder->added.size};
    if (wanted->buffer < work->buffer_count &&
        !gltf_read_buffer(builder->base, (int32_t)wanted->buffer, whole, error)) {
        return false;
    }
    return wanted->offset + wanted->length <= whole->size ||
           fail(error, FLN_ERROR_FORMAT,
                "the file is damaged: buffer view %d does not fit in its buffer; export it again",
                wanted->view);
}

/* Ranges that overlap still share their bytes, and each keeps its alignment. */
static bool copy_ranges(const packer *work, buffer *packed, fln_error *error)
{
    uint64_t copied_to = 0; /* in the buffer of the last range */
    for (const range *next = work->ranges; next < work->ranges + work->range_count; next++) {
        gltf_bytes whole;
        if (!read_buffer_of(work, next, &whole, error)) {
            return false;
        }
        if (next == work->ranges || next->buffer != next[-1].buffer || next->offset > copied_to) {
            buffer_append(packed, "\0\0\0", (next->offset - packed->size) % ALIGNMENT);
            copied_to = next->offset;
        }
        const uint64_t offset = packed->size - (copied_to - next->offset);
        if (next->offset + next->length > copied_to) {
            buffer_append(packed, whole.data + copied_to, next->offset + next->length - copied_to);
            copied_to = next->offset + next->length;
        }
        if (offset != next->offset) {
            gltf_set(work->builder, next->owner, "byteOffset", json_integer((json_int_t)offset));
        }
    }
    buffer_pad(packed, ALIGNMENT, 0);
    return !packed->failed || fail_memory(error);
}

bool gltf_pack_buffers(gltf_builder *builder, bool keeps_links, fln_error *error)
{
    SCRATCH_ARENA(scratch, builder->context);
    SCRATCH_BUFFER(packed, builder->context);
    json_t *views = json_object_get(builder->root, "bufferViews");
    const uint32_t count = (uint32_t)gltf_count(builder->base, "buffers");
    packer work = {builder, count, ARENA_NEW(&scratch, int32_t, (size_t)count + 1),
                   ARENA_NEW(&scratch, range, 2 * json_array_size(views))};
    if (scratch.failed || builder->failed || builder->added.failed) {
        return fail_memory(error);
    }
    json_auto_t *buffers = list_buffers(&work, keeps_links);
    if (!list_ranges(&work, views, error)) {
        return false;
    }
    qsort(work.ranges, work.range_count, sizeof *work.ranges, compare_ranges);
    buffer_reserve(&packed, builder->base->binary.size + builder->added.size);
    if (!copy_ranges(&work, &packed, error)) {
        return false;
    }
    /* A buffer may not be empty. */
    if (packed.size == 0 && json_array_size(buffers) > 1) {
        buffer_append(&packed, "\0\0\0", ALIGNMENT);
    }
    if (packed.size > 0) {
        gltf_set(builder, builder->root, "buffers", json_incref(buffers));
    } else {
        json_object_del(builder->root, "buffers");
    }
    const buffer added = builder->added;
    builder->added = packed;
    packed = added;
    return true;
}
