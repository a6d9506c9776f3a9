/* Each test looks for something that only our writer does, and that is lost when another program
 * saves the file. So a frame that was painted over no longer counts as ours. */
#include "formats/outputs/identify.h"

#include "base/bounds.h"
#include "base/byte_search.h"
#include "base/files.h"
#include "base/real_path.h"
#include "formats/gltf/document.h"
#include "formats/gltf/json_text.h"
#include "formats/outputs/texture_shaders.h"

#include <string.h>
#include <zlib.h>

enum { HEAD_BYTES = 80 << 10 };

typedef struct sample {
    arena *memory;
    const char *path;
    char *bytes; /* the start of the file; a zero byte follows */
    size_t size;
    bool out_of_memory;
} sample;

/* These take string literals, which may hold zero bytes. */
#define HAS_AT(file, offset, text) has_at(file, offset, text, sizeof(text) - 1)
#define CONTAINS(file, text) bytes_contain((file)->bytes, (file)->size, text, sizeof(text) - 1)

static bool has_at(const sample *file, size_t offset, const char *text, size_t length)
{
    return offset + length <= file->size && memcmp(file->bytes + offset, text, length) == 0;
}

/* Makes the sample the first `size` bytes, or all if there are fewer. */
static bool read_start(sample *file, size_t size)
{
    fln_error fault = {0};
    const bool read =
        file_read_start(file->memory, file->path, size, &file->bytes, &file->size, &fault);
    file->out_of_memory |= fault.code == FLN_ERROR_MEMORY;
    return read;
}

static bool read_whole(sample *file)
{
    return file->size < HEAD_BYTES || read_start(file, LIMIT_FILE_BYTES);
}

static uint32_t little_endian_at(const sample *file, size_t offset)
{
    uint32_t number = 0;
    if (offset + sizeof number <= file->size) {
        memcpy(&number, file->bytes + offset, sizeof number);
    }
    return number;
}

static bool text_starts(const json_t *text, const char *start)
{
    return json_is_string(text) && strncmp(json_string_value(text), start, strlen(start)) == 0;
}

/* "Flounce" and a version, and nothing else. */
static bool is_own_generator(const json_t *generator)
{
    static const char name[] = "Flounce ";
    const char *version =
        text_starts(generator, name) ? json_string_value(generator) + strlen(name) : "";
    return *version && !version[strspn(version, "0123456789.")];
}

static bool has_particle_joints(const json_t *root)
{
    const json_t *nodes = json_object_get(root, "nodes");
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        if (text_starts(json_object_get(json_array_get(nodes, i), "name"), "particle_")) {
            return true;
        }
    }
    return false;
}

static uint32_t identify_gltf(sample *file, size_t start, size_t length)
{
    fln_error fault = {0};
    json_t *root = gltf_json_read(file->memory->context, file->bytes + start, length, &fault);
    file->out_of_memory |= fault.code == FLN_ERROR_MEMORY;
    const json_t *about = json_object_get(root, "asset");
    const json_t *own = json_object_get(json_object_get(about, "extras"), "flounce");
    /* What a DCC exports has a record too, but holds the artist's work. */
    if (json_object_get(own, "exported_by")) {
        json_decref(root);
        return 0;
    }
    const bool is_bake = json_object_get(own, "clips");
    if (!is_bake && json_object_get(own, "rigged")) {
        json_decref(root);
        return FLN_OUTPUT_RIGGED;
    }
    const bool is_cache = is_bake ? json_object_get(own, "effects") || has_particle_joints(root)
                                  : own || is_own_generator(json_object_get(about, "generator"));
    json_decref(root);
    return (is_bake ? FLN_OUTPUT_BAKE : 0) | (is_cache ? FLN_OUTPUT_PARTICLES : 0);
}

