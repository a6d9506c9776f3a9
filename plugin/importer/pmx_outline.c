#include "importer/pmx_outline.h"

#include "base/utf16.h"

#include <stdio.h>
#include <string.h>

/* The header's settings; all but the first two are the sizes of indices. */
enum { IS_UTF8, EXTRA_UVS, VERTEX, TEXTURE, MATERIAL, BONE, MORPH, BODY, SETTING_COUNT };

enum {
    BONE_POINTS_AT_BONE = 0x1,
    BONE_HAS_IK = 0x20,
    BONE_INHERITS = 0x300,
    BONE_HAS_FIXED_AXIS = 0x400,
    BONE_HAS_OWN_AXES = 0x800,
    BONE_HAS_OUTSIDE_PARENT = 0x2000
};

enum { WORD = 4, VECTOR = 3 * WORD, COLOR = 4 * WORD, VERTEX_MORPH = 1 };

typedef struct reader {
    import_job *job;
    const char *at;
    const char *end;
    bool damaged;
    size_t settings[SETTING_COUNT];
} reader;

size_t pmx_integer(const char *bytes, size_t size)
{
    uint32_t value = 0;
    memcpy(&value, bytes, size);
    return value;
}

/* Returns what it passed over. Once the file is found damaged, that is not to be read. */
static const char *skip(reader *file, size_t size)
{
    const char *start = file->at;
    file->damaged |= size > (size_t)(file->end - file->at);
    file->at += file->damaged ? 0 : size;
    return start;
}

static size_t take(reader *file, size_t size)
{
    const char *bytes = skip(file, size);
    return file->damaged ? 0 : pmx_integer(bytes, size);
}

/* Whatever is counted takes at least a byte. */
static size_t take_count(reader *file)
{
    const size_t count = take(file, WORD);
    file->damaged |= count > (size_t)(file->end - file->at);
    return file->damaged ? 0 : count;
}

static void skip_texts(reader *file, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        skip(file, take_count(file));
    }
}

static const char *take_text(reader *file)
{
    SCRATCH_BUFFER(text, file->job->context);
    const size_t size = take_count(file);
    const char *bytes = skip(file, size);
    if (file->settings[IS_UTF8]) {
        buffer_append(&text, bytes, size);
    } else {
        utf16_append(&text, (const unsigned char *)bytes, size, false);
    }
    return arena_string(&file->job->memory, text.data ? text.data : "");
}

static void read_header(reader *file)
{
    skip(file, strlen("PMX ") + WORD);
    const size_t count = take(file, 1);
    for (size_t i = 0; i < SETTING_COUNT; i++) {
        const size_t value = file->settings[i] = take(file, 1);
        file->damaged |= i >= VERTEX ? value != 1 && value != 2 && value != WORD : value > WORD;
    }
    skip(file, count - SETTING_COUNT);
    skip_texts(file, 4);
}

static void read_surface(reader *file, pmx_outline *outline)
{
    const size_t bone = file->settings[BONE];
    const size_t skin_sizes[] = {bone, 2 * bone + WORD, 4 * (bone + WORD),
                                 2 * bone + WORD + 3 * (size_t)VECTOR, 4 * (bone + WORD)};
    outline->vertex_count = take_count(file);
    for (size_t i = 0; i < outline->vertex_count; i++) {
        skip(file, 2 * VECTOR + 2 * WORD + file->settings[EXTRA_UVS] * COLOR);
        const size_t kind = take(file, 1);
        skip(file, kind < COUNT_OF(skin_sizes) ? skin_sizes[kind] + WORD : SIZE_MAX);
    }
    outline->vertex_index_size = file->settings[VERTEX];
    outline->corner_count = take_count(file);
    outline->corners = file->at;
    for (size_t i = 0; i < outline->corner_count; i++) {
        const size_t vertex = take(file, outline->vertex_index_size);
        file->damaged |= vertex >= outline->vertex_count;
    }
}

static void read_materials(reader *file, pmx_outline *outline)
{
    skip_texts(file, take_count(file));
    outline->material_count = take_count(file);
    outline->first_corners = JOB_NEW(file->job, size_t, outline->material_count);
    size_t corners = 0;
    for (size_t i = 0; i < outline->material_count; i++) {
        skip_texts(file, 2);
        skip(file, 2 * (COLOR + VECTOR + WORD) + 2 * file->settings[TEXTURE] + 2);
        skip(file, take(file, 1) ? 1 : file->settings[TEXTURE]);
        skip_texts(file, 1);
        outline->first_corners[i] = corners;
        corners += take(file, WORD);
    }
    file->damaged |= corners > outline->corner_count;
}

