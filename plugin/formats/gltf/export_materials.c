#include "formats/gltf/export.h"

#include "base/json.h"
#include "formats/gltf/images.h"
#include "formats/images/png_write.h"
#include "model/transform.h"

#define EMISSIVE_STRENGTH "KHR_materials_emissive_strength"
#define UNLIT "KHR_materials_unlit"

/* FLN_NONE for bytes that are no picture. */
static int32_t export_texture(gltf_builder *builder, const fln_texture *texture)
{
    if (texture->width > 0) {
        SCRATCH_BUFFER(file, builder->context);
        png_write(&file, &(image){texture->width, texture->height, texture->bytes},
                  FLOUNCE_PNG_TEXTURE);
        builder->failed |= file.failed;
        return gltf_add_texture(builder, texture->name, file.data, file.size, texture->flags);
    }
    return gltf_is_core_image(texture->bytes, texture->byte_count)
               ? gltf_add_texture(builder, texture->name, texture->bytes, texture->byte_count,
                                  texture->flags)
               : FLN_NONE;
}

static void set_texture(gltf_builder *builder, json_t *owner, const char *key,
                        const int32_t *textures, int32_t texture)
{
    if (texture != FLN_NONE && textures[texture] != FLN_NONE) {
        gltf_set(builder, owner, key, json_pack("{s:i}", "index", textures[texture]));
    }
}

static void set_shares(gltf_builder *builder, json_t *owner, const char *key, const float *values,
                       size_t count, float whole)
{
    for (size_t i = 0; i < count; i++) {
        gltf_append(builder, owner, key, json_from_float(glm_clamp_zo(values[i] / whole)));
    }
}

static void set_extension(gltf_builder *builder, json_t *owner, const char *name, json_t *value)
{
    gltf_set(builder, gltf_member(builder, owner, "extensions"), name, value);
    gltf_use_extension(builder, name);
}

static void set_emission(gltf_builder *builder, json_t *entry, const fln_material *material)
{
    const float *emission = material->emission;
    const float strength = glm_max(glm_max(emission[0], emission[1]), emission[2]);
    if (strength > 0) {
        set_shares(builder, entry, "emissiveFactor", emission, 3, glm_max(strength, 1));
    }
    if (strength > 1) {
        set_extension(builder, entry, EMISSIVE_STRENGTH,
                      json_pack("{s:o}", "emissiveStrength", json_from_float(strength)));
    }
}

static void export_material(gltf_builder *builder, const fln_material *material,
                            const int32_t *textures)
{
    json_t *entry = json_pack("{s:s}", "name", material->name);
    json_t *surface = gltf_member(builder, entry, "pbrMetallicRoughness");
    set_shares(builder, surface, "baseColorFactor", material->color, 4, 1);
    set_texture(builder, surface, "baseColorTexture", textures, material->texture);
    gltf_set(builder, surface, "metallicFactor", json_from_float(glm_clamp_zo(material->metallic)));
    gltf_set(builder, surface, "roughnessFactor",
             json_from_float(glm_clamp_zo(material->roughness)));
    set_emission(builder, entry, material);
    set_texture(builder, entry, "emissiveTexture", textures, material->emission_texture);
    if (material->flags & FLN_MATERIAL_BLEND) {
        gltf_set(builder, entry, "alphaMode", json_string("BLEND"));
    } else if (material->alpha_cutoff > 0) {
        gltf_set(builder, entry, "alphaMode", json_string("MASK"));
        gltf_set(builder, entry, "alphaCutoff", json_from_float(material->alpha_cutoff));
    }
    if (material->flags & FLN_MATERIAL_TWO_SIDED) {
        gltf_set(builder, entry, "doubleSided", json_true());
    }
    if (material->flags & FLN_MATERIAL_UNLIT) {
        set_extension(builder, entry, UNLIT, json_object());
    }
    gltf_add(builder, "materials", entry);
}

void gltf_export_materials(gltf_builder *builder, const fln_asset *asset)
{
    SCRATCH_ARENA(scratch, builder->context);
    int32_t *textures = ARENA_NEW(&scratch, int32_t, asset->texture_count);
    if (!textures) {
        builder->failed = true;
        return;
    }
    for (uint32_t i = 0; i < asset->texture_count; i++) {
        textures[i] = export_texture(builder, &asset->textures[i]);
    }
    for (uint32_t i = 0; i < asset->material_count; i++) {
        export_material(builder, &asset->materials[i], textures);
    }
}
