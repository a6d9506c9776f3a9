/* Evaluates a point's settings into its lane, once, in the units of one step. */
#include "jiggle/kernels/layout.h"
#include "model/helper_bones.h"

#include <math.h>

#define STEP (1.0F / STEPS_PER_SECOND)

static void set_vector(vvec3 *vector, uint32_t lane, const float value[3], float factor)
{
    FLOAT_LANE(vector->x, lane) = value[0] * factor;
    FLOAT_LANE(vector->y, lane) = value[1] * factor;
    FLOAT_LANE(vector->z, lane) = value[2] * factor;
}

static float or_default(float value, float fallback)
{
    return isnan(value) ? fallback : value;
}

static double radians(double degrees)
{
    return degrees * M_PI / 180;
}

/* The shortest arc from +Y to the bone's tail. Straight down, the specification turns about X. */
static vquat turn_to_tail(const fln_rig *rig, const chain_point *point)
{
    const float *scale = rig->rest[point->bone].scale;
    const double tail[3] = {(double)point->tail[0] * scale[0], (double)point->tail[1] * scale[1],
                            (double)point->tail[2] * scale[2]};
    const double length = sqrt(tail[0] * tail[0] + tail[1] * tail[1] + tail[2] * tail[2]);
    if (!(tail[1] + length > 1e-8 * length)) {
        return (vquat){vsplat(1), vsplat(0), vsplat(0), vsplat(0)};
    }
    return vq_normalize((vquat){vsplat((float)(tail[2] / length)), vsplat(0),
                                vsplat((float)(-tail[0] / length)),
                                vsplat((float)(tail[1] / length + 1))});
}

static vquat turn_from_degrees(const float degrees[3])
{
    vquat turn = vq_identity();
    for (int axis = 0; axis < 3; axis++) {
        float part[3] = {0};
        part[axis] = (float)sin(radians(degrees[axis]) / 2);
        turn = vq_multiply(vq_join(v3_splat(part), vsplat((float)cos(radians(degrees[axis]) / 2))),
                           turn);
    }
    return turn;
}

static void fill_joint_limit(const fln_rig *rig, const chain_point *point, row *filled,
                             uint32_t lane)
{
    const limit_settings *settings = &point->joint->limit;
    joint_limit *limit = &filled->joint_limit;
    const bool is_spherical = settings->type == JOINT_LIMIT_SPHERICAL;
    const double angle = radians(is_spherical ? settings->pitch : settings->angle);
    const vquat rotation =
        vq_multiply(turn_to_tail(rig, point), turn_from_degrees(settings->rotation));
    limit->rotation = vq_select(vmask_from_bits(1U << lane), rotation, limit->rotation);
    FLOAT_LANE(limit->cosine, lane) = (float)cos(angle);
    FLOAT_LANE(limit->sine, lane) = (float)sin(angle);
    FLOAT_LANE(limit->yaw_sine, lane) = is_spherical ? (float)sin(radians(settings->yaw)) : 0;
    set_lane(&limit->applies, lane, true);
    set_lane(&limit->is_cone, lane, settings->type == JOINT_LIMIT_CONE);
    filled->bundle->has_limits = true;
}

static void fill_vrm(const chain_settings *settings, const chain_point *point, row *filled,
                     uint32_t lane)
{
    const joint_settings unset = {
        .stiffness_force = NAN, .drag = NAN, .gravity_power = NAN, .gravity_direction = {NAN}};
    const joint_settings *joint = point->joint ? point->joint : &unset;
    const float *down =
        isnan(joint->gravity_direction[0]) ? settings->gravity_direction : joint->gravity_direction;
    FLOAT_LANE(filled->damping, lane) =
        or_default(joint->drag, curved_at(&settings->drag, point->rate));
    FLOAT_LANE(filled->stiffness, lane) =
        STEP *
        or_default(joint->stiffness_force, curved_at(&settings->stiffness_force, point->rate));
    FLOAT_LANE(filled->radius, lane) = point->tail_radius;
    set_vector(
        &filled->gravity, lane, down,
        STEP * or_default(joint->gravity_power, curved_at(&settings->gravity_power, point->rate)));
    set_vector(&filled->tip, lane, point->turns ? point->tail : (const float[3]){0, 1, 0}, 1);
}

static void fill_shown_gravity(const layout_builder *work, const chain_settings *settings,
                               const chain_point *point, row *filled, uint32_t lane)
{
    const matrix *rest = &work->rig->rest_matrices[work->set->points[point->parent].bone];
    const vframe parent = {v3_splat(rest->columns[0]), v3_splat(rest->columns[1]),
                           v3_splat(rest->columns[2])};
    const float *local = point->is_tip ? point->offset : work->rig->rest[point->bone].translation;
    const vvec3 along = v3_normalize(frame_vector(&parent, v3_splat(local)));
    const vvec3 shown =
        v3_scale(v3_splat(settings->gravity), vsplat(settings->keep_shape * STEP * STEP));
    const vmask here = vmask_from_bits(1U << lane);
    filled->shown_gravity = v3_select(here, frame_unturn(&parent, shown), filled->shown_gravity);
    /* A bone that stands up is not made to topple. */
    filled->hanging_gravity =
        vselect(here, vmax(v3_dot(shown, along), vsplat(0)), filled->hanging_gravity);
    filled->bundle->keeps_shape |= settings->keep_shape > 0;
}

