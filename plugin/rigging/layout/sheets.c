/* Cuts a skirt, a cape or a head of hair into sheets at its openings, and measures each. */
#include "rigging/layout/layout.h"

enum { NARROWEST_OPENING = 3, NARROWEST_CURTAIN = 14, BEFORE_FACE = 3 }; /* in sectors */
#define WIDEST_MARGIN 4.0F
#define OPENINGS_BELOW_TOP 0.12F
#define SHORTEST_SHEET 0.04F
#define SHORTEST_HAIR 0.08F
#define HAIR_LEAVES_SKULL 0.2F /* below its centre, in radii */
#define STANDS_OFF_SKULL 1.5F

static bounding_box box_of(cloth_samples samples)
{
    bounding_box box = EMPTY_BOX;
    for (uint32_t i = 0; i < samples.count; i++) {
        box_add(&box, samples.items[i].point);
    }
    return box;
}

/* A creature has no upright middle. A ring gets its own, and a flat sheet one that stands off. */
static float3 axis_of_cloth(bounding_box box)
{
    const float3 size = box_size(box);
    const int thin = size[0] < size[2] ? 0 : 2;
    float3 axis = 0.5F * (box.low + box.high);
    axis[thin] -= size[thin] < 0.5F * size[2 - thin] ? copysignf(size[2 - thin], axis[thin]) : 0;
    return axis;
}

/* Seen from the body's middle, a flat cape's edges would crowd into a few sectors. */
static float3 axis_of(const wardrobe *worn, garment_kind kind, bounding_box box)
{
    const figure *body = &worn->body;
    if (!body->is_person || kind == GARMENT_HAIR) {
        return body->is_person ? worn->skull : axis_of_cloth(box);
    }
    float3 axis = figure_middle_at(body, kind == GARMENT_CAPE ? body->waist_y : body->hip_y);
    if (kind == GARMENT_CAPE && box.high[2] < axis[2] + 0.25F * box_size(box)[0]) {
        axis[2] += 0.5F * box_size(box)[0];
    }
    return axis;
}

static int32_t bone_at_top(const wardrobe *worn, uint32_t owner)
{
    const surface_vertex *highest = NULL;
    for (uint32_t i = 0; i < worn->surface.vertex_count; i++) {
        const surface_vertex *vertex = &worn->surface.vertices[i];
        if (worn->owners[i] == owner && (!highest || vertex->point[1] > highest->point[1])) {
            highest = vertex;
        }
    }
    return highest ? highest->bone : worn->body.pelvis;
}

static int32_t parent_of(const wardrobe *worn, uint32_t owner)
{
    const figure *body = &worn->body;
    const garment_kind kind = worn->garments[owner].kind;
    if (!body->is_person) {
        return bone_at_top(worn, owner);
    }
    if (kind == GARMENT_HAIR && body->head != FLN_NONE) {
        return body->head;
    }
    for (int part = TRUNK_UPPER_CHEST; kind != GARMENT_SKIRT && part > TRUNK_HIPS; part--) {
        if (body->parts.trunk[part] != FLN_NONE) {
            return body->parts.trunk[part];
        }
    }
    return body->pelvis;
}

/* With slits and the gaps between locks filled in. */
static sector_set covered_sectors(cloth_samples samples, float3 axis, float below)
{
    sector_set covered = 0;
    for (uint32_t i = 0; i < samples.count; i++) {
        if (samples.items[i].point[1] < below) {
            covered |= (sector_set)1 << sector_of(samples.items[i].point, axis);
        }
    }
    const sector_set gaps = ~covered;
    for (int first = 0; first < SECTOR_COUNT; first++) {
        const int length = sectors_run_at(gaps, first);
        if (length > 0 && length < NARROWEST_OPENING) {
            covered |= sectors_between(first, (first + length - 1) % SECTOR_COUNT);
        }
    }
    return covered;
}

/* Half of the gap on one side of a run of sectors, so that two sheets never share a vertex. */
static float margin_from(sector_set covered, int sector, int step)
{
    int gap = 0;
    while (!sectors_have(covered, sector + SECTOR_COUNT + step * gap)) {
        gap++;
    }
    return fminf(WIDEST_MARGIN, 0.5F * (float)gap);
}

/* Hair lies still on the skull down to the ears, but a ponytail swings from where it is tied. */
static float top_of_hair(const wardrobe *worn, cloth_samples samples, float span)
{
    float top = worn->skull[1] - HAIR_LEAVES_SKULL * worn->skull_radius;
    for (uint32_t i = 0; span < NARROWEST_CURTAIN && i < samples.count; i++) {
        const float3 point = samples.items[i].point;
        if (level_distance(point, worn->skull) > STANDS_OFF_SKULL * worn->skull_radius) {
            top = fmaxf(top, point[1]);
        }
    }
    return top;
}

