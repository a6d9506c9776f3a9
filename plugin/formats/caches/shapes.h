/* Copies of a particle's shape as glTF primitives. An effect is cut into batches, which share all
 * the vertex data that does not tell one particle from another. */
#pragma once

#include "formats/caches/cache.h"

/* An icosahedron, 1 across. */
bool shape_of_ball(arena *memory, piece_shape *shape, fln_error *error);

/* Refuses a job whose shapes have too many vertices in all. */
bool shapes_check_size(const cache_job *job, fln_error *error);

typedef struct shape_batch {
    gltf_builder *builder;
    const fln_mesh *unit;
    uint32_t count;
    json_t *primitive;
} shape_batch;

/* Makes `primitive`, which the caller must store or free, with indices, normals and positions.
 * Copy n is scaled by `size` about `centers[n]`; that may be NULL, for the origin. */
void shapes_start(shape_batch *batch, float size, const float (*centers)[3], int32_t material);

typedef struct vertex_attribute {
    const char *name;
    uint32_t width;
    uint32_t component;
    bool normalized;
    /* Writes the value at one corner of one copy, into zeroed memory. */
    void (*fill)(const void *user, uint32_t copy, uint32_t corner, void *value);
} vertex_attribute;

void shapes_add_attribute(const shape_batch *batch, const vertex_attribute *attribute,
                          const void *user);
/* The same for `width` floats at each corner, which every copy repeats. */
void shapes_repeat_attribute(const shape_batch *batch, const char *name, const float *values,
                             uint32_t width);

/* A white material with the effect's finish, and its shape's picture by that set of UVs. */
int32_t shapes_add_material(gltf_builder *builder, const effect_summary *effect,
                            const piece_shape *shape, int uv_set);
/* Adds a picture as a texture, and returns its index. */
int32_t shapes_add_picture(gltf_builder *builder, const char *name, const image *picture,
                           uint32_t flags);
