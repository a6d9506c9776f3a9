/* Finds where inertia, the forces and the pull toward the pose would take each point. */
#include "jiggle/kernels/inertia.h"
#include "jiggle/kernels/pose_stages.h"
#include "jiggle/kernels/transfer.h"

/* 190 and 270 degrees a second, in radians a step. */
#define SLOW_TURN (3.32F / STEPS_PER_SECOND)
#define FAST_TURN (4.71F / STEPS_PER_SECOND)

/* Takes away the gravity that the modelled shape shows, as the animation carries it. What pulls
 * along the bone is given back once the bone swings, so that it still swings as a pendulum. */
LANE_INLINE vvec3 shape_support(const layout *lanes, const row *points)
{
    const vfloat inverse_length = 1.0F / vmax(points->length, points->shortest);
    const vvec3 shown = v3_scale(frame_vector(&points->parent->frame, points->shown_gravity),
                                 points->rest_length * inverse_length);
    const vvec3 last = v3_normalize(v3_sub(points->start, points->parent->start));
    const vvec3 support =
        v3_sub(v3_scale(v3_sub(points->aim, last), points->hanging_gravity), shown);
    const bundle *strands = points->bundle;
    const vfloat scale = lanes->weather.scale;
    return v3_scale(support, strands->is_keyed ? scale * strands->multipliers.z : scale);
}

static vvec3 lead_of(const layout *lanes, const row *points)
{
    lane_addresses cues;
    find_addresses(&lanes->forces, &points->bundle->cues, &cues);
    vvec3 lead = v3_zero();
    for (uint32_t i = 0; i < points->bundle->sync_count; i++) {
        const size_t offset = offsetof(chain_cues, sync) + i * sizeof(sync_cue);
        const vquat leader = vload_records(&cues, offset + offsetof(sync_cue, position));
        const vfloat distance = v3_length(v3_sub(points->frame.origin, vq_vector(leader)));
        const vfloat near = vsaturate(1.0F - distance * leader.w);
        const vfloat gain = points->sync_gains[i] * near * near * (3.0F - 2.0F * near);
        lead = v3_add_scaled(lead, load_vector(&cues, offset + offsetof(sync_cue, offset)), gain);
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

LANE_INLINE void integrate_row(const layout *lanes, row *points, vvec3 velocity)
{
    const bundle *strands = points->bundle;
    points->previous = carried(lanes, strands, points->start);
    vvec3 force = gravity_on(lanes, points);
    if (strands->keeps_shape) {
        force = v3_add(force, shape_support(lanes, points));
    }
    if (lanes->features & FEATURE_FELT_MOTION) {
        force = v3_add_scaled(force, strands->felt_travel, points->felt_travel);
        force = v3_add_scaled(force, felt_turn_at(lanes, points), points->felt_turn);
    }
    const vvec3 free = v3_add(points->previous, v3_add(coast(lanes, points, velocity), force));
    vvec3 target = v3_add(points->parent->goal, points->offset);
    if (strands->sync_count > 0) {
        points->lead = lead_of(lanes, points);
        target = v3_add(target, v3_sub(points->lead, points->parent->lead));
    }
    points->goal = v3_mix(free, target, vmin(stiffness_of(points), vsplat(1)));
}

static void start_afresh(row *points, vmask is_fresh)
{
    const vvec3 posed = v3_add(points->parent->goal, points->offset);
    points->goal = v3_select(is_fresh, posed, points->goal);
    points->start = v3_select(is_fresh, posed, points->start);
    points->previous = v3_select(is_fresh, posed, points->previous);
    points->turn = vq_select(is_fresh, vq_identity(), points->turn);
    points->is_rolled = vselect(is_fresh, vsplat(0), points->is_rolled);
}

void KERNEL(jiggle_integrate)(layout *lanes)
{
    EACH_ROW (points, lanes) {
        if (points->kind == ROW_HEAD) {
            if (points->bundle->is_branch) {
                COPY_FROM_FORKS(lanes, points, start);
                COPY_FROM_FORKS(lanes, points, goal);
                COPY_FROM_FORKS(lanes, points, lead);
            }
            continue;
        }
        points->start = points->position;
        if (points->kind == ROW_ROOT) {
            points->goal = points->frame.origin;
            continue;
        }
        integrate_row(lanes, points, v3_sub(points->start, points->previous));
        const vmask is_fresh = points->is_live & vnot(points->goes_on);
        if (vany(is_fresh)) {
            start_afresh(points, is_fresh);
        }
    }
}
