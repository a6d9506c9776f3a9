/* One walk over the scene both writes and reads a blob, so that the two cannot disagree. */
#include "importer/blob.h"

#include "base/text.h"

#include <string.h>

enum { SCENE_MARK = 0x53424C46, ERROR_MARK = 0x45424C46, END_MARK = 0x2E424C46, ALIGNMENT = 8 };

typedef struct stream {
    buffer *output; /* NULL when reading */
    arena *memory;
    const char *input;
    size_t size;
    size_t offset;
    bool damaged;
} stream;

static const char *take(stream *blob, uint64_t count, size_t size)
{
    if (blob->damaged || count > (blob->size - blob->offset) / size) {
        blob->damaged = true;
        return NULL;
    }
    const char *bytes = blob->input + blob->offset;
    blob->offset += count * size;
    return bytes;
}

static void move_value(stream *blob, void *value, size_t size)
{
    if (blob->output) {
        buffer_append(blob->output, value, size);
        return;
    }
    const char *bytes = take(blob, 1, size);
    if (bytes) {
        memcpy(value, bytes, size);
    }
}

#define MOVE_VALUE(blob, value) move_value(blob, &(value), sizeof(value))

static bool move_presence(stream *blob, const void *pointer)
{
    uint8_t present = blob->output && pointer;
    MOVE_VALUE(blob, present);
    return present;
}

/* Returns the array: when reading, in place. */
static void *move_array(stream *blob, const void *array, uint64_t count, size_t size)
{
    if (!move_presence(blob, array)) {
        return NULL;
    }
    if (blob->output) {
        buffer_pad(blob->output, ALIGNMENT, 0);
        buffer_append(blob->output, array, count * size);
        return (void *)array;
    }
    take(blob, (ALIGNMENT - blob->offset % ALIGNMENT) % ALIGNMENT, 1);
    return (void *)take(blob, count, size);
}

/* `count` rows of `width` items each. */
#define MOVE_ARRAY(blob, array, count, width)                                                      \
    ((array) = move_array(blob, array, product(count, width), sizeof *(array)))

static uint64_t product(uint64_t a, uint64_t b)
{
    uint64_t result = 0;
    return __builtin_mul_overflow(a, b, &result) ? UINT64_MAX : result;
}

static void move_text(stream *blob, const char **text)
{
    const char *given = blob->output && *text ? *text : "";
    uint32_t size = (uint32_t)strlen(given) + 1;
    MOVE_VALUE(blob, size);
    if (blob->output) {
        buffer_append(blob->output, given, size);
        return;
    }
    const char *bytes = take(blob, size, 1);
    blob->damaged |= !bytes || size == 0 || bytes[size - 1] != '\0';
    *text = blob->damaged ? "" : bytes;
}

/* When reading, allocates a list whose items follow one by one. Each takes some bytes of the blob,
 * which bounds the memory that a false count can claim. If allocation fails, the list is empty. */
static void *move_list(stream *blob, const void *list, uint32_t *count, size_t size)
{
    MOVE_VALUE(blob, *count);
    if (blob->output) {
        return (void *)list;
    }
    blob->damaged |= *count > (blob->size - blob->offset) / (size / 2);
    void *items = blob->damaged ? NULL : arena_allocate(blob->memory, *count, size);
    if (!items) {
        blob->damaged = true;
        *count = 0;
    }
    return items;
}

static const char **move_texts(stream *blob, const char *const *given, uint32_t *count)
{
    const char **texts = move_list(blob, given, count, sizeof *texts);
    for (uint32_t i = 0; i < *count; i++) {
        move_text(blob, &texts[i]);
    }
    return texts;
}

static void move_bones(stream *blob, imported_scene *scene)
{
    scene->names = move_texts(blob, scene->names, &scene->bone_count);
    MOVE_ARRAY(blob, scene->parents, scene->bone_count, 1);
    MOVE_ARRAY(blob, scene->rest, scene->bone_count, 1);
    MOVE_ARRAY(blob, scene->bone_nodes, scene->bone_count, 1);
    blob->damaged |= !scene->parents || !scene->rest || !scene->bone_nodes;
}

static void move_morphs(stream *blob, fln_mesh *mesh)
{
    MOVE_VALUE(blob, mesh->morph_count);
    if (move_presence(blob, mesh->morph_names)) {
        uint32_t name_count = mesh->morph_count;
        mesh->morph_names = move_texts(blob, mesh->morph_names, &name_count);
        blob->damaged |= name_count != mesh->morph_count;
    }
    MOVE_ARRAY(blob, mesh->morph_weights, mesh->morph_count, 1);
    MOVE_ARRAY(blob, mesh->morph_positions, mesh->morph_count, 3ULL * mesh->vertex_count);
    MOVE_ARRAY(blob, mesh->morph_normals, mesh->morph_count, 3ULL * mesh->vertex_count);
}

