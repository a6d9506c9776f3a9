/* assimp's materials as ours, with their textures; declared in assimp_scene.h. */
#include "importer/helper/assimp_scene.h"

#include "formats/common/source_files.h"
#include "importer/helper/named_files.h"
#include "importer/helper/texture_file.h"

#include <assimp/material.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { GLTF_FILTER_NEAREST = 9728, TEXTURES_A_MATERIAL = 2 };

typedef struct material_reader {
    import_job *job;
    const struct aiScene *scene;
    gltf_document *document;
    const char **references; /* one a texture */
} material_reader;

static float number_of(const struct aiMaterial *given, const char *key, float absent)
{
    float value = absent;
    const bool found = aiGetMaterialFloatArray(given, key, 0, 0, &value, NULL) == aiReturn_SUCCESS;
    return found && isfinite(value) ? value : absent;
}

static int integer_of(const struct aiMaterial *given, const char *key, unsigned texture_type)
{
    int value = 0;
    aiGetMaterialIntegerArray(given, key, texture_type, 0, &value, NULL);
    return value;
}

static const char *text_of(import_job *job, const struct aiMaterial *given, const char *key,
                           unsigned texture_type)
{
    struct aiString text = {0};
    aiGetMaterialString(given, key, texture_type, 0, &text);
    return memcpy(JOB_NEW(job, char, text.length + 1), text.data, text.length);
}

static void read_color(const struct aiMaterial *given, const char *key, float *color, size_t count)
{
    struct aiColor4D found;
    if (aiGetMaterialColor(given, key, 0, 0, &found) == aiReturn_SUCCESS &&
        isfinite(found.r + found.g + found.b + found.a)) {
        memcpy(color, &found, count * sizeof *color);
    }
}

static const struct aiTexture *find_embedded(const struct aiScene *scene, const char *reference)
{
    for (unsigned i = 0; i < scene->mNumTextures; i++) {
        const bool by_number = reference[0] == '*' && strtoul(reference + 1, NULL, 10) == i;
        if (by_number || strcmp(scene->mTextures[i]->mFilename.data, reference) == 0) {
            return scene->mTextures[i]->mHeight == 0 ? scene->mTextures[i] : NULL;
        }
    }
    return NULL;
}

static bool read_texture_file(const material_reader *reader, const char *reference,
                              const char **name, gltf_bytes *file, fln_error *error)
{
    if (reader->document) {
        const int32_t index = (int32_t)strtol(reference, NULL, 10);
        const json_t *picture = gltf_item(reader->document, "images", index);
        const char *uri = gltf_text(picture, "uri");
        *name = uri[0] && !uri_is_data(uri) ? uri : gltf_text(picture, "name");
        return gltf_read_image(reader->document, index, file, error);
    }
    const struct aiTexture *embedded = find_embedded(reader->scene, reference);
    *name = embedded ? embedded->mFilename.data : reference;
    if (embedded) {
        *file = (gltf_bytes){(const char *)embedded->pcData, embedded->mWidth};
        return true;
    }
    char *contents = NULL;
    const bool read = source_read_outside(reader->job->source, &reader->job->memory, reference,
                                          &contents, &file->size, error);
    file->data = contents;
    return read;
}

static const char *without_folders(const char *name)
{
    while (strpbrk(name, "/\\")) {
        name = strpbrk(name, "/\\") + 1;
    }
    return name;
}

static int32_t add_texture(const material_reader *reader, const char *reference, uint32_t flags)
{
    imported_scene *own = &reader->job->scene;
    for (uint32_t i = 0; i < own->texture_count; i++) {
        if (own->textures[i].flags == flags && strcmp(reader->references[i], reference) == 0) {
            return (int32_t)i;
        }
    }
    const char *name = NULL;
    gltf_bytes file = {0};
    fln_error fault = {0};
    if (!read_texture_file(reader, reference, &name, &file, &fault)) {
        job_warn(reader->job, "a texture is left out: %s", fault.message);
        return FLN_NONE;
    }
    if (!texture_file_convert(reader->job, &file)) {
        job_warn(reader->job, "texture \"%s\" is left out; save it as PNG, JPEG, TGA or BMP",
                 name[0] ? name : reference);
        return FLN_NONE;
    }
    reader->references[own->texture_count] = reference;
    own->textures[own->texture_count] = (fln_texture){.flags = flags,
                                                      .name = without_folders(name),
                                                      .bytes = (const uint8_t *)file.data,
                                                      .byte_count = file.size};
    return (int32_t)own->texture_count++;
}

