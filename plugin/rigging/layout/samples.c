/* Spreads points evenly over a garment, by the R2 low-discrepancy sequence. */
#include "rigging/layout/layout.h"

enum { SAMPLES = 20000 }; /* and at least one on each triangle */

/* A triangle that runs on above the garment's top counts, but not one that joins it to a leg. */
static bool read_corners(const wardrobe *worn, uint32_t owner, uint32_t index, float3 corners[3])
{
    const uint32_t *vertices = worn->surface.triangles[index].vertices;
    int owned = 0;
    int above = 0;
    for (int corner = 0; corner < 3; corner++) {
        corners[corner] = worn->surface.vertices[vertices[corner]].point;
        if (worn->owners[vertices[corner]] == owner) {
            owned++;
        } else {
            above += corners[corner][1] > worn->garments[owner].top;
        }
    }
    return owned > 0 && owned + above == 3;
}

static float3 shares_of_sample(uint32_t index)
{
    const float u = (float)fmod(1.0 / 3 + 0.7548776662466927 * index, 1);
    const float v = (float)fmod(1.0 / 3 + 0.5698402909980532 * index, 1);
    return u + v > 1 ? (float3){1 - u, 1 - v, u + v - 1} : (float3){u, v, 1 - u - v};
}

cloth_samples sample_garment(const wardrobe *worn, uint32_t owner, const float *distances)
{
    const rest_surface *surface = &worn->surface;
    float3 corners[3];
    double whole = 0;
    size_t triangles = 0;
    for (uint32_t i = 0; i < surface->triangle_count; i++) {
        if (read_corners(worn, owner, i, corners)) {
            whole += (double)length3(triangle_normal(corners));
            triangles++;
        }
    }
    cloth_samples samples = {
        .items = arena_reserve(worn->memory, SAMPLES + triangles, sizeof(cloth_sample))};
    for (uint32_t i = 0; samples.items && whole > 0 && i < surface->triangle_count; i++) {
        if (!read_corners(worn, owner, i, corners)) {
            continue;
        }
        const float3 normal = triangle_normal(corners);
        const float level = unit3(normal)[1];
        const uint32_t count = 1 + (uint32_t)(SAMPLES * (double)length3(normal) / whole);
        const uint32_t *vertices = surface->triangles[i].vertices;
        float3 ways = {0};
        for (int corner = 0; distances && corner < 3; corner++) {
            ways[corner] = distances[vertices[corner]];
        }
        for (uint32_t k = 0; k < count; k++) {
            const float3 shares = shares_of_sample(k);
            const cloth_sample sample = {combine3(corners, shares),
                                         length3(normal) / (float)(2 * count), 1 - level * level,
                                         dot3(ways, shares)};
            if (sample.point[1] <= worn->garments[owner].top && isfinite(sample.distance)) {
                samples.items[samples.count++] = sample;
            }
        }
    }
    return samples;
}
