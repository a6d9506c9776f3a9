#include "render/visibility/depth_map.h"

#include "base/context.h"
#include "base/tasks.h"

#include <string.h>

typedef struct map_work {
    const depth_map *map;
    const bins *sorted;
    const float *ground;
    sample_layer *scratch;
    isa_level isa;
} map_work;

static void draw_tile(void *data, uint32_t tile, uint32_t worker)
{
    const map_work *work = data;
    sample_layer *layer = &work->scratch[worker];
    layer->place = CENTER_SAMPLE;
    KERNEL_PICK(work->isa, raster_tile)(work->sorted, tile, work->ground, PASS_SOLID, layer, 1);
    const ptrdiff_t pitch = work->map->pitch;
    float *corner = work->map->inverse_depth + bins_tile_top(work->sorted, tile) * pitch +
                    bins_tile_left(work->sorted, tile);
    for (ptrdiff_t y = 0; y < TILE_HEIGHT; y++) {
        memcpy(corner + y * pitch, layer->inverse_depth + y * LAYER_PITCH,
               TILE_WIDTH * sizeof(float));
    }
}

static void clear_margin(const depth_map *map)
{
    const size_t side_bytes = DEPTH_MARGIN * sizeof(float);
    for (ptrdiff_t y = -DEPTH_MARGIN; y < map->seen.height + DEPTH_MARGIN; y++) {
        float *row = map->inverse_depth + y * map->pitch;
        const bool is_inside = y >= 0 && y < map->seen.height;
        memset(row - DEPTH_MARGIN, 0,
               side_bytes + (is_inside ? 0 : map->seen.width * sizeof(float)));
        memset(row + map->seen.width, 0, side_bytes);
    }
}

bool depth_map_draw(fln_context *context, depth_map *map, const geometry *shapes, const view *seen,
                    const float ground[3], bins *sorted, sample_layer *scratch, fln_error *error)
{
    map->seen = *seen;
    map->seen.width = (seen->width + TILE_WIDTH - 1) / TILE_WIDTH * TILE_WIDTH;
    map->seen.height = (seen->height + TILE_HEIGHT - 1) / TILE_HEIGHT * TILE_HEIGHT;
    map->pitch = map->seen.width + 2 * DEPTH_MARGIN;
    const size_t rows = (size_t)map->seen.height + 2 * DEPTH_MARGIN;
    float *values = WORK_BUFFER_FOR(context, &map->storage, float, rows *(size_t)map->pitch);
    if (!values) {
        return fail_memory(error);
    }
    map->inverse_depth = values + DEPTH_MARGIN * (map->pitch + 1);
    clear_margin(map);
    if (!bins_fill(context, sorted, shapes, &map->seen, BINS_FOR_DEPTH_MAP, error)) {
        return false;
    }
    map_work work = {map, sorted, ground, scratch, context->isa};
    tasks_run(context, bins_tile_count(sorted), draw_tile, &work);
    return true;
}
