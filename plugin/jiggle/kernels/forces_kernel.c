/* The prediction: Verlet integration of inertia, the forces and the pull toward the pose. */
#include "jiggle/kernels/inertia.h"
#include "jiggle/kernels/pose_stages.h"
#include "jiggle/kernels/transfer.h"

/* 190 and 270 degrees a second, in radians a step. */
#define SLOW_TURN (3.32F / STEPS_PER_SECOND)
#define FAST_TURN (4.71F / STEPS_PER_SECOND)

/* A wave that grows would rattle against a bend limit, so a bone with one always has this share of
 * the damping that touch gives. */
#define LIMITED_DAMPING 0.4F

/* Takes away the gravity that the modelled shape shows, as the animation carries it. What pulls
 * along the bone is given back once the bone swings, so that it still swings as a pendulum. */
LANE_INLINE vvec3 shape_support(const layout *lanes, const row *points)
{
    const vfloat inverse_length = 1.0F / vmax(points->length, points->shortest);
    const vvec3 shown = v3_scale(frame_vector(&points->parent->frame, points->forces.shown_gravity),
                                 points->rest_length * inverse_length);
    const vvec3 last = v3_normalize(v3_sub(points->start, points->parent->start));
    const vvec3 support =
        v3_sub(v3_scale(v3_sub(points->aim, last), points->forces.hanging_gravity), shown);
    const bundle *strands = points->bundle;
    const vfloat scale = lanes->constants.scale;
    return v3_scale(support, strands->is_keyed ? scale * strands->multipliers.z : scale);
}

static vvec3 lead_of(const layout *lanes, const row *points)
{
    lane_addresses controls;
    find_addresses(&lanes->forces, &points->bundle->controls, &controls);
    vvec3 lead = v3_zero();
    for (uint32_t i = 0; i < points->bundle->sync_count; i++) {
        const size_t offset = offsetof(chain_controls, sync) + i * sizeof(sync_control);
        const vquat leader = vload_records(&controls, offset + offsetof(sync_control, position));
        const vfloat distance = v3_length(v3_sub(points->frame.origin, vq_vector(leader)));
        const vfloat near = vsaturate(1.0F - distance * leader.w);
        const vfloat gain = points->forces.sync_gains[i] * near * near * (3.0F - 2.0F * near);
        lead = v3_add_scaled(lead, load_vector(&controls, offset + offsetof(sync_control, offset)),
                             gain);
    }
    return lead;
}

/* World damping pushes a point along its circle about the axis of a turn. Taken at the simulated
 * position, that is a circulatory force: it does work on every orbit round the axis, and once it
 * does more than damping takes away, the chain flutters. Taken at the animated position it does
 * none, so that one takes over in fast turns. Slower ones keep Kawaii Physics' own motion. */
LANE_INLINE vvec3 felt_turn_at(const layout *lanes, const row *points)
{
    const vframe *turn = &points->bundle->felt_turn;
    /* For R - I, the sum of the squares is about twice the square of R's angle. */
    const vfloat angle =
        vsqrt(0.5F * (v3_square(turn->x) + v3_square(turn->y) + v3_square(turn->z)));
    const vfloat share = vsaturate((angle - SLOW_TURN) * (1 / (FAST_TURN - SLOW_TURN)));
    vvec3 to_pose = v3_sub(points->frame.origin, points->previous);
    if (lanes->features & FEATURE_CARRY_TURNS) {
        /* Back into the last step's axes, which `start` is in. */
        to_pose = v3_add(to_pose, frame_transposed(&points->bundle->carry, to_pose));
    }
    return frame_point(turn, v3_add_scaled(points->start, to_pose, share));
}

/* The part of the space's motion that world damping lets through. */
LANE_INLINE vvec3 add_felt_motion(const layout *lanes, const row *points, vvec3 force)
{
    if (!(lanes->features & FEATURE_FELT_MOTION)) {
        return force;
    }
    force = v3_add_scaled(force, points->bundle->felt_travel, points->forces.felt_travel);
    return v3_add_scaled(force, felt_turn_at(lanes, points), points->forces.felt_turn);
}

/* Each bone is pulled toward its pose without pulling back, so a wave grows as it runs down a
 * chain. A contact would send it back up, and the chain would flutter. So a touched bone tends to
 * keep its turn, by just enough that no wave grows. */
LANE_INLINE vvec3 damp_bending(const row *points, vvec3 along, vvec3 free)
{
    const vvec3 way =
        v3_sub(v3_add(points->parent->goal, vq_rotate(points->turn, points->offset)), free);
    const vvec3 across = v3_add_scaled(way, along, -v3_dot(way, along));
    const vmask is_limited = vgreater(points->bend_limit.cosine, vsplat(-2));
    const vfloat least = vselect(is_limited, vsplat(LIMITED_DAMPING), vsplat(0));
    const vfloat share = vmax(points->touch, least) * points->forces.bend_damping;
    return v3_select(vgreater(share, vsplat(0)), v3_add_scaled(free, across, share), free);
}

/* The recipe's `forces`. The one in a bone's space follows the bone's scale by itself. */
static vvec3 push_on(const layout *lanes, const row *points)
{
    const vvec3 *pushes = points->forces.pushes;
    vvec3 push = pushes[CHAIN_SPACE_WORLD];
    if (lanes->features & FEATURE_TURNED) {
        push = frame_vector(&lanes->constants.from_world, push);
    }
    push = at_size(lanes, points, v3_add(push, pushes[CHAIN_SPACE_COMPONENT]));
    push = v3_add(push, frame_vector(&points->parent->frame, pushes[CHAIN_SPACE_BONE]));
    lane_addresses controls;
    find_addresses(&lanes->forces, &points->bundle->controls, &controls);
    return v3_scale(push, vload_records(&controls, offsetof(chain_controls, forces)).x);
}

