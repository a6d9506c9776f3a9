/* One frame's meshes and instances as numbered primitives: triangles and spheres. */
#pragma once

#include "render/scene/scene.h"
#include "render/scene/work_buffer.h"
#include "render/shapes/parts.h"

typedef enum batch_kind {
    BATCH_MESH,
    BATCH_QUADS,
    BATCH_PIECES,
    BATCH_SPHERES,
    BATCH_SPRITES,
    BATCH_LIQUID
} batch_kind;

/* A particle of a liquid adds to its surface up to this many radii away. */
#define LIQUID_REACH 2.4F
/* It casts the shadow of a sphere of this many radii, so that a thin sheet lets light through. */
#define LIQUID_SHADOW 0.5F

/* A run of primitives from one source. A quad is four points and two triangles, and a sprite two
 * points. Pieces are copies of `part`, one after another. */
typedef struct batch {
    batch_kind kind;
    uint32_t first;
    uint32_t count;
    uint32_t first_point;
    uint32_t point_count;
    uint32_t first_id;
    int32_t front; /* the sign of a front face's area on screen */
    bool two_sided;
    bool casts_shadow;
    bool is_held_out;
    bool may_dissolve;
    const float *positions;
    const float *next_positions; /* of a mesh, one frame later; may be NULL */
    const mesh_part *part;
    const instance_set *set;
} batch;

typedef struct geometry {
    model_parts *character; /* may be NULL */
    model_parts *props[MOST_SCENE_PROPS];
    bool has_blended_parts;
    bool has_sprites;
    bool has_liquid;
    float moment_seconds; /* sprites are smeared over this long */
    uint32_t batch_count;
    batch *batches;
    uint32_t primitive_count;
    uint32_t point_count;
    uint32_t next_id;
    uint32_t dissolve_count;
    const mesh_dissolve *dissolves;
    work_buffer batch_buffer;
    work_buffer corner_buffer;
    work_buffer next_buffer;
} geometry;

void geometry_free(const fln_context *context, geometry *shapes);

/* Deforms the meshes and lists the batches. They point into `scene`, whose props must be those in
 * `props`. */
bool geometry_pose(fln_context *context, geometry *shapes, const render_scene *scene,
                   fln_error *error);

static inline const batch *geometry_batch_of(const geometry *shapes, uint32_t primitive)
{
    uint32_t low = 0;
    for (uint32_t span = shapes->batch_count; span > 1; span -= span / 2) {
        low += shapes->batches[low + span / 2].first <= primitive ? span / 2 : 0;
    }
    return &shapes->batches[low];
}

static inline bool batch_has_triangles(const batch *source)
{
    return source->kind <= BATCH_PIECES;
}

/* Sprites and liquids are not rasterised. They are laid over the finished surfaces. */
static inline bool batch_is_splatted(const batch *source)
{
    return source->kind >= BATCH_SPRITES;
}

/* `index` and the corners count from the batch's first. */
static inline void batch_corners(const batch *source, uint32_t index, uint32_t corners[3])
{
    uint32_t first = 0;
    if (source->kind == BATCH_PIECES) {
        const fln_mesh *mesh = source->part->mesh;
        first = index / mesh->triangle_count * mesh->vertex_count;
        index %= mesh->triangle_count;
    }
    for (uint32_t corner = 0; corner < 3; corner++) {
        corners[corner] = source->part ? first + source->part->corners[3 * index + corner]
                                       : index / 2 * 4 + (corner ? corner + index % 2 : 0);
    }
}

/* NULL unless this batch is dissolving and the progress is above 0. */
static inline const field_range *batch_ranges(const batch *source, const mesh_dissolve *dissolve)
{
    return source->may_dissolve && dissolve->progress > 0 ? dissolve->ranges[source->part->index]
                                                          : NULL;
}
