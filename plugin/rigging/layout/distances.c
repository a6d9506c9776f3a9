/* Dijkstra's algorithm over a garment's edges, with a binary heap. */
#include "rigging/layout/layout.h"

typedef struct reached {
    float distance;
    uint32_t vertex;
} reached;

typedef struct heap {
    reached *items;
    size_t count;
} heap;

static void push(heap *queue, reached item)
{
    size_t place = queue->count++;
    for (; place > 0 && queue->items[(place - 1) / 2].distance > item.distance;
         place = (place - 1) / 2) {
        queue->items[place] = queue->items[(place - 1) / 2];
    }
    queue->items[place] = item;
}

static reached pop(heap *queue)
{
    reached *items = queue->items;
    const reached first = items[0];
    const reached last = items[--queue->count];
    size_t place = 0;
    for (size_t child = 1; child < queue->count; child = 2 * place + 1) {
        child += child + 1 < queue->count && items[child + 1].distance < items[child].distance;
        if (items[child].distance >= last.distance) {
            break;
        }
        items[place] = items[child];
        place = child;
    }
    items[place] = last;
    return first;
}

static void reach_neighbours(const wardrobe *worn, uint32_t from, float *distances, heap *queue)
{
    const surface_vertex *vertices = worn->surface.vertices;
    const uint8_t owner = worn->owners[from];
    EACH_NEIGHBOUR(to, &worn->surface, from)
    {
        if (worn->owners[to] == NO_GARMENT || (owner != NO_GARMENT && owner != worn->owners[to])) {
            continue;
        }
        const float distance = distances[from] + length3(vertices[to].point - vertices[from].point);
        if (distance < distances[to]) {
            distances[to] = distance;
            push(queue, (reached){distance, to});
        }
    }
}

void spread_distances(const wardrobe *worn, float *distances)
{
    SCRATCH_ARENA(scratch, worn->memory->context);
    const rest_surface *surface = &worn->surface;
    heap queue = {arena_reserve(&scratch, 6 * (size_t)surface->triangle_count, sizeof(reached))};
    if (scratch.failed) {
        worn->memory->failed = true;
        return;
    }
    for (uint32_t vertex = 0; vertex < surface->vertex_count; vertex++) {
        if (distances[vertex] == 0) {
            reach_neighbours(worn, vertex, distances, &queue);
        }
    }
    while (queue.count > 0) {
        const reached next = pop(&queue);
        if (next.distance == distances[next.vertex]) {
            reach_neighbours(worn, next.vertex, distances, &queue);
        }
    }
}
