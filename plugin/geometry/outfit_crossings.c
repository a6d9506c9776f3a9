/* The crossings of an outfit that were not modelled, and whether they show. */
#include "geometry/outfit.h"

#include "base/buffer.h"

/* A triangle this near to a crossing at rest is part of that overlap. Two such triangles may cross
 * freely if they lie at most three times as far apart at rest. */
#define OVERLAP_CM 3.0F
/* A sight line starts this far toward the camera, clear of the surfaces that cross. */
#define SIGHT_GAP_CM 0.2F

posed_outfit posed_outfit_create(const outfit *worn, arena *memory)
{
    const posed_outfit posed = {worn, ARENA_NEW(memory, fitted_tree, worn->part_count)};
    for (uint32_t part = 0; !memory->failed && part < worn->part_count; part++) {
        posed.parts[part] = skinned_surface_at_rest(&worn->parts[part].surface, memory);
    }
    return posed;
}

void posed_outfit_set(posed_outfit *posed, const matrix *bones)
{
    for (uint32_t part = 0; part < posed->worn->part_count; part++) {
        skinned_surface_pose(&posed->worn->parts[part].surface, bones, &posed->parts[part]);
    }
}

static void keep_middle(void *spots, const crossing *found)
{
    const float3 middle = crossing_middle(found);
    buffer_append(spots, &middle, sizeof middle);
}

/* The spots go into a tree as triangles of no size. */
static bool flag_near_spots(outfit *made, const buffer *spots, bool of_garments, arena *scratch)
{
    const uint32_t count = (uint32_t)(spots->size / sizeof(float3));
    triangle *dots = ARENA_NEW(scratch, triangle, count);
    for (uint32_t spot = 0; dots && spot < count; spot++) {
        dots[spot] = (triangle){{spot, spot, spot}};
    }
    triangle_tree shape;
    if (!dots ||
        !triangle_tree_build(&shape, dots, count, (float3 *)(void *)spots->data, scratch)) {
        return false;
    }
    fitted_tree tree = fitted_tree_create(&shape, 0, scratch);
    if (scratch->failed) {
        return false;
    }
    tree.points = (float3 *)(void *)spots->data;
    fitted_tree_refit(&tree);
    for (const outfit_part *part = made->parts; part < made->parts + made->part_count; part++) {
        int32_t guess = FLN_NONE;
        for (uint32_t index = 0; index < part->surface.triangle_count; index++) {
            float3 corners[3];
            skinned_rest_corners(&part->surface, index, corners);
            const float3 centre = triangle_centre(corners);
            const float size =
                fminf(fminf(length3(corners[0] - centre), length3(corners[1] - centre)),
                      length3(corners[2] - centre));
            const float reach = OVERLAP_CM * made->centimetre + size;
            if (guess == FLN_NONE || length3(tree.points[guess] - centre) >= reach) {
                guess = tree_nearest(&tree, centre, reach, FLN_NONE).triangle;
            }
            part->overlaps[of_garments][index] = guess != FLN_NONE;
        }
    }
    return true;
}

bool outfit_find_overlaps(outfit *made, arena *memory)
{
    SCRATCH_ARENA(scratch, memory->context);
    SCRATCH_BUFFER(with_body, memory->context);
    SCRATCH_BUFFER(with_garments, memory->context);
    for (outfit_part *part = made->parts; part < made->parts + made->part_count; part++) {
        part->overlaps[0] = ARENA_NEW(memory, bool, part->surface.triangle_count);
        part->overlaps[1] = ARENA_NEW(memory, bool, part->surface.triangle_count);
    }
    const posed_outfit rest = posed_outfit_create(made, &scratch);
    if (scratch.failed || memory->failed) {
        return false;
    }
    for (uint32_t garment = FIRST_GARMENT; garment < made->part_count; garment++) {
        trees_cross(&rest.parts[garment], &rest.parts[PART_BODY], keep_middle, &with_body);
        for (uint32_t other = FIRST_GARMENT; other < garment; other++) {
            trees_cross(&rest.parts[garment], &rest.parts[other], keep_middle, &with_garments);
        }
    }
    return !with_body.failed && !with_garments.failed &&
           flag_near_spots(made, &with_body, false, &scratch) &&
           flag_near_spots(made, &with_garments, true, &scratch);
}

typedef struct crossing_filter {
    const outfit_part *parts[2];
    bool of_garments;
    float farthest;
    crossing_visitor visit;
    void *data;
} crossing_filter;

static bool was_modelled(const crossing_filter *filter, const uint32_t triangles[2])
{
    float3 corners[2][3];
    bool by_overlap = true;
    for (int side = 0; side < 2; side++) {
        by_overlap &= filter->parts[side]->overlaps[filter->of_garments][triangles[side]];
        skinned_rest_corners(&filter->parts[side]->surface, triangles[side], corners[side]);
    }
    const float apart = length3(triangle_centre(corners[0]) - triangle_centre(corners[1]));
    crossing_end ends[2];
    return (by_overlap && apart < filter->farthest) ||
           triangles_cross(corners[0], corners[1], ends);
}

static void visit_if_new(void *data, const crossing *found)
{
    const crossing_filter *filter = data;
    if (!was_modelled(filter, found->triangles)) {
        filter->visit(filter->data, found);
    }
}

void outfit_cross(const posed_outfit *posed, uint32_t garment, uint32_t other,
                  crossing_visitor visit, void *data)
{
    const outfit *worn = posed->worn;
    crossing_filter filter = {{&worn->parts[garment], &worn->parts[other]},
                              other != PART_BODY,
                              3 * OVERLAP_CM * worn->centimetre,
                              visit,
                              data};
    trees_cross(&posed->parts[garment], &posed->parts[other], visit_if_new, &filter);
}

static bool is_in_sight(const posed_outfit *posed, float3 point, float3 toward)
{
    const float3 origin = point + toward * (SIGHT_GAP_CM * posed->worn->centimetre);
    /* Garments first: they are the likelier cover. */
    for (uint32_t part = posed->worn->part_count; part-- > 0;) {
        if (tree_stops_ray(&posed->parts[part], origin, toward)) {
            return false;
        }
    }
    return true;
}

bool outfit_shows(const posed_outfit *posed, float3 point)
{
    /* Off the axes, which modelled edges follow. Each next camera is an eighth of a turn on. */
    float3 toward = {0.9611F, 0.2588F, 0.0964F};
    for (int camera = 0; camera < 8; camera++) {
        if (is_in_sight(posed, point, toward)) {
            return true;
        }
        toward = (float3){(toward[0] - toward[2]) * (float)M_SQRT1_2, toward[1],
                          (toward[0] + toward[2]) * (float)M_SQRT1_2};
    }
    return false;
}
