/* The GLSL that plays vertex animation textures. */
#pragma once

extern const char texture_vertex_shader[];
extern const char texture_fragment_shader[];
