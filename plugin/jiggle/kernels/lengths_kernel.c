/* Follow-the-leader: each bone, parents first, points at its end and takes its length back. A bone
 * never moves its parent here, which is how Kawaii Physics swings. */
#include "jiggle/kernels/limits.h"
#include "jiggle/kernels/pose_stages.h"

/* Each round turns a fork by a linearised fit. */
enum { FORK_ROUNDS = 2 };

/* A short bone whose start stops suddenly would fall through it and reverse at once. With a bend
 * limit, it turns by 35 degrees a step at most. */
#define FASTEST_TURN_COSINE 0.8192F

/* As shares of the animated length. */
#define SHORTEST_STRETCH 0.5F
#define LONGEST_STRETCH 2.0F

LANE_INLINE vfloat stretched(const row *points, vfloat wanted)
{
    const vfloat posed = points->length;
    return vselect(vgreater(points->soft.stretch, vsplat(0)),
                   vclamp(vmix(posed, wanted, points->soft.stretch), SHORTEST_STRETCH * posed,
                          LONGEST_STRETCH * posed),
                   posed);
}

LANE_INLINE vvec3 by_touch(const row *points, vvec3 free, vvec3 touched)
{
    return v3_select(vgreater(points->touch, vsplat(0)), v3_mix(free, touched, points->touch),
                     free);
}

/* The limits of a touched chain are left to the two-way solver. */
LANE_INLINE vvec3 keep_in_limits(const row *points, vvec3 direction)
{
    const bundle *strands = points->bundle;
    if (strands->has_bend_limits) {
        direction = keep_in_cone(direction, vq_rotate(points->turn, points->aim),
                                 vsplat(FASTEST_TURN_COSINE),
                                 points->swings & vgreater(points->bend_limit.cosine, vsplat(-2)));
    }
    vvec3 limited = direction;
    if (can_bend(points)) {
        limited = keep_in_cone(limited, unbent(points), points->bend_limit.step_cosine,
                               points->swings & points->parent->swings);
    }
    if (strands->has_limits) {
        limited =
            keep_in_cone(limited, points->aim, points->swing_limit.step_cosine, points->swings);
    }
    if (strands->is_touched) {
        const vmask is_limited = vgreater(v3_square(v3_sub(limited, direction)), vsplat(0));
        limited =
            v3_select(is_limited & vgreater(points->touch, vsplat(0)),
                      v3_direction(v3_mix(limited, direction, points->touch), limited), limited);
    }
    return strands->has_hinges ? keep_on_hinge(&points->hinge, limited, points->swings) : limited;
}

LANE_INLINE void aim_at_goal(const layout *lanes, row *points)
{
    const vvec3 way = v3_sub(points->goal, points->parent->position);
    const vfloat wanted = v3_length(way);
    vvec3 direction =
        v3_select(vgreater(wanted, vsplat(1e-15F)), v3_scale(way, 1.0F / wanted), points->aim);
    if (has_angle_limits(points->bundle) && lanes->run->mode != RUN_RESOLVE) {
        direction = keep_in_limits(points, direction);
    }
    if (points->bundle->stretches) {
        points->length = stretched(points, wanted);
    }
    points->direction = direction;
    points->solver.extension = vselect(points->swings, wanted - points->length, vsplat(0));
}

LANE_INLINE void aim_at_position(row *points, vmask active)
{
    const vvec3 way = v3_sub(points->position, points->parent->position);
    points->direction = v3_select(active, v3_direction(way, points->aim), points->direction);
    points->solver.extension =
        vselect(active & points->swings, v3_length(way) - points->length, points->solver.extension);
}

/* The arms have their wanted directions. The fork is rigid, so it gets as near to those as it can.
 */
static void fit_arms(layout *lanes, const tier *branches, vmask active)
{
    for (row *const *at = branches->arms; at < branches->bones; at++) {
        (*at)->solver.fit_weight = (*at)->mass;
    }
    KERNEL(jiggle_turn_forks)(lanes, branches, active);
}

static void aim_arms_at_goals(layout *lanes, const tier *branches)
{
    for (int round = 0; round < FORK_ROUNDS; round++) {
        for (row *const *at = branches->heads; at < branches->arms; at++) {
            COPY_FROM_FORKS(lanes, *at, position);
            aim_at_goal(lanes, (*at)->child);
        }
        fit_arms(lanes, branches, vmask_all());
    }
}

/* A touched point's goal keeps its extension, which is left to the two-way solver. */
LANE_INLINE void place_at_goal(row *points)
{
    points->goal = points->position = bone_end(points);
    if (points->bundle->is_touched) {
        points->goal =
            by_touch(points, points->goal,
                     v3_add_scaled(points->goal, points->direction, points->solver.extension));
    }
}

void KERNEL(jiggle_follow_the_leader)(layout *lanes)
{
    for (const tier *each = lanes->tiers; each < lanes->tiers + lanes->tier_count; each++) {
        if (each > lanes->tiers) {
            aim_arms_at_goals(lanes, each);
        }
        for (row *const *at = each->arms; at < each->bones; at++) {
            if ((*at)->kind == ROW_ROOT) {
                (*at)->position = (*at)->goal;
            } else {
                place_at_goal(*at);
            }
        }
        for (row *const *at = each->bones; at < each->end; at++) {
            aim_at_goal(lanes, *at);
            place_at_goal(*at);
        }
    }
}

LANE_INLINE void place_at_length(row *points)
{
    const vvec3 end = bone_end(points);
    const vvec3 correction = points->solver.correction;
    points->solver.correction =
        by_touch(points, correction, v3_add(correction, v3_sub(end, points->position)));
    points->position = end;
}

static void restore_arms(layout *lanes, const tier *branches, vmask active)
{
    for (int round = 0; round < FORK_ROUNDS; round++) {
        for (row *const *at = branches->heads; at < branches->arms; at++) {
            COPY_FROM_FORKS(lanes, *at, position);
            aim_at_position((*at)->child, active);
        }
        fit_arms(lanes, branches, active);
    }
    for (row *const *at = branches->arms; at < branches->bones; at++) {
        place_at_length(*at);
    }
}

void KERNEL(jiggle_restore_lengths)(layout *lanes, vmask active)
{
    for (const tier *each = lanes->tiers; each < lanes->tiers + lanes->tier_count; each++) {
        if (each > lanes->tiers) {
            restore_arms(lanes, each, active);
        }
        for (row *const *at = each->bones; at < each->end; at++) {
            aim_at_position(*at, active);
            place_at_length(*at);
        }
    }
}
