#include "geometry/solid.h"

#include "geometry/winding.h"

enum { RAYS = 24 };
/* Just behind a flat sheet the winding number is a half. */
#define LEAST_WINDING 0.6F
#define GOLDEN_ANGLE 2.39996323F
/* A point is inside only if it lies this squarely behind its nearest triangle: a cosine. Beside a
 * sharp edge or the rim of a hole, it is not. */
#define BEHIND 0.5F

/* How many of the rays on the side of `normal` get away, up to `enough`. */
static int count_open(const fitted_tree *tree, const float3 rays[RAYS], float3 origin,
                      float3 normal, int enough)
{
    int open = 0;
    for (int ray = 0; ray < RAYS && open < enough; ray++) {
        open += dot3(rays[ray], normal) > 0 && !tree_stops_ray(tree, origin, rays[ray]);
    }
    return open;
}

bool solid_keep_outside(skinned_surface *surface, float gap, arena *memory)
{
    SCRATCH_ARENA(scratch, memory->context);
    const fitted_tree rest = skinned_surface_at_rest(surface, &scratch);
    skinned_surface outside = *surface;
    outside.triangles = ARENA_NEW(&scratch, triangle, surface->triangle_count);
    if (scratch.failed) {
        return false;
    }
    float3 rays[RAYS];
    for (int ray = 0; ray < RAYS; ray++) {
        const float up = 1 - (2 * (float)ray + 1) / RAYS;
        const float round = GOLDEN_ANGLE * (float)(ray + 1);
        rays[ray] = (float3){cosf(round), 0, sinf(round)} * sqrtf(1 - up * up) + (float3){0, up};
    }
    outside.triangle_count = 0;
    for (uint32_t index = 0; index < surface->triangle_count; index++) {
        float3 corners[3];
        fitted_tree_corners(&rest, index, corners);
        const float3 centre = triangle_centre(corners);
        const float3 normal = unit3(triangle_normal(corners));
        /* A face is turned only if its back is clearly the more open side. */
        const int enough = RAYS / 6;
        const int front = count_open(&rest, rays, centre + normal * gap, normal, enough);
        const int back =
            front < enough ? count_open(&rest, rays, centre - normal * gap, -normal, RAYS) : 0;
        const uint32_t *vertices = surface->triangles[index].vertices;
        const bool turns = back > 2 * front + 1;
        if (front > 0 || turns) {
            outside.triangles[outside.triangle_count++] =
                (triangle){{vertices[turns], vertices[!turns], vertices[2]}};
        }
    }
    return skinned_surface_weld(surface, &outside, NULL, outside.triangle_count, gap / 100, memory);
}

bool *solid_flag_boundary(const skinned_surface *surface, float depth, arena *memory)
{
    SCRATCH_ARENA(scratch, memory->context);
    const fitted_tree rest = skinned_surface_at_rest(surface, &scratch);
    winding_field field = winding_field_create(&rest, &scratch);
    bool *is_boundary = ARENA_NEW(memory, bool, surface->triangle_count);
    if (scratch.failed || !is_boundary) {
        return NULL;
    }
    winding_field_refit(&field);
    for (uint32_t index = 0; index < surface->triangle_count; index++) {
        float3 corners[3];
        fitted_tree_corners(&rest, index, corners);
        const float3 behind = triangle_centre(corners) - unit3(triangle_normal(corners)) * depth;
        is_boundary[index] = winding_number(&field, behind) > LEAST_WINDING;
    }
    return is_boundary;
}

signed_distance solid_distance(const solid *body, float3 point, float reach, int32_t guess)
{
    const nearest_point near =
        tree_nearest_except(body->tree, body->is_left_out, point, reach, guess);
    if (near.triangle == FLN_NONE) {
        return (signed_distance){.distance = reach, .triangle = FLN_NONE};
    }
    float3 corners[3];
    fitted_tree_corners(body->tree, (uint32_t)near.triangle, corners);
    const float3 normal = unit3(triangle_normal(corners));
    const float3 away = near.distance > 1e-5F * reach ? near.offset / -near.distance : normal;
    const float sign = dot3(away, normal) < -BEHIND && body->is_boundary[near.triangle] ? -1 : 1;
    return (signed_distance){away * sign, near.distance * sign, near.triangle};
}
