/* Cloth that lies under or over a garment with bones is a layer of it, as a lining or a waistcoat
 * is. Chains of its own would swing it through that garment. */
#include "rigging/find/wardrobe.h"

#include "geometry/tree_queries.h"

enum { MOST_PROBES = 256 };
#define LAYER_GAP 0.03F
#define COVERED 0.5F /* of its area */

static bool hangs_from_head(const wardrobe *worn, const surface_vertex *vertex)
{
    return survey_in_branch(&worn->body.survey, worn->body.head, vertex->bone);
}

static bool is_layer(const wardrobe *worn, uint32_t owner, const fitted_tree *boned)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < worn->surface.vertex_count; i++) {
        if (worn->owners[i] == owner && wardrobe_is_singled_out(worn, i)) {
            return false;
        }
        if (worn->owners[i] == owner) {
            worn->found.vertices[count++] = i;
        }
    }
    float area = 0;
    float covered = 0;
    for (uint32_t i = 0; i < count; i += count / MOST_PROBES + 1) {
        const surface_vertex *probe = &worn->surface.vertices[worn->found.vertices[i]];
        const nearest_point near = tree_nearest(boned, probe->point, LAYER_GAP, FLN_NONE);
        area += probe->area;
        if (near.triangle != FLN_NONE) {
            /* Hair that lies on a cape is no layer of it. */
            const uint32_t other = boned->shape->triangles[near.triangle].vertices[0];
            const bool is_hair = hangs_from_head(worn, &worn->surface.vertices[other]);
            covered += is_hair == (worn->garments[owner].kind == GARMENT_HAIR) ? probe->area : 0;
        }
    }
    return covered > COVERED * area;
}

void leave_layers(wardrobe *worn)
{
    const rest_surface *surface = &worn->surface;
    triangle *triangles = arena_reserve(worn->memory, surface->triangle_count, sizeof *triangles);
    uint32_t count = 0;
    for (uint32_t i = 0; triangles && worn->count > 0 && i < surface->triangle_count; i++) {
        if (has_own_bones(&surface->vertices[surface->triangles[i].vertices[0]])) {
            triangles[count++] = surface->triangles[i];
        }
    }
    if (count == 0) {
        return;
    }
    triangle_tree tree;
    const fitted_tree boned = wardrobe_tree(worn, triangles, count, &tree);
    for (uint32_t owner = worn->count; !worn->memory->failed && owner-- > 0;) {
        if (is_layer(worn, owner, &boned)) {
            wardrobe_remove(worn, owner);
        }
    }
}
