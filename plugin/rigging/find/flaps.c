/* A flap is a connected piece of surface that wraps no part of the body. Capes, coat tails and hair
 * are flaps, and so are swords, pouches and the brims of hats; their place and their cross-section
 * tell them apart. */
#include "rigging/find/wardrobe.h"

#define THIN 0.12F /* a sheet's thickness over its width */
#define THIN_IF_FLAT 0.05F
#define FLAT 2.5F /* its depth over its thickness */
#define NARROWEST_CAPE 0.14F
#define NARROWEST_PANEL 0.075F /* a blade is narrower */
#define SHORTEST_PANEL 0.1F
#define COAT_COVERAGE 0.6F  /* a coat goes round the chest, and a cape does not */
#define STRIP_COVERAGE 0.5F /* narrow strips are a skirt if they go this far round the waist */
#define OFF_THE_LEG 1.4F    /* in radii of the leg */
#define HEM_HEIGHT 0.1F
#define WIDE_HEM 0.75F
#define BELOW_SHOULDERS 0.03F

typedef enum flap_kind { FLAP_OTHER, FLAP_CAPE, FLAP_PANEL, FLAP_STRIP, FLAP_HAIR } flap_kind;

/* Thick cloth curves round the body, and a blade or a shield is a flat plate. */
static bool is_thin(const patch_shape *shape)
{
    const bool is_flat = shape->depth < FLAT * shape->thickness;
    return shape->thickness < (is_flat ? THIN_IF_FLAT : THIN) * shape->width;
}

static bool is_behind(const figure *body, const patch_shape *shape)
{
    return shape->centre[2] < figure_middle_at(body, shape->centre[1])[2];
}

/* A round shield narrows to its lower end, and does not reach the thighs. */
static bool hangs_like_cloth(const wardrobe *worn, const patch_shape *cloth)
{
    const float bottom = cloth->box.low[1];
    const patch_shape hem =
        wardrobe_measure(worn, &worn->found, bottom + HEM_HEIGHT * box_size(cloth->box)[1]);
    return bottom < worn->body.hip_y - 0.5F * worn->body.thigh ||
           box_width(hem.box) > WIDE_HEM * box_width(cloth->box);
}

/* Wings spread from the back without covering it, and a pack ends above the hips. */
static bool is_cape(const wardrobe *worn, const patch_shape *whole)
{
    const figure *body = &worn->body;
    const patch_shape cloth = wardrobe_measure(worn, &worn->found, body->shoulder_y);
    const bool is_named = whole->cloth > 0.5F;
    const bool covers_back = sectors_have(cloth.sectors, SECTOR_COUNT / 2) ||
                             fmaxf(-cloth.box.low[0], cloth.box.high[0]) < 0.25F;
    return whole->box.high[1] > 0.5F * (body->waist_y + body->shoulder_y) &&
           cloth.box.low[1] < (is_named ? body->waist_y + 0.05F : body->hip_y) &&
           cloth.zones[ZONE_HEAD] < 0.5F && cloth.width > NARROWEST_CAPE && is_thin(&cloth) &&
           is_behind(body, &cloth) && covers_back && (is_named || hangs_like_cloth(worn, &cloth));
}

static bool is_coat(const wardrobe *worn)
{
    const figure *body = &worn->body;
    float most = 0;
    for (uint32_t i = 0; i < worn->found.count; i++) {
        const int32_t nearest = worn->cuts.nearest[worn->found.vertices[i]];
        const contour *line = nearest == FLN_NONE ? NULL : &worn->cuts.contours[nearest];
        if (line && fabsf(slice_height(line->slice) - body->waist_y) < 0.05F) {
            most = fmaxf(most, sectors_share(line->around));
        }
    }
    return most > COAT_COVERAGE;
}

/* As a thigh plate does, or half of a trouser leg. */
static bool lies_on_leg(const wardrobe *worn, const patch_shape *below_hips)
{
    float area = 0;
    for (uint32_t i = 0; i < worn->found.count; i++) {
        const surface_vertex *vertex = &worn->surface.vertices[worn->found.vertices[i]];
        const float3 point = vertex->point;
        if (point[1] <= worn->body.hip_y) {
            const float3 leg =
                figure_leg_at(&worn->body, point[0] > 0 ? SIDE_LEFT : SIDE_RIGHT, point[1]);
            const float depth = box_size(worn->cuts.legs[slice_above(point[1])])[2];
            const float radius = depth > 0 ? depth / 2 : 0.07F;
            area += level_distance(point, leg) < OFF_THE_LEG * radius ? vertex->area : 0;
        }
    }
    return below_hips->zones[ZONE_LEG] > 0.7F && area > 0.7F * below_hips->area;
}

