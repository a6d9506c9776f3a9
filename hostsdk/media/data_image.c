#include "media/media.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool store_exr(const media_host *host, const fln_data_image *image, fln_error *error)
{
    const media_sample stored = image->bits == 16 ? MEDIA_HALF : MEDIA_FLOAT;
    const media_channel channels[] = {{"R", image->pixels, 4, stored},
                                      {"G", image->pixels + 1, 4, stored},
                                      {"B", image->pixels + 2, 4, stored},
                                      {"A", image->pixels + 3, 4, stored}};
    return media_write_exr(host, image->path, image->width, image->height, channels, 4, error);
}

/* The values are data, so they are stored with no sRGB curve. */
static bool store_png(const media_host *host, const fln_data_image *image, fln_error *error)
{
    const size_t count = 4 * (size_t)image->width * image->height;
    uint8_t *bytes = malloc(count);
    if (!bytes) {
        *error = (fln_error){.code = FLN_ERROR_MEMORY, .message = "out of memory"};
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        bytes[i] = i % 4 == 3 ? 255 : (uint8_t)lroundf(image->pixels[i] * 255);
    }
    const bool stored =
        media_write_png(host, image->path, image->width, image->height, bytes, error);
    free(bytes);
    return stored;
}

fln_status media_store_image(void *host, const fln_data_image *image, fln_error *error)
{
    const char *dot = strrchr(image->path, '.');
    const bool stored = dot && g_ascii_strcasecmp(dot, ".png") == 0 ? store_png(host, image, error)
                                                                    : store_exr(host, image, error);
    return stored ? FLN_OK : error->code;
}
