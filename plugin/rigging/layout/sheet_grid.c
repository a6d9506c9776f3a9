/* A sheet's two coordinates. Across is the bearing, scaled to its edges. Along is the way from a
 * chain's root to its tip, in the plane through the axis. Both depend on position alone, so the two
 * faces of a thick garment, its layers and its split seams all move together. */
#include "rigging/layout/layout.h"

enum { ROUNDS = 2 };
#define EDGE_INSET 0.2F   /* of the outermost chains, in gaps between chains */
#define SHARPNESS 0.02F   /* in cells, squared: samples within this count about alike */
#define LEVEL_CLOTH 0.02F /* the weight of a hem's underside, beside cloth that hangs */

static float column_at(const chain_grid *grid, float3 point)
{
    const sheet_shape *sheet = &grid->sheet;
    const float bearing = bearing_of(point, sheet->axis);
    if (grid->is_ring) {
        return bearing / SECTOR_COUNT * (float)grid->columns;
    }
    const float drop = glm_clamp_zo((sheet->top - point[1]) / (sheet->top - sheet->bottom));
    const int level = (int)fminf(drop * (EDGE_LEVELS - 1), EDGE_LEVELS - 2);
    const float share = drop * (EDGE_LEVELS - 1) - (float)level;
    const float first = glm_lerp(sheet->edges[level][0], sheet->edges[level + 1][0], share);
    const float last = glm_lerp(sheet->edges[level][1], sheet->edges[level + 1][1], share);
    const float across = (bearing_offset(sheet->middle, bearing) - first) / (last - first);
    return grid->columns == 1 ? 0
                              : across * ((float)grid->columns - 1 + 2 * EDGE_INSET) - EDGE_INSET;
}

/* The distance from the axis, and the height. */
static float3 in_plane(const chain_grid *grid, float3 point)
{
    return (float3){level_distance(point, grid->sheet.axis), point[1]};
}

static float3 *chain_of(const chain_grid *grid, uint32_t column)
{
    return grid->joints + (size_t)(column % grid->columns) * (grid->rows + 1);
}

/* In rows. Cloth that hangs is measured nearly by height alone, as its layers lie side by side. */
static float row_between(const chain_grid *grid, float3 root, float3 tip, float3 point)
{
    const float3 chord = tip - root;
    const float3 gauge = chord * (float3){fabsf(chord[0]), fabsf(chord[1])};
    return (float)grid->rows * dot3(in_plane(grid, point) - root, gauge) /
           (dot3(chord, gauge) + 1e-12F);
}

/* The nearest column, and the square of how far the sample is from it. */
static uint32_t nearest_column(const chain_grid *grid, float3 point, float *aside)
{
    const float column = column_at(grid, point);
    const float nearest = glm_clamp(roundf(column), 0, (float)(grid->columns - !grid->is_ring));
    *aside = (column - nearest) * (column - nearest);
    return (uint32_t)nearest % grid->columns;
}

static float row_on_chain(const chain_grid *grid, const float3 *chain, float3 point)
{
    return row_between(grid, in_plane(grid, chain[0]), in_plane(grid, chain[grid->rows]), point);
}

