/* Finds closed skirts by their hems. A hem goes round both legs with no groove between them, and
 * overhangs them; the seat of a pair of trousers runs on into its legs. */
#include "rigging/find/wardrobe.h"

/* A hem's fullness, and that of a gown, which need not overhang: baggy trousers reach the first. */
#define NO_GROOVE 0.7F
#define ROUND 0.8F
#define OVERHANG_DEPTH 1.2F
#define OVERHANG_WIDTH 1.04F
/* How far a hem lies below the hip joints, in thighs. */
#define BELOW_KNEE 1.2F
#define BELOW_SEAT 0.35F
/* A hem's width over that of the cloth FLARE_SLICES higher: of a long skirt, and of a short one. */
#define STRAIGHT 0.98F
#define FLARED 1.1F
enum { FLARE_SLICES = 6, FIRST_LEG_SLICE = 2, LAST_LEG_SLICE = 5 };

static bool overhangs_legs(const slices *cuts, const contour *line)
{
    float3 legs = splat4(0);
    for (int below = FIRST_LEG_SLICE; below <= LAST_LEG_SLICE && below <= line->slice; below++) {
        legs = max4(legs, box_size(cuts->legs[line->slice - below]));
    }
    const float3 size = box_size(line->box);
    return legs[0] > 0 && size[0] > OVERHANG_WIDTH * legs[0] && size[2] > OVERHANG_DEPTH * legs[2];
}

static bool is_hem(const wardrobe *worn, const contour *line)
{
    const float drop = (worn->body.hip_y - slice_height(line->slice)) / worn->body.thigh;
    if (line->wraps != WRAPS_BODY || !(drop > 0) || line->fullness < NO_GROOVE) {
        return false;
    }
    const float above = box_width(worn->cuts.bodies[line->slice + FLARE_SLICES]);
    const bool is_long =
        drop > BELOW_SEAT || worn->has_choices || worn->surface.vertices[line->vertex].is_cloth;
    return (drop > BELOW_KNEE && line->fullness > ROUND) ||
           (overhangs_legs(&worn->cuts, line) &&
            box_width(line->box) > (is_long ? STRAIGHT : FLARED) * above);
}

/* Above the hem the fill never descends a wrapped surface, so it does not pass from a welded
 * waistband down into the body. */
static bool continues_skirt(const wardrobe *worn, const contour *hem, uint32_t from, uint32_t to)
{
    const surface_vertex *next = &worn->surface.vertices[to];
    const int32_t level = slice_above(next->point[1]);
    const wrap wraps = slices_wrap_at(&worn->cuts, to);
    return worn->open[to] && wraps != WRAPS_LEG && next->point[1] <= worn->body.waist_y &&
           !next->is_arm &&
           (level >= slice_above(worn->surface.vertices[from].point[1]) || wraps == WRAPS_NOTHING ||
            level <= hem->slice + 2);
}

static void fill_skirt(wardrobe *worn, const contour *hem)
{
    patch *found = &worn->found;
    found->vertices[0] = hem->vertex;
    found->count = 1;
    worn->open[hem->vertex] = false;
    for (uint32_t next = 0; next < found->count; next++) {
        const uint32_t from = found->vertices[next];
        EACH_NEIGHBOUR(to, &worn->surface, from)
        {
            if (continues_skirt(worn, hem, from, to)) {
                worn->open[to] = false;
                found->vertices[found->count++] = to;
            }
        }
    }
}

/* The waist, or the cloth's upper edge if that is lower. */
static float top_of(const wardrobe *worn, const patch *part)
{
    float top = 0;
    for (uint32_t i = 0; i < part->count; i++) {
        EACH_NEIGHBOUR(other, &worn->surface, part->vertices[i])
        {
            const float y = worn->surface.vertices[other].point[1];
            top = worn->choices[other] > 0 ? fmaxf(top, y) : top;
        }
    }
    return fminf(top, worn->body.waist_y);
}

void find_skirts(wardrobe *worn)
{
    for (uint32_t vertex = 0; vertex < worn->surface.vertex_count; vertex++) {
        worn->open[vertex] = true;
    }
    for (const contour *line = worn->cuts.contours; line < worn->cuts.contours + worn->cuts.count;
         line++) {
        if (!worn->open[line->vertex] || !is_hem(worn, line)) {
            continue;
        }
        fill_skirt(worn, line);
        const patch_shape shape = wardrobe_measure(worn, &worn->found, INFINITY);
        if (!wardrobe_must_leave(worn, &shape)) {
            wardrobe_add(worn, (garment){GARMENT_SKIRT, top_of(worn, &worn->found)}, &worn->found);
        }
    }
}