static uint32_t identify_glb(sample *file)
{
    enum { TEXT_START = GLB_HEADER_SIZE + GLB_CHUNK_HEADER_SIZE };
    const size_t length = little_endian_at(file, GLB_HEADER_SIZE);
    const size_t end = TEXT_START + length;
    const bool has_text = end <= file->size || (read_start(file, end) && end <= file->size);
    return has_text ? identify_gltf(file, TEXT_START, length) : 0;
}

/* A bake gives its curves a name, which other exporters leave empty. */
static uint32_t identify_fbx(sample *file)
{
    const bool is_baked = read_whole(file) && (CONTAINS(file, "Flounce\0\1AnimCurve") ||
                                               CONTAINS(file, "\"AnimCurve::Flounce\"") ||
                                               CONTAINS(file, "Baked by Flounce"));
    return is_baked ? FLN_OUTPUT_BAKE : CONTAINS(file, "Rigged by Flounce") ? FLN_OUTPUT_RIGGED : 0;
}

/* The pixels come straight after the header, at zlib's level 2, and even the first row is
 * filtered against the row above. */
static uint32_t identify_png(sample *file)
{
    enum { SECOND_CHUNK_TYPE = 37, PIXELS = 41, FILTER_UP = 2 };
    if (!HAS_AT(file, SECOND_CHUNK_TYPE, "IDAT\x78\x5E")) {
        return 0;
    }
    Bytef filter[2] = {0};
    file->out_of_memory |=
        uncompress(filter, &(uLongf){sizeof filter}, (const Bytef *)file->bytes + PIXELS,
                   file->size - PIXELS) == Z_MEM_ERROR;
    return filter[0] == FILTER_UP ? FLN_OUTPUT_PARTICLES | FLN_OUTPUT_PREVIEW : 0;
}

/* Our channels, and no attribute but those that the format requires. */
static uint32_t identify_exr(sample *file)
{
    enum { FIRST_ATTRIBUTE = 8, REQUIRED_ATTRIBUTES = 8, CHANNEL_LIST = 28, CHANNEL_BYTES = 18 };
    size_t at = FIRST_ATTRIBUTE;
    for (int i = 0; i < REQUIRED_ATTRIBUTES; i++) {
        /* A name, a type, a size and a value. */
        for (int text = 0; text < 2 && at < file->size; text++) {
            at += strlen(file->bytes + at) + 1;
        }
        at += sizeof(uint32_t) + little_endian_at(file, at);
    }
    if (!HAS_AT(file, at, "\0") || !HAS_AT(file, FIRST_ATTRIBUTE, "channels\0")) {
        return 0;
    }
    if (CONTAINS(file, "albedo.occlusion\0")) {
        return FLN_OUTPUT_PREVIEW;
    }
    const bool is_rgba = HAS_AT(file, CHANNEL_LIST, "A\0") &&
                         HAS_AT(file, CHANNEL_LIST + 3 * CHANNEL_BYTES, "R\0") &&
                         HAS_AT(file, CHANNEL_LIST + 4 * CHANNEL_BYTES, "\0compression\0");
    return is_rgba ? FLN_OUTPUT_PARTICLES : 0;
}

/* cgif's way: no colour resolution or background, a loop for ever right after the palette, and
 * an opaque first frame that stays. */
static uint32_t identify_gif(sample *file)
{
    enum { FLAGS = 10, PALETTE = 13, HAS_PALETTE = 0x80, PALETTE_BITS = 7 };
    const uint32_t flags = little_endian_at(file, FLAGS) & 0xFFFFFF;
    const size_t after = PALETTE + ((size_t)3 << ((flags & PALETTE_BITS) + 1));
    const bool is_ours = (flags & ~(uint32_t)PALETTE_BITS) == HAS_PALETTE &&
                         HAS_AT(file, after, "\x21\xFF\x0BNETSCAPE2.0\3\1\0\0\0\x21\xF9\4\4");
    return is_ours ? FLN_OUTPUT_PREVIEW : 0;
}

