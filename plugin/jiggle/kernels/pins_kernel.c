/* A pin holds a joint in all three directions. In the `pose` model it is one more constraint of the
 * projection. The `vrm` model has none, and reaches for its pins by FABRIK. */
#include "jiggle/kernels/pins.h"

#include "jiggle/kernels/projection.h"
#include "jiggle/kernels/transfer.h"

/* In slops: how far from its pin an end is let stay, at first and more with each pass. */
#define FIRST_TOLERANCE 0.25F
#define MORE_TOLERANCE 0.02F

enum { CLEARING_ROUNDS = 3 };

/* A hand's origin lies inside the hand's collider. The joint is held on the surface instead, on the
 * side that it comes from. */
static vvec3 clear_of_colliders(const layout *lanes, const row *points, vvec3 pin, vvec3 from,
                                vfloat radius)
{
    const collider_list *list = &points->bundle->colliders;
    const vvec3 toward = v3_normalize(v3_sub(from, pin));
    for (int round = 0; round < CLEARING_ROUNDS; round++) {
        for (uint32_t i = 0; i < collider_count(lanes, list); i++) {
            const lane_collider *shape = &lanes->colliders[list->items[i].index];
            const vfloat depth = touch_ball(shape, pin, radius).depth;
            const vmask is_inside =
                points->is_pinned & list->items[i].lanes & vgreater(depth, vsplat(0));
            if (vany(is_inside)) {
                const vvec3 aside = v3_add_scaled(pin, toward, 0.5F * depth);
                const vvec3 normal = touch_ball(shape, aside, radius).normal;
                pin = v3_select(is_inside, v3_add_scaled(pin, normal, depth), pin);
            }
        }
    }
    return pin;
}

/* For a joint that was at `last`, and would now be at `free`. Below a grip of 1, the place to be is
 * the next one on the path of a critically damped spring, so it is drawn in without overshooting.
 */
static void place_pin(const layout *lanes, row *points, vvec3 last, vvec3 free, vfloat radius)
{
    lane_addresses controls;
    const vint offsets = points->bundle->controls + points->pin_controls;
    find_addresses(&lanes->forces, &offsets, &controls);
    const vquat held = vload_records(&controls, 0);
    const vvec3 pin = clear_of_colliders(
        lanes, points, v3_add_scaled(vq_vector(held), points->frame.origin, held.w), last, radius);
    const vfloat kept = 1.0F - points->pin_grip;
    points->pin = v3_add_scaled(v3_add_scaled(pin, v3_sub(free, pin), kept * kept),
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
            place_pin(lanes, points, takes_time(lanes) ? points->previous : points->position,
                      points->position, points->radius);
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

/* The joint is the origin of its row's bone, and has moved as the tail of the bone above has. */
bool KERNEL(jiggle_place_vrm_pins)(layout *lanes)
{
    bool is_any_held = false;
    EACH_ROW (bones, lanes) {
        if (vany(bones->is_pinned)) {
            const row *above = bones->parent;
            const vmask has_moved = takes_time(lanes) ? above->swings : vmask_from_bits(0);
            const vvec3 back = v3_only(has_moved, v3_sub(above->previous, above->position));
            place_pin(lanes, bones, v3_add(bones->frame.origin, back), bones->frame.origin,
                      above->radius);
            is_any_held = true;
        }
    }
    return is_any_held;
}

static void copy_lane(vvec3 *to, uint32_t place, const vvec3 *from, uint32_t lane)
{
    FLOAT_LANE(to->x, place) = FLOAT_LANE(from->x, lane);
    FLOAT_LANE(to->y, place) = FLOAT_LANE(from->y, lane);
    FLOAT_LANE(to->z, place) = FLOAT_LANE(from->z, lane);
}

/* A fork serves the first of its branches that asks. */
static void pass_to_forks(layout *lanes, const row *head)
{
    for (uint32_t lane = LANES; lane-- > 0;) {
        if (vmask_bits(head->reach.applies) >> lane & 1) {
            const point_place place = place_of_index(INT_LANE(head->bundle->forks, lane));
            pin_reach *fork = &lanes->rows[place.row].reach;
            set_lane(&fork->applies, place.column, true);
            copy_lane(&fork->arm, place.column, &head->reach.arm, lane);
            copy_lane(&fork->wanted, place.column, &head->reach.wanted, lane);
        }
    }
}

static void pass_to_parents(const row *bones)
{
    const pin_reach *own = &bones->reach;
    const vvec3 way = v3_direction(v3_sub(own->wanted, bones->frame.origin), v3_zero());
    const vvec3 arm = v3_select(bones->swings, v3_scale(way, v3_length(own->arm)), own->arm);
    const vvec3 drawn = v3_sub(own->wanted, arm);
    const vvec3 held =
        v3_select(own->applies, v3_mix(drawn, bones->pin, bones->pin_grip), bones->pin);
    const vmask asks = own->applies | bones->is_pinned;
    pin_reach *above = &bones->parent->reach;
    above->applies |= asks;
    above->arm =
        v3_select(asks, v3_sub(bones->frame.origin, bones->parent->frame.origin), above->arm);
    above->wanted = v3_select(asks, v3_select(bones->is_pinned, held, drawn), above->wanted);
}

void KERNEL(jiggle_reach_back)(layout *lanes)
{
    EACH_ROW (bones, lanes) {
        bones->reach.applies = vmask_from_bits(0);
    }
    for (uint32_t at = lanes->row_count; at-- > 0;) {
        const row *bones = lanes->order[at];
        if (bones->kind != ROW_HEAD) {
            pass_to_parents(bones);
        } else if (bones->bundle->is_branch) {
            pass_to_forks(lanes, bones);
        }
    }
}
