#include "geometry/tree_queries.h"

typedef struct nearest_search {
    const fitted_tree *tree;
    float3 point;
    float square; /* of the least distance so far */
    nearest_point best;
} nearest_search;

static void try_triangle(nearest_search *search, int32_t index)
{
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

nearest_point tree_nearest(const fitted_tree *tree, float3 point, float reach, int32_t guess)
{
    nearest_search search = {tree, point, reach * reach, {.triangle = FLN_NONE}};
    if (guess != FLN_NONE) {
        try_triangle(&search, guess);
    }
    search_node(&search, 0);
    search.best.distance = search.best.triangle == FLN_NONE ? reach : sqrtf(search.square);
    return search.best;
}

typedef struct ray {
    float3 origin;
    float3 direction;
    float3 inverse;
} ray;

static bool node_stops_ray(const fitted_tree *tree, int32_t node, const ray *cast)
{
    const child_boxes *boxes = &tree->boxes[node];
    float4 enters = splat4(0);
    float4 leaves = splat4(INFINITY);
    for (int axis = 0; axis < 3; axis++) {
        const float4 low = (boxes->low[axis] - cast->origin[axis]) * cast->inverse[axis];
        const float4 high = (boxes->high[axis] - cast->origin[axis]) * cast->inverse[axis];
        const bool rises = cast->inverse[axis] > 0;
        enters = max4(rises ? low : high, enters);
        leaves = min4(rises ? high : low, leaves);
    }
    EACH_LANE (lane, mask4_bits(enters <= leaves)) {
        const int32_t child = tree->shape->nodes[node].children[lane];
        if (child > 0 && node_stops_ray(tree, child, cast)) {
            return true;
        }
        if (child < 0) {
            float3 corners[3];
            fitted_tree_corners(tree, (uint32_t)~child, corners);
            if (triangle_stops_ray(corners, cast->origin, cast->direction)) {
                return true;
            }
        }
    }
    return false;
}

bool tree_stops_ray(const fitted_tree *tree, float3 origin, float3 direction)
{
    return node_stops_ray(tree, 0, &(ray){origin, direction, 1 / direction});
}

typedef struct crossing_search {
    const fitted_tree *trees[2];
    crossing_visitor visit;
    void *data;
} crossing_search;

static inline unsigned overlapping_children(const child_boxes *boxes, const bounding_box *box)
{
    return mask4_bits((boxes->low[0] <= box->high[0]) & (boxes->high[0] >= box->low[0]) &
                      (boxes->low[1] <= box->high[1]) & (boxes->high[1] >= box->low[1]) &
                      (boxes->low[2] <= box->high[2]) & (boxes->high[2] >= box->low[2]));
}

/* One triangle of the tree on `side`, against a node of the other. */
typedef struct lone_triangle {
    int side;
    uint32_t index;
    float3 corners[3];
    bounding_box box;
} lone_triangle;

static void cross_triangle(const crossing_search *search, const lone_triangle *lone, int32_t node)
{
    const fitted_tree *tree = search->trees[!lone->side];
    EACH_LANE (lane, overlapping_children(&tree->boxes[node], &lone->box)) {
        const int32_t child = tree->shape->nodes[node].children[lane];
        if (child > 0) {
            cross_triangle(search, lone, child);
        } else if (child < 0) {
            float3 other[3];
            crossing found;
            fitted_tree_corners(tree, (uint32_t)~child, other);
            if (triangles_cross(lone->side ? other : lone->corners,
                                lone->side ? lone->corners : other, found.ends)) {
                found.triangles[lone->side] = lone->index;
                found.triangles[!lone->side] = (uint32_t)~child;
                search->visit(search->data, &found);
            }
        }
    }
}

/* Opens the larger of two nodes. */
static void cross_nodes(const crossing_search *search, int32_t first, int32_t second)
{
    const int32_t nodes[2] = {first, second};
    const bounding_box *boxes[2] = {&search->trees[0]->bounds[first],
                                    &search->trees[1]->bounds[second]};
    const float3 sizes[2] = {boxes[0]->high - boxes[0]->low, boxes[1]->high - boxes[1]->low};
    const int side = dot3(sizes[1], sizes[1]) > dot3(sizes[0], sizes[0]);
    const fitted_tree *tree = search->trees[side];
    EACH_LANE (lane, overlapping_children(&tree->boxes[nodes[side]], boxes[!side])) {
        const int32_t child = tree->shape->nodes[nodes[side]].children[lane];
        if (child > 0) {
            cross_nodes(search, side ? first : child, side ? child : second);
        } else if (child < 0) {
            lone_triangle lone;
            lone.side = side;
            lone.index = (uint32_t)~child;
            fitted_tree_corners(tree, lone.index, lone.corners);
            lone.box = triangle_box(lone.corners);
            cross_triangle(search, &lone, nodes[!side]);
        }
    }
}

void trees_cross(const fitted_tree *first, const fitted_tree *second, crossing_visitor visit,
                 void *data)
{
    cross_nodes(&(crossing_search){{first, second}, visit, data}, 0, 0);
}
