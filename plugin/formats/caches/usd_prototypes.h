/* The shapes and materials that a USD PointInstancer places. */
#pragma once

#include "formats/caches/rows.h"
#include "recipe/effect_keys.h"

#define USD_ROOT "Particles"

/* Whether each colour of the palette gets its own prototype, which needs constant colours. More
 * programs show prototypes than show a primvar on instances. */
bool usd_colors_are_prototypes(const effect_settings *settings);
uint32_t usd_prototype_for(const effect_settings *settings, const float color[4]);

void usd_write_prototypes(row_writer *writer, const char *instancer,
                          const effect_settings *settings);