/* Sets a cosine that every direction passes where there is no limit, and returns false. */
static bool fill_cone(const curved *angle, float rate, vfloat *cosine, uint32_t lane)
{
    const float limit = curved_at(angle, rate);
    /* A curve that reaches 0 locks the bone; only the value 0 means no limit. */
    const bool is_limited = angle->value > 0 && limit < 180;
    FLOAT_LANE(*cosine, lane) = is_limited ? (float)cos(radians(limit)) : -2;
    return is_limited;
}

static void fill_limits(const chain_settings *settings, const chain_point *point, row *filled,
                        uint32_t lane)
{
    bundle *strands = filled->bundle;
    strands->has_limits |=
        fill_cone(&settings->limit_angle, point->rate, &filled->limit_cosine, lane);
    strands->has_bend_limits |=
        fill_cone(&settings->bend_limit, point->rate, &filled->bend_cosine, lane);

    const float *axis = settings->hinge_axis;
    const bool is_hinged = axis[0] != 0 || axis[1] != 0 || axis[2] != 0;
    const double middle = radians(settings->hinge_max + settings->hinge_min) / 2;
    const double half = radians(settings->hinge_max - settings->hinge_min) / 2;
    set_vector(&filled->hinge_axis, lane, axis, 1);
    FLOAT_LANE(filled->hinge_cosine, lane) = half < 3.14 ? (float)cos(half) : -2;
    FLOAT_LANE(filled->hinge_middle_cosine, lane) = (float)cos(middle);
    FLOAT_LANE(filled->hinge_middle_sine, lane) = (float)sin(middle);
    set_lane(&filled->is_hinged, lane, is_hinged);
    filled->bundle->has_hinges |= is_hinged;
}

static void fill_pose(const layout_builder *work, const bound_chain *chain,
                      const chain_point *point, row *filled, uint32_t lane)
{
    const chain_settings *settings = chain->settings;
    const float rate = point->rate;
    FLOAT_LANE(filled->damping, lane) = curved_at(&settings->damping, rate);
    FLOAT_LANE(filled->stiffness, lane) = curved_at(&settings->stiffness, rate);
    FLOAT_LANE(filled->radius, lane) = point->radius;
    FLOAT_LANE(filled->felt_travel, lane) = 1 - curved_at(&settings->world_damping_location, rate);
    FLOAT_LANE(filled->felt_turn, lane) = 1 - curved_at(&settings->world_damping_rotation, rate);
    FLOAT_LANE(filled->slop, lane) = chain_slop(chain);
    set_vector(&filled->gravity, lane, settings->gravity, STEP * STEP);
    set_vector(&filled->tip, lane, point->offset, 1);
    set_lane(&filled->is_tip, lane, point->is_tip);
    set_lane(&filled->moves, lane, point->moves);
    set_lane(&filled->is_linked, lane, chain->is_linked);
    const bool has_cones = settings->limit_angle.value > 0 || settings->bend_limit.value > 0;
    set_lane(&filled->is_limited_first, lane, chain->is_linked || has_cones);
    work->lanes->gives_way |= has_cones && !chain->is_linked;
    for (uint32_t i = 0; i < settings->sync.count; i++) {
        FLOAT_LANE(filled->sync_gains[i], lane) =
            rate * curved_at(&settings->sync.items[i].amount, rate);
    }
    if (point->parent == FLN_NONE) {
        return;
    }
    /* Lagging behind its helper would pass the lag on to the bones below. */
    if (bone_is_helper(work->rig, work->set->points[point->parent].bone)) {
        FLOAT_LANE(filled->stiffness, lane) = 1;
    }
    const bool is_pinned = settings->pin.place.given && !filled->bundle->is_branch;
    set_lane(&filled->is_pinned, lane, is_pinned);
    set_lane(&filled->ends_at_pin, lane, is_pinned && point->heir == FLN_NONE);
    filled->bundle->has_pins |= is_pinned;
    fill_shown_gravity(work, settings, point, filled, lane);
    fill_limits(settings, point, filled, lane);
}

void KERNEL(jiggle_fill_lane)(const layout_builder *work, uint32_t point, row *filled,
                              uint32_t lane)
{
    const chain_point *own = &work->set->points[point];
    const bound_chain *chain = &work->set->chains[own->chain];
    const int32_t bone = own->bone * (int32_t)sizeof(fln_transform);
    INT_LANE(filled->bones, lane) = bone;
    INT_LANE(filled->rotation_targets, lane) = own->turns ? bone : -1;
    INT_LANE(filled->motions, lane) = (int32_t)(point * sizeof(point_motion));
    INT_LANE(filled->motion_targets, lane) = INT_LANE(filled->motions, lane);
    set_lane(&filled->is_live, lane, true);
    set_lane(&filled->turns, lane, own->turns);
    FLOAT_LANE(filled->wind, lane) = curved_at(&chain->settings->wind, own->rate);
    FLOAT_LANE(filled->rate, lane) = own->rate;
    FLOAT_LANE(filled->shortest, lane) = chain_shortest_bone(chain, work->rig);
    FLOAT_LANE(filled->rest_length, lane) = own->length;
    if (work->group->model == MODEL_VRM) {
        fill_vrm(chain->settings, own, filled, lane);
        if (own->turns && own->joint && own->joint->limit.place.given) {
            fill_joint_limit(work->rig, own, filled, lane);
        }
    } else {
        fill_pose(work, chain, own, filled, lane);
    }
}
