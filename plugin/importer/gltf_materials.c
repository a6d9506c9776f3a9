#include "importer/gltf_materials.h"

#include "base/json.h"

#include <math.h>

static float number_or(const json_t *value, float absent)
{
    return json_is_number(value) ? (float)json_number_value(value) : absent;
}

static json_t *copy_material(gltf_builder *builder, const json_t *given)
{
    json_t *material = json_deep_copy(given);
    const json_t *strength = gltf_extension(given, "KHR_materials_emissive_strength");
    const json_t *surface = json_object_get(given, "pbrMetallicRoughness");
    float emission[3];
    if (strength && gltf_numbers(json_object_get(given, "emissiveFactor"), emission, 3)) {
        for (size_t i = 0; i < 3; i++) {
            emission[i] *= number_or(json_object_get(strength, "emissiveStrength"), 1);
        }
        gltf_set(builder, material, "emissiveFactor", json_from_floats(emission, 3));
    }
    /* The factor then only scales a map, which previews do not read; most of a character is not
     * metal. */
    if (json_object_get(surface, "metallicRoughnessTexture")) {
        gltf_set(builder, json_object_get(material, "pbrMetallicRoughness"), "metallicFactor",
                 json_real(0));
    }
    return material;
}

void gltf_copy_materials(gltf_builder *builder, const gltf_document *document)
{
    static const char *const shared_lists[] = {"extensionsUsed", "textures", "samplers"};
    for (size_t i = 0; i < COUNT_OF(shared_lists); i++) {
        json_t *list = json_object_get(document->root, shared_lists[i]);
        if (list) {
            gltf_set(builder, builder->root, shared_lists[i], json_copy(list));
        }
    }
    for (int32_t i = 0; (size_t)i < gltf_count(document, "images"); i++) {
        gltf_add(builder, "images", json_pack("{s:o}", "uri", json_sprintf("%d", i)));
    }
    for (int32_t i = 0; (size_t)i < gltf_count(document, "materials"); i++) {
        gltf_add(builder, "materials", copy_material(builder, gltf_item(document, "materials", i)));
    }
}

static const json_t *color_texture(const json_t *material)
{
    const json_t *texture =
        json_object_get(json_object_get(material, "pbrMetallicRoughness"), "baseColorTexture");
    return texture ? texture : json_object_get(material, "emissiveTexture");
}

int32_t gltf_material_uv_set(const json_t *material)
{
    const json_t *texture = color_texture(material);
    int32_t set = gltf_link(gltf_extension(texture, "KHR_texture_transform"), "texCoord");
    set = set == FLN_NONE ? gltf_link(texture, "texCoord") : set;
    return set == FLN_NONE ? 0 : set;
}

void gltf_material_move_uvs(const json_t *material, float *uvs, size_t count)
{
    const json_t *transform = gltf_extension(color_texture(material), "KHR_texture_transform");
    const float angle = number_or(json_object_get(transform, "rotation"), 0);
    const float sine = sinf(angle);
    const float cosine = cosf(angle);
    float offset[2] = {0, 0};
    float scale[2] = {1, 1};
    gltf_numbers(json_object_get(transform, "offset"), offset, 2);
    gltf_numbers(json_object_get(transform, "scale"), scale, 2);
    for (float *uv = uvs; transform && uv < uvs + 2 * count; uv += 2) {
        const float u = uv[0] * scale[0];
        const float v = uv[1] * scale[1];
        uv[0] = offset[0] + cosine * u + sine * v;
        uv[1] = offset[1] - sine * u + cosine * v;
    }
}
