#include "formats/images/image.h"

#include "base/bounds.h"

#include <string.h>

/* stb's allocation macros take no argument for a context, so the call in progress leaves its
 * own here. It is NULL between calls. */
typedef struct decoder_memory {
    const fln_context *context;
    size_t largest_block; /* stops data that inflates far past the size that its header gives */
    bool failed;
} decoder_memory;

static _Thread_local decoder_memory *current_memory;

/* Zeroed, as stb leaves the rest of a cut-off JPEG unwritten. */
static void *decoder_allocate(size_t size)
{
    if (size > current_memory->largest_block) {
        return NULL;
    }
    void *block = memory_allocate(current_memory->context, size + 1, 1);
    current_memory->failed |= !block;
    return block ? memset(block, 0, size) : NULL;
}

static void decoder_free(void *block)
{
    memory_free(current_memory->context, block);
}

static void *decoder_resize(void *block, size_t old_size, size_t size)
{
    void *resized = decoder_allocate(size);
    if (resized && block) {
        memcpy(resized, block, old_size < size ? old_size : size);
        decoder_free(block);
    }
    return resized;
}

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_NO_FAILURE_STRINGS
#define STBI_NO_THREAD_LOCALS
#define STBI_ASSERT(condition) ((void)0)
#define STBI_MALLOC decoder_allocate
#define STBI_REALLOC_SIZED decoder_resize
#define STBI_FREE decoder_free
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb/stb_image.h>

enum { CHANNELS = 4, DECODER_SLACK = 1 << 20, DECODER_BYTES_PER_PIXEL = 24 };

static bool fail_decoding(const char *cause, fln_error *error)
{
    if (current_memory->failed) {
        return fail_memory(error);
    }
    return fail(error, FLN_ERROR_FORMAT, "%s; save it again as PNG or JPEG", cause);
}

static bool decode(arena *memory, const void *bytes, int size, image *decoded, fln_error *error)
{
    int width = 0;
    int height = 0;
    int channels = 0;
    if (!stbi_info_from_memory(bytes, size, &width, &height, &channels)) {
        return fail_decoding("not a PNG or JPEG image", error);
    }
    if (width < 1 || height < 1 || width > LIMIT_TEXTURE_SIDE || height > LIMIT_TEXTURE_SIDE) {
        return fail(error, FLN_ERROR_LIMIT, "the image is %dx%d; scale it to at most %d a side",
                    width, height, LIMIT_TEXTURE_SIDE);
    }
    current_memory->largest_block +=
        ((size_t)width + 32) * ((size_t)height + 32) * DECODER_BYTES_PER_PIXEL + 2 * (size_t)size;
    uint8_t *pixels = stbi_load_from_memory(bytes, size, &width, &height, &channels, CHANNELS);
    if (!pixels) {
        return fail_decoding("the image is damaged or cut off", error);
    }
    *decoded = (image){(uint32_t)width, (uint32_t)height,
                       arena_copy(memory, pixels, (size_t)width * (size_t)height, CHANNELS)};
    stbi_image_free(pixels);
    return decoded->pixels || fail_memory(error);
}

bool image_decode(arena *memory, const void *bytes, size_t size, image *decoded, fln_error *error)
{
    if (size > LIMIT_TEXTURE_FILE_BYTES) {
        return fail(error, FLN_ERROR_LIMIT, "the image is over %llu MiB; scale it down",
                    LIMIT_TEXTURE_FILE_BYTES >> 20);
    }
    decoder_memory own = {memory->context, DECODER_SLACK, false};
    current_memory = &own;
    const bool succeeded = decode(memory, bytes, (int)size, decoded, error);
    current_memory = NULL;
    return succeeded;
}
