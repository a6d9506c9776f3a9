/* The `vrm` model. A row is a bone that turns, and its point is the bone's tail. */
#include "jiggle/kernels/inertia.h"
#include "jiggle/kernels/shapes.h"
#include "jiggle/kernels/transfer.h"

/* Hangs the bones, as animated, from their simulated parents. Their `aim` is in those parents'
 * space. */
LANE_INLINE void hang(const layout *lanes, row *bones)
{
    const vframe *parent = &bones->parent->frame;
    const lane_addresses inputs = addresses_at(&lanes->inputs, &bones->bones);
    bones->frame.origin = frame_point(parent, load_vector(&inputs, 0));
    bones->rotation = load_rotation(&inputs);
    bones->scale = load_scale(&inputs);
    const vvec3 tail = {bones->tip.x * bones->scale.x, bones->tip.y * bones->scale.y,
                        bones->tip.z * bones->scale.z};
    bones->aim = vq_rotate(vq_normalize(bones->rotation), tail);
    bones->offset = frame_vector(parent, bones->aim);
    bones->length = v3_length(bones->offset);
    bones->swings = bones->turns & vgreater(bones->length, bones->shortest);
}

LANE_INLINE vvec3 at_length(const row *bones, vvec3 tail)
{
    const vvec3 way = v3_sub(tail, bones->frame.origin);
    const vfloat square = v3_square(way);
    const vvec3 offset = v3_scale(way, bones->length / vsqrt(square));
    return v3_add(bones->frame.origin,
                  v3_select(vgreater(square, vsplat(TINY_SQUARE)), offset, bones->offset));
}

LANE_INLINE void swing(const layout *lanes, row *bones)
{
    const run_mode mode = lanes->run->mode;
    if (mode == RUN_START) {
        bones->position = v3_add(bones->frame.origin, bones->offset);
        bones->previous = v3_add(bones->position, bones->bundle->carry.origin);
        return;
    }
    const lane_addresses motions = addresses_at(&lanes->motions, &bones->motions);
    const vvec3 last = load_vector(&motions, offsetof(point_motion, position));
    if (mode == RUN_SHOW) {
        bones->position = last;
        return;
    }
    const vvec3 velocity = v3_sub(last, load_vector(&motions, offsetof(point_motion, previous)));
    bones->previous = carried(lanes, bones->bundle, last);
    const vvec3 fallen =
        v3_add(v3_add(bones->previous, coast(lanes, bones, velocity)), gravity_on(lanes, bones));
    const vfloat pull = stiffness_of(bones) / vmax(bones->length, bones->shortest);
    bones->position = at_length(bones, v3_add_scaled(fallen, bones->offset, pull));
}

LANE_INLINE void collide(const layout *lanes, row *bones)
{
    const met_list *list = &bones->bundle->colliders;
    vvec3 tail = bones->position;
    for (uint32_t i = 0; i < met_count(lanes, list); i++) {
        const met_collider met = met_at(lanes, list, i);
        const lane_collider *shape = &lanes->colliders[met.index];
        vmask is_hit = met.lanes & bones->swings;
        if (shape->kind == COLLIDER_ROUND) {
            const separation apart = separate(shape, tail, bones->radius);
            is_hit &= vless(v3_square(apart.away), apart.reach * apart.reach);
        }
        if (vany(is_hit)) {
            const contact found = touch_ball(shape, tail, bones->radius);
            is_hit &= vgreater(found.depth, vsplat(0));
            tail = v3_select(
                is_hit, at_length(bones, v3_add_scaled(tail, found.normal, found.depth)), tail);
        }
    }
    bones->position = tail;
}

LANE_INLINE void aim_at_tails(layout *lanes, row *bones)
{
    const vframe *parent = &bones->parent->frame;
    const vvec3 target = frame_unturn(parent, v3_sub(bones->position, bones->frame.origin));
    const vfloat lengths = vsqrt(v3_square(bones->aim) * v3_square(target));
    const vquat turn = vq_select(bones->swings & vgreater(lengths, vsplat(0)),
                                 shortest_arc(bones->aim, target, lengths), vq_identity());
    frame_below(parent, vq_multiply(turn, bones->rotation), bones->scale, &bones->frame);
    write_rotations(lanes, bones, vq_normalize(turn));
}

LANE_INLINE void remember(layout *lanes, const row *bones)
{
    const lane_addresses targets = targets_at(lanes, &lanes->motions, &bones->motion_targets);
    store_motion(&targets, offsetof(point_motion, position), vq_join(bones->position, vsplat(0)));
    store_motion(&targets, offsetof(point_motion, previous), vq_join(bones->previous, vsplat(0)));
}

/* Each stage is one long line of dependent operations, so the rows of a level take turns. */
static void run_level(layout *lanes, row *const *first, row *const *end)
{
    const run_mode mode = lanes->run->mode;
    for (row *const *at = first; at < end; at++) {
        if ((*at)->kind == ROW_BONE) {
            hang(lanes, *at);
            swing(lanes, *at);
        } else if ((*at)->bundle->is_branch) {
            gather_frame(lanes, (*at)->bundle->forks, &(*at)->frame);
        }
    }
    for (row *const *at = first; at < end && (mode == RUN_STEP || mode == RUN_PEEK); at++) {
        if ((*at)->kind == ROW_BONE) {
            collide(lanes, *at);
        }
    }
    for (row *const *at = first; at < end; at++) {
        if ((*at)->kind == ROW_BONE) {
            aim_at_tails(lanes, *at);
        }
    }
}

bool KERNEL(jiggle_run_vrm)(layout *lanes, const kernel_run *run)
{
    KERNEL(jiggle_begin_run)(lanes, run);
    KERNEL(jiggle_load_colliders)(lanes, NULL);
    row *const *const end = lanes->order + lanes->row_count;
    for (row *const *first = lanes->order, *const *next = first; first < end; first = next) {
        while (next < end && (*next)->level == (*first)->level) {
            next++;
        }
        run_level(lanes, first, next);
    }
    bool has_collapsed = false;
    for (const row *bones = lanes->rows; bones < lanes->rows + lanes->row_count; bones++) {
        if (bones->kind == ROW_BONE && (run->mode == RUN_START || run->mode == RUN_STEP)) {
            remember(lanes, bones);
            has_collapsed |= vany(bones->turns & vnot(bones->swings));
        }
    }
    return has_collapsed;
}
