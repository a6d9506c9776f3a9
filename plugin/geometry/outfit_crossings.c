/* The crossings of an outfit that were not modelled, and whether they show. */
#include "geometry/outfit.h"

#include "base/buffer.h"

/* A triangle this near to a crossing at rest is part of that overlap. Two such triangles may cross
 * freely if they lie at most three times as far apart at rest. */
#define OVERLAP_CM 3.0F
/* A sight line starts this far toward the camera, clear of the surfaces that cross. */
#define SIGHT_GAP_CM 0.2F
/* A prop that is farther away than this hides nothing. */
#define PROP_COVER_CM 50.0F

enum { CAMERAS = 8 };

/* Crossings come in order of place, so what hid or saw the last one is tried first for the next. */
typedef struct sight_memory {
    uint32_t camera;
    struct cover {
        uint32_t part;
        int32_t leaf; /* 0 for none */
    } covers[CAMERAS];
} sight_memory;

posed_outfit posed_outfit_create(const outfit *worn, arena *memory)
{
    const posed_outfit posed = {worn, ARENA_NEW(memory, fitted_tree, worn->part_count),
                                ARENA_NEW(memory, sight_memory, 1)};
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
        float4 *balls = part->overlaps[of_garments];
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
            balls[~(int32_t)index] = centre;
            balls[~(int32_t)index][3] = guess == FLN_NONE ? INFINITY : 0;
        }
        tree_balls_fit(&part->surface.tree, balls);
    }
    return true;
}

bool outfit_find_overlaps(outfit *made, arena *memory)
{
    SCRATCH_ARENA(scratch, memory->context);
    SCRATCH_BUFFER(with_body, memory->context);
    SCRATCH_BUFFER(with_garments, memory->context);
    for (outfit_part *part = made->parts; part < made->parts + made->part_count; part++) {
        for (int kind = 0; kind < 2; kind++) {
            part->overlaps[kind] =
                tree_balls_create(&part->surface.tree, part->surface.triangle_count, memory);
        }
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
    crossing_visitor visit;
    void *data;
} crossing_filter;

/* Two long triangles may cross at rest although their centres are far from that place. */
static void visit_if_new(void *data, const crossing *found)
{
    const crossing_filter *filter = data;
    float3 corners[2][3];
    crossing_end ends[2];
    for (int side = 0; side < 2; side++) {
        skinned_rest_corners(&filter->parts[side]->surface, found->triangles[side], corners[side]);
    }
    const bounding_box boxes[2] = {triangle_box(corners[0]), triangle_box(corners[1])};
    if (!boxes_overlap(&boxes[0], &boxes[1]) || !triangles_cross(corners[0], corners[1], ends)) {
        filter->visit(filter->data, found);
    }
}

void outfit_cross(const posed_outfit *posed, uint32_t garment, uint32_t other,
                  crossing_visitor visit, void *data)
{
    const outfit *worn = posed->worn;
    crossing_filter filter = {{&worn->parts[garment], &worn->parts[other]}, visit, data};
    const int kind = other != PART_BODY;
    const neighbour_balls modelled = {
        {filter.parts[0]->overlaps[kind], filter.parts[1]->overlaps[kind]},
        3 * OVERLAP_CM * worn->centimetre};
    trees_cross_except(&posed->parts[garment], &posed->parts[other], modelled, visit_if_new,
                       &filter);
}

static bool is_in_sight(const posed_outfit *posed, const posed_scenery *props, float3 point,
                        float3 toward, struct cover *last)
{
    const float3 origin = point + toward * (SIGHT_GAP_CM * posed->worn->centimetre);
    if (last->leaf > 0 &&
        tree_stopping_leaf(&posed->parts[last->part], last->leaf, origin, toward) != FLN_NONE) {
        return false;
    }
    const uint32_t count = posed->worn->part_count;
    for (uint32_t tried = 0, part = last->part; tried < count; tried++) {
        const int32_t leaf = tree_stopping_leaf(&posed->parts[part], 0, origin, toward);
        if (leaf != FLN_NONE) {
            *last = (struct cover){part, leaf};
            return false;
        }
        part = part + 1 < count ? part + 1 : 0;
    }
    /* From the camera's side, since a line that leaves a solid hits nothing. */
    const float3 far = point + toward * (PROP_COVER_CM * posed->worn->centimetre);
    return !props || scenery_hit_by(props, ALL_PROPS, far, origin).prop == FLN_NONE;
}

bool outfit_shows(const posed_outfit *posed, float3 point)
{
    return outfit_shows_among(posed, NULL, point);
}

bool outfit_shows_among(const posed_outfit *posed, const posed_scenery *props, float3 point)
{
    /* An eighth of a turn apart, and off the axes, which modelled edges follow. */
    static const float cosines[CAMERAS] = {0.9611F,  0.6114F,  -0.0964F, -0.7478F,
                                           -0.9611F, -0.6114F, 0.0964F,  0.7478F};
    sight_memory *last = posed->sights;
    for (uint32_t tried = 0; tried < CAMERAS; tried++) {
        const uint32_t camera = (last->camera + 3 * tried) % CAMERAS;
        const float3 toward = {cosines[camera], 0.2588F, cosines[(camera + 6) % CAMERAS]};
        if (is_in_sight(posed, props, point, toward, &last->covers[camera])) {
            last->camera = camera;
            return true;
        }
    }
    return false;
}
