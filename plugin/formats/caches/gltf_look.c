#include "formats/caches/gltf_look.h"

#include "formats/caches/colors.h"
#include "formats/images/png_write.h"

enum { MOST_SWATCHES = 256 };

typedef struct palette {
    uint32_t count;
    uint8_t swatches[MOST_SWATCHES][4];
} palette;

/* False if there are too many colours. */
static bool gather_palette(palette *colors, shape_copy *copies, uint32_t count)
{
    srgb_table table;
    srgb_table_fill(&table);
    for (uint32_t i = 0; i < count; i++) {
        const float *color = copies[i].color;
        uint8_t bytes[4];
        srgb_bytes(&table, (const float[]){color[0], color[1], color[2], 1}, bytes);
        uint32_t swatch = 0;
        while (swatch < colors->count && memcmp(colors->swatches[swatch], bytes, 4) != 0) {
            swatch++;
        }
        if (swatch == MOST_SWATCHES) {
            return false;
        }
        memcpy(colors->swatches[swatch], bytes, 4);
        colors->count += swatch == colors->count;
        copies[i].uv[0] = (float)swatch;
    }
    for (uint32_t i = 0; i < count; i++) {
        copies[i].uv[0] = (copies[i].uv[0] + 0.5F) / (float)colors->count;
        copies[i].uv[1] = 0.5F;
    }
    return true;
}

static int32_t add_palette(gltf_builder *builder, const palette *colors)
{
    SCRATCH_BUFFER(file, builder->context);
    png_write(&file, &(image){colors->count, 1, *colors->swatches});
    builder->failed |= file.failed;
    return gltf_add_texture(builder, "palette", file.data, file.size,
                            FLN_TEXTURE_NEAREST | FLN_TEXTURE_CLAMP_U | FLN_TEXTURE_CLAMP_V);
}

int32_t gltf_add_look(gltf_builder *builder, const effect_summary *effect, shape_copy *copies,
                      uint32_t count, uint32_t *parts)
{
    const int32_t index = gltf_add_finish(builder, effect);
    json_t *material = gltf_added(builder, "materials", index);
    /* glTF's emission cannot take vertex colours, but a surface that ignores light looks lit. */
    if (effect->settings->emission.value >= 1) {
        gltf_member(builder, gltf_member(builder, material, "extensions"), "KHR_materials_unlit");
        gltf_use_extension(builder, "KHR_materials_unlit");
    }
    palette colors = {0};
    if (!gather_palette(&colors, copies, count)) {
        *parts |= SHAPES_WITH_COLOR;
        return index;
    }
    *parts |= SHAPES_WITH_UV;
    gltf_set(builder, gltf_member(builder, material, "pbrMetallicRoughness"), "baseColorTexture",
             json_pack("{s:i}", "index", add_palette(builder, &colors)));
    return index;
}
