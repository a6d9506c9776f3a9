#include "render/shading/occlusion.h"

#include "base/context.h"
#include "base/tasks.h"

#include <math.h>

enum { MOST_ROWS = 400, LEAST_RADIUS = 3, LARGEST_RADIUS = DEPTH_MARGIN - 2 };

typedef struct occlusion_work {
    const occlusion_map *map;
    const bins *sorted;
    isa_level isa;
    tap_pair taps[TAP_PAIRS];
} occlusion_work;

/* Lays the taps on a golden-angle spiral over half a turn, as each tap has its opposite. */
static void lay_out_taps(const depth_map *depth, float radius, tap_pair *taps)
{
    float x = 1;
    float y = 0;
    for (int tap = 0; tap < TAP_PAIRS; tap++) {
        const float length = 1 + (radius - 1) * ((float)tap + 0.5F) / TAP_PAIRS;
        const float across = roundf(x * length);
        const float down = roundf(y * length);
        const float cells = sqrtf(across * across + down * down);
        taps[tap] = (tap_pair){(int32_t)down * depth->pitch + (int32_t)across,
                               depth->seen.scale / cells, cells / radius};
        const float turned_x = x * 0.36237489F - y * 0.93203242F;
        y = x * 0.93203242F + y * 0.36237489F;
        x = turned_x;
    }
}

static bool has_shapes_near(const bins *sorted, int32_t tile)
{
    const int32_t column = tile % sorted->columns;
    const int32_t row = tile / sorted->columns;
    bool found = false;
    for (int32_t y = greater(row - 1, 0); y <= lesser(row + 1, sorted->rows - 1); y++) {
        for (int32_t x = greater(column - 1, 0); x <= lesser(column + 1, sorted->columns - 1);
             x++) {
            found |= !bins_tile_is_empty(sorted, (uint32_t)(y * sorted->columns + x));
        }
    }
    return found;
}

static void occlude(void *data, uint32_t tile, uint32_t worker)
{
    (void)worker;
    const occlusion_work *work = data;
    const bool is_busy = has_shapes_near(work->sorted, (int32_t)tile);
    work->map->busy_tiles[tile] = is_busy;
    KERNEL_PICK(work->isa, occlude_tile)
    (work->map, work->taps, is_busy ? TAP_PAIRS : 0, bins_tile_left(work->sorted, tile),
     bins_tile_top(work->sorted, tile));
}

bool occlusion_draw(fln_context *context, occlusion_map *map, const geometry *shapes,
                    const view *camera, float radius, const float ground[3], bins *sorted,
                    sample_layer *scratch, fln_error *error)
{
    map->shift = 0;
    while (camera->height >> map->shift > MOST_ROWS) {
        map->shift++;
    }
    const float cell = (float)(1 << map->shift);
    view coarse = *camera;
    coarse.scale /= cell;
    coarse.center[0] /= cell;
    coarse.center[1] /= cell;
    coarse.width = ((camera->width - 1) >> map->shift) + 1;
    coarse.height = ((camera->height - 1) >> map->shift) + 1;
    const float coarse_ground[] = {ground[0] * cell, ground[1] * cell, ground[2]};
    if (!depth_map_draw(context, &map->depth, shapes, &coarse, coarse_ground, sorted, scratch,
                        error)) {
        return false;
    }
    const uint32_t tile_count = bins_tile_count(sorted);
    map->columns = sorted->columns;
    map->busy_tiles = WORK_BUFFER_FOR(context, &map->tile_buffer, bool, tile_count);
    map->cells =
        WORK_BUFFER_FOR(context, &map->cell_buffer, float, (size_t)tile_count *TILE_PIXELS);
    if (!map->busy_tiles || !map->cells) {
        return fail_memory(error);
    }
    occlusion_work work = {map, sorted, context->isa};
    lay_out_taps(&map->depth, fminf(fmaxf(radius / cell, LEAST_RADIUS), LARGEST_RADIUS), work.taps);
    tasks_run(context, tile_count, occlude, &work);
    return true;
}

void occlusion_free(const fln_context *context, occlusion_map *map)
{
    work_buffer_free(context, &map->depth.storage);
    work_buffer_free(context, &map->tile_buffer);
    work_buffer_free(context, &map->cell_buffer);
}
