/* Limits among contacts. A cone is softer than a contact and only the first pass has it. A hinge is
 * stiff, but the late passes leave it out. So a contact wins over both. */
#include "jiggle/kernels/limits.h"

#include "jiggle/kernels/projection.h"

/* Over the mass of a point. */
#define CONE_STIFFNESS 10.0F
#define BEND_STIFFNESS 3.0F
#define HINGE_STIFFNESS 4000.0F
enum { HINGE_PASSES = 6 };
/* In radians. A limit this near is in the bone's list. */
#define LIMIT_MARGIN 0.2F
/* The share of the way back into a limit that a bone goes in a step, once a contact has forced it
 * out. At once, it would be thrown against the collider that holds it. */
#define RECOVERY 0.15F

LANE_INLINE void widen(cone_limit *limit, vfloat last_cosine)
{
    limit->step_cosine = vmin(vmix(last_cosine, limit->cosine, vsplat(RECOVERY)), limit->cosine);
}

void KERNEL(jiggle_widen_broken_limits)(layout *lanes)
{
    EACH_BUNDLE (strands, lanes) {
        if (!strands->has_limits && !strands->has_bend_limits) {
            continue;
        }
        for (row *points = first_bone(strands); points; points = points->child) {
            const vvec3 last = vq_rotate(points->turn, points->aim);
            widen(&points->swing_limit, v3_dot(last, points->aim));
            if (can_bend(points)) {
                widen(&points->bend_limit,
                      v3_dot(last, vq_rotate(points->parent->turn, points->aim)));
            }
        }
    }
}

/* The way from a direction toward a cone's axis, and about the angle by which it is outside. */
typedef struct cone_excess {
    vvec3 way;
    vfloat angle;
    vmask is_near;
} cone_excess;

LANE_INLINE cone_excess find_excess(vvec3 direction, vvec3 axis, vfloat limit, vmask wanted)
{
    const vfloat cosine = v3_dot(direction, axis);
    const vvec3 inward = v3_add_scaled(axis, direction, -cosine);
    const vfloat sine = v3_length(inward);
    const vfloat limit_sine = vsqrt(vmax(1.0F - limit * limit, vsplat(0)));
    /* The chord between the two angles. */
    const vfloat angle = vwith_sign(
        vsqrt((cosine - limit) * (cosine - limit) + (sine - limit_sine) * (sine - limit_sine)),
        limit - cosine);
    const vmask has_way = vgreater(sine, vsplat(1e-6F)) & vgreater(limit, vsplat(-1));
    return (cone_excess){v3_scale(inward, 1.0F / sine), angle,
                         wanted & has_way & vgreater(angle, vsplat(-LIMIT_MARGIN))};
}

LANE_INLINE void add_limit(row *points, vmask lanes, vvec3 way, vfloat angle, float stiffness)
{
    constraint_list *list = &points->solver.limits;
    if (vany(lanes)) {
        list->items[list->count++] =
            constraint_in(lanes, way, vsplat(1), angle * points->length, stiffness);
    }
}

static void add_cones(row *points, vmask wanted)
{
    if (points->bundle->has_limits) {
        const cone_excess swing =
            find_excess(points->direction, points->aim, points->swing_limit.step_cosine, wanted);
        add_limit(points, swing.is_near, swing.way, swing.angle, CONE_STIFFNESS);
    }
    if (can_bend(points)) {
        const cone_excess bend =
            find_excess(points->direction, unbent(points), points->bend_limit.step_cosine,
                        wanted & points->parent->swings);
        bend_constraint *listed = &points->solver.bend;
        const vvec3 axis = v3_cross(points->direction, bend.way);
        listed->is_listed = vany(bend.is_near);
        listed->spring = constraint_in(bend.is_near, bend.way, vsplat(1),
                                       bend.angle * points->length, BEND_STIFFNESS);
        listed->lever = v3_only(bend.is_near, v3_scale(v3_cross(axis, points->parent->direction),
                                                       points->length / points->parent->length));
    }
}

/* A hinge lasts for several passes, but asks for nothing after the first. */
static void add_hinge(row *points, vmask wanted, bool is_first)
{
    const hinge_limit *hinge = &points->hinge;
    wanted &= hinge->applies;
    add_limit(points, wanted, hinge->normal, vsplat(0), HINGE_STIFFNESS);
    add_limit(points, wanted, v3_scale(hinge->normal, vsplat(-1)), vsplat(0), HINGE_STIFFNESS);
    if (is_first) {
        const cone_excess range =
            find_excess(points->direction, hinge->middle, hinge->cosine, wanted);
        add_limit(points, range.is_near, range.way, vmin(range.angle, vsplat(0)), CONE_STIFFNESS);
    }
}

void KERNEL(jiggle_find_limits)(const bundle *strands, const solver_pass *pass)
{
    if (!has_angle_limits(strands) || !pass->has_limits) {
        return;
    }
    for (row *points = first_bone(strands); points; points = points->child) {
        const vmask wanted = pass->active & points->swings;
        if (pass->index == 0) {
            add_cones(points, wanted);
        }
        if (strands->has_hinges && pass->index < HINGE_PASSES) {
            add_hinge(points, wanted, pass->index == 0);
        }
    }
}
