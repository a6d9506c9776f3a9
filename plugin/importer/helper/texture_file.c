#include "importer/helper/texture_file.h"

#include "base/bounds.h"
#include "formats/gltf/images.h"

#include <string.h>

#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_TGA
#define STBI_ONLY_BMP
#define STBI_ONLY_GIF
#define STBI_ONLY_PSD
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_MAX_DIMENSIONS LIMIT_TEXTURE_SIDE
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_WRITE_NO_STDIO
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

bool texture_file_convert(import_job *job, gltf_bytes *file)
{
    if (gltf_is_core_image(file->data, file->size)) {
        return true;
    }
    int width = 0;
    int height = 0;
    int channels = 0;
    int size = 0;
    stbi_uc *pixels = stbi_load_from_memory((const stbi_uc *)file->data, (int)file->size, &width,
                                            &height, &channels, 0);
    const bool has_pixels = pixels && width > 0 && height > 0;
    stbi_uc *png =
        has_pixels ? stbi_write_png_to_mem(pixels, 0, width, height, channels, &size) : NULL;
    if (png) {
        *file =
            (gltf_bytes){memcpy(JOB_NEW(job, char, (size_t)size), png, (size_t)size), (size_t)size};
    }
    free(png);
    free(pixels);
    return size > 0;
}
