/* Each grid starts at its smallest, and the one with the largest cells gets the next bones. */
#include "rigging/layout/layout.h"

enum { FEWEST_ROWS = 2, FEWEST_IN_RING = 4, CLOSED_RING = 8, LINKED_SHEET = 3 };
#define USUAL_ROWS 4.0F
#define HAIR_NEED 0.6F /* for chains side by side, beside cloth */
#define FINEST_CELL 0.03F
#define SHORTEST_SKIRT_BONE 0.06F /* a thigh gathers shorter ones into folds */

static uint32_t fewest_columns(const chain_grid *grid)
{
    return grid->is_ring ? FEWEST_IN_RING : 1;
}

/* The largest first, for as long as there is room. Returns what is left. */
static uint32_t start_grids(layout *laid, uint32_t left)
{
    for (;;) {
        chain_grid *largest = NULL;
        for (chain_grid *grid = laid->grids; grid < laid->grids + laid->count; grid++) {
            if (grid->columns == 0 && fewest_columns(grid) * FEWEST_ROWS <= left &&
                (!largest || grid->area > largest->area)) {
                largest = grid;
            }
        }
        if (!largest) {
            return left;
        }
        largest->columns = fewest_columns(largest);
        largest->rows = FEWEST_ROWS;
        left -= largest->columns * largest->rows;
    }
}

/* A ring grows on both sides at once. */
static uint32_t column_step(const chain_grid *grid)
{
    return grid->is_ring ? 2 : 1;
}

/* A leg slips between the chains of a ring that has too few. One chain lets a sheet twist, and two
 * may stand too far apart to be linked. */
static float need_of_columns(const chain_grid *grid)
{
    const bool is_sparse = grid->columns < (grid->is_ring ? CLOSED_RING : LINKED_SHEET);
    const float gap = grid->width / (float)grid->columns;
    return is_sparse ? 2 * gap : grid->kind == GARMENT_HAIR ? HAIR_NEED * gap : gap;
}

/* Cloth bends down its length more than across it, and each bone more in a chain gains less. */
static float need_of_rows(const chain_grid *grid)
{
    if (grid->kind == GARMENT_SKIRT &&
        grid->length < SHORTEST_SKIRT_BONE * (float)(grid->rows + 1)) {
        return 0;
    }
    return grid->length / (float)grid->rows * USUAL_ROWS / (float)grid->rows;
}

/* With more bones than vertices, some bones would move nothing. */
static bool has_room(const chain_grid *grid, uint32_t added, uint32_t left)
{
    return added <= left && grid->columns * grid->rows + added <= grid->vertex_count;
}

void share_budget(layout *laid, uint32_t bone_budget)
{
    uint32_t left = start_grids(laid, bone_budget);
    for (;;) {
        chain_grid *neediest = NULL;
        bool widens = false;
        float most = FINEST_CELL;
        for (chain_grid *grid = laid->grids; grid < laid->grids + laid->count; grid++) {
            if (grid->columns == 0) {
                continue;
            }
            const float along = need_of_rows(grid);
            if (along > most && has_room(grid, grid->columns, left) && grid->rows < MOST_ROWS) {
                neediest = grid;
                widens = false;
                most = along;
            }
            if (need_of_columns(grid) > most &&
                has_room(grid, column_step(grid) * grid->rows, left) &&
                grid->columns < MOST_COLUMNS) {
                neediest = grid;
                widens = true;
                most = need_of_columns(grid);
            }
        }
        if (!neediest) {
            return;
        }
        left -= widens ? column_step(neediest) * neediest->rows : neediest->columns;
        neediest->columns += widens ? column_step(neediest) : 0;
        neediest->rows += !widens;
    }
}