static void move_mesh(stream *blob, fln_mesh *mesh)
{
    mesh->size = sizeof *mesh;
    move_text(blob, &mesh->name);
    MOVE_VALUE(blob, mesh->bone);
    MOVE_VALUE(blob, mesh->material);
    MOVE_VALUE(blob, mesh->vertex_count);
    MOVE_VALUE(blob, mesh->triangle_count);
    MOVE_VALUE(blob, mesh->joint_count);
    MOVE_VALUE(blob, mesh->influence_count);
    MOVE_ARRAY(blob, mesh->positions, mesh->vertex_count, 3);
    MOVE_ARRAY(blob, mesh->normals, mesh->vertex_count, 3);
    MOVE_ARRAY(blob, mesh->uvs, mesh->vertex_count, 2);
    MOVE_ARRAY(blob, mesh->colors, mesh->vertex_count, 4);
    MOVE_ARRAY(blob, mesh->indices, mesh->triangle_count, 3);
    MOVE_ARRAY(blob, mesh->joint_bones, mesh->joint_count, 1);
    MOVE_ARRAY(blob, mesh->inverse_binds, mesh->joint_count, 16);
    MOVE_ARRAY(blob, mesh->joints, mesh->vertex_count, mesh->influence_count);
    MOVE_ARRAY(blob, mesh->weights, mesh->vertex_count, mesh->influence_count);
    move_morphs(blob, mesh);
}

static void move_material(stream *blob, fln_material *material)
{
    material->size = sizeof *material;
    move_text(blob, &material->name);
    MOVE_VALUE(blob, material->flags);
    MOVE_VALUE(blob, material->color);
    MOVE_VALUE(blob, material->emission);
    MOVE_VALUE(blob, material->metallic);
    MOVE_VALUE(blob, material->roughness);
    MOVE_VALUE(blob, material->alpha_cutoff);
    MOVE_VALUE(blob, material->texture);
    MOVE_VALUE(blob, material->emission_texture);
}

static void move_texture(stream *blob, fln_texture *texture)
{
    texture->size = sizeof *texture;
    move_text(blob, &texture->name);
    MOVE_VALUE(blob, texture->width);
    MOVE_VALUE(blob, texture->height);
    MOVE_VALUE(blob, texture->flags);
    MOVE_VALUE(blob, texture->byte_count);
    MOVE_ARRAY(blob, texture->bytes, texture->byte_count, 1);
}

static void move_track(stream *blob, fln_track *track)
{
    track->size = sizeof *track;
    MOVE_VALUE(blob, track->bone);
    MOVE_VALUE(blob, track->channel);
    MOVE_VALUE(blob, track->interpolation);
    MOVE_VALUE(blob, track->width);
    MOVE_VALUE(blob, track->key_count);
    const uint64_t values_per_key = track->interpolation == FLN_INTERPOLATION_CUBIC ? 3 : 1;
    MOVE_ARRAY(blob, track->times, track->key_count, 1);
    MOVE_ARRAY(blob, track->values, track->key_count, values_per_key * track->width);
}

static void move_clip(stream *blob, fln_clip_desc *clip)
{
    clip->size = sizeof *clip;
    move_text(blob, &clip->name);
    MOVE_VALUE(blob, clip->duration);
    MOVE_VALUE(blob, clip->start);
    MOVE_VALUE(blob, clip->fps);
    fln_track *tracks = move_list(blob, clip->tracks, &clip->track_count, sizeof *tracks);
    for (uint32_t i = 0; i < clip->track_count; i++) {
        move_track(blob, &tracks[i]);
    }
    clip->tracks = tracks;
}

static void move_baked_records(stream *blob, imported_scene *scene)
{
    if (!move_presence(blob, scene->baked)) {
        return;
    }
    if (!blob->output) {
        scene->baked = ARENA_NEW(blob->memory, baked_record, scene->clip_count);
    }
    for (uint32_t i = 0; scene->baked && i < scene->clip_count; i++) {
        baked_record *record = &scene->baked[i];
        MOVE_ARRAY(blob, record->bone_states, scene->bone_count, 1);
        move_clip(blob, &record->originals);
        MOVE_VALUE(blob, record->was_added);
    }
}

static void move_file(stream *blob, fln_file *file)
{
    file->size = sizeof *file;
    move_text(blob, &file->path);
    MOVE_VALUE(blob, file->use);
    MOVE_VALUE(blob, file->hash);
    blob->damaged |= file->use > FLN_FILE_NAMED || file->hash[sizeof file->hash - 1] != '\0';
}

