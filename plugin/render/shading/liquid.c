#include "render/shading/liquid.h"

#include "base/context.h"
#include "base/tasks.h"

#include <string.h>

enum { LEAST_MARGIN = 16, HEIGHTS_PER_MARGIN = 12 };

bool liquid_begin(const fln_context *context, liquid_map *map, const bins *sorted)
{
    map->margin = LEAST_MARGIN + sorted->seen.height / HEIGHTS_PER_MARGIN;
    map->pitch = sorted->columns * TILE_WIDTH + 2 * map->margin;
    const size_t size = (size_t)map->pitch * (size_t)(sorted->rows * TILE_HEIGHT + 2 * map->margin);
    float *values = WORK_BUFFER_FOR(context, &map->map_buffer, float, 3 * size);
    map->tiles = WORK_BUFFER_FOR(context, &map->tile_buffer, liquid_tile, bins_tile_count(sorted));
    if (!values || !map->tiles) {
        return false;
    }
    memset(values, 0, 3 * size * sizeof values[0]);
    map->weight = values + (ptrdiff_t)map->margin * (map->pitch + 1);
    map->inverse_depth = map->weight + size;
    map->spare = map->inverse_depth + size;
    return true;
}

typedef struct filtering {
    const liquid_map *map;
    const bins *sorted;
    liquid_filter pass;
    isa_level isa;
} filtering;

static void filter_tile(void *data, uint32_t tile, uint32_t worker)
{
    (void)worker;
    const filtering *work = data;
    if (work->map->tiles[tile].is_wet) {
        KERNEL_PICK(work->isa, filter_liquid)(work->map, work->sorted, &work->pass, tile);
    }
}

void liquid_smooth(fln_context *context, const liquid_map *map, const bins *sorted)
{
    /* The narrower passes remove the streaks that filtering one axis at a time leaves. */
    static const float widths[] = {7, 5, 3, 1.2F};
    filtering work = {.map = map, .sorted = sorted, .isa = context->isa};
    for (size_t round = 0; round < sizeof widths / sizeof widths[0]; round++) {
        work.pass = (liquid_filter){map->inverse_depth, map->spare, 1, widths[round]};
        tasks_run(context, bins_tile_count(sorted), filter_tile, &work);
        work.pass = (liquid_filter){map->spare, map->inverse_depth, map->pitch, widths[round]};
        tasks_run(context, bins_tile_count(sorted), filter_tile, &work);
    }
}

void liquid_free(const fln_context *context, liquid_map *map)
{
    work_buffer_free(context, &map->tile_buffer);
    work_buffer_free(context, &map->map_buffer);
}
