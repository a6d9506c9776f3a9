/* The programs that play vertex animation textures, from the files in `shaders`. */
#pragma once

typedef struct texture_shader {
    const char *key; /* in the description's list of files */
    const char *extension;
    const char *text;
} texture_shader;

enum { TEXTURE_SHADER_COUNT = 5 };

extern const texture_shader texture_shaders[TEXTURE_SHADER_COUNT];
