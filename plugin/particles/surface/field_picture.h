/* A dissolve's field, painted by UV. */
#pragma once

#include "model/dissolve.h"

typedef struct field_picture {
    uint32_t side;
    float *pixels;  /* RGB is the value; alpha is 1 on the surface, and 0 in the margin around it */
    size_t covered; /* the pixels on the surface */
    size_t clashes; /* how often surfaces that share a pixel differ by more than the edge's width */
} field_picture;

/* Paints the dissolving meshes that have UVs and this material, which may be FLN_NONE. */
bool field_picture_paint(field_picture *picture, const fln_context *context, arena *memory,
                         const fln_asset *asset, const dissolve_field *field, int32_t material,
                         uint32_t side, fln_error *error);
