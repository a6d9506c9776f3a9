/* Queries on single triangles, each given as its three corners. A triangle may have no area. */
#pragma once

#include "geometry/float3.h"

typedef struct bounding_box {
    float3 low;
    float3 high;
} bounding_box;

/* One end of the line in which two triangles cross: there an edge of one pierces the other. */
typedef struct crossing_end {
    float3 point;
    float3 edge; /* along that edge, of any length */
    bool is_edge_of_first;
} crossing_end;

/* Toward the side from which the corners run anticlockwise, and twice as long as the area. */
static inline float3 triangle_normal(const float3 corners[3])
{
    return cross3(corners[1] - corners[0], corners[2] - corners[0]);
}

static inline float3 triangle_centre(const float3 corners[3])
{
    return (corners[0] + corners[1] + corners[2]) * (1.0F / 3);
}

static inline bounding_box triangle_box(const float3 corners[3])
{
    return (bounding_box){min4(min4(corners[0], corners[1]), corners[2]),
                          max4(max4(corners[0], corners[1]), corners[2])};
}

static inline bool boxes_overlap(const bounding_box *a, const bounding_box *b)
{
    return (mask4_bits((a->low <= b->high) & (b->low <= a->high)) & 7) == 7;
}

/* The way from `point` to the nearest point of the triangle. */
float3 triangle_offset(const float3 corners[3], float3 point);

/* The barycentric coordinates of a point in the triangle. */
float3 triangle_shares(const float3 corners[3], float3 point);

/* Whether the ray meets the triangle, from either side. */
bool triangle_stops_ray(const float3 corners[3], float3 origin, float3 direction);

/* In steradians; positive for a point behind the triangle. */
float triangle_solid_angle(const float3 corners[3], float3 point);

/* False if they do not cross. Triangles that lie in one plane do not. */
bool triangles_cross(const float3 first[3], const float3 second[3], crossing_end ends[2]);
