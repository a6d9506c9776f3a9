#include "geometry/tree_crossings.h"

typedef struct crossing_search {
    const fitted_tree *trees[2];
    neighbour_balls neighbours;
    crossing_visitor visit;
    void *data;
} crossing_search;

float4 *tree_balls_create(const triangle_tree *shape, uint32_t triangle_count, arena *memory)
{
    float4 *balls = ARENA_NEW(memory, float4, (size_t)triangle_count + shape->node_count);
    return balls ? balls + triangle_count : NULL;
}

void tree_balls_fit(const triangle_tree *shape, float4 *balls)
{
    for (uint32_t node = shape->node_count; node-- > 0;) {
        const int32_t *children = shape->nodes[node].children;
        bounding_box box = {splat4(INFINITY), splat4(-INFINITY)};
        for (int lane = 0; lane < 4 && children[lane]; lane++) {
            box.low = min4(box.low, balls[children[lane]]);
            box.high = max4(box.high, balls[children[lane]]);
        }
        float4 ball = (box.low + box.high) / 2;
        ball[3] = 0;
        for (int lane = 0; lane < 4 && children[lane]; lane++) {
            const float4 inner = balls[children[lane]];
            ball[3] = fmaxf(ball[3], length3(inner - ball) + inner[3]);
        }
        balls[node] = ball;
    }
}

static inline bool are_neighbours(const crossing_search *search, int32_t first, int32_t second)
{
    const neighbour_balls *near = &search->neighbours;
    if (!near->balls[0]) {
        return false;
    }
    const float4 a = near->balls[0][first];
    const float4 b = near->balls[1][second];
    const float room = near->reach - a[3] - b[3];
    return dot3(a - b, a - b) < room * fabsf(room);
}

static inline unsigned children_in_box(const child_boxes *boxes, const bounding_box *box)
{
    return mask4_bits((boxes->low[0] <= box->high[0]) & (boxes->high[0] >= box->low[0]) &
                      (boxes->low[1] <= box->high[1]) & (boxes->high[1] >= box->low[1]) &
                      (boxes->low[2] <= box->high[2]) & (boxes->high[2] >= box->low[2]));
}

/* Four bits for each child of the first node: the children of the second that it overlaps. */
static inline unsigned overlapping_pairs(const crossing_search *search, const int32_t nodes[2])
{
    const child_boxes *own = &search->trees[0]->boxes[nodes[0]];
    unsigned pairs = 0;
#pragma GCC unroll 4
    for (unsigned lane = 0; lane < 4; lane++) {
        const bounding_box box = {{own->low[0][lane], own->low[1][lane], own->low[2][lane]},
                                  {own->high[0][lane], own->high[1][lane], own->high[2][lane]}};
        pairs |= children_in_box(&search->trees[1]->boxes[nodes[1]], &box) << 4 * lane;
    }
    return pairs;
}

/* The triangles of a leaf, one a lane. */
typedef struct leaf_triangles {
    float4 corners[3][3]; /* by corner and axis */
    float4 normal[3];
} leaf_triangles;

static inline void gather_leaf(leaf_triangles *leaf, const fitted_tree *tree, int32_t node)
{
    const int32_t *children = tree->shape->nodes[node].children;
    float3 corners[4][3];
#pragma GCC unroll 4
    for (int lane = 0; lane < 4; lane++) {
        fitted_tree_corners(tree, (uint32_t) ~(children[lane] ? children[lane] : children[0]),
                            corners[lane]);
    }
    for (int corner = 0; corner < 3; corner++) {
        transpose4(corners[0][corner], corners[1][corner], corners[2][corner], corners[3][corner],
                   leaf->corners[corner]);
    }
    const float4 *a = leaf->corners[0];
    const float4 *b = leaf->corners[1];
    const float4 *c = leaf->corners[2];
    for (int axis = 0; axis < 3; axis++) {
        const int u = (axis + 1) % 3;
        const int v = (axis + 2) % 3;
        leaf->normal[axis] = (b[u] - a[u]) * (c[v] - a[v]) - (b[v] - a[v]) * (c[u] - a[u]);
    }
}

