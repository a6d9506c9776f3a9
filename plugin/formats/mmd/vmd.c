#include "formats/mmd/vmd.h"

#include "base/buffer.h"
#include "formats/mmd/cursor.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

/* In bytes. */
enum {
    SIGNATURE_SIZE = 30,
    MODEL_NAME_SIZE = 20,
    OLD_MODEL_NAME_SIZE = 10,
    NAME_SIZE = 15,
    IK_NAME_SIZE = 20,
    WORD = 4,
    CURVES_SIZE = 64,
    BONE_KEY_SIZE = NAME_SIZE + 8 * WORD + CURVES_SIZE,
    MORPH_KEY_SIZE = NAME_SIZE + 2 * WORD,
    CAMERA_KEY_SIZE = 61,
    LIGHT_KEY_SIZE = 28,
    SHADOW_KEY_SIZE = 9,
    LEAST_IK_KEY_SIZE = 2 * WORD + 1
};

/* The file lists its keys in any order, each with its channel's name. */
typedef struct listed_key {
    char name[IK_NAME_SIZE + 1]; /* Shift JIS */
    uint32_t kind;
    uint32_t place;
    named_key key;
} listed_key;

/* What follows the zero that ends a name is left-over memory. */
static listed_key start_key(mmd_cursor *file, named_kind kind)
{
    const size_t size = kind == NAMED_IK_SWITCH ? IK_NAME_SIZE : NAME_SIZE;
    const char *name = mmd_skip(file, size);
    listed_key listed = {.kind = kind, .place = (uint32_t)(file->at - file->start)};
    if (name) {
        memcpy(listed.name, name, strnlen(name, size));
    }
    listed.key.turn[3] = 1;
    return listed;
}

/* Each list but the first may be missing from the end of the file. */
static uint32_t start_list(mmd_cursor *file, size_t key_size)
{
    return file->at == file->end ? 0 : mmd_count(file, key_size);
}

static uint32_t skip_list(mmd_cursor *file, size_t key_size)
{
    const uint32_t count = start_list(file, key_size);
    mmd_skip(file, count * key_size);
    return count;
}

/* The first 16 bytes are x1 of the four curves, then their y1, x2 and y2. The next 15 repeat them
 * from the second on. MMD writes a switch for its physics over the third and fourth, so where the
 * repeat is there, those two are taken from it. */
static void read_easings(mmd_cursor *file, easing easings[4])
{
    enum { ROW = 16 };
    const uint8_t *bytes = (const uint8_t *)mmd_skip(file, CURVES_SIZE);
    const bool repeats = bytes && memcmp(bytes + 4, bytes + ROW + 3, ROW - 4) == 0;
    for (size_t i = 0; bytes && i < 4; i++) {
        const uint8_t x1 = bytes[repeats && i >= 2 ? ROW + i - 1 : i];
        easings[i] = (easing){x1, bytes[i + 4], bytes[i + 8], bytes[i + 12]};
    }
}

static void read_model_keys(mmd_cursor *file, buffer *keys)
{
    for (uint32_t count = mmd_count(file, BONE_KEY_SIZE); count > 0; count--) {
        listed_key listed = start_key(file, NAMED_BONE);
        listed.key.frame = mmd_unsigned(file, WORD);
        mmd_position(file, listed.key.move);
        mmd_quaternion(file, listed.key.turn);
        read_easings(file, listed.key.easings);
        buffer_append(keys, &listed, sizeof listed);
    }
    for (uint32_t count = start_list(file, MORPH_KEY_SIZE); count > 0; count--) {
        listed_key listed = start_key(file, NAMED_MORPH);
        listed.key.frame = mmd_unsigned(file, WORD);
        mmd_floats(file, &listed.key.weight, 1);
        buffer_append(keys, &listed, sizeof listed);
    }
}

static void read_ik_switches(mmd_cursor *file, buffer *keys)
{
    for (uint32_t frames = start_list(file, LEAST_IK_KEY_SIZE); frames > 0; frames--) {
        const uint32_t frame = mmd_unsigned(file, WORD);
        mmd_skip(file, 1); /* whether the model is shown */
        for (uint32_t count = mmd_count(file, IK_NAME_SIZE + 1); count > 0; count--) {
            listed_key listed = start_key(file, NAMED_IK_SWITCH);
            listed.key.frame = frame;
            listed.key.weight = mmd_unsigned(file, 1) != 0;
            buffer_append(keys, &listed, sizeof listed);
        }
    }
}

