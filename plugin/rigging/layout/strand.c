/* A strand's middle line joins the centres of the rings that lie at equal distances from its root,
 * measured over its surface. So it follows a curl. */
#include "rigging/layout/layout.h"

enum { SEGMENTS = STRAND_POINTS - 1, RINGS = 12 };
#define SHORTEST_STRAND 0.03F

/* It starts where it is welded to the rest; or else at its end nearest the pelvis if it is a tail,
 * and at its top if not. Returns a vertex there. */
static uint32_t mark_root(const layout *laid, const wardrobe *worn, uint32_t owner,
                          float *distances)
{
    const float3 pelvis = figure_joint(&worn->body, worn->body.pelvis);
    const bool is_tail = worn->garments[owner].kind == GARMENT_TAIL;
    uint32_t root = 0;
    float least = INFINITY;
    for (uint32_t vertex = 0; vertex < worn->surface.vertex_count; vertex++) {
        const float3 point = worn->surface.vertices[vertex].point;
        const bool is_own = worn->owners[vertex] == owner;
        const float seam = laid->seam_distances[vertex];
        const float place = is_tail ? length3(point - pelvis) : -point[1];
        const float rank = seam < INFINITY ? seam - 1e3F : place;
        distances[vertex] = is_own ? seam : INFINITY;
        if (is_own && rank < least) {
            least = rank;
            root = vertex;
        }
    }
    if (distances[root] == INFINITY) {
        distances[root] = 0;
        spread_distances(worn, distances);
    }
    return root;
}

/* Returns the number of points, with the root and the tip. */
static int find_centres(cloth_samples samples, float3 centres[RINGS + 2], float *area)
{
    float ends[] = {INFINITY, 0};
    for (uint32_t i = 0; i < samples.count; i++) {
        ends[0] = fminf(ends[0], samples.items[i].distance);
        ends[1] = fmaxf(ends[1], samples.items[i].distance);
    }
    float4 sums[RINGS] = {0};
    for (uint32_t i = 0; i < samples.count && ends[1] > ends[0]; i++) {
        const cloth_sample *sample = &samples.items[i];
        const float share = (sample->distance - ends[0]) / (ends[1] - ends[0]);
        float4 weighted = sample->point;
        weighted[3] = 1;
        sums[(int)fminf(share * RINGS, RINGS - 1)] += weighted * sample->area;
        *area += sample->area;
    }
    int count = 1;
    for (int ring = 0; ring < RINGS; ring++) {
        if (sums[ring][3] > 0) {
            centres[count++] = sums[ring] / sums[ring][3];
        }
    }
    if (count < 3) {
        return 0;
    }
    centres[0] = 1.5F * centres[1] - 0.5F * centres[2];
    centres[count] = 1.5F * centres[count - 1] - 0.5F * centres[count - 2];
    return count + 1;
}

/* Fills `even` with points at equal steps along a line, and returns its length. */
static float resample(const float3 *line, int count, float3 *even, uint32_t steps)
{
    float length = 0;
    for (int i = 1; i < count; i++) {
        length += length3(line[i] - line[i - 1]);
    }
    int next = 1;
    float passed = 0;
    for (uint32_t step = 0; step <= steps; step++) {
        const float wanted = length * (float)step / (float)steps;
        while (next + 1 < count && passed + length3(line[next] - line[next - 1]) < wanted) {
            passed += length3(line[next] - line[next - 1]);
            next++;
        }
        even[step] = line[next - 1] + unit3(line[next] - line[next - 1]) * (wanted - passed);
    }
    return length;
}

void add_strand(layout *laid, const wardrobe *worn, uint32_t owner)
{
    SCRATCH_ARENA(scratch, worn->memory->context);
    float *distances = ARENA_NEW(&scratch, float, worn->surface.vertex_count);
    if (!distances) {
        worn->memory->failed = true;
        return;
    }
    const surface_vertex *root = &worn->surface.vertices[mark_root(laid, worn, owner, distances)];
    const garment_kind kind = worn->garments[owner].kind;
    const bool is_on_leg = kind == GARMENT_TAIL && worn->body.zones[root->bone] == ZONE_LEG;
    chain_grid grid = {owner, kind, is_on_leg ? worn->body.pelvis : root->bone, .is_strand = true};
    float3 centres[RINGS + 2];
    const int count = find_centres(sample_garment(worn, owner, distances), centres, &grid.area);
    grid.length = count > 0 ? resample(centres, count, grid.line, SEGMENTS) : 0;
    if (grid.length > SHORTEST_STRAND) {
        laid->grids[laid->count++] = grid;
    }
}

void place_strand_joints(chain_grid *grid)
{
    resample(grid->line, STRAND_POINTS, grid->joints, grid->rows);
}

/* The nearest segments count most, which keeps the place smooth inside a bend. */
grid_place place_on_strand(const chain_grid *grid, float3 point)
{
    const float step = grid->length / SEGMENTS;
    double sum = 0;
    double weights = 0;
    for (int i = 0; i < SEGMENTS; i++) {
        const float3 from = grid->line[i];
        const float3 to = grid->line[i + 1];
        const float along = dot3(point - from, unit3(to - from)) / step;
        const double away =
            0.1 + (double)(length3(nearest_on_segment(point, from, to) - point) / step);
        const double weight = 1 / (away * away * away * away * away * away * away * away);
        sum += weight * (double)((float)i + along);
        weights += weight;
    }
    return (grid_place){0, (float)(sum / weights) / SEGMENTS * (float)grid->rows, 1};
}
