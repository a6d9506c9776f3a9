#include "render/scene/work_buffer.h"

#include <string.h>

enum { SPARE_BYTES = 2 * MEMORY_ALIGNMENT };

void *work_buffer_reserve(const fln_context *context, work_buffer *kept, size_t count, size_t size)
{
    if (count > SIZE_MAX / 2 / size) {
        return NULL;
    }
    const size_t needed = count * size + SPARE_BYTES;
    if (needed > kept->size) {
        /* What has grown once, such as a count of particles, is likely to grow again. */
        const size_t granted = kept->data ? needed + needed / 2 : needed;
        work_buffer_free(context, kept);
        kept->data = memory_allocate(context, granted, 1);
        if (kept->data) {
            kept->size = granted;
            memset(kept->data, 0, granted);
        }
    }
    return kept->data;
}

void work_buffer_free(const fln_context *context, work_buffer *kept)
{
    memory_free(context, kept->data);
    *kept = (work_buffer){0};
}
