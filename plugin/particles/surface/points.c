#include "particles/surface/points.h"

#include "base/lanes_geometry.h"
#include "model/noise_hash.h"

/* 2^64 over the golden ratio. Its multiples leave no large gap and no clump. */
#define GOLDEN_STRIDE 0x9E3779B97F4A7C15ULL

void point_blend(const surface_point *point, const float *values, const uint32_t corners[3],
                 size_t width, float *result)
{
    const float *first = &values[corners[0] * width];
    const float *second = &values[corners[1] * width];
    const float *third = &values[corners[2] * width];
    for (size_t i = 0; i < width; i++) {
        result[i] = first[i] +
                    ((second[i] - first[i]) * point->second + (third[i] - first[i]) * point->third);
    }
}

static double triangle_area(const float *positions, const uint32_t corners[3])
{
    const vvec3 first = v3_splat(&positions[3 * (size_t)corners[0]]);
    const vvec3 second = v3_splat(&positions[3 * (size_t)corners[1]]);
    const vvec3 third = v3_splat(&positions[3 * (size_t)corners[2]]);
    const float area = 0.5F * v3_length(v3_cross(v3_sub(second, first), v3_sub(third, first)));
    return __builtin_isfinite(area) ? area : 0;
}

bool point_source_create(point_source *source, arena *memory, const fln_asset *asset,
                         const float *const *bind_positions, uint32_t seed, fln_error *error)
{
    *source = (point_source){asset, seed, ARENA_NEW(memory, size_t, asset->mesh_count)};
    size_t total = 0;
    for (uint32_t i = 0; i < asset->mesh_count; i++) {
        total += bind_positions[i] ? asset->meshes[i].triangle_count : 0;
    }
    source->area_ends = ARENA_NEW(memory, double, total);
    if (memory->failed) {
        return fail_memory(error);
    }
    size_t listed = 0;
    for (uint32_t i = 0; i < asset->mesh_count; i++) {
        const fln_mesh *mesh = &asset->meshes[i];
        const float *positions = bind_positions[i];
        for (size_t triangle = 0; positions && triangle < mesh->triangle_count; triangle++) {
            source->area += triangle_area(positions, &mesh->indices[3 * triangle]);
            source->area_ends[listed++] = source->area;
        }
        source->mesh_ends[i] = listed;
    }
    return true;
}

static size_t triangle_holding(const point_source *source, double area)
{
    size_t first = 0;
    for (size_t left = source->mesh_ends[source->asset->mesh_count - 1]; left > 1;) {
        const size_t half = left / 2;
        first += source->area_ends[first + half - 1] <= area ? half : 0;
        left -= half;
    }
    return first;
}

static uint32_t mesh_holding(const point_source *source, size_t triangle)
{
    uint32_t first = 0;
    for (uint32_t left = source->asset->mesh_count; left > 1;) {
        const uint32_t half = left / 2;
        first += source->mesh_ends[first + half - 1] <= triangle ? half : 0;
        left -= half;
    }
    return first;
}

surface_point point_source_pick(const point_source *source, uint64_t index)
{
    const uint64_t place = index * GOLDEN_STRIDE + ((uint64_t)source->seed << 32);
    const size_t triangle =
        triangle_holding(source, (double)(place >> 11) * 0x1p-53 * source->area);
    const uint32_t mesh = mesh_holding(source, triangle);
    const uint32_t hash = hash_mix(hash_mix((uint32_t)index) + source->seed);
    const float second = hash_unit(hash);
    const float third = hash_unit(hash_mix(hash + 1));
    /* The far half of the parallelogram folds onto the triangle. */
    const bool folded = second + third > 1;
    return (surface_point){mesh, (uint32_t)(triangle - (mesh ? source->mesh_ends[mesh - 1] : 0)),
                           folded ? 1 - second : second, folded ? 1 - third : third};
}
