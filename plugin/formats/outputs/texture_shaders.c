#include "formats/outputs/texture_shaders.h"

/* The build turns each file into a string. */
#include <shader_texts.h>

const texture_shader texture_shaders[TEXTURE_SHADER_COUNT] = {
    {"vertex_shader", ".vert", vat_vert},    {"fragment_shader", ".frag", vat_frag},
    {"unity_shader", ".shader", vat_shader}, {"godot_shader", ".gdshader", vat_gdshader},
    {"three_module", ".mjs", vat_mjs},
};
