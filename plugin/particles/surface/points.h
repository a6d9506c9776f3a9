/* Points inside the triangles of a dissolving character. */
#pragma once

#include "base/isa.h"
#include "model/dissolve.h"

typedef struct surface_point {
    uint32_t mesh;
    uint32_t triangle;
    float second; /* barycentric weights of the second and third corners */
    float third;
} surface_point;

static inline const uint32_t *point_corners(const fln_asset *asset, const surface_point *point)
{
    return &asset->meshes[point->mesh].indices[3 * (size_t)point->triangle];
}

/* Blends the values, `width` floats each, of three corners. */
void point_blend(const surface_point *point, const float *values, const uint32_t corners[3],
                 size_t width, float *result);

/* A low-discrepancy sequence of points: any run of it is spread evenly by bind-pose area. */
typedef struct point_source {
    const fln_asset *asset;
    uint32_t seed;
    size_t *mesh_ends; /* running totals of triangles, one for each mesh */
    double *area_ends; /* running totals of area, one for each triangle */
    double area;
} point_source;

/* `bind_positions` is as in dissolve_field: a mesh that has none gets no points. */
bool point_source_create(point_source *source, arena *memory, const fln_asset *asset,
                         const float *const *bind_positions, uint32_t seed, fln_error *error);
/* The source must have some area. */
surface_point point_source_pick(const point_source *source, uint64_t index);

enum { POINT_BATCH = 256 };

/* The field at up to POINT_BATCH points. */
KERNEL_DECLARE(void, field_at_points,
               (const dissolve_field *field, const fln_asset *asset, const surface_point *points,
                uint32_t count, float *values));
