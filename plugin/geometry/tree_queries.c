#include "geometry/tree_queries.h"

typedef struct nearest_search {
    const fitted_tree *tree;
    const bool *is_left_out;
    float3 point;
    float square; /* of the least distance so far */
    nearest_point best;
} nearest_search;

static void try_triangle(nearest_search *search, int32_t index)
{
    if (search->is_left_out && search->is_left_out[index]) {
        return;
    }
    float3 corners[3];
    fitted_tree_corners(search->tree, (uint32_t)index, corners);
    const float3 offset = triangle_offset(corners, search->point);
    const float square = dot3(offset, offset);
    if (square < search->square) {
        search->square = square;
        search->best = (nearest_point){.triangle = index, .offset = offset};
    }
}

static void search_node(nearest_search *search, int32_t node)
{
    const child_boxes *boxes = &search->tree->boxes[node];
    float4 gaps[3];
    for (int axis = 0; axis < 3; axis++) {
        const float at = search->point[axis];
        gaps[axis] = max4(max4(boxes->low[axis] - at, at - boxes->high[axis]), splat4(0));
    }
    const float4 squares = dot3x4(gaps, gaps);
    EACH_LANE (lane, mask4_bits(squares < search->square)) {
        const int32_t child = search->tree->shape->nodes[node].children[lane];
        if (child != 0 && squares[lane] < search->square) {
            child < 0 ? try_triangle(search, ~child) : search_node(search, child);
        }
    }
}

nearest_point tree_nearest_except(const fitted_tree *tree, const bool *is_left_out, float3 point,
                                  float reach, int32_t guess)
{
    nearest_search search = {tree, is_left_out, point, reach * reach, {.triangle = FLN_NONE}};
    if (guess != FLN_NONE) {
        try_triangle(&search, guess);
    }
    search_node(&search, 0);
    search.best.distance = search.best.triangle == FLN_NONE ? reach : sqrtf(search.square);
    return search.best;
}

nearest_point tree_nearest(const fitted_tree *tree, float3 point, float reach, int32_t guess)
{
    return tree_nearest_except(tree, NULL, point, reach, guess);
}

typedef struct ray {
    float3 origin;
    float3 direction;
    float3 inverse;
} ray;

/* The leaf of a triangle that stops the ray, or FLN_NONE. */
static int32_t stopping_leaf(const fitted_tree *tree, int32_t node, const ray *cast)
{
    const child_boxes *boxes = &tree->boxes[node];
    float4 enters = splat4(0);
    float4 leaves = splat4(INFINITY);
    for (int axis = 0; axis < 3; axis++) {
        const bool rises = cast->inverse[axis] > 0;
        const float4 near = (rises ? boxes->low : boxes->high)[axis];
        const float4 far = (rises ? boxes->high : boxes->low)[axis];
        enters = max4((near - cast->origin[axis]) * cast->inverse[axis], enters);
        leaves = min4((far - cast->origin[axis]) * cast->inverse[axis], leaves);
    }
    EACH_LANE (lane, mask4_bits(enters <= leaves)) {
        const int32_t child = tree->shape->nodes[node].children[lane];
        const int32_t leaf = child > 0 ? stopping_leaf(tree, child, cast) : FLN_NONE;
        if (leaf != FLN_NONE) {
            return leaf;
        }
        if (child < 0) {
            float3 corners[3];
            fitted_tree_corners(tree, (uint32_t)~child, corners);
            if (triangle_stops_ray(corners, cast->origin, cast->direction)) {
                return node;
            }
        }
    }
    return FLN_NONE;
}

int32_t tree_stopping_leaf(const fitted_tree *tree, int32_t node, float3 origin, float3 direction)
{
    return stopping_leaf(tree, node, &(ray){origin, direction, 1 / direction});
}
