/* A query goes down each piece's tree in that tree's own space, and its result is worked out in the
 * character's. */
#include "geometry/scenery.h"

/* A point is inside only if it lies this squarely behind its nearest triangle: a cosine. */
#define BEHIND 0.5F

static void piece_corners(const posed_piece *piece, uint32_t index, float3 corners[3])
{
    float3 own[3];
    fitted_tree_corners(&piece->tree, index, own);
    for (int corner = 0; corner < 3; corner++) {
        corners[piece->is_mirrored ? 2 - corner : corner] = point_moved(&piece->frame, own[corner]);
    }
}

static bool is_wanted(const posed_piece *piece, prop_mask props, bounding_box box)
{
    return props >> piece->prop & 1 &&
           (mask4_bits((piece->bounds.low <= box.high) & (piece->bounds.high >= box.low)) & 7) == 7;
}

bool scenery_is_near(const posed_scenery *posed, prop_mask props, bounding_box box, float reach)
{
    for (uint32_t index = 0; index < posed->piece_count; index++) {
        if (is_wanted(&posed->pieces[index], props,
                      (bounding_box){box.low - reach, box.high + reach})) {
            return true;
        }
    }
    return false;
}

static scenery_point nearest_on(const posed_piece *piece, uint32_t index, float3 point)
{
    float3 corners[3];
    piece_corners(piece, index, corners);
    const float3 offset = triangle_offset(corners, point);
    const float distance = length3(offset);
    const float3 normal = unit3(triangle_normal(corners));
    const float3 away = distance > 1e-7F ? offset / -distance : normal;
    const float sign = dot3(away, normal) < -BEHIND && piece->shape->is_boundary[index] ? -1 : 1;
    return (scenery_point){point + offset,       away * sign, distance * sign,
                           (int32_t)piece->prop, piece,       index};
}

scenery_point scenery_nearest(const posed_scenery *posed, prop_mask props, float3 point,
                              float reach)
{
    scenery_point best = {.distance = reach, .prop = FLN_NONE};
    for (const posed_piece *piece = posed->pieces; piece < posed->pieces + posed->piece_count;
         piece++) {
        if (!is_wanted(piece, props, (bounding_box){point - reach, point + reach})) {
            continue;
        }
        const nearest_point near = tree_nearest(&piece->tree, point_moved(&piece->inverse, point),
                                                reach * piece->most_stretch, FLN_NONE);
        if (near.triangle != FLN_NONE) {
            const scenery_point found = nearest_on(piece, (uint32_t)near.triangle, point);
            best = fabsf(found.distance) < reach ? found : best;
            reach = fabsf(best.distance);
        }
    }
    return best;
}

void scenery_corners(const scenery_point *found, float3 corners[3])
{
    piece_corners(found->piece, found->triangle, corners);
}

float3 scenery_point_before(const scenery_point *found)
{
    const posed_piece *piece = found->piece;
    float3 own = point_moved(&piece->inverse, found->point);
    if (piece->shape->mesh) {
        float3 corners[3];
        fitted_tree_corners(&piece->tree, found->triangle, corners);
        const float3 shares = triangle_shares(corners, own);
        for (int corner = 0; corner < 3; corner++) {
            const uint32_t vertex = piece->shape->triangles[found->triangle].vertices[corner];
            own += (piece->last_points[vertex] - corners[corner]) * shares[corner];
        }
    }
    return point_moved(&piece->last_frame, own);
}

typedef struct line_search {
    const posed_piece *piece;
    float3 from, along, inverse; /* in its space */
    float share;                 /* of the way to the first hit so far */
    int32_t triangle;
} line_search;

static void hit_triangle(line_search *search, uint32_t index)
{
    float3 corners[3];
    fitted_tree_corners(&search->piece->tree, index, corners);
    const float3 normal = triangle_normal(corners);
    const float facing = dot3(normal, search->along);
    const float share = dot3(normal, corners[0] - search->from) / facing;
    if (share < search->share && !(facing > 0 && search->piece->shape->is_boundary[index]) &&
        triangle_stops_ray(corners, search->from, search->along)) {
        search->share = share;
        search->triangle = (int32_t)index;
    }
}