static int compare_channels(const listed_key *first, const listed_key *second)
{
    return first->kind != second->kind ? (int)first->kind - (int)second->kind
                                       : strcmp(first->name, second->name);
}

static int compare_keys(const void *a, const void *b)
{
    const listed_key *first = a;
    const listed_key *second = b;
    const int order = compare_channels(first, second);
    if (order != 0) {
        return order;
    }
    if (first->key.frame != second->key.frame) {
        return first->key.frame < second->key.frame ? -1 : 1;
    }
    return first->place < second->place ? -1 : 1;
}

/* Half a character at the end of a name that was cut is dropped. A byte that is no Shift JIS ends
 * the name with a question mark. */
static const char *decode_name(iconv_t decoder, const char *name, arena *memory)
{
    char text[3 * IK_NAME_SIZE + 2] = "";
    char *from = (char *)name;
    char *to = text;
    size_t left = strlen(name);
    size_t room = sizeof text - 2;
    if (iconv(decoder, &from, &left, &to, &room) == (size_t)-1 && errno == EILSEQ) {
        *to = '?';
    }
    return arena_string(memory, text);
}

/* Of two keys on one frame, the later in the file counts. */
static void gather_channels(const listed_key *sorted, size_t count, iconv_t decoder, arena *memory,
                            named_motion *motion)
{
    for (size_t index = 0; index < count; index++) {
        const listed_key *listed = &sorted[index];
        const bool starts = index == 0 || compare_channels(listed - 1, listed) != 0;
        if (starts) {
            const size_t size = listed->kind == NAMED_IK_SWITCH ? IK_NAME_SIZE : NAME_SIZE;
            /* Some writers cut a name before the character that would not fit whole. */
            motion->channels[motion->channel_count] =
                (named_channel){listed->kind, strlen(listed->name) + 1 >= size, motion->key_count};
            motion->names[motion->channel_count++] = decode_name(decoder, listed->name, memory);
        }
        if (starts || listed->key.frame != listed[-1].key.frame) {
            motion->channels[motion->channel_count - 1].key_count++;
            motion->key_count++;
        }
        motion->keys[motion->key_count - 1] = listed->key;
    }
}

static bool make_motion(const buffer *keys, arena *memory, named_motion *motion, fln_error *error)
{
    const size_t count = keys->size / sizeof(listed_key);
    *motion = (named_motion){.names = ARENA_NEW(memory, const char *, count),
                             .channels = ARENA_NEW(memory, named_channel, count),
                             .keys = ARENA_NEW(memory, named_key, count)};
    if (memory->failed) {
        return fail_memory(error);
    }
    iconv_t decoder = iconv_open("UTF-8", "CP932");
    if ((intptr_t)decoder == -1) {
        return fail(error, FLN_ERROR_UNSUPPORTED,
                    "its names are Shift JIS, which this system's iconv cannot read; install the "
                    "converter for CP932 (glibc-gconv-extra on Fedora and its kin)");
    }
    qsort(keys->data, count, sizeof(listed_key), compare_keys);
    gather_channels((const listed_key *)keys->data, count, decoder, memory, motion);
    iconv_close(decoder);
    return !memory->failed || fail_memory(error);
}

bool vmd_read(const char *bytes, size_t size, arena *memory, named_motion *motion,
              bool *moves_camera, fln_error *error)
{
    static const char old_signature[] = VMD_SIGNATURE " file";
    SCRATCH_BUFFER(keys, memory->context);
    mmd_cursor file = {bytes, bytes, bytes + size};
    const bool is_old =
        mmd_skip(&file, SIGNATURE_SIZE) && memcmp(bytes, old_signature, strlen(old_signature)) == 0;
    mmd_skip(&file, is_old ? OLD_MODEL_NAME_SIZE : MODEL_NAME_SIZE);
    read_model_keys(&file, &keys);
    const bool moves_a_model = keys.size > 0;
    *moves_camera = skip_list(&file, CAMERA_KEY_SIZE) > 0;
    skip_list(&file, LIGHT_KEY_SIZE);
    skip_list(&file, SHADOW_KEY_SIZE);
    read_ik_switches(&file, &keys);
    if (!(keys.failed ? fail_memory(error) : mmd_check(&file, error))) {
        return false;
    }
    *motion = (named_motion){0};
    return !moves_a_model || make_motion(&keys, memory, motion, error);
}
