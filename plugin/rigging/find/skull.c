/* Fits a sphere to a person's skull. In each direction the nearest skin counts, and the median of
 * those is the radius, so hats, horns and hair do not change it. */
#include "rigging/find/wardrobe.h"

enum { BEARINGS = 8, DIRECTIONS = 2 * BEARINGS, ROUNDS = 4 };
#define FIRST_RADIUS 0.065F
/* These are in radii. */
#define CENTRE_ABOVE_JOINT 0.75F
#define SCALP 1.1F
#define FACE 1.3F
#define EARS_BEHIND_CENTRE 0.3F
#define CHIN_BELOW_JOINT 0.7F

static void fit_once(wardrobe *worn)
{
    float nearest[DIRECTIONS];
    for (int i = 0; i < DIRECTIONS; i++) {
        nearest[i] = INFINITY;
    }
    for (uint32_t i = 0; i < worn->surface.vertex_count; i++) {
        const surface_vertex *vertex = &worn->surface.vertices[i];
        const float3 offset = vertex->point - worn->skull;
        const float distance = length3(offset);
        if (vertex->zone == ZONE_HEAD && offset[1] > 0) {
            const int bearing = sector_of(vertex->point, worn->skull) * BEARINGS / SECTOR_COUNT;
            float *least = &nearest[2 * bearing + (offset[1] > 0.5F * distance)];
            *least = fminf(*least, distance);
        }
    }
    uint32_t count = 0;
    for (int i = 0; i < DIRECTIONS; i++) {
        if (nearest[i] < INFINITY) {
            nearest[count++] = nearest[i];
        }
    }
    worn->skull_radius = count > 0 ? percentile(nearest, count, 0.6F) : worn->skull_radius;
}

void find_skull(wardrobe *worn)
{
    worn->skull_radius = FIRST_RADIUS;
    for (int round = 0; round < ROUNDS; round++) {
        const float y = worn->body.head_y + CENTRE_ABOVE_JOINT * worn->skull_radius;
        worn->skull = figure_middle_at(&worn->body, y);
        fit_once(worn);
    }
}

bool is_on_skull(const wardrobe *worn, float3 point)
{
    const float3 offset = (point - worn->skull) / worn->skull_radius;
    const bool is_on_scalp = length3(offset) < SCALP && offset[1] > -0.3F;
    const bool is_on_face = offset[2] > -EARS_BEHIND_CENTRE &&
                            offset[1] > -CENTRE_ABOVE_JOINT - CHIN_BELOW_JOINT &&
                            hypotf(offset[0] / SCALP, offset[2] / FACE) < 1;
    return is_on_scalp || is_on_face;
}
