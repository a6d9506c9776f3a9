/* Tells image files by their headers; declared in image.h. */
#include "formats/images/image.h"

#include <string.h>

/* TGA has no signature, so the fields of its header must make sense. No text passes. */
static bool is_tga(const unsigned char *file, size_t size)
{
    enum { HEADER_SIZE = 18 };
    static const char types[] = {1, 2, 3, 9, 10, 11};
    static const char depths[] = {8, 15, 16, 24, 32};
    return size > HEADER_SIZE && file[1] <= 1 && memchr(types, file[2], sizeof types) &&
           (file[12] | file[13]) && (file[14] | file[15]) &&
           memchr(depths, file[16], sizeof depths);
}

/* In a signature, '?' stands for any byte. */
static bool has_signature(const char *file, size_t size, const char *signature, size_t length)
{
    size_t same = 0;
    while (same < length && same < size &&
           (signature[same] == '?' || signature[same] == file[same])) {
        same++;
    }
    return same == length;
}

#define SIGNATURE(bytes) bytes, sizeof(bytes) - 1

const char *image_type(const void *file, size_t size)
{
    static const struct {
        const char *type;
        const char *signature;
        size_t length;
    } kinds[] = {{"image/png", SIGNATURE("\x89PNG\r\n\x1A\n")},
                 {"image/jpeg", SIGNATURE("\xFF\xD8\xFF")},
                 {"image/webp", SIGNATURE("RIFF????WEBP")},
                 {"image/ktx2", SIGNATURE("\xABKTX 20\xBB")},
                 {"image/avif", SIGNATURE("\0???ftypavif")},
                 {"image/vnd-ms.dds", SIGNATURE("DDS \x7C\0\0\0")},
                 {"image/bmp", SIGNATURE("BM???????????\0?\0\0\0")},
                 {"image/tiff", SIGNATURE("II*\0")},
                 {"image/tiff", SIGNATURE("MM\0*")},
                 {"image/x-exr", SIGNATURE("v/1\1")},
                 {"image/vnd.radiance", SIGNATURE("#?RADIANCE\n")},
                 {"image/gif", SIGNATURE("GIF8?a")},
                 {"image/vnd.adobe.photoshop", SIGNATURE("8BPS\0\1")}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (has_signature(file, size, kinds[i].signature, kinds[i].length)) {
            return kinds[i].type;
        }
    }
    return is_tga(file, size) ? "image/x-tga" : NULL;
}
