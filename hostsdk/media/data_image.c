#include "media/media.h"

#include <math.h>
#include <stdlib.h>

/* The values are data, so they are stored with no sRGB curve. */
fln_status media_store_png(void *host, const fln_data_image *image, fln_error *error)
{
    const size_t count = 4 * (size_t)image->width * image->height;
    uint8_t *bytes = malloc(count);
    if (!bytes) {
        *error = (fln_error){.code = FLN_ERROR_MEMORY, .message = "out of memory"};
        return error->code;
    }
    for (size_t i = 0; i < count; i++) {
        bytes[i] = i % 4 == 3 ? 255 : (uint8_t)lroundf(image->pixels[i] * 255);
    }
    const bool stored =
        media_write_png(host, image->path, image->width, image->height, bytes, error);
    free(bytes);
    return stored ? FLN_OK : error->code;
}