/* Each chain starts as a straight line, from the highest of its samples to the lowest. */
static void hang_straight(chain_grid *grid)
{
    const sheet_shape *sheet = &grid->sheet;
    for (uint32_t column = 0; column < grid->columns; column++) {
        chain_of(grid, column)[0][1] = -INFINITY;
        chain_of(grid, column)[grid->rows][1] = INFINITY;
    }
    for (uint32_t i = 0; i < sheet->samples.count; i++) {
        const float3 point = sheet->samples.items[i].point;
        float aside = 0;
        float3 *chain = chain_of(grid, nearest_column(grid, point, &aside));
        chain[0] = point[1] > chain[0][1] ? point : chain[0];
        chain[grid->rows] = point[1] < chain[grid->rows][1] ? point : chain[grid->rows];
    }
    for (uint32_t column = 0; column < grid->columns; column++) {
        float3 *chain = chain_of(grid, column);
        if (!(chain[0][1] - chain[grid->rows][1] > 0.1F * (sheet->top - sheet->bottom))) {
            /* It has fallen on a slit. */
            const float share = ((float)column + 0.5F) / (float)grid->columns - 0.5F;
            const float bearing =
                grid->is_ring ? SECTOR_COUNT * (float)column / (float)grid->columns
                              : sheet->middle + 2 * share * sheet->edges[EDGE_LEVELS - 1][1];
            const float radius = in_plane(grid, sheet->samples.items[0].point)[0];
            chain[0] = chain[grid->rows] = sheet->axis + radius * bearing_direction(bearing);
            chain[0][1] = sheet->top;
            chain[grid->rows][1] = sheet->bottom;
        }
        for (uint32_t row = 1; row < grid->rows; row++) {
            chain[row] =
                chain[0] + (chain[grid->rows] - chain[0]) * ((float)row / (float)grid->rows);
        }
    }
}

/* Moves each joint to the weighted mean of the samples near it, but not along its chain. */
static void settle_on_cloth(chain_grid *grid, float4 *sums)
{
    const uint32_t stride = grid->rows + 1;
    for (uint32_t i = 0; i < grid->sheet.samples.count; i++) {
        const cloth_sample *sample = &grid->sheet.samples.items[i];
        float aside = 0;
        const uint32_t column = nearest_column(grid, sample->point, &aside);
        const float row = row_on_chain(grid, chain_of(grid, column), sample->point);
        const float nearest = glm_clamp(roundf(row), 0, (float)grid->rows);
        const float away = SHARPNESS + aside + (row - nearest) * (row - nearest);
        float4 weighted = sample->point;
        weighted[3] = 1;
        sums[column * stride + (uint32_t)nearest] +=
            weighted * (sample->area * (LEVEL_CLOTH + sample->upright * sample->upright) /
                        (away * away * away));
    }
    for (uint32_t column = 0; column < grid->columns; column++) {
        float3 *chain = chain_of(grid, column);
        const float3 chord = unit3(chain[grid->rows] - chain[0]);
        for (uint32_t row = 0; row <= grid->rows; row++) {
            const float4 sum = sums[column * stride + row];
            const float3 step = sum[3] > 0 ? sum / sum[3] - chain[row] : (float3){0};
            /* The chord may lean sideways at first, so the step keeps the height instead. */
            const float slide = fabsf(chord[1]) > 0.5F ? step[1] / chord[1] : dot3(step, chord);
            chain[row] += step - chord * slide;
        }
    }
}

void place_sheet_joints(chain_grid *grid, arena *memory)
{
    hang_straight(grid);
    for (int round = 0; round < ROUNDS; round++) {
        float4 *sums = ARENA_NEW(memory, float4, (size_t)grid->columns * (grid->rows + 1));
        if (sums) {
            settle_on_cloth(grid, sums);
        }
    }
}

static float hold_at(const sheet_shape *sheet, float3 point)
{
    const float offset = bearing_offset(sheet->middle, bearing_of(point, sheet->axis));
    const float *widest = sheet->edges[EDGE_LEVELS - 1];
    return fminf(1 - (widest[0] - offset) / sheet->margins[0],
                 1 - (offset - widest[1]) / sheet->margins[1]);
}

grid_place place_on_sheet(const chain_grid *grid, float3 point)
{
    const float column =
        glm_clamp(column_at(grid, point), 0, (float)(grid->columns - !grid->is_ring));
    const float share = column - floorf(column);
    const float3 *before = chain_of(grid, (uint32_t)column);
    const float3 *after = chain_of(grid, (uint32_t)column + 1);
    const float3 root = in_plane(grid, before[0]) * (1 - share) + in_plane(grid, after[0]) * share;
    const float3 tip = in_plane(grid, before[grid->rows]) * (1 - share) +
                       in_plane(grid, after[grid->rows]) * share;
    return (grid_place){column, row_between(grid, root, tip, point),
                        grid->is_ring ? 1 : hold_at(&grid->sheet, point)};
}
