#include "formats/images/png_write.h"

enum { MAX_BLOCK = 65535, ADLER_MODULUS = 65521, CHUNK_LENGTH_SIZE = 4 };

static void append_word(buffer *file, uint32_t word)
{
    const uint8_t bytes[] = {word >> 24, word >> 16 & 255, word >> 8 & 255, word & 255};
    buffer_append(file, bytes, sizeof bytes);
}

static void append_chunk(buffer *file, const char *type, const buffer *contents)
{
    const size_t start = file->size + CHUNK_LENGTH_SIZE;
    append_word(file, (uint32_t)contents->size);
    buffer_text(file, type);
    buffer_append(file, contents->data, contents->size);
    file->failed |= contents->failed;
    uint32_t crc = UINT32_MAX;
    for (size_t i = start; !file->failed && i < file->size; i++) {
        crc ^= (uint8_t)file->data[i];
        for (int bit = 0; bit < 8; bit++) {
            crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320 : 0);
        }
    }
    append_word(file, ~crc);
}

static void append_stored_stream(buffer *stream, const buffer *plain)
{
    buffer_text(stream, "\x78\x01");
    for (size_t done = 0; done < plain->size; done += MAX_BLOCK) {
        const size_t size = plain->size - done < MAX_BLOCK ? plain->size - done : MAX_BLOCK;
        const uint8_t header[] = {done + size == plain->size, size & 255, size >> 8, ~size & 255,
                                  ~size >> 8 & 255};
        buffer_append(stream, header, sizeof header);
        buffer_append(stream, plain->data + done, size);
    }
    uint32_t sum = 1;
    uint32_t sum_of_sums = 0;
    for (size_t i = 0; i < plain->size; i++) {
        sum = (sum + (uint8_t)plain->data[i]) % ADLER_MODULUS;
        sum_of_sums = (sum_of_sums + sum) % ADLER_MODULUS;
    }
    append_word(stream, sum_of_sums << 16 | sum);
    stream->failed |= plain->failed;
}

void png_write(buffer *file, const image *picture)
{
    static const uint8_t plain_rgba[] = {8, 6, 0, 0, 0};
    static const uint8_t no_filter = 0;
    const size_t row_size = 4 * (size_t)picture->width;
    SCRATCH_BUFFER(header, file->context);
    SCRATCH_BUFFER(rows, file->context);
    SCRATCH_BUFFER(stream, file->context);
    append_word(&header, picture->width);
    append_word(&header, picture->height);
    buffer_append(&header, plain_rgba, sizeof plain_rgba);
    for (size_t row = 0; row < picture->height; row++) {
        buffer_append(&rows, &no_filter, 1);
        buffer_append(&rows, picture->pixels + row * row_size, row_size);
    }
    append_stored_stream(&stream, &rows);
    buffer_text(file, "\x89PNG\r\n\x1A\n");
    append_chunk(file, "IHDR", &header);
    append_chunk(file, "IDAT", &stream);
    append_chunk(file, "IEND", &(buffer){0});
}