/* Where the chain's own bones are scaled, a change in a bone's length is not felt as motion. A bone
 * that stretches has no one length to tell the change by. */
LANE_INLINE void follow_own_growth(const layout *lanes, row *points)
{
    const row *parent = points->parent;
    const vmask is_scaled = (points->was_scaled | vnot(vequal(parent->own_size, vsplat(1)))) &
                            points->goes_on & vequal(points->soft.stretch, vsplat(0));
    points->growth = parent->growth;
    if (vany(is_scaled)) {
        const vvec3 bone = v3_sub(points->previous, carried(lanes, points->bundle, parent->start));
        const vvec3 change = v3_sub(v3_scale(v3_normalize(bone), points->length), bone);
        points->growth = v3_add(points->growth, v3_only(is_scaled, change));
    }
    points->previous = v3_add(points->previous, points->growth);
}

LANE_INLINE void integrate_row(const layout *lanes, row *points, vvec3 velocity)
{
    const bundle *strands = points->bundle;
    points->previous = carried(lanes, strands, points->start);
    vvec3 force = gravity_on(lanes, points);
    if (strands->keeps_shape) {
        force = v3_add(force, shape_support(lanes, points));
    }
    force = at_size(lanes, points, force);
    if (lanes->follows_scale) {
        follow_own_growth(lanes, points);
        force = v3_scale(force, points->parent->own_size);
    }
    if (points->forces.pushes) {
        force = v3_add(force, push_on(lanes, points));
    }
    vvec3 free = v3_add(points->previous, v3_add(coast(lanes, points, velocity),
                                                 add_felt_motion(lanes, points, force)));
    if (strands->is_touched || strands->has_bend_limits) {
        const vvec3 last = v3_normalize(v3_sub(points->start, points->parent->start));
        points->solver.weight = vmax(v3_dot(force, last), vsplat(0));
        free = damp_bending(points, last, free);
    }
    vvec3 target = v3_add(points->parent->goal, points->offset);
    if (strands->sync_count > 0) {
        points->lead = lead_of(lanes, points);
        target = v3_add(target, v3_sub(points->lead, points->parent->lead));
    }
    points->goal = v3_mix(free, target, vmin(stiffness_of(points), vsplat(1)));
}

/* A root that bounces is a point on a spring to its animated place. It has no weight, so it rests
 * there. The spring stiffens near the limit, so that the root never hits a stop. */
static void bounce_roots(const layout *lanes, row *roots)
{
    const vvec3 velocity = v3_sub(roots->start, roots->previous);
    roots->previous = carried(lanes, roots->bundle, roots->start);
    const vvec3 free =
        v3_add(roots->previous, add_felt_motion(lanes, roots, coast(lanes, roots, velocity)));
    const vvec3 lag =
        v3_scale(v3_sub(free, roots->frame.origin), vmax(1.0F - stiffness_of(roots), vsplat(0)));
    const vfloat limit = roots->soft.bounce_limit * roots->size;
    const vfloat ratio = v3_square(lag) / vmax(limit * limit, vsplat(TINY_SQUARE));
    const vvec3 bounced =
        v3_add_scaled(roots->frame.origin, lag, 1.0F / vsqrt(vsqrt(1.0F + ratio * ratio)));
    roots->goal = v3_select(roots->goes_on, bounced, roots->frame.origin);
    roots->previous = v3_select(roots->goes_on, roots->previous, roots->frame.origin);
}

static void start_afresh(row *points, vmask is_fresh)
{
    const vvec3 posed = v3_add(points->parent->goal, points->offset);
    points->goal = v3_select(is_fresh, posed, points->goal);
    points->start = v3_select(is_fresh, posed, points->start);
    points->previous = v3_select(is_fresh, posed, points->previous);
    points->turn = vq_select(is_fresh, vq_identity(), points->turn);
    points->is_rolled = vselect(is_fresh, vsplat(0), points->is_rolled);
    points->soft.side = v3_select(is_fresh, v3_zero(), points->soft.side);
}

static void find_touched(const layout *lanes)
{
    EACH_BUNDLE (strands, lanes) {
        vfloat most = vsplat(0);
        for (row *points = first_bone(strands); points; points = points->child) {
            points->touch = vselect(points->goes_on & points->is_live,
                                    vmax(points->touch, points->forces.least_touch), vsplat(0));
            most = vmax(points->touch, most);
        }
        strands->is_touched = vany(vgreater(most, vsplat(0)));
        strands->deepest = vsplat(0);
    }
}

void KERNEL(jiggle_predict)(layout *lanes)
{
    find_touched(lanes);
    EACH_ROW (points, lanes) {
        if (points->kind == ROW_HEAD) {
            if (points->bundle->is_branch) {
                COPY_FROM_FORKS(lanes, points, start);
                COPY_FROM_FORKS(lanes, points, goal);
                COPY_FROM_FORKS(lanes, points, lead);
                if (lanes->follows_scale) {
                    COPY_FROM_FORKS(lanes, points, growth);
                }
            }
            continue;
        }
        points->start = points->position;
        if (points->kind == ROW_ROOT) {
            points->goal = points->frame.origin;
            if (lanes->has_bounce) {
                bounce_roots(lanes, points);
            }
            continue;
        }
        integrate_row(lanes, points, v3_sub(points->start, points->previous));
        const vmask is_fresh = points->is_live & vnot(points->goes_on);
        if (vany(is_fresh)) {
            start_afresh(points, is_fresh);
        }
    }
}
