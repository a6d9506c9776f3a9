#include "rigging/layout/layout.h"

#define SEAM_FADE 0.03F
#define FIRST_BONE_PEAK 0.7F /* in rows: the old weights have faded out by here */

static float *measure_seams(const wardrobe *worn)
{
    const rest_surface *surface = &worn->surface;
    float *distances = ARENA_NEW(worn->memory, float, surface->vertex_count);
    for (uint32_t vertex = 0; distances && vertex < surface->vertex_count; vertex++) {
        distances[vertex] = worn->owners[vertex] == NO_GARMENT ? 0 : INFINITY;
    }
    if (distances) {
        spread_distances(worn, distances);
    }
    return distances;
}

static void count_vertices(layout *laid, const wardrobe *worn)
{
    uint32_t counts[MOST_GARMENTS + 1] = {0};
    float areas[MOST_GARMENTS] = {0};
    for (uint32_t vertex = 0; vertex < worn->surface.vertex_count; vertex++) {
        counts[worn->owners[vertex]]++;
    }
    for (uint32_t i = 0; i < laid->count; i++) {
        areas[laid->grids[i].garment] += laid->grids[i].area;
    }
    for (chain_grid *grid = laid->grids; grid < laid->grids + laid->count; grid++) {
        const float share = grid->area / areas[grid->garment];
        grid->vertex_count = (uint32_t)(fminf(share, 1) * (float)counts[grid->garment]);
    }
}

bool layout_create(layout *laid, wardrobe *worn, uint32_t bone_budget)
{
    arena *memory = worn->memory;
    *laid = (layout){.grids = ARENA_NEW(memory, chain_grid, (size_t)worn->count * MOST_SHEETS),
                     .seam_distances = measure_seams(worn)};
    for (uint32_t owner = 0; owner < worn->count && !memory->failed; owner++) {
        if (worn->garments[owner].kind < GARMENT_TAIL) {
            add_sheets(laid, worn, owner);
        } else {
            add_strand(laid, worn, owner);
        }
    }
    count_vertices(laid, worn);
    share_budget(laid, bone_budget);
    for (chain_grid *grid = laid->grids; !memory->failed && grid < laid->grids + laid->count;
         grid++) {
        grid->first_bone = laid->bone_count;
        laid->bone_count += grid->columns * grid->rows;
        grid->joints = ARENA_NEW(memory, float3, (size_t)grid->columns * (grid->rows + 1));
        if (grid->joints && grid->columns > 0 && grid->is_strand) {
            place_strand_joints(grid);
        } else if (grid->joints && grid->columns > 0) {
            place_sheet_joints(grid, memory);
        }
    }
    if (!memory->failed && laid->bone_count > 0) {
        find_trimmings(worn);
    }
    return !memory->failed;
}

static float ease(float share)
{
    return glm_smoothstep(0, 1, share);
}

/* Bilinear in the grid. A bone has all the weight halfway along it, and the old bones count as a
 * row above the first. */
static added_weights weigh_in_grid(const chain_grid *grid, grid_place place)
{
    const float last_row = (float)(grid->rows - 1);
    const float second_peak = 1.5F;
    const float between = place.row < second_peak
                              ? (place.row - FIRST_BONE_PEAK) / (second_peak - FIRST_BONE_PEAK)
                              : place.row - 0.5F;
    const float row = glm_clamp(between, 0, last_row);
    const float column = glm_clamp(place.column, 0, (float)(grid->columns - !grid->is_ring));
    const float down = row - floorf(row);
    const float across = column - floorf(column);
    const float share = ease(place.hold) * ease(place.row / FIRST_BONE_PEAK);
    added_weights added;
    for (uint32_t corner = 0; corner < ADDED_WEIGHTS; corner++) {
        const uint32_t chain = ((uint32_t)column + corner % 2) % grid->columns;
        const uint32_t bone = ((uint32_t)row + corner / 2) % grid->rows;
        added.bones[corner] = (uint16_t)(grid->first_bone + chain * grid->rows + bone);
        added.weights[corner] =
            share * (corner % 2 ? across : 1 - across) * (corner / 2 ? down : 1 - down);
    }
    return added;
}

added_weights layout_weigh(const layout *laid, const wardrobe *worn, uint32_t vertex)
{
    const float3 point = worn->surface.vertices[vertex].point;
    const float seam = laid->seam_distances[vertex];
    for (const chain_grid *grid = laid->grids; grid < laid->grids + laid->count; grid++) {
        if (grid->garment != worn->owners[vertex] || grid->columns == 0) {
            continue;
        }
        grid_place place =
            grid->is_strand ? place_on_strand(grid, point) : place_on_sheet(grid, point);
        if (place.hold > 0) {
            /* A trimming was no garment when the seams were measured. */
            place.hold = fminf(place.hold, seam > 0 ? seam / SEAM_FADE : 1);
            return weigh_in_grid(grid, place);
        }
    }
    return (added_weights){0};
}