static flap_kind kind_at_waist(const wardrobe *worn, const patch_shape *whole)
{
    const figure *body = &worn->body;
    const patch_shape cloth = wardrobe_measure(worn, &worn->found, body->hip_y);
    const float drop = body->hip_y - whole->box.low[1];
    if (drop < 0.35F * body->thigh || box_size(whole->box)[1] < SHORTEST_PANEL ||
        whole->box.high[1] < body->hip_y - 0.5F * body->thigh || whole->zones[ZONE_HEAD] > 0.1F ||
        !is_thin(&cloth) || lies_on_leg(worn, &cloth)) {
        return FLAP_OTHER;
    }
    /* What starts low is the split end of a coat only if it is welded to one. */
    bool is_held = whole->box.high[1] > body->hip_y;
    EACH_NEIGHBOUR(other, &worn->surface, whole->highest)
    {
        is_held |= slices_wrap_at(&worn->cuts, other) == WRAPS_BODY;
    }
    const bool starts_high = whole->box.high[1] > 0.5F * (body->waist_y + body->shoulder_y);
    if (!is_held ||
        (starts_high && (whole->width < NARROWEST_CAPE || !hangs_like_cloth(worn, whole)))) {
        return FLAP_OTHER;
    }
    return cloth.width > NARROWEST_PANEL || whole->cloth > 0.5F ? FLAP_PANEL : FLAP_STRIP;
}

/* A chin may lie lower than the shoulders, and does not count. */
static float lowest_off_skull(const wardrobe *worn)
{
    float lowest = INFINITY;
    for (uint32_t i = 0; i < worn->found.count; i++) {
        const float3 point = worn->surface.vertices[worn->found.vertices[i]].point;
        lowest = is_on_skull(worn, point) ? lowest : fminf(lowest, point[1]);
    }
    return lowest;
}

/* Long hair passes the shoulders. A shorter ponytail hangs clear of the skull, behind the face,
 * and is longer than it is wide, which no helmet or hood is. */
static bool is_hair(const wardrobe *worn, const patch_shape *whole)
{
    const float radius = worn->skull_radius;
    const patch_shape hanging = wardrobe_measure(worn, &worn->found, worn->skull[1]);
    const bool is_on_head =
        whole->zones[ZONE_HEAD] > 0.5F || worn->surface.vertices[whole->highest].zone == ZONE_HEAD;
    const float length = box_size(whole->box)[1];
    if (!is_on_head || length < radius || hanging.area == 0) {
        return false;
    }
    const float bottom = lowest_off_skull(worn);
    if (bottom <
        fminf(worn->body.shoulder_y - BELOW_SHOULDERS, worn->body.head_y - 0.5F * radius)) {
        return true;
    }
    return bottom < worn->skull[1] - 0.5F * radius && length > 1.5F * whole->width &&
           level_distance(hanging.centre, worn->skull) > 1.2F * radius &&
           hanging.centre[2] < worn->skull[2] + 0.3F * radius;
}

static flap_kind kind_of(const wardrobe *worn, const patch_shape *whole)
{
    if (whole->zones[ZONE_ARM] > 0.5F || wardrobe_must_leave(worn, whole)) {
        return FLAP_OTHER;
    }
    if (is_cape(worn, whole) && !is_coat(worn)) {
        return FLAP_CAPE;
    }
    return is_hair(worn, whole) && !is_coat(worn) ? FLAP_HAIR : kind_at_waist(worn, whole);
}

/* Hair that is fused to the back wraps the body with it, but still follows the head. */
static void open_flaps(wardrobe *worn)
{
    for (uint32_t i = 0; i < worn->surface.vertex_count; i++) {
        const surface_vertex *vertex = &worn->surface.vertices[i];
        const bool is_fused_hair = vertex->zone == ZONE_HEAD &&
                                   vertex->point[1] < worn->body.head_y &&
                                   vertex->point[2] < worn->skull[2] - 0.5F * worn->skull_radius;
        worn->open[i] = wardrobe_is_free(worn, i) &&
                        (slices_wrap_at(&worn->cuts, i) == WRAPS_NOTHING || is_fused_hair);
    }
}

static void add_flap(wardrobe *worn, flap_kind kind, const patch_shape *whole)
{
    const figure *body = &worn->body;
    garment added = {GARMENT_SKIRT, fminf(whole->box.high[1], body->waist_y)};
    if (kind == FLAP_CAPE) {
        added = (garment){GARMENT_CAPE, fminf(whole->box.high[1], body->shoulder_y)};
    } else if (kind == FLAP_HAIR) {
        added = (garment){GARMENT_HAIR, INFINITY,
                          wardrobe_measure(worn, &worn->found, worn->skull[1]).sectors};
    }
    wardrobe_add(worn, added, &worn->found);
}

/* Returns the sectors that strips cover. */
static sector_set add_flaps(wardrobe *worn, bool with_strips)
{
    sector_set covered = 0;
    open_flaps(worn);
    for (uint32_t seed = 0; seed < worn->surface.vertex_count; seed++) {
        if (!worn->open[seed]) {
            continue;
        }
        rest_surface_fill(&worn->surface, seed, worn->open, &worn->found);
        const patch_shape whole = wardrobe_measure(worn, &worn->found, INFINITY);
        const flap_kind kind = kind_of(worn, &whole);
        covered |= kind == FLAP_STRIP ? whole.sectors : 0;
        if (kind != FLAP_OTHER && (kind != FLAP_STRIP || with_strips)) {
            add_flap(worn, kind, &whole);
        }
    }
    return covered;
}

void find_flaps(wardrobe *worn)
{
    if (sectors_share(add_flaps(worn, false)) > STRIP_COVERAGE) {
        add_flaps(worn, true);
    }
}