static void skip_bone_settings(reader *file)
{
    const size_t bone = file->settings[BONE];
    skip(file, bone + WORD);
    const size_t flags = take(file, 2);
    skip(file, flags & BONE_POINTS_AT_BONE ? bone : VECTOR);
    skip(file, flags & BONE_INHERITS ? bone + WORD : 0);
    skip(file, flags & BONE_HAS_FIXED_AXIS ? VECTOR : 0);
    skip(file, flags & BONE_HAS_OWN_AXES ? 2 * VECTOR : 0);
    skip(file, flags & BONE_HAS_OUTSIDE_PARENT ? WORD : 0);
    if (flags & BONE_HAS_IK) {
        skip(file, bone + 2 * (size_t)WORD);
        for (size_t links = take_count(file); links > 0; links--) {
            skip(file, bone);
            skip(file, take(file, 1) ? 2 * VECTOR : 0);
        }
    }
}

static void append_number_as_text(const reader *file, buffer *numbered, size_t number)
{
    char digits[24];
    const size_t unit = file->settings[IS_UTF8] ? 1 : 2;
    const size_t length = (size_t)snprintf(digits, sizeof digits, "%zu", number);
    buffer_append(numbered, &(uint32_t){(uint32_t)(length * unit)}, WORD);
    for (size_t i = 0; i < length; i++) {
        buffer_append(numbered, (const char[]){digits[i], 0}, unit);
    }
}

static void read_bones(reader *file, pmx_outline *outline, buffer *numbered)
{
    const char *uncopied = file->job->source->bytes;
    outline->bone_count = take_count(file);
    outline->bones = JOB_NEW(file->job, pmx_bone, outline->bone_count);
    for (size_t i = 0; i < outline->bone_count && !file->damaged; i++) {
        buffer_append(numbered, uncopied, (size_t)(file->at - uncopied));
        append_number_as_text(file, numbered, i);
        outline->bones[i].name = take_text(file);
        uncopied = file->at;
        skip_texts(file, 1);
        const char *position = skip(file, VECTOR);
        memcpy(outline->bones[i].position, position, file->damaged ? 0 : VECTOR);
        skip_bone_settings(file);
    }
    buffer_append(numbered, uncopied, (size_t)(file->at - uncopied));
    /* assimp has no use for morphs, panels, bodies, joints or soft bodies, so it gets none. */
    buffer_append(numbered, (const uint32_t[5]){0}, 5 * (size_t)WORD);
}

static size_t morph_entry_size(const reader *file, size_t kind)
{
    const size_t *sizes = file->settings;
    const size_t uv = sizes[VERTEX] + COLOR;
    const size_t entry_sizes[] = {sizes[MORPH] + WORD,
                                  sizes[VERTEX] + VECTOR,
                                  sizes[BONE] + VECTOR + COLOR,
                                  uv,
                                  uv,
                                  uv,
                                  uv,
                                  uv,
                                  sizes[MATERIAL] + 1 + 7 * (size_t)COLOR,
                                  sizes[MORPH] + WORD,
                                  sizes[BODY] + 1 + 2 * (size_t)VECTOR};
    return kind < COUNT_OF(entry_sizes) ? entry_sizes[kind] : UINT32_MAX;
}

static void read_morphs(reader *file, pmx_outline *outline)
{
    const size_t count = take_count(file);
    outline->morphs = JOB_NEW(file->job, pmx_morph, count);
    for (size_t i = 0; i < count && !file->damaged; i++) {
        pmx_morph *morph = &outline->morphs[outline->morph_count];
        morph->name = take_text(file);
        skip_texts(file, 1);
        skip(file, 1);
        const size_t kind = take(file, 1);
        morph->count = take_count(file);
        morph->entries = skip(file, morph->count * morph_entry_size(file, kind));
        outline->morph_count += kind == VERTEX_MORPH;
    }
}

static void skip_panels_and_physics(reader *file)
{
    enum { BODY_SIZE = 5 + 3 * VECTOR + 5 * WORD, JOINT_SIZE = 1 + 8 * VECTOR };
    for (size_t panels = take_count(file); panels > 0; panels--) {
        skip_texts(file, 2);
        skip(file, 1);
        for (size_t items = take_count(file); items > 0; items--) {
            skip(file, file->settings[take(file, 1) ? MORPH : BONE]);
        }
    }
    for (size_t bodies = take_count(file); bodies > 0; bodies--) {
        skip_texts(file, 2);
        skip(file, file->settings[BONE] + BODY_SIZE);
    }
    for (size_t joints = take_count(file); joints > 0; joints--) {
        skip_texts(file, 2);
        skip(file, 2 * file->settings[BODY] + JOINT_SIZE);
    }
}

bool pmx_outline_read(import_job *job, pmx_outline *outline, buffer *numbered, fln_error *error)
{
    reader file = {job, job->source->bytes, job->source->bytes + job->source->size};
    *outline = (pmx_outline){0};
    read_header(&file);
    read_surface(&file, outline);
    read_materials(&file, outline);
    read_bones(&file, outline, numbered);
    read_morphs(&file, outline);
    skip_panels_and_physics(&file);
    if (file.damaged) {
        return fail(error, FLN_ERROR_FORMAT,
                    "the file is damaged or cut off near byte %td; copy or export it again",
                    file.at - job->source->bytes);
    }
    return !(numbered->failed || job->memory.failed) || fail_memory(error);
}