/* Those of `others` that reach through the plane of one of `own`, which reaches through theirs. */
static inline unsigned straddling(const leaf_triangles *own, unsigned lane,
                                  const leaf_triangles *others)
{
    mask4 is_over[2][3];
    for (int corner = 0; corner < 3; corner++) {
        float4 heights[2] = {0};
        for (int axis = 0; axis < 3; axis++) {
            heights[0] += (others->corners[corner][axis] - own->corners[0][axis][lane]) *
                          own->normal[axis][lane];
            heights[1] += (own->corners[corner][axis][lane] - others->corners[0][axis]) *
                          others->normal[axis];
        }
        is_over[0][corner] = heights[0] > 0;
        is_over[1][corner] = heights[1] > 0;
    }
    return mask4_bits(((is_over[0][0] ^ is_over[0][1]) | (is_over[0][0] ^ is_over[0][2])) &
                      ((is_over[1][0] ^ is_over[1][1]) | (is_over[1][0] ^ is_over[1][2])));
}

static void cross_triangles(const crossing_search *search, int32_t first, int32_t second)
{
    float3 corners[2][3];
    crossing found;
    found.triangles[0] = (uint32_t)~first;
    found.triangles[1] = (uint32_t)~second;
    for (int side = 0; side < 2; side++) {
        fitted_tree_corners(search->trees[side], found.triangles[side], corners[side]);
    }
    if (triangles_cross(corners[0], corners[1], found.ends)) {
        search->visit(search->data, &found);
    }
}

/* A bit for each child of the first node that is in any pair, four bits apart. */
static inline unsigned paired_rows(unsigned pairs)
{
    return (pairs | pairs >> 1 | pairs >> 2 | pairs >> 3) & 0x1111;
}

static void cross_leaves(const crossing_search *search, const int32_t nodes[2], unsigned pairs)
{
    leaf_triangles leaves[2];
    gather_leaf(&leaves[0], search->trees[0], nodes[0]);
    gather_leaf(&leaves[1], search->trees[1], nodes[1]);
    unsigned likely = 0;
    EACH_LANE (row, paired_rows(pairs)) {
        likely |= straddling(&leaves[0], row / 4, &leaves[1]) << row;
    }
    EACH_LANE (pair, pairs & likely) {
        const int32_t first = search->trees[0]->shape->nodes[nodes[0]].children[pair / 4];
        const int32_t second = search->trees[1]->shape->nodes[nodes[1]].children[pair % 4];
        if (first && second && !are_neighbours(search, first, second)) {
            cross_triangles(search, first, second);
        }
    }
}

/* Tests all sixteen pairs of children with no branch, and then opens the larger node. */
static void cross_nodes(const crossing_search *search, int32_t first, int32_t second)
{
    const int32_t nodes[2] = {first, second};
    const unsigned pairs = overlapping_pairs(search, nodes);
    if (!pairs || are_neighbours(search, first, second)) {
        return;
    }
    const int32_t *children[2];
    float sizes[2]; /* squared; a leaf cannot be opened */
    for (int side = 0; side < 2; side++) {
        const bounding_box *box = &search->trees[side]->bounds[nodes[side]];
        children[side] = search->trees[side]->shape->nodes[nodes[side]].children;
        sizes[side] = children[side][0] > 0 ? dot3(box->high - box->low, box->high - box->low) : 0;
    }
    const bool is_leaf[2] = {children[0][0] <= 0, children[1][0] <= 0};
    if (is_leaf[0] && is_leaf[1]) {
        cross_leaves(search, nodes, pairs);
        return;
    }
    const bool opens[2] = {!is_leaf[0] && !(sizes[1] > 4 * sizes[0]),
                           !is_leaf[1] && !(sizes[0] > 4 * sizes[1])};
    const unsigned columns = (pairs | pairs >> 4 | pairs >> 8 | pairs >> 12) & 15;
    EACH_LANE (pair, !opens[0] ? columns : !opens[1] ? paired_rows(pairs) : pairs) {
        const int32_t a = children[0][pair / 4];
        const int32_t b = children[1][pair % 4];
        /* Only an endless box overlaps an absent child. */
        if (a && b) {
            cross_nodes(search, opens[0] ? a : first, opens[1] ? b : second);
        }
    }
}

void trees_cross_except(const fitted_tree *first, const fitted_tree *second,
                        neighbour_balls neighbours, crossing_visitor visit, void *data)
{
    if (boxes_overlap(first->bounds, second->bounds)) {
        cross_nodes(&(crossing_search){{first, second}, neighbours, visit, data}, 0, 0);
    }
}

void trees_cross(const fitted_tree *first, const fitted_tree *second, crossing_visitor visit,
                 void *data)
{
    trees_cross_except(first, second, (neighbour_balls){.reach = 0}, visit, data);
}
