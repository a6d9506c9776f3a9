/* How deep the samples of a garment lie in the body, the floor and props. */
#include "bake/cleanup/terms.h"

/* The price of depth is quadratic up to about here. */
#define SOFT_DEPTH 0.3F
#define FLOOR_MARGIN 0.4F
/* The body is looked for this far at first, and then this far beyond a sample's last depth. */
#define FIRST_REACH 6.0F
#define REACH 2.5F
/* A sample lies over an arm if the way from the arm to it is this near to its own outward
 * direction: a cosine. The arm is taken to be this thick. */
#define OVER_ARM 0.5F
#define ARM_THICKNESS 2.0F

/* A pseudo-Huber price, with the curvature of iteratively reweighted least squares. */
static void push_sample(const measuring *work, uint32_t part, const skin_sample *sample,
                        float3 place, float3 outward, float metres, float price)
{
    const float depth = metres / work->centimetre;
    const float weight = price * work->meter->set->model->garments[part].sample_area;
    const float softened = sqrtf(depth * depth + SOFT_DEPTH * SOFT_DEPTH);
    const float curvature = weight / softened;
    garment_memory *state = &work->at->garments[part];
    state->energy += weight * (softened - SOFT_DEPTH);
    state->depth = fmaxf(state->depth, depth);
    const carriers by =
        carriers_on_triangle(work->meter->set, part, sample->triangle, sample->shares);
    add_to_skin(work, &by, place, outward, -curvature * depth, curvature);
}

/* What is modelled below the floor may stay as low. */
static void measure_floor(const measuring *work, uint32_t part, const skin_sample *sample,
                          float3 place, float floor)
{
    const skinned_surface *surface = &work->meter->posed.worn->parts[part].surface;
    const float at_rest = skin_sample_place(sample, surface->triangles, surface->rest)[1];
    const float depth = fminf(floor, at_rest) - place[1];
    if (depth > 0) {
        push_sample(work, part, sample, place, (float3){0, 1, 0}, depth,
                    FLOOR_SHARE * work->settings->depth);
    }
}

/* A sample that has gone past the middle of a limb leaves by the side on which it came in. */
static signed_distance back_through_entry(const fitted_tree *body, float3 place, int32_t entry,
                                          signed_distance nearest)
{
    float3 corners[3];
    fitted_tree_corners(body, (uint32_t)entry, corners);
    const float3 normal = unit3(triangle_normal(corners));
    const float height = dot3(place - corners[0], normal);
    return height < 0 && dot3(normal, nearest.outward) < 0
               ? (signed_distance){normal, height, entry}
               : nearest;
}

/* A hand that rests on the lap leaves no room, and the least move would lay the skirt over it. So
 * a skirt on the far side of an arm counts as deep in it, but is pressed down only to the legs. */
static signed_distance keep_under_arm(const measuring *work, const garment_model *skirt,
                                      uint32_t index, float3 place, signed_distance arm)
{
    const energy_meter *meter = work->meter;
    const skirt_side *side = &skirt->sides[index];
    const float3 outward = unit3(matrix_times(&meter->simulated[side->bone], side->outward));
    if (dot3(outward, arm.outward) > (arm.distance < 0 ? 0 : OVER_ARM)) {
        arm.outward = -outward;
        arm.distance = -fmaxf(arm.distance, 0) - ARM_THICKNESS * work->centimetre;
    }
    solid armless = meter->body;
    armless.is_left_out = meter->set->model->is_on_forearm;
    const signed_distance under =
        solid_distance(&armless, place, REACH * work->centimetre, FLN_NONE);
    const float margin = skirt->samples[index].margin;
    if (under.distance < margin) {
        return under;
    }
    arm.distance = fmaxf(arm.distance, margin - (under.distance - margin));
    return arm;
}

void measure_depths(const measuring *work, uint32_t part)
{
    energy_meter *meter = work->meter;
    const garment_model *garment = &meter->set->model->garments[part];
    const fitted_tree *skin = &meter->posed.parts[part];
    const float floor =
        joint_set_floor(meter->set, &meter->posed) + FLOOR_MARGIN * work->centimetre;
    int32_t guess = FLN_NONE;
    const float last_growth = work->at->garments[part].growth;
    const bool is_same_body = last_growth == work->settings->growth;
    const float beyond = (last_growth > 0 ? REACH : FIRST_REACH) * work->centimetre;
    for (uint32_t index = 0; index < garment->sample_count; index++) {
        const skin_sample *sample = &garment->samples[index];
        sample_memory *last = &work->at->samples[garment->first_sample + index];
        const float3 place = skin_sample_place(sample, skin->shape->triangles, skin->points);
        if (place[1] < floor && work->settings->growth == 1) {
            measure_floor(work, part, sample, place, floor);
        }
        if (is_same_body && last->distance - length3(place - load3(last->place)) > sample->margin) {
            continue;
        }
        const float reach = beyond - fminf(last->distance, 0);
        guess = last->triangle == FLN_NONE ? guess : last->triangle;
        signed_distance found = solid_distance(&meter->body, place, reach, guess);
        if (found.distance < 0 && last->triangle != FLN_NONE) {
            found =
                back_through_entry(&meter->posed.parts[PART_BODY], place, last->triangle, found);
        }
        if (garment->sides && found.triangle != FLN_NONE &&
            meter->set->model->is_on_forearm[found.triangle]) {
            found = keep_under_arm(work, garment, index, place, found);
        }
        guess = found.triangle;
        *last = (sample_memory){{place[0], place[1], place[2]}, found.distance, found.triangle};
        if (found.distance < sample->margin) {
            push_sample(work, part, sample, place, found.outward, sample->margin - found.distance,
                        work->settings->depth);
        }
    }
}

void measure_prop_depths(const measuring *work, uint32_t part)
{
    const energy_meter *meter = work->meter;
    const garment_model *garment = &meter->set->model->garments[part];
    const fitted_tree *skin = &meter->posed.parts[part];
    const prop_mask props = meter->set->props[part];
    const float margin = FLOOR_MARGIN * work->centimetre;
    if (!scenery_is_near(meter->props, props, *skin->bounds, margin)) {
        return;
    }
    for (uint32_t index = 0; index < garment->sample_count; index++) {
        const skin_sample *sample = &garment->samples[index];
        const float3 place = skin_sample_place(sample, skin->shape->triangles, skin->points);
        const scenery_point near =
            scenery_nearest(meter->props, props, place, REACH * work->centimetre);
        if (near.distance < margin) {
            push_sample(work, part, sample, place, near.outward, margin - near.distance,
                        FLOOR_SHARE * work->settings->depth);
        }
    }
}
