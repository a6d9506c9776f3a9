#include "importer/helper/texture_file.h"

#include "base/bounds.h"
#include "formats/gltf/images.h"
#include "formats/images/png_write.h"

#include <string.h>

#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_TGA
#define STBI_ONLY_BMP
#define STBI_ONLY_GIF
#define STBI_ONLY_PSD
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_MAX_DIMENSIONS LIMIT_TEXTURE_SIDE
#include <stb/stb_image.h>

bool texture_file_convert(import_job *job, gltf_bytes *file)
{
    if (gltf_is_core_image(file->data, file->size)) {
        return true;
    }
    int width = 0;
    int height = 0;
    stbi_uc *pixels = stbi_load_from_memory((const stbi_uc *)file->data, (int)file->size, &width,
                                            &height, &(int){0}, STBI_rgb_alpha);
    SCRATCH_BUFFER(png, job->context);
    if (pixels && width > 0 && height > 0) {
        png_write(&png, &(image){(uint32_t)width, (uint32_t)height, pixels}, FLOUNCE_PNG_TEXTURE);
    }
    free(pixels);
    if (png.size > 0) {
        *file = (gltf_bytes){memcpy(JOB_NEW(job, char, png.size), png.data, png.size), png.size};
    }
    return png.size > 0;
}
