#include "quality/clipping_meter.h"

#include "jiggle/chains/chain_props.h"
#include "model/transform.h"

/* A character whose lowest point at rest is this near to 0 stands on a floor. */
#define STANDING_CM 6.0F
/* What lies on the floor may sink this far into it. */
#define SINKING_CM 0.5F
/* A body this far below the floor is swimming or climbing, and the floor is not there. */
#define NO_FLOOR_CM 15.0F
/* Sight lines cost the most, so a line this near to the last one that got any shares them. */
#define SAME_SIGHT_CM 1.0F

typedef struct tally {
    const clipping_meter *meter;
    uint32_t parts[2];
    clipping_lengths lengths;
    clipping_visitor visit;
    void *data;
    float3 looked_at;
    bool was_seen;
} tally;

const bound_collider *floor_collider(const chain_set *chains)
{
    for (uint32_t index = 0; index < chains->colliders.count; index++) {
        const bound_collider *collider = &chains->colliders.items[index];
        float up[3];
        quat_rotate(collider->local.rotation, (float[]){0, 1, 0}, up);
        if (collider->local.shape == FLN_SHAPE_PLANE && collider->bone == FLN_NONE &&
            up[1] > 0.9999F) {
            return collider;
        }
    }
    return NULL;
}

float clipping_floor(const outfit *worn, const chain_set *chains)
{
    const bound_collider *level = floor_collider(chains);
    if (level) {
        return level->local.position[1];
    }
    return fabsf(worn->floor) < STANDING_CM * worn->centimetre ? 0 : NAN;
}

bool clipping_meter_init(clipping_meter *meter, const outfit *worn, float floor, arena *memory)
{
    *meter = (clipping_meter){posed_outfit_create(worn, memory), floor,
                              ARENA_NEW(memory, matrix, worn->rig->bone_count)};
    return !memory->failed;
}

bool clipping_meter_add_props(clipping_meter *meter, const scenery *around, const chain_set *chains,
                              arena *memory)
{
    if (around) {
        meter->props = posed_scenery_create(around, memory);
        meter->met = garment_props(meter->posed.worn, chains, around, memory);
    }
    return !memory->failed;
}

static bool is_seen(tally *sum, float3 point)
{
    const posed_outfit *posed = &sum->meter->posed;
    if (length3(point - sum->looked_at) > SAME_SIGHT_CM * posed->worn->centimetre) {
        sum->looked_at = point;
        sum->was_seen = outfit_shows_among(posed, sum->meter->props, point);
    }
    return sum->was_seen;
}

/* For a prop, the second of `triangles` is its index. */
static void count_if_seen(tally *sum, clipping_kind kind, const uint32_t triangles[2], float3 from,
                          float3 to)
{
    const posed_outfit *posed = &sum->meter->posed;
    const outfit_part *parts = posed->worn->parts;
    const float length = length3(to - from) / posed->worn->centimetre / 100;
    if (!(length > 0) || !is_seen(sum, (from + to) * 0.5F)) {
        return;
    }
    sum->lengths.of_kind[kind] += length;
    sum->lengths.total += length;
    if (sum->visit) {
        const int32_t bone = skinned_triangle_bone(&parts[sum->parts[0]].surface, triangles[0]);
        const int32_t other =
            kind == CLIPS_FLOOR ? FLN_NONE
            : kind == CLIPS_PROP
                ? (int32_t)triangles[1]
                : skinned_triangle_bone(&parts[sum->parts[1]].surface, triangles[1]);
        sum->visit(sum->data, &(clipping_line){kind, bone, other, {from, to}, length});
    }
}

static void count_crossing(void *data, const crossing *found)
{
    tally *sum = data;
    count_if_seen(sum, sum->parts[1] == PART_BODY ? CLIPS_BODY : CLIPS_GARMENT, found->triangles,
                  found->ends[0].point, found->ends[1].point);
}

static void count_prop_crossing(void *data, const scenery_crossing *found)
{
    count_if_seen(data, CLIPS_PROP, (uint32_t[]){found->triangle, found->prop},
                  found->ends[0].point, found->ends[1].point);
}

/* False if the triangle lies on one side of that height. */
static bool cut_at_height(const float3 corners[3], float height, float3 ends[2])
{
    int count = 0;
    for (int corner = 0; corner < 3 && count < 2; corner++) {
        const float3 from = corners[corner];
        const float3 to = corners[(corner + 1) % 3];
        if ((from[1] < height) != (to[1] < height)) {
            ends[count++] = from + (to - from) * ((height - from[1]) / (to[1] - from[1]));
        }
    }
    return count == 2;
}

static void count_floor(tally *sum)
{
    const posed_outfit *posed = &sum->meter->posed;
    const float centimetre = posed->worn->centimetre;
    const float height = sum->meter->floor - SINKING_CM * centimetre;
    const fitted_tree *garment = &posed->parts[sum->parts[0]];
    const skinned_surface *surface = &posed->worn->parts[sum->parts[0]].surface;
    if (!(garment->bounds->low[1] < height) ||
        posed->parts[PART_BODY].bounds->low[1] < height - NO_FLOOR_CM * centimetre) {
        return;
    }
    for (uint32_t index = 0; index < surface->triangle_count; index++) {
        float3 corners[3];
        float3 ends[2];
        fitted_tree_corners(garment, index, corners);
        if (cut_at_height(corners, height, ends)) {
            skinned_rest_corners(surface, index, corners);
            if (triangle_box(corners).low[1] >= height) {
                count_if_seen(sum, CLIPS_FLOOR, (uint32_t[2]){index}, ends[0], ends[1]);
            }
        }
    }
}

clipping_lengths clipping_meter_measure(clipping_meter *meter, const fln_transform *pose,
                                        clipping_visitor visit, void *data)
{
    const outfit *worn = meter->posed.worn;
    tally sum = {.meter = meter, .visit = visit, .data = data, .looked_at = splat4(INFINITY)};
    rig_matrices(worn->rig, pose, meter->bones);
    posed_outfit_set(&meter->posed, meter->bones);
    if (meter->props) {
        posed_scenery_set(meter->props, meter->time, meter->bones, NULL);
    }
    for (uint32_t garment = FIRST_GARMENT; garment < worn->part_count; garment++) {
        sum.parts[0] = garment;
        for (uint32_t other = PART_BODY; other < garment; other++) {
            sum.parts[1] = other;
            if (other != PART_SEAMS) {
                outfit_cross(&meter->posed, garment, other, count_crossing, &sum);
            }
        }
        count_floor(&sum);
        if (meter->props) {
            scenery_cross(meter->props, meter->met[garment], &meter->posed.parts[garment],
                          count_prop_crossing, &sum);
        }
    }
    return sum.lengths;
}