static void hit_node(line_search *search, int32_t node)
{
    const fitted_tree *tree = &search->piece->tree;
    const child_boxes *boxes = &tree->boxes[node];
    float4 enters = splat4(0);
    float4 leaves = splat4(search->share);
    for (int axis = 0; axis < 3; axis++) {
        const float4 low = (boxes->low[axis] - search->from[axis]) * search->inverse[axis];
        const float4 high = (boxes->high[axis] - search->from[axis]) * search->inverse[axis];
        const bool rises = search->inverse[axis] > 0;
        enters = max4(rises ? low : high, enters);
        leaves = min4(rises ? high : low, leaves);
    }
    EACH_LANE (lane, mask4_bits(enters <= leaves)) {
        const int32_t child = tree->shape->nodes[node].children[lane];
        if (child != 0) {
            child > 0 ? hit_node(search, child) : hit_triangle(search, (uint32_t)~child);
        }
    }
}

scenery_point scenery_hit_by(const posed_scenery *posed, prop_mask props, float3 from, float3 to)
{
    line_search first = {.share = 1, .triangle = FLN_NONE};
    for (const posed_piece *piece = posed->pieces; piece < posed->pieces + posed->piece_count;
         piece++) {
        if (is_wanted(piece, props, (bounding_box){min4(from, to), max4(from, to)})) {
            const float3 start = point_moved(&piece->inverse, from);
            const float3 along = point_moved(&piece->inverse, to) - start;
            line_search search = {piece, start, along, 1 / along, first.share, FLN_NONE};
            hit_node(&search, 0);
            first = search.triangle == FLN_NONE ? first : search;
        }
    }
    if (first.triangle == FLN_NONE) {
        return (scenery_point){.prop = FLN_NONE};
    }
    float3 corners[3];
    piece_corners(first.piece, (uint32_t)first.triangle, corners);
    const float3 normal = unit3(triangle_normal(corners));
    return (scenery_point){from + (to - from) * first.share,
                           dot3(normal, to - from) > 0 ? -normal : normal,
                           length3(to - from) * first.share,
                           (int32_t)first.piece->prop,
                           first.piece,
                           (uint32_t)first.triangle};
}

typedef struct crossing_search {
    const posed_piece *piece;
    const fitted_tree *garment;
    scenery_visitor visit;
    void *data;
    /* The garment's triangle that is being tried, or FLN_NONE while only a box is. */
    int32_t triangle;
    float3 corners[3];
    bounding_box box; /* in the piece's space */
} crossing_search;

static void cross_triangle(const crossing_search *search, uint32_t index)
{
    scenery_crossing found;
    piece_corners(search->piece, index, found.corners);
    if (triangles_cross(search->corners, found.corners, found.ends)) {
        found.triangle = (uint32_t)search->triangle;
        found.prop = search->piece->prop;
        search->visit(search->data, &found);
    }
}

/* For a box alone, returns whether it reaches that of any triangle. */
static bool cross_piece_node(const crossing_search *search, int32_t node)
{
    const fitted_tree *tree = &search->piece->tree;
    const child_boxes *boxes = &tree->boxes[node];
    mask4 overlaps = {-1, -1, -1, -1};
    for (int axis = 0; axis < 3; axis++) {
        overlaps &= (boxes->low[axis] <= search->box.high[axis]) &
                    (boxes->high[axis] >= search->box.low[axis]);
    }
    EACH_LANE (lane, mask4_bits(overlaps)) {
        const int32_t child = tree->shape->nodes[node].children[lane];
        if (child > 0 ? cross_piece_node(search, child)
                      : child < 0 && search->triangle == FLN_NONE) {
            return true;
        }
        if (child < 0) {
            cross_triangle(search, (uint32_t)~child);
        }
    }
    return false;
}

static void cross_garment_node(crossing_search *search, int32_t node)
{
    const matrix *inverse = &search->piece->inverse;
    search->triangle = FLN_NONE;
    search->box = box_moved(inverse, search->garment->bounds[node]);
    if (!cross_piece_node(search, 0)) {
        return;
    }
    for (int lane = 0; lane < 4; lane++) {
        const int32_t child = search->garment->shape->nodes[node].children[lane];
        if (child > 0) {
            cross_garment_node(search, child);
        } else if (child < 0) {
            float3 moved[3];
            search->triangle = ~child;
            fitted_tree_corners(search->garment, (uint32_t)~child, search->corners);
            for (int corner = 0; corner < 3; corner++) {
                moved[corner] = point_moved(inverse, search->corners[corner]);
            }
            search->box = triangle_box(moved);
            cross_piece_node(search, 0);
        }
    }
}

void scenery_cross(const posed_scenery *posed, prop_mask props, const fitted_tree *garment,
                   scenery_visitor visit, void *data)
{
    for (const posed_piece *piece = posed->pieces; piece < posed->pieces + posed->piece_count;
         piece++) {
        if (is_wanted(piece, props, *garment->bounds)) {
            cross_garment_node(&(crossing_search){piece, garment, visit, data}, 0);
        }
    }
}
