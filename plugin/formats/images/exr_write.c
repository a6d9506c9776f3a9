/* A scan-line file with ZIP compression: a header, a table of offsets, and blocks of 16 rows. */
#include "formats/images/exr_write.h"

#include <math.h>
#include <string.h>
#include <zlib.h>

enum { CHANNELS = 4, BLOCK_ROWS = 16, ZLIB_LEVEL = 4 };
enum { TYPE_HALF = 1, TYPE_FLOAT = 2, COMPRESSION_ZIP = 3 };

#define LARGEST_HALF 65504.0F

typedef struct exr_file {
    const picture_rows *picture;
    output_file *output;
    uint64_t size;
    /* Room for one row, and for one block at each stage. */
    float *pixels;
    uint8_t *plain;
    uint8_t *filtered;
    uint8_t *packed;
} exr_file;

static void put(exr_file *file, const void *bytes, size_t size)
{
    output_write(file->output, bytes, size);
    file->size += size;
}

static void put_attribute(exr_file *file, const char *name, const char *type, const void *value,
                          uint32_t size)
{
    put(file, name, strlen(name) + 1);
    put(file, type, strlen(type) + 1);
    put(file, &size, sizeof size);
    put(file, value, size);
}

static void put_header(exr_file *file)
{
    /* A name, a type, four bytes that are not used, and the sampling along X and Y. */
    enum { CHANNEL_BYTES = 18 };
    char channels[CHANNELS * CHANNEL_BYTES + 1] = {0};
    const int32_t format[] = {file->picture->bits == 16 ? TYPE_HALF : TYPE_FLOAT, 0, 1, 1};
    for (size_t i = 0; i < CHANNELS; i++) {
        channels[i * CHANNEL_BYTES] = "ABGR"[i];
        memcpy(&channels[i * CHANNEL_BYTES + 2], format, sizeof format);
    }
    const uint32_t window[] = {0, 0, file->picture->width - 1, file->picture->height - 1};
    put(file, "\x76\x2F\x31\1\2\0\0\0", 8);
    put_attribute(file, "channels", "chlist", channels, sizeof channels);
    put_attribute(file, "compression", "compression", &(uint8_t){COMPRESSION_ZIP}, 1);
    put_attribute(file, "dataWindow", "box2i", window, sizeof window);
    put_attribute(file, "displayWindow", "box2i", window, sizeof window);
    put_attribute(file, "lineOrder", "lineOrder", &(uint8_t){0}, 1);
    put_attribute(file, "pixelAspectRatio", "float", &(float){1}, sizeof(float));
    put_attribute(file, "screenWindowCenter", "v2f", (float[2]){0}, sizeof(float[2]));
    put_attribute(file, "screenWindowWidth", "float", &(float){1}, sizeof(float));
    put(file, "", 1);
}

/* The nearest half float. Those below 2^-14 are whole multiples of 2^-24. */
static uint16_t half_of(float value)
{
    const float size = fminf(fabsf(value), LARGEST_HALF);
    uint32_t bits = 0;
    memcpy(&bits, &size, sizeof bits);
    const uint32_t half = size < 0x1p-14F ? (uint32_t)lrintf(size * 0x1p24F)
                                          : (bits + (1U << 12) - ((127U - 15) << 23)) >> 13;
    return (uint16_t)(value < 0 ? half | 0x8000 : half);
}

/* A row holds each channel in turn, in the order of their names. Returns where it ends. */
static uint8_t *store_row(const exr_file *file, uint8_t *target)
{
    const size_t width = file->picture->width;
    const size_t size = file->picture->bits / 8;
    for (size_t channel = CHANNELS; channel-- > 0;) {
        for (size_t x = 0; x < width; x++, target += size) {
            const float value = file->pixels[x * CHANNELS + channel];
            if (size == sizeof value) {
                memcpy(target, &value, sizeof value);
            } else {
                memcpy(target, &(uint16_t){half_of(value)}, sizeof(uint16_t));
            }
        }
    }
    return target;
}

/* The even bytes and then the odd ones, each as its difference from the one before. */
static void filter(const uint8_t *plain, size_t size, uint8_t *filtered)
{
    uint8_t last = 128;
    for (size_t parity = 0; parity < 2; parity++) {
        for (size_t i = parity; i < size; i += 2) {
            *filtered++ = (uint8_t)(plain[i] - last + 128);
            last = plain[i];
        }
    }
}

/* False if zlib has no memory. */
static bool put_block(exr_file *file, uint32_t top)
{
    const picture_rows *picture = file->picture;
    uint8_t *end = file->plain;
    for (uint32_t row = top; row < top + BLOCK_ROWS && row < picture->height; row++) {
        picture->fill(picture->user, row, file->pixels);
        end = store_row(file, end);
    }
    const uLong size = (uLong)(end - file->plain);
    filter(file->plain, size, file->filtered);
    /* A block that does not shrink is stored plain. */
    uLongf packed_size = size - 1;
    const int status = compress2(file->packed, &packed_size, file->filtered, size, ZLIB_LEVEL);
    const uint32_t head[] = {top, (uint32_t)(status == Z_OK ? packed_size : size)};
    put(file, head, sizeof head);
    put(file, status == Z_OK ? file->packed : file->plain, head[1]);
    return status != Z_MEM_ERROR;
}

output_file *exr_write(const fln_context *context, const char *path, const picture_rows *picture,
                       fln_error *error)
{
    SCRATCH_ARENA(scratch, context);
    const size_t block_count = (picture->height + BLOCK_ROWS - 1) / BLOCK_ROWS;
    const size_t row_size = (size_t)picture->width * CHANNELS * picture->bits / 8;
    uint64_t *offsets = ARENA_NEW(&scratch, uint64_t, block_count);
    exr_file file = {.picture = picture,
                     .pixels = arena_reserve(&scratch, picture->width, sizeof(float[CHANNELS])),
                     .plain = arena_reserve(&scratch, BLOCK_ROWS, row_size),
                     .filtered = arena_reserve(&scratch, BLOCK_ROWS, row_size),
                     .packed = arena_reserve(&scratch, BLOCK_ROWS, row_size)};
    file.output = !scratch.failed || fail_memory(error) ? output_open(context, path, error) : NULL;
    if (!file.output) {
        return NULL;
    }
    put_header(&file);
    const uint64_t table = file.size;
    put(&file, offsets, block_count * sizeof *offsets);
    for (uint32_t block = 0; block < block_count && !output_failed(file.output); block++) {
        offsets[block] = file.size;
        if (!put_block(&file, block * BLOCK_ROWS)) {
            output_abandon(file.output);
            fail_memory(error);
            return NULL;
        }
    }
    output_patch(file.output, table, offsets, block_count * sizeof *offsets);
    return file.output;
}
