/* Crossings are shortened by intersection contour minimisation (Volino and Magnenat-Thalmann,
 * 2006). */
#include "bake/cleanup/terms.h"

/* Crossings of two garments cost this share of those with the body. */
#define GARMENT_SHARE 0.5F
/* The squared sine below which an edge counts as lying in the triangle that it pierces. */
#define GRAZING 0.01F

/* How an end moves along `line` as the first triangle moves there. */
static float3 end_gradient(const crossing_end *end, float3 line, const float3 normals[2])
{
    const float3 edge = unit3(end->edge);
    const float3 pierced = normals[end->is_edge_of_first];
    const float sine = dot3(pierced, edge);
    const float3 sliding = pierced * (dot3(line, edge) * sine / (sine * sine + GRAZING));
    return end->is_edge_of_first ? line - sliding : sliding;
}

static void shorten_crossing(void *data, const crossing *found)
{
    const measuring *work = data;
    float3 corners[2][3];
    float3 normals[2];
    for (int side = 0; side < 2; side++) {
        fitted_tree_corners(&work->meter->posed.parts[work->parts[side]], found->triangles[side],
                            corners[side]);
        normals[side] = unit3(triangle_normal(corners[side]));
    }
    const float3 line = unit3(found->ends[1].point - found->ends[0].point);
    const float length = crossing_length(found) / work->centimetre;
    const float share = work->parts[1] == PART_BODY ? 1 : GARMENT_SHARE;
    const float price = work->settings->crossing * share;
    const float curvature = price * length / work->settings->stride;
    for (int side = 0; side < 2; side++) {
        work->at->garments[work->parts[side]].crossing += share * length;
        work->at->garments[work->parts[side]].energy += price * length;
    }
    for (int end = 0; end < 2; end++) {
        const float3 point = found->ends[end].point;
        const float3 gradient = end_gradient(&found->ends[end], line, normals);
        for (int side = 0; side < 2; side++) {
            if (work->meter->is_measured[work->parts[side]]) {
                const carriers by = carriers_on_triangle(work->meter->set, work->parts[side],
                                                         found->triangles[side],
                                                         triangle_shares(corners[side], point));
                add_to_skin(work, &by, point, gradient, end == side ? -price : price, 0);
                /* Each normal once: a side's own resists half as much as the other's. */
                add_to_skin(work, &by, point, normals[end], 0,
                            end == side ? curvature / 2 : curvature);
            }
        }
    }
}

void measure_crossings(measuring *work, uint32_t part)
{
    const posed_outfit *posed = &work->meter->posed;
    work->parts[0] = part;
    /* A pose that is still growing has only to keep cloth on its side of the limbs. */
    const uint32_t others = work->settings->growth < 1 ? PART_BODY + 1 : posed->worn->part_count;
    for (uint32_t other = 0; other < others; other++) {
        if (other != PART_SEAMS && (other < part || !work->meter->is_measured[other])) {
            work->parts[1] = other;
            outfit_cross(posed, part, other, shorten_crossing, work);
        }
    }
}

/* As with the body, but only the garment moves. */
static void shorten_prop_crossing(void *data, const scenery_crossing *found)
{
    const measuring *work = data;
    const uint32_t part = work->parts[0];
    float3 corners[3];
    fitted_tree_corners(&work->meter->posed.parts[part], found->triangle, corners);
    const float3 normals[2] = {unit3(triangle_normal(corners)),
                               unit3(triangle_normal(found->corners))};
    const float3 way = found->ends[1].point - found->ends[0].point;
    const float length = length3(way) / work->centimetre;
    const float price = work->settings->crossing * FLOOR_SHARE;
    const float curvature = price * length / work->settings->stride;
    work->at->garments[part].crossing += FLOOR_SHARE * length;
    work->at->garments[part].energy += price * length;
    for (int end = 0; end < 2; end++) {
        const float3 point = found->ends[end].point;
        const carriers by = carriers_on_triangle(work->meter->set, part, found->triangle,
                                                 triangle_shares(corners, point));
        add_to_skin(work, &by, point, end_gradient(&found->ends[end], unit3(way), normals),
                    end == 0 ? -price : price, 0);
        add_to_skin(work, &by, point, normals[end], 0, end == 0 ? curvature / 2 : curvature);
    }
}

void measure_prop_crossings(measuring *work, uint32_t part)
{
    const energy_meter *meter = work->meter;
    work->parts[0] = part;
    scenery_cross(meter->props, meter->set->props[part], &meter->posed.parts[part],
                  shorten_prop_crossing, work);
}
