/* The shape of a piece of confetti, which the renderer and the cache writers copy. */
#pragma once

#include "model/image.h"

#include <flounce/asset.h>

/* The picture cuts a piece out where its alpha is below this. */
#define PIECE_ALPHA_CUTOFF 0.5F

/* A piece of size 1, centred on the origin. It lies in the XZ plane, with its length along Z. It is
 * two-sided, and its colours and picture multiply the particle's colour. */
typedef struct piece_shape {
    fln_mesh mesh;       /* rigid, with normals; it has UVs if there is a picture */
    image picture;       /* its pixels are NULL if there is none */
    uint32_t wrap_flags; /* the picture's FLN_TEXTURE_ bits */
} piece_shape;
