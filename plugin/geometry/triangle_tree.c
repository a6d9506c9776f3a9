#include "geometry/triangle_tree.h"

typedef struct tree_item {
    float3 centre;
    uint32_t triangle;
} tree_item;

typedef struct item_run {
    tree_item *items;
    int32_t count;
} item_run;

/* Hoare's selection: afterwards, no item before `place` lies beyond one from there on. */
static void select_items(item_run run, int32_t place, int axis)
{
    tree_item *items = run.items;
    for (int32_t first = 0, last = run.count - 1; first < last;) {
        const float pivot = items[place].centre[axis];
        int32_t up = first;
        int32_t down = last;
        while (up <= down) {
            if (items[up].centre[axis] < pivot) {
                up++;
            } else if (items[down].centre[axis] > pivot) {
                down--;
            } else {
                const tree_item held = items[up];
                items[up++] = items[down];
                items[down--] = held;
            }
        }
        first = down < place ? up : first;
        last = up > place ? down : last;
    }
}

/* Near the middle of the longest side. The first part is a multiple of four, which fills the lowest
 * nodes, and neither part is under an eighth, which bounds the depth. */
static void halve(item_run run, item_run halves[2])
{
    bounding_box box = {run.items[0].centre, run.items[0].centre};
    for (int32_t i = 1; i < run.count; i++) {
        box.low = min4(box.low, run.items[i].centre);
        box.high = max4(box.high, run.items[i].centre);
    }
    const float3 size = box.high - box.low;
    const int axis = size[2] > fmaxf(size[0], size[1]) ? 2 : size[1] > size[0];
    int32_t below = 0;
    for (int32_t i = 0; i < run.count; i++) {
        below += run.items[i].centre[axis] < box.low[axis] + size[axis] / 2;
    }
    const int32_t least = run.count / 8 + 2;
    below = below > run.count - least - 1 ? run.count - least - 1 : below;
    const int32_t place =
        run.count <= 16 ? (run.count + 3) / 8 * 4 : ((below < least ? least : below) + 2) / 4 * 4;
    select_items(run, place, axis);
    halves[0] = (item_run){run.items, place};
    halves[1] = (item_run){run.items + place, run.count - place};
}

static int32_t add_node(triangle_tree *tree, item_run run)
{
    const uint32_t node = tree->node_count++;
    int32_t *children = tree->nodes[node].children;
    if (run.count <= 4) {
        for (int32_t lane = 0; lane < run.count; lane++) {
            children[lane] = ~(int32_t)run.items[lane].triangle;
        }
        return (int32_t)node;
    }
    item_run halves[2];
    halve(run, halves);
    for (int half = 0; half < 2; half++) {
        item_run quarters[2] = {halves[half]};
        if (halves[half].count > 4) {
            halve(halves[half], quarters);
        }
        for (int quarter = 0; quarter < 2 && quarters[quarter].count > 0; quarter++) {
            *children++ = add_node(tree, quarters[quarter]);
        }
    }
    return (int32_t)node;
}

bool triangle_tree_build(triangle_tree *tree, const triangle *triangles, uint32_t count,
                         const float3 *points, arena *memory)
{
    SCRATCH_ARENA(scratch, memory->context);
    tree_item *items = ARENA_NEW(&scratch, tree_item, count);
    *tree = (triangle_tree){triangles, 0, ARENA_NEW(&scratch, tree_node, count + 1)};
    if (scratch.failed) {
        return false;
    }
    for (uint32_t index = 0; index < count; index++) {
        const uint32_t *vertices = triangles[index].vertices;
        items[index] =
            (tree_item){points[vertices[0]] + points[vertices[1]] + points[vertices[2]], index};
    }
    add_node(tree, (item_run){items, (int32_t)count});
    tree->nodes = ARENA_COPY(memory, tree->nodes, tree->node_count);
    return tree->nodes;
}

fitted_tree fitted_tree_create(const triangle_tree *shape, uint32_t vertex_count, arena *memory)
{
    return (fitted_tree){shape, ARENA_NEW(memory, float3, vertex_count),
                         ARENA_NEW(memory, bounding_box, shape->node_count),
                         ARENA_NEW(memory, child_boxes, shape->node_count)};
}

static inline bounding_box child_box(const fitted_tree *tree, int32_t child)
{
    if (child >= 0) {
        return child ? tree->bounds[child] : (bounding_box){splat4(INFINITY), splat4(-INFINITY)};
    }
    float3 corners[3];
    fitted_tree_corners(tree, (uint32_t)~child, corners);
    return triangle_box(corners);
}

void fitted_tree_refit(fitted_tree *tree)
{
    const fitted_tree held = *tree;
    for (uint32_t node = held.shape->node_count; node-- > 0;) {
        const tree_node below = held.shape->nodes[node];
        const bounding_box a = child_box(&held, below.children[0]);
        const bounding_box b = child_box(&held, below.children[1]);
        const bounding_box c = child_box(&held, below.children[2]);
        const bounding_box d = child_box(&held, below.children[3]);
        transpose4(a.low, b.low, c.low, d.low, held.boxes[node].low);
        transpose4(a.high, b.high, c.high, d.high, held.boxes[node].high);
        held.bounds[node] = (bounding_box){min4(min4(a.low, b.low), min4(c.low, d.low)),
                                           max4(max4(a.high, b.high), max4(c.high, d.high))};
    }
}
