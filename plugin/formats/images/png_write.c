#include "formats/images/png_write.h"

void png_write(buffer *file, const image *picture, int level)
{
    if (buffer_reserve(file, flounce_png_room(picture->width, picture->height))) {
        const size_t size = flounce_png_encode((uint8_t *)file->data + file->size, picture->width,
                                               picture->height, picture->pixels, level);
        file->failed = size == 0;
        buffer_extend(file, size);
    }
}