/* Moves the samples that lie within `span` sectors, and below `top`, to the front. */
static cloth_samples gather(cloth_samples all, const sheet_shape *sheet, float span, float top)
{
    cloth_samples own = {.items = all.items};
    for (uint32_t i = 0; i < all.count; i++) {
        const cloth_sample sample = all.items[i];
        const float offset = bearing_offset(sheet->middle, bearing_of(sample.point, sheet->axis));
        if (fabsf(offset) <= 0.5F * span && sample.point[1] <= top) {
            all.items[i] = own.items[own.count];
            own.items[own.count++] = sample;
        }
    }
    return own;
}

/* The edges only ever widen downward, so that chains do not crowd into a pointed hem. */
static void find_edges(sheet_shape *sheet)
{
    for (int level = 0; level < EDGE_LEVELS; level++) {
        sheet->edges[level][0] = -0.5F;
        sheet->edges[level][1] = 0.5F;
    }
    for (uint32_t i = 0; i < sheet->samples.count; i++) {
        const float3 point = sheet->samples.items[i].point;
        const float offset = bearing_offset(sheet->middle, bearing_of(point, sheet->axis));
        const float drop = (sheet->top - point[1]) / (sheet->top - sheet->bottom);
        for (int level = (int)(drop * (EDGE_LEVELS - 1) + 0.5F); level < EDGE_LEVELS; level++) {
            sheet->edges[level][0] = fminf(sheet->edges[level][0], offset);
            sheet->edges[level][1] = fmaxf(sheet->edges[level][1], offset);
        }
    }
}

static void measure(chain_grid *grid, float span)
{
    const sheet_shape *sheet = &grid->sheet;
    float radii[2] = {0}; /* of the upper and the lower half */
    float areas[2] = {1e-20F, 1e-20F};
    for (uint32_t i = 0; i < sheet->samples.count; i++) {
        const cloth_sample *sample = &sheet->samples.items[i];
        const bool is_low = sample->point[1] < 0.5F * (sheet->top + sheet->bottom);
        radii[is_low] += level_distance(sample->point, sheet->axis) * sample->area;
        areas[is_low] += sample->area;
    }
    const float radius = radii[1] / areas[1];
    const bool is_lock = grid->kind == GARMENT_HAIR && span < NARROWEST_CURTAIN;
    grid->area = areas[0] + areas[1];
    grid->width = is_lock ? 0 : radius * span * (2 * GLM_PIf / SECTOR_COUNT);
    grid->length = hypotf(sheet->top - sheet->bottom, 2 * (radius - radii[0] / areas[0]));
}

/* Takes the sheet's samples from the front of `left`. */
static void add_sheet(layout *laid, const wardrobe *worn, chain_grid grid, float span,
                      cloth_samples *left)
{
    sheet_shape *sheet = &grid.sheet;
    sheet->samples = gather(*left, sheet, span, INFINITY);
    *left = (cloth_samples){left->count - sheet->samples.count, left->items + sheet->samples.count};
    if (grid.kind == GARMENT_HAIR) {
        sheet->samples =
            gather(sheet->samples, sheet, span, top_of_hair(worn, sheet->samples, span));
    }
    const bounding_box box = box_of(sheet->samples);
    sheet->top = box.high[1];
    sheet->bottom = box.low[1];
    const bool is_found_hair = grid.kind == GARMENT_HAIR && !worn->has_choices;
    if (sheet->top - sheet->bottom > (is_found_hair ? SHORTEST_HAIR : SHORTEST_SHEET)) {
        find_edges(sheet);
        measure(&grid, span);
        laid->grids[laid->count++] = grid;
    }
}

void add_sheets(layout *laid, const wardrobe *worn, uint32_t owner)
{
    const garment_kind kind = worn->garments[owner].kind;
    cloth_samples samples = sample_garment(worn, owner, NULL);
    const bounding_box box = box_of(samples);
    const float top = kind == GARMENT_HAIR ? fminf(box.high[1], worn->skull[1]) : box.high[1];
    chain_grid grid = {owner, kind, parent_of(worn, owner), .sheet.axis = axis_of(worn, kind, box)};
    sector_set covered = covered_sectors(
        samples, grid.sheet.axis, top - fminf(OPENINGS_BELOW_TOP, 0.5F * (top - box.low[1])));
    if (kind == GARMENT_HAIR) {
        covered &= ~sectors_between(SECTOR_COUNT - BEFORE_FACE, BEFORE_FACE - 1);
    }
    if (covered == UINT64_MAX) {
        grid.is_ring = true;
        add_sheet(laid, worn, grid, SECTOR_COUNT, &samples);
    }
    for (int first = 0; first < SECTOR_COUNT; first++) {
        const int span = sectors_run_at(covered, first);
        if (span > 0) {
            grid.sheet.middle = (float)first + 0.5F * (float)span;
            grid.sheet.margins[0] = margin_from(covered, first - 1, -1);
            grid.sheet.margins[1] = margin_from(covered, first + span, 1);
            add_sheet(laid, worn, grid, (float)span, &samples);
        }
    }
}