#define MOVE_LIST(blob, list, count, move_item)                                                    \
    do {                                                                                           \
        (list) = move_list(blob, list, &(count), sizeof *(list));                                  \
        for (uint32_t item = 0; item < (count); item++) {                                          \
            move_item(blob, &(list)[item]);                                                        \
        }                                                                                          \
    } while (0)

/* An array of plain records, with its count. */
#define MOVE_RECORDS(blob, array, count)                                                           \
    do {                                                                                           \
        MOVE_VALUE(blob, count);                                                                   \
        MOVE_ARRAY(blob, array, count, 1);                                                         \
        (blob)->damaged |= (count) > 0 && !(array);                                                \
    } while (0)

static void move_logic(stream *blob, rig_logic *logic)
{
    MOVE_RECORDS(blob, logic->constraints, logic->constraint_count);
    MOVE_RECORDS(blob, logic->links, logic->link_count);
}

static void move_physics(stream *blob, rigid_bodies *physics)
{
    physics->names = move_texts(blob, physics->names, &physics->body_count);
    MOVE_ARRAY(blob, physics->bodies, physics->body_count, 1);
    blob->damaged |= physics->body_count > 0 && !physics->bodies;
    MOVE_RECORDS(blob, physics->joints, physics->joint_count);
}

static void move_morph_table(stream *blob, morph_table *morphs)
{
    morphs->names = move_texts(blob, morphs->names, &morphs->morph_count);
    MOVE_RECORDS(blob, morphs->effects, morphs->effect_count);
}

static void move_named_motion(stream *blob, named_motion *motion)
{
    motion->names = move_texts(blob, motion->names, &motion->channel_count);
    MOVE_ARRAY(blob, motion->channels, motion->channel_count, 1);
    blob->damaged |= motion->channel_count > 0 && !motion->channels;
    MOVE_RECORDS(blob, motion->keys, motion->key_count);
}

static void move_scene(stream *blob, imported_scene *scene)
{
    move_bones(blob, scene);
    MOVE_LIST(blob, scene->meshes, scene->mesh_count, move_mesh);
    MOVE_LIST(blob, scene->materials, scene->material_count, move_material);
    MOVE_LIST(blob, scene->textures, scene->texture_count, move_texture);
    MOVE_LIST(blob, scene->clips, scene->clip_count, move_clip);
    move_baked_records(blob, scene);
    move_logic(blob, &scene->logic);
    MOVE_RECORDS(blob, scene->cameras.items, scene->cameras.count);
    MOVE_RECORDS(blob, scene->cameras.keys, scene->cameras.key_count);
    move_physics(blob, &scene->physics);
    move_morph_table(blob, &scene->morphs);
    move_named_motion(blob, &scene->motion);
    MOVE_VALUE(blob, scene->was_fbx);
    scene->warnings = move_texts(blob, scene->warnings, &scene->warning_count);
    MOVE_LIST(blob, scene->files, scene->file_count, move_file);
}

static uint32_t move_mark(stream *blob, uint32_t mark)
{
    MOVE_VALUE(blob, mark);
    return mark;
}

void blob_write_scene(buffer *bytes, const imported_scene *scene)
{
    stream blob = {.output = bytes};
    imported_scene copy = *scene;
    move_mark(&blob, SCENE_MARK);
    move_scene(&blob, &copy);
    move_mark(&blob, END_MARK);
}

void blob_write_error(buffer *bytes, const fln_error *error)
{
    stream blob = {.output = bytes};
    fln_status code = error->code;
    const char *message = error->message;
    move_mark(&blob, ERROR_MARK);
    MOVE_VALUE(&blob, code);
    move_text(&blob, &message);
    move_mark(&blob, END_MARK);
}

bool blob_read(arena *memory, const char *bytes, size_t size, imported_scene *scene,
               fln_error *error)
{
    stream blob = {.memory = memory, .input = bytes, .size = size};
    fln_status code = FLN_OK;
    const char *message = "";
    *scene = (imported_scene){0};
    const uint32_t kind = move_mark(&blob, 0);
    if (kind == SCENE_MARK) {
        move_scene(&blob, scene);
    } else {
        MOVE_VALUE(&blob, code);
        move_text(&blob, &message);
        blob.damaged |=
            kind != ERROR_MARK || code <= FLN_OK || code > FLN_ERROR_IMPORTER || message[0] == '\0';
    }
    if (memory->failed) {
        return fail_memory(error);
    }
    if (move_mark(&blob, 0) != END_MARK || blob.damaged || blob.offset != size) {
        return fail(error, FLN_ERROR_IMPORTER,
                    "the importer stopped without a whole result; the file may be damaged");
    }
    if (code != FLN_OK) {
        fail(error, code, "%s", message);
        utf8_mend(error->message);
    }
    return code == FLN_OK;
}
