#include "geometry/triangle.h"

#include <float.h>

/* The three edges run side by side in lanes. */
float3 triangle_offset(const float3 corners[3], float3 point)
{
    const float3 a = corners[0] - point;
    const float3 b = corners[1] - point;
    const float3 c = corners[2] - point;
    float4 from[3];
    float4 along[3];
    transpose4(a, b, c, c, from);
    transpose4(b - a, c - b, a - c, a - c, along);

    const float3 normal = cross3(b - a, c - a);
    const float4 sides = (from[1] * along[2] - from[2] * along[1]) * normal[0] +
                         (from[2] * along[0] - from[0] * along[2]) * normal[1] +
                         (from[0] * along[1] - from[1] * along[0]) * normal[2];
    if (mask4_bits(sides > 0) == 15) {
        return normal * (dot3(a, normal) / dot3(normal, normal));
    }
    const float4 unclamped = -dot3x4(from, along) / (dot3x4(along, along) + FLT_MIN);
    const float4 share = min4(max4(unclamped, splat4(0)), splat4(1));
    const float4 nearest[3] = {from[0] + along[0] * share, from[1] + along[1] * share,
                               from[2] + along[2] * share};
    const float4 squares = dot3x4(nearest, nearest);
    const int of_two = squares[1] < squares[0];
    const int edge = squares[2] < squares[of_two] ? 2 : of_two;
    return (float3){nearest[0][edge], nearest[1][edge], nearest[2][edge]};
}

float3 triangle_shares(const float3 corners[3], float3 point)
{
    const float3 a = corners[0] - point;
    const float3 b = corners[1] - point;
    const float3 c = corners[2] - point;
    const float3 areas = {length3(cross3(b, c)), length3(cross3(c, a)), length3(cross3(a, b))};
    const float total = areas[0] + areas[1] + areas[2];
    return total > 0 ? areas / total : splat4(1.0F / 3);
}

/* Cramer's rule for the two barycentric coordinates and the distance, with no division. */
bool triangle_stops_ray(const float3 corners[3], float3 origin, float3 direction)
{
    const float3 ahead = corners[0] - origin;
    const float3 ab = corners[1] - corners[0];
    const float3 ac = corners[2] - corners[0];
    const float3 normal = cross3(ab, ac);
    const float3 across = cross3(ahead, direction);
    const float facing = dot3(normal, direction);
    const float sign = facing < 0 ? -1 : 1;
    const float u = sign * dot3(across, ac);
    const float v = -sign * dot3(across, ab);
    return facing != 0 && u >= 0 && v >= 0 && u + v <= sign * facing &&
           sign * dot3(normal, ahead) > 0;
}

/* Van Oosterom and Strackee's formula. */
float triangle_solid_angle(const float3 corners[3], float3 point)
{
    const float3 a = corners[0] - point;
    const float3 b = corners[1] - point;
    const float3 c = corners[2] - point;
    float4 rays[3];
    float4 next[3];
    transpose4(a, b, c, c, rays);
    transpose4(b, c, a, a, next);
    const float4 lengths = sqrt4(dot3x4(rays, rays));
    const float spread =
        lengths[0] * lengths[1] * lengths[2] + dot3(dot3x4(rays, next), yzx(yzx(lengths)));
    return 2 * atan2f(dot3(a, cross3(b, c)), spread);
}

static inline float4 heights_over(const float3 corners[3], float3 origin, float3 normal)
{
    float4 offsets[3];
    transpose4(corners[0] - origin, corners[1] - origin, corners[2] - origin, splat4(0), offsets);
    return offsets[0] * normal[0] + offsets[1] * normal[1] + offsets[2] * normal[2];
}

/* The corner that is alone on its side of a plane, or -1. */
static int lone_corner(float4 heights)
{
    static const int by_sides[8] = {-1, 0, 1, 2, 2, 1, 0, -1};
    return by_sides[mask4_bits(heights > 0) & 7];
}

/* Where a triangle's two edges from its lone corner pass through the other's plane: that share of
 * the way along them, and that far along the line in which the planes meet. */
typedef struct chord {
    int lone;
    float4 shares; /* toward each corner */
    float4 places;
    int ends[2]; /* the other corners, in order of place */
} chord;

static inline chord cut_by_plane(float4 heights, float4 along_line)
{
    chord cut = {.lone = lone_corner(heights)};
    const float4 drops = heights[cut.lone] - heights;
    cut.shares = heights[cut.lone] / select4(drops == 0, splat4(1), drops);
    cut.places = along_line[cut.lone] + (along_line - along_line[cut.lone]) * cut.shares;
    const int next = cut.lone == 2 ? 0 : cut.lone + 1;
    const int last = 3 - cut.lone - next;
    cut.ends[0] = cut.places[next] <= cut.places[last] ? next : last;
    cut.ends[1] = next + last - cut.ends[0];
    return cut;
}

/* Möller's interval test: the triangles cross where their chords overlap. */
bool triangles_cross(const float3 first[3], const float3 second[3], crossing_end ends[2])
{
    const float3 first_normal = triangle_normal(first);
    const float4 second_heights = heights_over(second, first[0], first_normal);
    if (lone_corner(second_heights) < 0) {
        return false;
    }
    const float3 second_normal = triangle_normal(second);
    const float4 first_heights = heights_over(first, second[0], second_normal);
    if (lone_corner(first_heights) < 0) {
        return false;
    }
    const float3 line = cross3(first_normal, second_normal);
    const chord cuts[2] = {cut_by_plane(first_heights, heights_over(first, first[0], line)),
                           cut_by_plane(second_heights, heights_over(second, first[0], line))};
    const float begins[2] = {cuts[0].places[cuts[0].ends[0]], cuts[1].places[cuts[1].ends[0]]};
    const float stops[2] = {cuts[0].places[cuts[0].ends[1]], cuts[1].places[cuts[1].ends[1]]};
    const int sides[2] = {begins[1] >= begins[0], stops[1] <= stops[0]};
    if (!(begins[sides[0]] < stops[sides[1]])) {
        return false;
    }
    for (int end = 0; end < 2; end++) {
        const float3 *corners = sides[end] ? second : first;
        const chord *cut = &cuts[sides[end]];
        const float3 edge = corners[cut->ends[end]] - corners[cut->lone];
        ends[end] = (crossing_end){corners[cut->lone] + edge * cut->shares[cut->ends[end]], edge,
                                   sides[end] == 0};
    }
    return true;
}