/* From ffmpeg, with the index first, no sound, and BT.709 colour with the sRGB curve. */
static uint32_t identify_mp4(sample *file)
{
    const size_t index = __builtin_bswap32(little_endian_at(file, 0));
    const bool is_ours = HAS_AT(file, index + sizeof(uint32_t), "moov") &&
                         CONTAINS(file, "colrnclx\0\1\0\x0D\0\1") &&
                         CONTAINS(file, "VideoHandler") && !CONTAINS(file, "SoundHandler");
    return is_ours ? FLN_OUTPUT_PREVIEW : 0;
}

/* People edit shaders, so only an exact match counts as ours. */
static bool is_own_shader(const sample *file)
{
    const uLong first_vertex_shader = 0x8A1D43DF; /* the checksum of that of 1.0.0 */
    bool matches = crc32(0, (const Bytef *)file->bytes, (uInt)file->size) == first_vertex_shader;
    for (size_t i = 0; i < TEXTURE_SHADER_COUNT; i++) {
        matches |= strcmp(file->bytes, texture_shaders[i].text) == 0;
    }
    return matches;
}

static uint32_t identify_text(sample *file)
{
    static const struct {
        const char *start;
        const char *later;
        uint32_t kind;
    } headers[] = {
        {"ply\nformat binary_little_endian 1.0\nelement vertex ",
         "property float vz\nproperty uint id\nproperty float age\n", FLN_OUTPUT_PARTICLES},
        {"pcache\nformat binary 1.0\nelements ", "property float lifetime\nproperty float birth\n",
         FLN_OUTPUT_PARTICLES},
        {"#usda 1.0\n(\n    defaultPrim = \"Particles\"\n    metersPerUnit = 1\n    upAxis",
         "\ndef Xform \"Particles\"\n", FLN_OUTPUT_PARTICLES},
        {"{\"header\": {\"version\": \"1.0\",\n\"num_samples\": ", "\n\"cache_data\": ",
         FLN_OUTPUT_PARTICLES},
        {"{\n  \"version\": ", "\n  \"rows_per_frame\": ", FLN_OUTPUT_PARTICLES},
        {"{\n  \"version\": ", "\n  \"texels\": ", FLN_OUTPUT_PARTICLES},
        {"{\n  \"version\": ", "\n  \"passed\": ", FLN_OUTPUT_REPORT},
    };
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        if (has_at(file, 0, headers[i].start, strlen(headers[i].start)) &&
            strstr(file->bytes, headers[i].later)) {
            return headers[i].kind;
        }
    }
    if (is_own_shader(file)) {
        return FLN_OUTPUT_PARTICLES;
    }
    if (file->bytes[0] == '{') {
        return read_whole(file) ? identify_gltf(file, 0, file->size) : 0;
    }
    return strstr(file->bytes, "FBX") ? identify_fbx(file) : 0;
}

static uint32_t identify_contents(sample *file)
{
    static const struct {
        size_t offset;
        const char *magic;
        uint32_t (*identify)(sample *file);
    } formats[] = {
        {0, "glTF", identify_glb},           {0, "Kaydara FBX Binary", identify_fbx},
        {0, "\x89PNG", identify_png},        {0, "GIF89a", identify_gif},
        {0, "\x76\x2F\x31\1", identify_exr}, {4, "ftyp", identify_mp4},
    };
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (has_at(file, formats[i].offset, formats[i].magic, strlen(formats[i].magic))) {
            return formats[i].identify(file);
        }
    }
    return file->size == 0 ? OUTPUT_NOTHING : identify_text(file);
}

bool output_identify(const fln_context *context, const char *path, uint32_t *kinds,
                     fln_error *error)
{
    SCRATCH_ARENA(scratch, context);
    sample file = {&scratch, path};
    uint32_t found = OUTPUT_NOTHING;
    if (path_is_file(path)) {
        found = read_start(&file, HEAD_BYTES) ? identify_contents(&file) : 0;
    }
    if (file.out_of_memory || scratch.failed) {
        return fail_memory(error);
    }
    *kinds = found;
    return true;
}
