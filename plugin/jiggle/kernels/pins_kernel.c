/* A pin holds a joint in all three directions. */
#include "jiggle/kernels/projection.h"
#include "jiggle/kernels/transfer.h"

/* In slops: how far from its pin an end is let stay, at first and more with each pass. */
#define FIRST_TOLERANCE 0.25F
#define MORE_TOLERANCE 0.02F

enum { CLEARING_ROUNDS = 3 };

/* A hand's origin lies inside the hand's collider. The joint is held on the surface instead, on the
 * side that it comes from. */
static vvec3 clear_of_colliders(const layout *lanes, const row *points, vvec3 pin, vvec3 from,
                                vmask wanted)
{
    const collider_list *list = &points->bundle->colliders;
    const vvec3 toward = v3_normalize(v3_sub(from, pin));
    for (int round = 0; round < CLEARING_ROUNDS; round++) {
        for (uint32_t i = 0; i < collider_count(lanes, list); i++) {
            const lane_collider *shape = &lanes->colliders[list->items[i].index];
            const vfloat depth = touch_ball(shape, pin, points->radius).depth;
            const vmask is_inside = wanted & list->items[i].lanes & vgreater(depth, vsplat(0));
            if (vany(is_inside)) {
                const vvec3 aside = v3_add_scaled(pin, toward, 0.5F * depth);
                const vvec3 normal = touch_ball(shape, aside, points->radius).normal;
                pin = v3_select(is_inside, v3_add_scaled(pin, normal, depth), pin);
            }
        }
    }
    return pin;
}

/* Below a grip of 1, the place to be is the next one on the path of a critically damped spring, so
 * a joint is drawn in without overshooting. */
static void place_pins_of_row(const layout *lanes, row *points)
{
    lane_addresses controls;
    const vint offsets = points->bundle->controls + points->pin_controls;
    find_addresses(&lanes->forces, &offsets, &controls);
    const vquat held = vload_records(&controls, 0);
    const vvec3 last = takes_time(lanes) ? points->previous : points->position;
    const vvec3 pin = clear_of_colliders(
        lanes, points, v3_add_scaled(vq_vector(held), points->frame.origin, held.w), last,
        points->is_pinned);
    const vfloat kept = 1.0F - points->pin_grip;
    points->pin = v3_add_scaled(v3_add_scaled(pin, v3_sub(points->position, pin), kept * kept),
                                v3_sub(last, pin), 2.0F * kept * points->pin_grip);
}

void KERNEL(jiggle_place_pins)(layout *lanes)
{
    if (!lanes->has_pins || lanes->run->mode == RUN_RESOLVE) {
        return;
    }
    KERNEL(jiggle_load_colliders)(lanes, NULL);
    EACH_ROW (points, lanes) {
        if (vany(points->is_pinned)) {
            place_pins_of_row(lanes, points);
        }
    }
}

vvec3 KERNEL(jiggle_way_to_pins)(const row *points, const solver_pass *pass)
{
    const vvec3 way = v3_sub(points->pin, points->position);
    const vfloat tolerance =
        (FIRST_TOLERANCE + MORE_TOLERANCE * (float)pass->index) * points->solver.slop;
    const vfloat share = 1.0F - tolerance / v3_length(way);
    return v3_only(pass->active & pins_in_pass(points, pass) & vgreater(share, vsplat(0)),
                   v3_scale(way, share));
}
