#include "importer/helper/gltf/materials.h"

#include "base/json.h"

#include <math.h>

static float number_or(const json_t *value, float absent)
{
    return json_is_number(value) ? (float)json_number_value(value) : absent;
}

/* assimp refuses a file for a fault anywhere in a material, so it gets only the members that are
 * used, and only those that are sound. */
static void copy_members(gltf_builder *builder, const json_t *given, json_t *made,
                         const char *const *keys, bool (*is_sound)(const json_t *value))
{
    for (; *keys; keys++) {
        json_t *value = json_object_get(given, *keys);
        if (is_sound(value)) {
            gltf_set(builder, made, *keys, json_incref(value));
        }
    }
}

static bool is_number(const json_t *value)
{
    return json_is_number(value);
}

static bool is_word(const json_t *value)
{
    return json_is_string(value) || json_is_boolean(value);
}

static bool is_index(const json_t *value)
{
    return json_is_integer(value) && gltf_index(value) != FLN_NONE;
}

static bool is_color(const json_t *value)
{
    return gltf_numbers(value, (float[4]){0}, 3) || gltf_numbers(value, (float[4]){0}, 4);
}

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

static void copy_texture(gltf_builder *builder, const gltf_document *document, const json_t *given,
                         json_t *made, const char *key)
{
    const json_t *texture =
        gltf_item(document, "textures", gltf_link(json_object_get(given, key), "index"));
    const int32_t source = gltf_link(texture, "source");
    if (!gltf_item(document, "images", source)) {
        return;
    }
    json_t *sampler = json_object();
    copy_members(builder, gltf_item(document, "samplers", gltf_link(texture, "sampler")), sampler,
                 KEYS("magFilter", "wrapS", "wrapT"), is_index);
    json_t *copy =
        json_pack("{s:i,s:i}", "source", source, "sampler", gltf_add(builder, "samplers", sampler));
    gltf_set(builder, made, key, json_pack("{s:i}", "index", gltf_add(builder, "textures", copy)));
}

static json_t *copy_extension(gltf_builder *builder, const json_t *given, json_t *made,
                              const char *name)
{
    if (!json_is_object(gltf_extension(given, name))) {
        return NULL;
    }
    gltf_use_extension(builder, name);
    return gltf_member(builder, gltf_member(builder, made, "extensions"), name);
}

static void copy_surface(gltf_builder *builder, const gltf_document *document, const json_t *given,
                         json_t *made)
{
    static const char older_model[] = "KHR_materials_pbrSpecularGlossiness";
    const json_t *surface = json_object_get(given, "pbrMetallicRoughness");
    json_t *copy = gltf_member(builder, made, "pbrMetallicRoughness");
    copy_members(builder, surface, copy, KEYS("baseColorFactor"), is_color);
    copy_members(builder, surface, copy, KEYS("metallicFactor", "roughnessFactor"), is_number);
    copy_texture(builder, document, surface, copy, "baseColorTexture");
    /* The factor then only scales a map, which previews do not read, so assume non-metal. */
    if (json_object_get(surface, "metallicRoughnessTexture")) {
        gltf_set(builder, copy, "metallicFactor", json_real(0));
    }
    copy = copy_extension(builder, given, made, older_model);
    if (copy) {
        surface = gltf_extension(given, older_model);
        copy_members(builder, surface, copy, KEYS("diffuseFactor"), is_color);
        copy_texture(builder, document, surface, copy, "diffuseTexture");
    }
}

static json_t *copy_material(gltf_builder *builder, const gltf_document *document,
                             const json_t *given)
{
    json_t *material = json_pack("{s:s}", "name", gltf_text(given, "name"));
    const json_t *strength = gltf_extension(given, "KHR_materials_emissive_strength");
    float emission[3];
    if (gltf_numbers(json_object_get(given, "emissiveFactor"), emission, 3)) {
        for (size_t i = 0; i < 3; i++) {
            emission[i] *= number_or(json_object_get(strength, "emissiveStrength"), 1);
        }
        gltf_set(builder, material, "emissiveFactor", json_from_floats(emission, 3));
    }
    copy_texture(builder, document, given, material, "emissiveTexture");
    copy_members(builder, given, material, KEYS("alphaMode", "doubleSided"), is_word);
    copy_members(builder, given, material, KEYS("alphaCutoff"), is_number);
    copy_extension(builder, given, material, "KHR_materials_unlit");
    copy_surface(builder, document, given, material);
    return material;
}

void gltf_copy_materials(gltf_builder *builder, const gltf_document *document)
{
    for (int32_t i = 0; (size_t)i < gltf_count(document, "images"); i++) {
        gltf_add(builder, "images", json_pack("{s:o}", "uri", json_sprintf("%d", i)));
    }
    for (int32_t i = 0; (size_t)i < gltf_count(document, "materials"); i++) {
        gltf_add(builder, "materials",
                 copy_material(builder, document, gltf_item(document, "materials", i)));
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
