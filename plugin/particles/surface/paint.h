/* The colour of a character's surface at any point. */
#pragma once

#include "particles/surface/points.h"

typedef struct surface_paint {
    const fln_asset *asset;
    image *textures; /* the asset's; one that is unused or unreadable has no pixels */
    float linear[256];
} surface_paint;

/* Decodes the textures of the meshes that dissolve. One that is damaged is a warning. */
bool paint_load(surface_paint *paint, arena *memory, const fln_asset *asset,
                const dissolve_field *field, image_decoder decode, fln_error *error);

/* Linear RGB. False where the material cuts the surface out. */
bool paint_at(const surface_paint *paint, const surface_point *point, float color[3]);
