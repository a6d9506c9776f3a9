#include "render/shapes/mipmap.h"

#include <math.h>
#include <string.h>

enum { ALPHA = 3, TEXEL_BYTES = 4 };

static size_t level_side(int32_t side, int32_t level)
{
    return side >> level > 0 ? (size_t)(side >> level) : 1;
}

/* Averages with a gamma of 2. Weighting by alpha keeps hidden colours from bleeding in. */
static void average(const uint8_t *const sources[4], uint8_t *target)
{
    uint32_t sums[ALPHA] = {0};
    uint32_t alpha = 0;
    for (int source = 0; source < 4; source++) {
        const uint8_t *texel = sources[source];
        for (int channel = 0; channel < ALPHA; channel++) {
            sums[channel] += (uint32_t)(texel[channel] * texel[channel]) * (texel[ALPHA] + 1U);
        }
        alpha += texel[ALPHA];
    }
    const float share = 1 / (float)(alpha + 4);
    for (int channel = 0; channel < ALPHA; channel++) {
        target[channel] = (uint8_t)(int32_t)(sqrtf((float)sums[channel] * share) + 0.5F);
    }
    target[ALPHA] = (uint8_t)((alpha + 2) / 4);
}

static void fill_level(const mipmap *map, uint8_t *bytes, int32_t level)
{
    const size_t width = level_side(map->width, level);
    const size_t height = level_side(map->height, level);
    const size_t source_width = level_side(map->width, level - 1);
    const size_t source_height = level_side(map->height, level - 1);
    const size_t across = source_width > 1 ? TEXEL_BYTES : 0;
    const size_t down = source_height > 1 ? source_width * TEXEL_BYTES : 0;
    const uint8_t *source = bytes + (size_t)map->level_starts[level - 1] * TEXEL_BYTES;
    uint8_t *target = bytes + (size_t)map->level_starts[level] * TEXEL_BYTES;
    for (size_t y = 0; y < height; y++) {
        /* The middle texel of an odd side is skipped, so that both ends stay in place. */
        const size_t source_y = 2 * y + (y > height / 2 ? source_height % 2 : 0);
        for (size_t x = 0; x < width; x++, target += TEXEL_BYTES) {
            const size_t source_x = 2 * x + (x > width / 2 ? source_width % 2 : 0);
            const uint8_t *corner = source + (source_y * source_width + source_x) * TEXEL_BYTES;
            average(
                (const uint8_t *[]){corner, corner + across, corner + down, corner + down + across},
                target);
        }
    }
}

static size_t lay_out_levels(mipmap *map)
{
    size_t total = 0;
    for (int32_t level = 0;; level++) {
        const size_t count = level_side(map->width, level) * level_side(map->height, level);
        map->level_starts[level] = (int32_t)total;
        map->last_level = level;
        total += count;
        if (count == 1) {
            return total;
        }
    }
}

bool mipmap_create(arena *memory, const image *picture, uint32_t flags, mipmap *result,
                   fln_error *error)
{
    mipmap map = {.width = (int32_t)picture->width,
                  .height = (int32_t)picture->height,
                  .flags = flags,
                  .least_alpha = UINT8_MAX};
    int32_t *texels = ARENA_NEW(memory, int32_t, lay_out_levels(&map));
    if (!texels) {
        return fail_memory(error);
    }
    const size_t count = (size_t)picture->width * picture->height;
    memcpy(texels, picture->pixels, count * TEXEL_BYTES);
    for (size_t texel = 0; texel < count; texel++) {
        const uint8_t alpha = picture->pixels[texel * TEXEL_BYTES + ALPHA];
        map.least_alpha = alpha < map.least_alpha ? alpha : map.least_alpha;
    }
    for (int32_t level = 1; level <= map.last_level; level++) {
        fill_level(&map, (uint8_t *)texels, level);
    }
    map.texels = texels;
    *result = map;
    return true;
}
