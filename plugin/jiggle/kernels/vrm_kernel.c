/* The `vrm` model. A row is a bone that turns, and its point is the bone's tail. */
#include "jiggle/kernels/exaggeration.h"
#include "jiggle/kernels/inertia.h"
#include "jiggle/kernels/pins.h"
#include "jiggle/kernels/prop_stages.h"
#include "jiggle/kernels/shapes.h"
#include "jiggle/kernels/transfer.h"
#include "jiggle/kernels/vrm_limit.h"

/* Always the same number, so that no chain's result depends on another's. */
enum { REACHING_ROUNDS = 16 };

/* Hangs the bones, as animated, from their simulated parents. Their `aim` is in those parents'
 * space. */
LANE_INLINE void hang(const layout *lanes, row *bones)
{
    const vframe *parent = &bones->parent->frame;
    if (lanes->must_load_bones) {
        load_bones(lanes, bones);
        /* A virtual tip has a row only to be pinned. */
        if (bones->bundle->has_pins) {
            bones->translation = v3_select(bones->is_tip, bones->tip, bones->translation);
        }
        vframe local;
        frame_of_bone(bones->rotation, bones->scale, &local);
        bones->aim = frame_vector(&local, bones->tip);
    }
    follow_scale(lanes, bones);
    bones->frame.origin = frame_point(parent, bones->translation);
    bones->is_sheared = bones->parent->is_sheared | bones->is_uneven;
    bones->offset = frame_vector(parent, bones->aim);
    bones->length = v3_length(bones->offset);
    bones->swings = bones->turns & vgreater(bones->length, bones->shortest);
}

/* The tail that lies along `way` from the bone's origin. */
LANE_INLINE vvec3 at_length(const row *bones, vvec3 way)
{
    const vfloat square = v3_square(way);
    const vvec3 offset = v3_scale(way, bones->length / vsqrt(square));
    return v3_add(bones->frame.origin,
                  v3_select(vgreater(square, vsplat(TINY_SQUARE)), offset, bones->offset));
}

LANE_INLINE vvec3 within_limit(const row *bones, vvec3 tail, vmask wanted)
{
    if (!bones->bundle->has_limits) {
        return tail;
    }
    const vvec3 way = limited_way(bones, v3_sub(tail, bones->frame.origin));
    return v3_select(wanted & bones->joint_limit.applies, at_length(bones, way), tail);
}

LANE_INLINE void swing(const layout *lanes, row *bones)
{
    const vvec3 last = bones->position;
    vvec3 velocity = v3_sub(bones->position, bones->previous);
    bones->previous = carried(lanes, bones->bundle, bones->position);
    if (vany(bones->swings & vnot(bones->goes_on))) {
        velocity = v3_select(bones->goes_on, velocity, v3_zero());
        bones->previous =
            v3_select(bones->goes_on, bones->previous, v3_add(bones->frame.origin, bones->offset));
    }
    const vvec3 fallen =
        v3_add(v3_add(bones->previous, coast(lanes, bones, velocity)), gravity_on(lanes, bones));
    /* The way is scaled by the length, which spares dividing the offset by it. */
    const vvec3 way = v3_scale(v3_sub(fallen, bones->frame.origin), bones->length);
    bones->position = at_length(bones, v3_add_scaled(way, bones->offset, stiffness_of(bones)));
    if (bones->bundle->freezes) {
        const vfloat freeze = bones->bundle->freeze;
        const vvec3 held = v3_mix(bones->position, frame_point(&bones->bundle->hold, last), freeze);
        bones->position =
            v3_select(bones->goes_on & vgreater(freeze, vsplat(0)),
                      at_length(bones, v3_sub(held, bones->frame.origin)), bones->position);
    }
    bones->position = within_limit(bones, bones->position, bones->swings);
}

LANE_INLINE vvec3 pushed_out(const row *bones, const lane_collider *shape, vvec3 tail, vmask meets)
{
    vmask is_hit = meets;
    vvec3 way;
    if (is_round(shape)) {
        const separation apart = separate(shape, tail, bones->radius);
        const vfloat square = v3_square(apart.away);
        is_hit &= vless(square, apart.reach * apart.reach);
        if (!vany(is_hit)) {
            return tail;
        }
        const vfloat distance = vsqrt(square);
        way = v3_add_scaled(v3_scale(v3_sub(tail, bones->frame.origin), distance), apart.away,
                            apart.reach - distance);
    } else {
        const contact found = touch_ball(shape, tail, bones->radius);
        is_hit &= vgreater(found.depth, vsplat(0));
        way = v3_add_scaled(v3_sub(tail, bones->frame.origin), found.normal, found.depth);
    }
    return within_limit(bones, v3_select(is_hit, at_length(bones, way), tail), is_hit);
}

LANE_INLINE void collide(const layout *lanes, row *bones)
{
    const collider_list *list = &bones->bundle->colliders;
    vvec3 tail = bones->position;
    for (uint32_t i = 0; i < collider_count(lanes, list); i++) {
        const listed_collider met = list->items[i];
        tail = pushed_out(bones, &lanes->colliders[met.index], tail, met.lanes & bones->swings);
    }
    bones->position = tail;
}

