/* The shapes and materials that a USD PointInstancer places. */
#pragma once

#include "formats/caches/rows.h"
#include "model/piece.h"
#include "recipe/effect_keys.h"

#define USD_ROOT "Particles"

/* Whether each colour of the palette gets its own prototype, which needs constant colours. More
 * programs show prototypes than show a primvar on instances. */
bool usd_colors_are_prototypes(const effect_settings *settings);
uint32_t usd_prototype_for(const effect_settings *settings, const float color[4]);

typedef struct usd_effect {
    const char *instancer;
    const effect_settings *settings;
    const piece_shape *shape;
    const char *picture; /* the name of the file beside the layer that has the shape's picture */
} usd_effect;

void usd_write_prototypes(row_writer *writer, const usd_effect *effect);
