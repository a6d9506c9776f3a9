/* What lies on a garment moves with it: a separate shell, or the hem of a blouse over a skirt. */
#include "rigging/find/wardrobe.h"

#include "geometry/tree_queries.h"

enum { MOST_PROBES = 32 };
#define REACH 0.04F
#define SUNK 0.006F           /* how far a trimming may lie under a sheet; the body lies deeper */
#define LARGEST_TRIMMING 0.2F /* a scabbard is longer */
#define ON_GARMENT 0.7F       /* of its vertices */
#define IN_HAIR 0.4F
#define GOES_ROUND 0.25F /* a frill covers more of the sectors, and so does a helmet */

/* The garment that a vertex lies on, or NO_GARMENT. */
static uint32_t garment_under(const wardrobe *worn, const fitted_tree *cloth, float3 point)
{
    const nearest_point near = tree_nearest(cloth, point, REACH, FLN_NONE);
    if (near.triangle == FLN_NONE) {
        return NO_GARMENT;
    }
    const uint32_t owner = worn->owners[cloth->shape->triangles[near.triangle].vertices[0]];
    const garment_kind kind = worn->garments[owner].kind;
    const float3 outward = unit3(point - figure_middle_at(&worn->body, point[1]));
    const bool is_under_sheet = kind <= GARMENT_CAPE && dot3(near.offset, outward) > SUNK;
    return is_under_sheet || (kind == GARMENT_HAIR && is_on_skull(worn, point)) ? NO_GARMENT
                                                                                : owner;
}

/* The garment that most of the shell lies on, or NO_GARMENT. */
static uint32_t vote(const wardrobe *worn, const fitted_tree *cloth)
{
    const patch *shell = &worn->found;
    const uint32_t stride = shell->count / MOST_PROBES + 1;
    uint32_t votes[MOST_GARMENTS + 1] = {0};
    uint32_t probes = 0;
    uint32_t best = 0;
    for (uint32_t i = 0; i < shell->count; i += stride, probes++) {
        const float3 point = worn->surface.vertices[shell->vertices[i]].point;
        const uint32_t owner = garment_under(worn, cloth, point);
        best = ++votes[owner] > votes[best] && owner != NO_GARMENT ? owner : best;
    }
    const float needed = worn->garments[best].kind == GARMENT_HAIR ? IN_HAIR : ON_GARMENT;
    return (float)votes[best] >= needed * (float)probes ? best : NO_GARMENT;
}

static bool is_loose_shell(const wardrobe *worn, const patch_shape *shape)
{
    for (uint32_t i = 0; i < worn->found.count; i++) {
        const uint32_t vertex = worn->found.vertices[i];
        if (worn->owners[vertex] != NO_GARMENT || has_own_bones(&worn->surface.vertices[vertex]) ||
            slices_wrap_at(&worn->cuts, vertex) == WRAPS_LEG) {
            return false;
        }
    }
    return shape->rigid < 0.5F && shape->zones[ZONE_OWN] + shape->zones[ZONE_ARM] < 0.5F;
}

/* A shell that was cut from a larger one has to go round the body, as the end of a sword does not.
 */
static void adopt_shell(wardrobe *worn, const fitted_tree *cloth, bool is_whole)
{
    const patch_shape shape = wardrobe_measure(worn, &worn->found, INFINITY);
    const uint32_t owner = is_loose_shell(worn, &shape) ? vote(worn, cloth) : NO_GARMENT;
    if (owner == NO_GARMENT) {
        return;
    }
    const bool is_hair = worn->garments[owner].kind == GARMENT_HAIR;
    const bool is_frill = shape.coverage > GOES_ROUND && worn->garments[owner].kind <= GARMENT_CAPE;
    const bool is_small =
        is_hair ? shape.coverage < GOES_ROUND : length3(box_size(shape.box)) < LARGEST_TRIMMING;
    if (is_hair == (shape.zones[ZONE_HEAD] > 0.5F) && (is_frill || (is_whole && is_small))) {
        for (uint32_t i = 0; i < worn->found.count; i++) {
            worn->owners[worn->found.vertices[i]] = (uint8_t)owner;
        }
    }
}

static void adopt_shells_below(wardrobe *worn, const fitted_tree *cloth, float top)
{
    const rest_surface *surface = &worn->surface;
    for (uint32_t i = 0; i < surface->vertex_count; i++) {
        worn->open[i] = surface->vertices[i].point[1] <= top;
    }
    for (uint32_t seed = 0; seed < surface->vertex_count; seed++) {
        if (worn->open[seed]) {
            rest_surface_fill(surface, seed, worn->open, &worn->found);
            adopt_shell(worn, cloth, top == INFINITY);
        }
    }
}

void find_trimmings(wardrobe *worn)
{
    const rest_surface *surface = &worn->surface;
    triangle *triangles = ARENA_NEW(worn->memory, triangle, surface->triangle_count);
    uint32_t count = 0;
    triangle_tree tree;
    if (worn->memory->failed) {
        return;
    }
    for (uint32_t i = 0; i < surface->triangle_count; i++) {
        if (worn->owners[surface->triangles[i].vertices[0]] != NO_GARMENT) {
            triangles[count++] = surface->triangles[i];
        }
    }
    const fitted_tree cloth = wardrobe_tree(worn, triangles, count, &tree);
    if (worn->memory->failed) {
        return;
    }
    adopt_shells_below(worn, &cloth, INFINITY);
    for (const garment *under = worn->garments; under < worn->garments + worn->count; under++) {
        if (under->kind == GARMENT_SKIRT) {
            adopt_shells_below(worn, &cloth, under->top);
        }
    }
}
