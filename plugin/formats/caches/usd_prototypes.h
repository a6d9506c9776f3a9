/* The shapes and materials that a USD PointInstancer places. */
#pragma once

#include "formats/caches/rows.h"
#include "recipe/effect_keys.h"

#define USD_ROOT "Particles"

/* Where each particle keeps a colour of the palette, each colour is a prototype: more programs
 * show those than show a primvar on instances. */
bool usd_colors_are_prototypes(const effect_settings *settings);
uint32_t usd_prototype_for(const effect_settings *settings, const float color[4]);

void usd_write_prototypes(row_writer *writer, const char *instancer,
                          const effect_settings *settings);
