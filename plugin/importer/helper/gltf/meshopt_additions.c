#include "importer/helper/gltf/meshopt_additions.h"

#include <math.h>
#include <string.h>

enum { GROUP_SIZE = 16, BLOCK_BYTES = 8192, MOST_BLOCK_ELEMENTS = 256, SHORTEST_TAIL = 24 };
enum { CONTROL_ZERO = 2, CONTROL_LITERAL = 3 };
enum { DELTA_BYTES, DELTA_HALVES, DELTA_XOR };

typedef struct byte_reader {
    const uint8_t *next;
    size_t left;
} byte_reader;

static const uint8_t *take(byte_reader *input, size_t size)
{
    if (size > input->left) {
        return NULL;
    }
    input->left -= size;
    input->next += size;
    return input->next - size;
}

static unsigned two_bits_at(const uint8_t *bytes, size_t index)
{
    return bytes[index / 4] >> (index % 4 * 2) & 3;
}

/* A field of all ones stands for a whole byte, which follows the fields. */
static bool read_group(byte_reader *input, unsigned bits, uint8_t deltas[GROUP_SIZE])
{
    const uint8_t *fields = take(input, GROUP_SIZE * bits / 8);
    const unsigned ones = (1U << bits) - 1;
    memset(deltas, 0, GROUP_SIZE);
    for (unsigned i = 0; fields && bits > 0 && i < GROUP_SIZE; i++) {
        const unsigned shift = bits == 1 ? i % 8 : 8 - bits - i * bits % 8;
        deltas[i] = (uint8_t)(fields[i * bits / 8] >> shift & ones);
        if (bits < 8 && deltas[i] == ones) {
            const uint8_t *whole = take(input, 1);
            if (!whole) {
                return false;
            }
            deltas[i] = *whole;
        }
    }
    return fields != NULL;
}

/* The deltas of one byte of each element in a block. */
static bool read_column(byte_reader *input, unsigned control, size_t count, uint8_t *deltas)
{
    static const unsigned widths[] = {0, 1, 2, 4, 8};
    if (control == CONTROL_ZERO) {
        memset(deltas, 0, count);
        return true;
    }
    const size_t groups = (count + GROUP_SIZE - 1) / GROUP_SIZE;
    const uint8_t *head = take(input, control == CONTROL_LITERAL ? count : (groups + 3) / 4);
    if (head && control == CONTROL_LITERAL) {
        memcpy(deltas, head, count);
        return true;
    }
    bool is_whole = head != NULL;
    for (size_t group = 0; is_whole && group < groups; group++) {
        is_whole = read_group(input, widths[control + two_bits_at(head, group)],
                              deltas + group * GROUP_SIZE);
    }
    return is_whole;
}

/* `mode` is that of the channel, which is four bytes of an element. */
static uint32_t apply_delta(uint32_t previous, uint32_t delta, uint8_t mode)
{
    if ((mode & 15) == DELTA_XOR) {
        const unsigned turn = mode >> 4;
        return previous ^ (delta >> turn | delta << ((32 - turn) & 31));
    }
    const unsigned bits = mode == DELTA_HALVES ? 16 : 8;
    const uint32_t mask = (1U << bits) - 1;
    uint32_t result = 0;
    for (unsigned shift = 0; shift < 32; shift += bits) {
        const uint32_t zigzag = delta >> shift & mask;
        const uint32_t step = zigzag & 1 ? ~(zigzag >> 1) : zigzag >> 1;
        result |= (((previous >> shift) + step) & mask) << shift;
    }
    return result;
}

/* `previous` is the element before the block. */
static bool read_block(byte_reader *input, const uint8_t *modes, const uint8_t *previous,
                       uint8_t *elements, size_t count, size_t stride)
{
    const uint8_t *controls = take(input, stride / 4);
    for (size_t byte = 0; controls && byte < stride; byte++) {
        uint8_t deltas[MOST_BLOCK_ELEMENTS];
        if (!read_column(input, two_bits_at(controls, byte), count, deltas)) {
            return false;
        }
        for (size_t i = 0; i < count; i++) {
            elements[i * stride + byte] = deltas[i];
        }
    }
    for (size_t at = 0; controls && at < count * stride; at += 4) {
        uint32_t words[2];
        memcpy(&words[0], at < stride ? previous + at : elements + at - stride, 4);
        memcpy(&words[1], elements + at, 4);
        words[1] = apply_delta(words[0], words[1], modes[at % stride / 4]);
        memcpy(elements + at, &words[1], 4);
    }
    return controls != NULL;
}

bool meshopt_decode_attributes_v1(uint8_t *elements, size_t count, size_t stride,
                                  const uint8_t *stream, size_t size)
{
    const size_t tail = stride + stride / 4;
    const size_t padded_tail = tail < SHORTEST_TAIL ? SHORTEST_TAIL : tail;
    if (size <= padded_tail) {
        return false;
    }
    const uint8_t *previous = stream + size - tail;
    const uint8_t *modes = previous + stride;
    for (size_t channel = 0; channel < stride / 4; channel++) {
        if (modes[channel] > DELTA_HALVES && (modes[channel] & 15) != DELTA_XOR) {
            return false;
        }
    }
    byte_reader input = {stream + 1, size - 1 - padded_tail};
    const size_t fitting = BLOCK_BYTES / stride / GROUP_SIZE * GROUP_SIZE;
    const size_t most = fitting < MOST_BLOCK_ELEMENTS ? fitting : MOST_BLOCK_ELEMENTS;
    for (size_t first = 0; first < count; first += most) {
        const size_t length = count - first < most ? count - first : most;
        if (!read_block(&input, modes, previous, elements + first * stride, length, stride)) {
            return false;
        }
        previous = elements + (first + length - 1) * stride;
    }
    return input.left == 0;
}

void meshopt_undo_color_filter(uint8_t *elements, size_t count, size_t stride)
{
    const size_t size = stride / 4;
    const int32_t largest = size == 1 ? UINT8_MAX : UINT16_MAX;
    for (uint8_t *element = elements; element < elements + count * stride; element += stride) {
        int32_t given[4] = {0};
        for (size_t i = 0; i < 4; i++) {
            memcpy(&given[i], element + i * size, size);
            const bool is_signed = i == 1 || i == 2;
            given[i] -= is_signed && given[i] > largest / 2 ? largest + 1 : 0;
        }
        /* The highest bit of the alpha marks the range of all four. */
        int32_t range = 1;
        while (range < given[3]) {
            range = 2 * range + 1;
        }
        const int32_t alpha = given[3] & range / 2;
        const int32_t color[] = {given[0] + given[1] - given[2], given[0] + given[2],
                                 given[0] - given[1] - given[2], 2 * alpha + alpha % 2};
        for (size_t i = 0; i < 4; i++) {
            const long scaled = lround((double)color[i] * largest / range);
            memcpy(element + i * size, &scaled, size);
        }
    }
}