/* The turn is in the parent's space, and is not normalised. */
LANE_INLINE void aim_at_tails(row *bones)
{
    const vframe *parent = &bones->parent->frame;
    const vvec3 way = v3_sub(bones->position, bones->frame.origin);
    /* Without shear, the transpose is the inverse but for a scale that cancels the aim's. */
    vvec3 target = frame_transposed(parent, way);
    vfloat lengths = bones->length * bones->length;
    const vmask is_sheared = bones->parent->is_sheared;
    if (vany(is_sheared)) {
        target = v3_select(is_sheared, frame_unturn(parent, way), target);
        lengths = vselect(is_sheared, vsqrt(v3_square(bones->aim) * v3_square(target)), lengths);
    }
    const vmask aims =
        bones->swings & vgreater(lengths, vsplat(1e-15F)) & vless(lengths, vsplat(1e15F));
    bones->turn = vq_select(aims, shortest_arc(bones->aim, target, lengths), vq_identity());
}

LANE_INLINE void turn_bones(layout *lanes, row *bones)
{
    const vquat turned = vq_multiply(bones->turn, bones->rotation);
    vframe local;
    frame_of_bone(turned, bones->scale, &local);
    frame_below(&bones->parent->frame, &local, &bones->frame);
    write_rotations(lanes, bones, bones->turn,
                    vq_scale(turned, 1.0F / vsqrt(vq_dot(bones->turn, bones->turn))));
}

/* Each stage is one long line of dependent operations, so the rows of a level take turns. */
static void run_level(layout *lanes, row *const *first, row *const *end)
{
    const bool takes_time = lanes->run->mode == RUN_STEP || lanes->run->mode == RUN_PEEK;
    for (; first < end && (*first)->kind == ROW_HEAD; first++) {
        hang_head(lanes, *first);
    }
    for (row *const *at = first; at < end; at++) {
        hang(lanes, *at);
        if (lanes->run->mode == RUN_START) {
            (*at)->position =
                within_limit(*at, v3_add((*at)->frame.origin, (*at)->offset), (*at)->swings);
        }
    }
    for (row *const *at = first; at < end && takes_time; at++) {
        swing(lanes, *at);
    }
    for (row *const *at = first; at < end && takes_time; at++) {
        collide(lanes, *at);
    }
    for (row *const *at = first; at < end && lanes->run->has_props; at++) {
        KERNEL(jiggle_push_tails_off_props)(lanes, *at);
    }
    for (row *const *at = first; at < end; at++) {
        aim_at_tails(*at);
    }
    for (row *const *at = first; at < end; at++) {
        turn_bones(lanes, *at);
    }
}

/* FABRIK's pass from the roots down. The other bones of a pinned chain trail after their tails. */
static void reach_forward(layout *lanes, row *bones, bool meets_props)
{
    const vvec3 free = bones->position;
    const vvec3 way = v3_sub(free, bones->frame.origin);
    hang(lanes, bones);
    const vmask is_held = bones->swings & vless(unpinned_share(lanes, bones->bundle), vsplat(1));
    const vvec3 from = v3_direction(bones->reach.arm, bones->aim);
    const vvec3 to = v3_direction(v3_sub(bones->reach.wanted, bones->frame.origin), from);
    const vvec3 turned = vq_rotate(vq_normalize(shortest_arc(from, to, vsplat(1))), way);
    const vvec3 tail = at_length(
        bones, v3_select(bones->reach.applies, turned, v3_sub(free, bones->frame.origin)));
    bones->position = within_limit(bones, tail, is_held);
    collide(lanes, bones);
    if (meets_props) {
        KERNEL(jiggle_push_tails_off_props)(lanes, bones);
    }
    bones->position = v3_select(is_held, bones->position, free);
    aim_at_tails(bones);
    turn_bones(lanes, bones);
}

static void reach_for_pins(layout *lanes)
{
    /* The output may have replaced the input. */
    lanes->must_load_bones = false;
    for (int round = 0; round < REACHING_ROUNDS; round++) {
        KERNEL(jiggle_reach_back)(lanes);
        EACH_ROW (bones, lanes) {
            if (bones->kind == ROW_HEAD) {
                hang_head(lanes, bones);
            } else {
                reach_forward(lanes, bones, round + 1 == REACHING_ROUNDS);
            }
        }
    }
}

/* Writes the bones again, each turned farther and then pushed out of the colliders as a tail is. */
static void exaggerate(layout *lanes)
{
    const kernel_run *run = lanes->run;
    const kernel_run own = exaggerating_run(run);
    lanes->run = &own;
    /* The output may have replaced the input. */
    lanes->must_load_bones = false;
    EACH_ROW (bones, lanes) {
        if (bones->kind == ROW_HEAD) {
            hang_head(lanes, bones);
            continue;
        }
        const vquat plain = bones->turn;
        const vquat turn = vq_normalize(plain);
        const vquat further = further_turn(turn, further_share(lanes, bones), 1);
        hang(lanes, bones);
        const vvec3 aim = vq_rotate(vq_multiply(further, turn), bones->aim);
        bones->position = at_length(bones, frame_vector(&bones->parent->frame, aim));
        collide(lanes, bones);
        KERNEL(jiggle_push_tails_off_props)(lanes, bones);
        aim_at_tails(bones);
        bones->turn = vq_select(vgreater(bones->exaggerated.weight, vsplat(0)), bones->turn, plain);
        turn_bones(lanes, bones);
    }
    lanes->run = run;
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
    const bool moves_tails = run->mode != RUN_SHOW && run->mode != RUN_RESOLVE;
    if (lanes->has_pins && moves_tails && KERNEL(jiggle_place_vrm_pins)(lanes)) {
        reach_for_pins(lanes);
    }
    bool has_collapsed = false;
    EACH_ROW (bones, lanes) {
        has_collapsed |= vany(bones->turns & vnot(bones->swings));
    }
    KERNEL(jiggle_end_run)(lanes);
    if (lanes->exaggerates) {
        KERNEL(jiggle_put_back)(lanes);
        exaggerate(lanes);
    }
    return has_collapsed;
}
