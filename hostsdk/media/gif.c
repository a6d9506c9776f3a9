/* Frames wait in a temporary file until the palette is known. With one palette and a fixed dither
 * pattern, what does not move does not change: it costs no bytes and does not crawl. */
#include "writer.h"

#include <cgif.h>
#include <errno.h>
#include <libimagequant.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    PALETTE_COLORS = 255, /* one more index marks the pixels that stay as they were */
    MAX_FPS = 50,         /* browsers slow a faster GIF down */
    UNSEEN_CHANGE = 2,
    RUN_ALLOWANCE = 100, /* as distance_to measures: about 3 levels */
    SAMPLE_STEP = 5
};

typedef struct gif_film {
    media_film base;
    size_t pixel_count;
    uint32_t offered_count;
    uint32_t kept_count;
    FILE *spool;
    liq_attr *settings;
    liq_histogram *histogram;
    liq_palette palette;
    uint8_t *pixels;
    uint8_t *first_pixels;
    uint8_t *indices;
    uint8_t *nearest; /* for each 24-bit colour, its index plus 1; 0 until it is needed */
    uint8_t *encoded;
    size_t encoded_size;
} gif_film;

static bool fail_spool(const gif_film *gif, fln_error *error)
{
    return media_fail(error, FLN_ERROR_IO, gif->base.desc.path,
                      "cannot keep the frames in a temporary file: %s", strerror(errno));
}

static double kept_fps(const gif_film *gif)
{
    return fmin(gif->base.desc.fps, MAX_FPS);
}

static bool count_colors(gif_film *gif, const uint8_t *pixels)
{
    size_t count = 0;
    const size_t first = gif->kept_count % SAMPLE_STEP % gif->pixel_count;
    for (size_t pixel = first; pixel < gif->pixel_count; pixel += SAMPLE_STEP) {
        memcpy(gif->pixels + 4 * count++, pixels + 4 * pixel, 4);
    }
    liq_image *sample = liq_image_create_rgba(gif->settings, gif->pixels, (int)count, 1, 0);
    const bool counted =
        sample && liq_histogram_add_image(gif->histogram, gif->settings, sample) == LIQ_OK;
    liq_image_destroy(sample);
    return counted;
}

static bool add_frame(media_film *film, const uint8_t *pixels, fln_error *error)
{
    gif_film *gif = (gif_film *)film;
    if (gif->offered_count++ / film->desc.fps < gif->kept_count / kept_fps(gif)) {
        return true;
    }
    if (fwrite(pixels, 4, gif->pixel_count, gif->spool) != gif->pixel_count) {
        return fail_spool(gif, error);
    }
    gif->kept_count++;
    return count_colors(gif, pixels) || media_fail_memory(error, film->desc.path);
}

static bool choose_palette(gif_film *gif)
{
    liq_result *result = NULL;
    if (liq_histogram_quantize(gif->histogram, gif->settings, &result) != LIQ_OK) {
        return false;
    }
    gif->palette = *liq_get_palette(result);
    liq_result_destroy(result);
    return true;
}

static int distance_to(const liq_color *entry, const int color[3])
{
    const int red = color[0] - entry->r;
    const int green = color[1] - entry->g;
    const int blue = color[2] - entry->b;
    return 3 * red * red + 4 * green * green + 2 * blue * blue;
}

static uint8_t search_palette(const liq_palette *palette, const int color[3])
{
    uint8_t best = 0;
    int least = INT32_MAX;
    for (unsigned index = 0; index < palette->count; index++) {
        const int distance = distance_to(&palette->entries[index], color);
        if (distance < least) {
            least = distance;
            best = (uint8_t)index;
        }
    }
    return best;
}

static uint8_t nearest_index(gif_film *gif, const int color[3])
{
    size_t key = 0;
    for (int channel = 0; channel < 3; channel++) {
        key = key << 8 | (size_t)(color[channel] < 0           ? 0
                                  : color[channel] > UINT8_MAX ? UINT8_MAX
                                                               : color[channel]);
    }
    if (gif->nearest[key] == 0) {
        const int held[] = {(int)(key >> 16), (int)(key >> 8 & UINT8_MAX), (int)(key & UINT8_MAX)};
        gif->nearest[key] = (uint8_t)(search_palette(&gif->palette, held) + 1);
    }
    return (uint8_t)(gif->nearest[key] - 1);
}

static uint8_t dithered_index(gif_film *gif, const uint8_t source[4], size_t x, size_t y)
{
    static const int pattern[2][2] = {{-2, 1}, {2, -1}};
    const int shift = pattern[y % 2][x % 2];
    return nearest_index(gif, (int[]){source[0] + shift, source[1] + shift, source[2] + shift});
}

static bool looks_the_same(const uint8_t a[4], const uint8_t b[4])
{
    return abs(a[0] - b[0]) <= UNSEEN_CHANGE && abs(a[1] - b[1]) <= UNSEEN_CHANGE &&
           abs(a[2] - b[2]) <= UNSEEN_CHANGE;
}

/* Where pixels change, prefers a slightly worse index if it extends a run of unchanged pixels or of
 * one colour, since runs compress better. */
static uint8_t cheapest_index(gif_film *gif, size_t pixel, bool left_changed)
{
    const uint8_t *source = gif->pixels + 4 * pixel;
    const int color[] = {source[0], source[1], source[2]};
    const liq_color *entries = gif->palette.entries;
    const uint8_t best = nearest_index(gif, color);
    const int allowed = distance_to(&entries[best], color) + RUN_ALLOWANCE;
    if (left_changed && distance_to(&entries[gif->indices[pixel - 1]], color) <= allowed) {
        return gif->indices[pixel - 1];
    }
    return distance_to(&entries[gif->indices[pixel]], color) <= allowed ? gif->indices[pixel]
                                                                        : best;
}

