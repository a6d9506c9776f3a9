#include "bake/cleanup/make_model.h"

#include "bake/cleanup/lining.h"
#include "bake/cleanup/skirts.h"
#include "geometry/key_set.h"
#include "geometry/simplify.h"
#include "geometry/solid.h"

/* In centimetres. */
#define DETAIL 0.18F
#define LONGEST_EDGE 8.0F
#define SKIN_DEPTH 0.1F
#define RAY_GAP 0.02F
#define SAMPLE_SPACING 2.8F
#define EDGE_SPACING 3.0F
#define MARGIN 0.4F
#define DEEPEST_AT_REST 10.0F
/* What is modelled inside the body may sink this much further. */
#define SINKING 0.3F

/* What is modelled nearer than the margin keeps this share of its distance. */
#define KEPT_SHARE 0.7F
/* A grid's cell that a surface passes through holds about this share of a side's area. */
#define AREA_IN_CELL 0.7F
/* Edges whose ends' weights differ by less hardly stretch. */
#define LEAST_WEIGHT_CHANGE 0.02F

/* A larger garment has its samples further apart. */
enum { USUAL_MOST_SAMPLES = 2000, MOST_SAMPLES = 4 * USUAL_MOST_SAMPLES, MOST_DIVISIONS = 32 };

static float surface_area(const skinned_surface *surface)
{
    float area = 0;
    for (uint32_t index = 0; index < surface->triangle_count; index++) {
        float3 corners[3];
        skinned_rest_corners(surface, index, corners);
        area += length3(triangle_normal(corners)) / 2;
    }
    return area;
}

typedef struct sampler {
    const skinned_surface *surface;
    float spacing;
    key_set cells;
    skin_sample *samples;
} sampler;

/* Tries a lattice of points on a triangle. The first point in each cell is kept. */
static void sample_triangle(sampler *work, uint32_t index, int divisions)
{
    for (int u = 0; u <= divisions; u++) {
        for (int v = 0; u + v <= divisions && work->cells.count < MOST_SAMPLES; v++) {
            const float3 parts = {(float)(divisions - u - v), (float)u, (float)v};
            const skin_sample sample = {parts / (float)divisions, index};
            const float3 place =
                skin_sample_place(&sample, work->surface->triangles, work->surface->rest);
            const uint32_t known = work->cells.count;
            if (key_set_add(&work->cells, grid_cell(place, work->spacing, 0)) == known) {
                work->samples[known] = sample;
            }
        }
    }
}

static bool spread_samples(garment_model *garment, const skinned_surface *surface, float centimetre,
                           arena *memory)
{
    SCRATCH_ARENA(scratch, memory->context);
    const float spacing = fmaxf(SAMPLE_SPACING * centimetre,
                                sqrtf(surface_area(surface) / AREA_IN_CELL / USUAL_MOST_SAMPLES));
    sampler work = {surface, spacing, key_set_create(MOST_SAMPLES, &scratch),
                    arena_reserve(&scratch, MOST_SAMPLES, sizeof(skin_sample))};
    if (scratch.failed) {
        return false;
    }
    /* Vertices first: they are the hems and the ridges of pleats. */
    for (uint32_t index = 0; index < surface->triangle_count; index++) {
        sample_triangle(&work, index, 1);
    }
    for (uint32_t index = 0; index < surface->triangle_count; index++) {
        float3 corners[3];
        skinned_rest_corners(surface, index, corners);
        const bounding_box box = triangle_box(corners);
        const float divisions = ceilf(length3(box.high - box.low) / spacing);
        if (divisions > 1) {
            sample_triangle(&work, index, (int)fminf(divisions, MOST_DIVISIONS));
        }
    }
    garment->sample_count = work.cells.count;
    garment->samples = ARENA_COPY(memory, work.samples, work.cells.count);
    garment->sample_area = AREA_IN_CELL * (spacing / centimetre) * (spacing / centimetre);
    return garment->samples;
}

static void set_margins(garment_model *garment, const skinned_surface *surface, const solid *body,
                        float centimetre)
{
    int32_t guess = FLN_NONE;
    for (uint32_t index = 0; index < garment->sample_count; index++) {
        skin_sample *sample = &garment->samples[index];
        const signed_distance found =
            solid_distance(body, skin_sample_place(sample, surface->triangles, surface->rest),
                           DEEPEST_AT_REST * centimetre, guess);
        guess = found.triangle;
        sample->margin = found.distance > 0
                             ? fminf(MARGIN * centimetre, KEPT_SHARE * found.distance)
                             : found.distance - SINKING * centimetre;
    }
}