static int32_t texture_of(const material_reader *reader, const struct aiMaterial *given,
                          unsigned type)
{
    const char *reference = text_of(reader->job, given, _AI_MATKEY_TEXTURE_BASE, type);
    const int across = integer_of(given, _AI_MATKEY_MAPPINGMODE_U_BASE, type);
    const int down = integer_of(given, _AI_MATKEY_MAPPINGMODE_V_BASE, type);
    uint32_t flags = (across == aiTextureMapMode_Clamp ? FLN_TEXTURE_CLAMP_U : 0) |
                     (across == aiTextureMapMode_Mirror ? FLN_TEXTURE_MIRROR_U : 0) |
                     (down == aiTextureMapMode_Clamp ? FLN_TEXTURE_CLAMP_V : 0) |
                     (down == aiTextureMapMode_Mirror ? FLN_TEXTURE_MIRROR_V : 0);
    if (integer_of(given, "$tex.mappingfiltermag", type) == GLTF_FILTER_NEAREST) {
        flags |= FLN_TEXTURE_NEAREST;
    }
    return reference[0] ? add_texture(reader, reference, flags) : FLN_NONE;
}

static void read_gltf_look(import_job *job, const struct aiMaterial *given, fln_material *material)
{
    const char *mode = text_of(job, given, "$mat.gltf.alphaMode", 0);
    if (strcmp(mode, "MASK") == 0) {
        material->alpha_cutoff = number_of(given, "$mat.gltf.alphaCutoff", 0.5F);
    } else if (strcmp(mode, "BLEND") == 0) {
        material->flags |= FLN_MATERIAL_BLEND;
    }
    if (integer_of(given, "$mat.shadingm", 0) == aiShadingMode_NoShading) {
        material->flags |= FLN_MATERIAL_UNLIT;
    }
    material->metallic = number_of(given, "$mat.metallicFactor", 1);
    material->roughness = number_of(given, "$mat.roughnessFactor", 1);
}

static void read_classic_look(const struct aiMaterial *given, fln_material *material)
{
    /* In these formats a texture takes the place of the colour. */
    for (size_t i = 0; i < 3; i++) {
        material->color[i] = material->texture == FLN_NONE ? material->color[i] : 1;
        material->emission[i] = material->emission_texture == FLN_NONE ? material->emission[i] : 1;
    }
    /* Exporters disagree on whether 0 is clear or opaque, so fully clear becomes opaque. */
    const float opacity = number_of(given, "$mat.opacity", 1);
    material->color[3] = opacity > 0 && opacity < 1 ? opacity : 1;
    /* A texture's alpha counts only if a texture is wired to the transparency too. */
    if (material->color[3] < 1 || aiGetMaterialTextureCount(given, aiTextureType_OPACITY) > 0) {
        material->flags |= FLN_MATERIAL_BLEND;
    }
    material->roughness = 0.7F;
}

static fln_material read_material(const material_reader *reader, const struct aiMaterial *given)
{
    fln_material material = {.name = text_of(reader->job, given, "?mat.name", 0),
                             .color = {1, 1, 1, 1},
                             .texture = texture_of(reader, given, aiTextureType_DIFFUSE)};
    if (material.texture == FLN_NONE) {
        material.texture = texture_of(reader, given, aiTextureType_BASE_COLOR);
    }
    material.emission_texture = texture_of(reader, given, aiTextureType_EMISSIVE);
    material.flags = integer_of(given, "$mat.twosided", 0) ? FLN_MATERIAL_TWO_SIDED : 0;
    read_color(given, "$clr.diffuse", material.color, 4);
    read_color(given, "$clr.emissive", material.emission, 3);
    if (reader->document) {
        read_gltf_look(reader->job, given, &material);
    } else {
        read_classic_look(given, &material);
    }
    return material;
}

bool assimp_materials(import_job *job, const struct aiScene *scene, gltf_document *document,
                      fln_error *error)
{
    imported_scene *own = &job->scene;
    const size_t most_textures = (size_t)scene->mNumMaterials * TEXTURES_A_MATERIAL;
    const material_reader reader = {job, scene, document,
                                    JOB_NEW(job, const char *, most_textures)};
    own->textures = JOB_NEW(job, fln_texture, most_textures);
    own->materials = JOB_NEW(job, fln_material, scene->mNumMaterials);
    for (; own->material_count < scene->mNumMaterials; own->material_count++) {
        own->materials[own->material_count] =
            read_material(&reader, scene->mMaterials[own->material_count]);
    }
    if (document) {
        name_gltf_files(job, document);
    } else {
        name_texture_files(job, scene);
    }
    return !job->memory.failed || fail_memory(error);
}
