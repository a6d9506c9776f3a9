#include "rigging/find/wardrobe.h"

/* Long hair that touches a leg shares its contours. */
bool wardrobe_is_limb(const wardrobe *worn, uint32_t vertex)
{
    const surface_vertex *skin = &worn->surface.vertices[vertex];
    return skin->is_arm ||
           (slices_wrap_at(&worn->cuts, vertex) == WRAPS_LEG && skin->zone != ZONE_HEAD);
}

bool wardrobe_is_free(const wardrobe *worn, uint32_t vertex)
{
    return worn->choices[vertex] > 0 && worn->owners[vertex] == NO_GARMENT &&
           !wardrobe_is_limb(worn, vertex);
}

bool wardrobe_is_singled_out(const wardrobe *worn, uint32_t vertex)
{
    return worn->choices[vertex] > 0 && !worn->is_whole_body[worn->choices[vertex]];
}

bool wardrobe_must_leave(const wardrobe *worn, const patch_shape *shape)
{
    return shape->boned > BONED_SHARE || (!wardrobe_is_singled_out(worn, shape->lowest) &&
                                          (shape->zones[ZONE_OWN] > 0.1F || shape->rigid > 0.5F));
}

static bool are_one_garment(const garment *a, const garment *b)
{
    return a->kind == b->kind && (a->kind <= GARMENT_CAPE || (a->sectors & b->sectors));
}

/* Moves a garment's vertices to another or to NO_GARMENT, and the last garment into its place. */
static void merge_garments(wardrobe *worn, uint32_t kept, uint32_t dropped)
{
    const uint32_t last = --worn->count;
    worn->garments[dropped] = worn->garments[last];
    for (uint8_t *owner = worn->owners; owner < worn->owners + worn->surface.vertex_count;
         owner++) {
        *owner = *owner == dropped ? (uint8_t)kept : *owner == last ? (uint8_t)dropped : *owner;
    }
}

void wardrobe_remove(wardrobe *worn, uint32_t owner)
{
    merge_garments(worn, NO_GARMENT, owner);
}

static uint32_t garment_for(wardrobe *worn, const garment *added)
{
    uint32_t first = 0;
    while (first < worn->count && !are_one_garment(&worn->garments[first], added)) {
        first++;
    }
    if (first == worn->count) {
        if (first < MOST_GARMENTS) {
            worn->garments[worn->count++] = *added;
        }
        return first;
    }
    worn->garments[first].sectors |= added->sectors;
    worn->garments[first].top = fmaxf(worn->garments[first].top, added->top);
    for (uint32_t other = worn->count; --other > first;) {
        if (are_one_garment(&worn->garments[other], added)) {
            worn->garments[first].sectors |= worn->garments[other].sectors;
            merge_garments(worn, first, other);
        }
    }
    return first;
}

static bool hangs_free(const wardrobe *worn, const garment *added, uint32_t vertex)
{
    const surface_vertex *skin = &worn->surface.vertices[vertex];
    return wardrobe_is_free(worn, vertex) && !has_own_bones(skin) && skin->point[1] <= added->top &&
           !(added->kind == GARMENT_HAIR &&
             (skin->zone == ZONE_ARM || is_on_skull(worn, skin->point)));
}

void wardrobe_add(wardrobe *worn, garment added, const patch *part)
{
    uint32_t owner = NO_GARMENT;
    for (uint32_t i = 0; i < part->count; i++) {
        if (hangs_free(worn, &added, part->vertices[i])) {
            owner = owner == NO_GARMENT ? garment_for(worn, &added) : owner;
            worn->owners[part->vertices[i]] = (uint8_t)owner;
        }
    }
}

patch_shape wardrobe_measure(const wardrobe *worn, const patch *part, float top)
{
    patch_shape shape = {EMPTY_BOX, .highest = part->vertices[0], .lowest = part->vertices[0]};
    for (uint32_t i = 0; i < part->count; i++) {
        const uint32_t index = part->vertices[i];
        const surface_vertex *vertex = &worn->surface.vertices[index];
        if (vertex->point[1] > top) {
            continue;
        }
        shape.highest = vertex->point[1] > shape.box.high[1] ? index : shape.highest;
        shape.lowest = vertex->point[1] < shape.box.low[1] ? index : shape.lowest;
        box_add(&shape.box, vertex->point);
        shape.area += vertex->area;
        shape.centre += vertex->point * vertex->area;
        shape.zones[vertex->zone] += vertex->area;
        shape.boned += vertex->boned * vertex->area;
        shape.rigid += vertex->is_rigid ? vertex->area : 0;
        shape.cloth += vertex->is_cloth ? vertex->area : 0;
        if (worn->cuts.nearest[index] != FLN_NONE) {
            const contour *line = &worn->cuts.contours[worn->cuts.nearest[index]];
            shape.width += box_width(line->box) * vertex->area;
            shape.depth += fminf(box_size(line->box)[0], box_size(line->box)[2]) * vertex->area;
            shape.thickness += line->thickness * vertex->area;
            shape.coverage += sectors_share(line->around) * vertex->area;
            shape.sectors |= line->wraps == WRAPS_NOTHING
                                 ? line->around
                                 : (sector_set)1 << sector_of(vertex->point, worn->skull);
        }
    }
    const float scale = 1 / (shape.area + 1e-20F);
    for (int zone = 0; zone < ZONE_COUNT; zone++) {
        shape.zones[zone] *= scale;
    }
    shape.centre *= scale;
    shape.boned *= scale;
    shape.rigid *= scale;
    shape.cloth *= scale;
    shape.width *= scale;
    shape.depth *= scale;
    shape.thickness *= scale;
    shape.coverage *= scale;
    return shape;
}

fitted_tree wardrobe_tree(const wardrobe *worn, const triangle *triangles, uint32_t count,
                          triangle_tree *tree)
{
    float3 *points = ARENA_NEW(worn->memory, float3, worn->surface.vertex_count);
    for (uint32_t i = 0; points && i < worn->surface.vertex_count; i++) {
        points[i] = worn->surface.vertices[i].point;
    }
    if (!points || !triangle_tree_build(tree, triangles, count, points, worn->memory)) {
        worn->memory->failed = true;
        return (fitted_tree){0};
    }
    fitted_tree fitted = fitted_tree_create(tree, 0, worn->memory);
    if (!worn->memory->failed) {
        fitted.points = points;
        fitted_tree_refit(&fitted);
    }
    return fitted;
}
