#include "formats/caches/gltf_look.h"

#include "formats/caches/colors.h"

enum { MOST_SWATCHES = 256 };

/* Returns how many colours there are, or 0 if there are too many. */
static uint32_t gather_palette(const particle_path *const *paths, uint32_t count,
                               uint8_t palette[MOST_SWATCHES][4], uint8_t *swatches)
{
    srgb_table table;
    srgb_table_fill(&table);
    uint32_t known = 0;
    for (uint32_t i = 0; i < count; i++) {
        const float *color = paths[i]->color;
        uint8_t bytes[4];
        srgb_bytes(&table, (const float[]){color[0], color[1], color[2], 1}, bytes);
        uint32_t swatch = 0;
        while (swatch < known && memcmp(palette[swatch], bytes, 4) != 0) {
            swatch++;
        }
        if (swatch == MOST_SWATCHES) {
            return 0;
        }
        memcpy(palette[swatch], bytes, 4);
        known += swatch == known;
        swatches[i] = (uint8_t)swatch;
    }
    return known;
}

static void set_swatches(gltf_builder *builder, json_t *material, const uint8_t *colors,
                         uint32_t count)
{
    const int32_t texture =
        shapes_add_picture(builder, "palette", &(image){count, 1, colors},
                           FLN_TEXTURE_NEAREST | FLN_TEXTURE_CLAMP_U | FLN_TEXTURE_CLAMP_V);
    gltf_set(builder, gltf_member(builder, material, "pbrMetallicRoughness"), "baseColorTexture",
             json_pack("{s:i}", "index", texture));
}

effect_colors gltf_add_look(gltf_builder *builder, arena *memory, const effect_summary *effect,
                            const piece_shape *shape, const particle_path *const *paths,
                            uint32_t count)
{
    uint8_t *swatches = ARENA_NEW(memory, uint8_t, count);
    effect_colors colors = {
        COLORED_BY_VERTEX, shapes_add_material(builder, effect, shape, 0), shape, paths, 0,
        swatches};
    json_t *material = gltf_added(builder, "materials", colors.material);
    /* glTF's emission cannot take vertex colours, but a surface that ignores light looks lit. */
    const effect_look look = effect_look_of(effect->settings);
    if (effect->settings->emission.value >= 1 || look == LOOK_SPRITE || look == LOOK_STREAK) {
        gltf_member(builder, gltf_member(builder, material, "extensions"), "KHR_materials_unlit");
        gltf_use_extension(builder, "KHR_materials_unlit");
    }
    if (!swatches || shape->picture.pixels || shape->mesh.colors) {
        return colors;
    }
    uint8_t palette[MOST_SWATCHES][4];
    colors.swatch_count = gather_palette(paths, count, palette, swatches);
    colors.method = colors.swatch_count > 0 ? COLORED_BY_PALETTE : COLORED_BY_STRIPS;
    if (colors.method == COLORED_BY_PALETTE) {
        set_swatches(builder, material, *palette, colors.swatch_count);
    }
    return colors;
}

/* With no `swatches`, each copy has the one of its own number. */
static void fill_swatch(const void *user, uint32_t copy, uint32_t corner, void *value)
{
    (void)corner;
    const effect_colors *colors = user;
    const uint32_t swatch = colors->swatches ? colors->swatches[copy] : copy;
    ((float *)value)[0] = ((float)swatch + 0.5F) / (float)colors->swatch_count;
    ((float *)value)[1] = 0.5F;
}

static void fill_color(const void *user, uint32_t copy, uint32_t corner, void *value)
{
    const effect_colors *colors = user;
    const float *own = colors->shape->mesh.colors;
    for (size_t i = 0; i < 3; i++) {
        const float level = colors->paths[copy]->color[i] * (own ? own[4 * (size_t)corner + i] : 1);
        ((uint16_t *)value)[i] = (uint16_t)(vsaturate(level) * UINT16_MAX + 0.5F);
    }
    ((uint16_t *)value)[3] = UINT16_MAX;
}

static const vertex_attribute swatch_attribute = {"TEXCOORD_0", 2, GLTF_FLOAT, false, fill_swatch};
static const vertex_attribute color_attribute = {"COLOR_0", 4, GLTF_UNSIGNED_SHORT, true,
                                                 fill_color};

void gltf_share_colors(const shape_batch *batch, const effect_colors *colors)
{
    if (colors->method == COLORED_BY_STRIPS) {
        shapes_add_attribute(batch, &swatch_attribute,
                             &(effect_colors){.swatch_count = batch->count});
    } else if (colors->shape->picture.pixels) {
        shapes_repeat_attribute(batch, "TEXCOORD_0", batch->unit->uvs, 2);
    }
}

/* The first batch takes the effect's material, and the others take copies. */
static void add_strip(const shape_batch *batch, const effect_colors *colors, uint32_t first)
{
    gltf_builder *builder = batch->builder;
    uint8_t strip[BATCH_JOINTS][4];
    for (uint32_t i = 0; i < batch->count; i++) {
        for (size_t part = 0; part < 4; part++) {
            const double level = part < 3 ? vsaturate(colors->paths[first + i]->color[part]) : 1;
            strip[i][part] = (uint8_t)(255 * srgb_from_linear(level) + 0.5);
        }
    }
    const int32_t material =
        first == 0 ? colors->material
                   : gltf_add(builder, "materials",
                              json_deep_copy(gltf_added(builder, "materials", colors->material)));
    set_swatches(builder, gltf_added(builder, "materials", material), *strip, batch->count);
    gltf_set(builder, batch->primitive, "material", json_integer(material));
}

void gltf_color_batch(const shape_batch *batch, const effect_colors *colors, uint32_t first)
{
    effect_colors own = *colors;
    own.paths += first;
    if (colors->method == COLORED_BY_STRIPS) {
        add_strip(batch, colors, first);
    } else if (colors->method == COLORED_BY_PALETTE) {
        own.swatches += first;
        shapes_add_attribute(batch, &swatch_attribute, &own);
    } else {
        shapes_add_attribute(batch, &color_attribute, &own);
    }
}