/* The weight that passes to other bones from one vertex to the other. */
static float weight_change(const skinned_surface *surface, const uint32_t vertices[2])
{
    const uint32_t *first = surface->first_influences + vertices[0];
    const uint32_t *second = surface->first_influences + vertices[1];
    float shared = 0;
    for (uint32_t i = first[0]; i < first[1]; i++) {
        for (uint32_t j = second[0]; j < second[1]; j++) {
            if (surface->bones[i] == surface->bones[j]) {
                shared += fminf(surface->offsets[i][3], surface->offsets[j][3]);
            }
        }
    }
    return 1 - shared;
}

/* For each cell and direction, the edge whose ends' weights differ most. */
static bool choose_edges(garment_model *garment, const skinned_surface *surface, float centimetre,
                         arena *memory)
{
    SCRATCH_ARENA(scratch, memory->context);
    const size_t most = 3 * (size_t)surface->triangle_count;
    key_set cells = key_set_create(most, &scratch);
    skin_edge *edges = arena_reserve(&scratch, most, sizeof *edges);
    float *changes = ARENA_NEW(&scratch, float, most);
    for (size_t side = 0; !scratch.failed && side < most; side++) {
        const uint32_t *corners = surface->triangles[side / 3].vertices;
        const uint32_t ends[2] = {corners[side % 3], corners[(side + 1) % 3]};
        const float change = weight_change(surface, ends);
        if (change < LEAST_WEIGHT_CHANGE) {
            continue;
        }
        const float3 along = surface->rest[ends[1]] - surface->rest[ends[0]];
        const bool is_upright = 2 * along[1] * along[1] > dot3(along, along);
        const uint32_t cell = key_set_add(&cells, grid_cell(surface->rest[ends[0]] + along / 2,
                                                            EDGE_SPACING * centimetre, is_upright));
        if (change > changes[cell]) {
            changes[cell] = change;
            edges[cell] = (skin_edge){{ends[0], ends[1]}, length3(along)};
        }
    }
    garment->edge_count = cells.count;
    garment->edges = scratch.failed ? NULL : ARENA_COPY(memory, edges, cells.count);
    return garment->edges;
}

static bool make_coarse(outfit *coarse, const outfit *worn, arena *memory)
{
    *coarse = *worn;
    coarse->parts = ARENA_NEW(memory, outfit_part, worn->part_count);
    const simplify_limits limits = {DETAIL * worn->centimetre, LONGEST_EDGE * worn->centimetre};
    for (uint32_t part = 0; part < worn->part_count; part++) {
        /* Seams only hide things, which the energy does not ask. */
        skinned_surface fine = worn->parts[part].surface;
        fine.triangle_count = part == PART_SEAMS ? 0 : fine.triangle_count;
        if (!coarse->parts || !skinned_surface_simplify(&coarse->parts[part].surface, &fine,
                                                        worn->rig, limits, memory)) {
            return false;
        }
    }
    return solid_keep_outside(&coarse->parts[PART_BODY].surface, RAY_GAP * worn->centimetre,
                              memory) &&
           outfit_find_overlaps(coarse, memory);
}

bool cleanup_model_create(cleanup_model *model, const fln_asset *asset, const outfit *worn,
                          arena *memory)
{
    SCRATCH_ARENA(scratch, memory->context);
    *model = (cleanup_model){worn, .garments = ARENA_NEW(memory, garment_model, worn->part_count)};
    if (!model->garments || !make_coarse(&model->coarse, worn, memory)) {
        return false;
    }
    const fitted_tree rest =
        skinned_surface_at_rest(&model->coarse.parts[PART_BODY].surface, &scratch);
    model->is_boundary = solid_flag_boundary(&model->coarse.parts[PART_BODY].surface,
                                             SKIN_DEPTH * worn->centimetre, memory);
    const solid body = {&rest, model->is_boundary};
    for (uint32_t part = FIRST_GARMENT; part < worn->part_count; part++) {
        garment_model *garment = &model->garments[part];
        const skinned_surface *surface = &model->coarse.parts[part].surface;
        if (scratch.failed || !body.is_boundary ||
            !spread_samples(garment, surface, worn->centimetre, memory) ||
            !choose_edges(garment, surface, worn->centimetre, memory) ||
            !linings_find(garment, &model->coarse, part, &body, memory)) {
            return false;
        }
        set_margins(garment, surface, &body, worn->centimetre);
        garment->first_sample = model->sample_count;
        model->sample_count += garment->sample_count;
    }
    return skirts_find(model, asset, memory);
}
