/* The colours of particles in glTF, which cannot change them over time. */
#pragma once

#include "formats/caches/paths.h"
#include "formats/caches/shapes.h"

/* Engines cap the joints of one skin, often at this. */
enum { BATCH_JOINTS = 256 };

typedef enum coloring {
    COLORED_BY_PALETTE, /* one texture of the few colours, and each particle's UVs */
    COLORED_BY_STRIPS,  /* a texture for each batch, with a texel for each particle */
    COLORED_BY_VERTEX   /* for a shape with a picture or colours of its own */
} coloring;

typedef struct effect_colors {
    coloring method;
    int32_t material;
    const piece_shape *shape;
    const particle_path *const *paths;
    uint32_t swatch_count;   /* of the palette */
    const uint8_t *swatches; /* one for each path */
} effect_colors;

/* Adds the effect's material. */
effect_colors gltf_add_look(gltf_builder *builder, arena *memory, const effect_summary *effect,
                            const piece_shape *shape, const particle_path *const *paths,
                            uint32_t count);

/* Adds what all batches of this size share. */
void gltf_share_colors(const shape_batch *batch, const effect_colors *colors);
/* Colours a batch whose first copy follows that path. */
void gltf_color_batch(const shape_batch *batch, const effect_colors *colors, uint32_t first);