/* A pixel that looks as in the first frame gets that index back, so nothing leaves a trail. */
static void paint_frame(gif_film *gif, bool is_first)
{
    const size_t width = gif->base.desc.width;
    if (is_first) {
        memcpy(gif->first_pixels, gif->pixels, 4 * gif->pixel_count);
    }
    bool left_changed = false;
    for (size_t pixel = 0; pixel < gif->pixel_count; pixel++) {
        const uint8_t *first = gif->first_pixels + 4 * pixel;
        const uint8_t before = gif->indices[pixel];
        gif->indices[pixel] = looks_the_same(gif->pixels + 4 * pixel, first)
                                  ? dithered_index(gif, first, pixel % width, pixel / width)
                                  : cheapest_index(gif, pixel, left_changed);
        left_changed = gif->indices[pixel] != before;
    }
}

static int append_bytes(void *film, const uint8_t *bytes, const size_t size)
{
    gif_film *gif = film;
    uint8_t *grown = realloc(gif->encoded, gif->encoded_size + size);
    if (!grown) {
        return -1;
    }
    memcpy(grown + gif->encoded_size, bytes, size);
    gif->encoded = grown;
    gif->encoded_size += size;
    return 0;
}

static CGIF *start_encoder(gif_film *gif, uint8_t colors[][3])
{
    for (unsigned index = 0; index < gif->palette.count; index++) {
        memcpy(colors[index], &gif->palette.entries[index], 3);
    }
    CGIF_Config config = {.pGlobalPalette = colors[0],
                          .attrFlags = CGIF_ATTR_IS_ANIMATED,
                          .width = (uint16_t)gif->base.desc.width,
                          .height = (uint16_t)gif->base.desc.height,
                          .numGlobalPaletteEntries = (uint16_t)gif->palette.count,
                          .pWriteFn = append_bytes,
                          .pContext = gif};
    return cgif_newgif(&config);
}

static bool encode_frames(gif_film *gif)
{
    uint8_t colors[PALETTE_COLORS][3] = {{0}};
    CGIF *encoder = start_encoder(gif, colors);
    bool encoded = encoder != NULL;
    for (uint32_t frame = 0; encoded && frame < gif->kept_count; frame++) {
        encoded = fread(gif->pixels, 4, gif->pixel_count, gif->spool) == gif->pixel_count;
        paint_frame(gif, frame == 0);
        const double hundredths = 100 / kept_fps(gif);
        const double delay = round((frame + 1) * hundredths) - round(frame * hundredths);
        CGIF_FrameConfig config = {.pImageData = gif->indices,
                                   .genFlags = CGIF_FRAME_GEN_USE_TRANSPARENCY |
                                               CGIF_FRAME_GEN_USE_DIFF_WINDOW,
                                   .delay = (uint16_t)fmin(delay, UINT16_MAX)};
        encoded = encoded && cgif_addframe(encoder, &config) == CGIF_OK;
    }
    return encoder && cgif_close(encoder) == CGIF_OK && encoded;
}

static bool finish(media_film *film, fln_error *error)
{
    gif_film *gif = (gif_film *)film;
    if (fseek(gif->spool, 0, SEEK_SET) != 0) {
        return fail_spool(gif, error);
    }
    return choose_palette(gif) && encode_frames(gif)
               ? media_save(&film->host, film->desc.path, gif->encoded, gif->encoded_size, error)
               : media_fail_memory(error, film->desc.path);
}

static void free_film(media_film *film)
{
    gif_film *gif = (gif_film *)film;
    if (gif->spool) {
        fclose(gif->spool);
    }
    liq_histogram_destroy(gif->histogram);
    liq_attr_destroy(gif->settings);
    free(gif->pixels);
    free(gif->first_pixels);
    free(gif->indices);
    free(gif->nearest);
    free(gif->encoded);
    free(gif);
}

static bool allocate_buffers(gif_film *gif)
{
    gif->pixels = calloc(gif->pixel_count, 4);
    gif->first_pixels = calloc(gif->pixel_count, 4);
    gif->indices = calloc(gif->pixel_count, 1);
    gif->nearest = calloc(1 << 24, 1);
    gif->settings = liq_attr_create();
    gif->histogram = gif->settings ? liq_histogram_create(gif->settings) : NULL;
    return gif->pixels && gif->first_pixels && gif->indices && gif->nearest && gif->histogram &&
           liq_set_max_colors(gif->settings, PALETTE_COLORS) == LIQ_OK;
}

media_film *media_open_gif(const media_host *host, const media_film_desc *desc, fln_error *error)
{
    gif_film *gif = calloc(1, sizeof *gif);
    if (!gif) {
        media_fail_memory(error, desc->path);
        return NULL;
    }
    gif->base = (media_film){*host, *desc, add_frame, finish, free_film};
    gif->pixel_count = (size_t)desc->width * desc->height;
    gif->spool = tmpfile();
    const bool opened = (gif->spool || fail_spool(gif, error)) &&
                        (allocate_buffers(gif) || media_fail_memory(error, desc->path));
    if (!opened) {
        free_film(&gif->base);
        return NULL;
    }
    return &gif->base;
}
