/* Evaluates a point's settings into its lane, in the units of one step: once, and again when keys
 * change them. */
#include "jiggle/kernels/layout.h"
#include "model/helper_bones.h"

#include <float.h>
#include <math.h>

#define STEP (1.0F / STEPS_PER_SECOND)

/* In bones along its longest path. */
enum { LONGEST_SHORT_CHAIN = 10, SHORTEST_LONG_CHAIN = 40 };
#define MOST_BEND_DAMPING 0.8F
/* As a share of the rig's size. */
#define DEFAULT_BOUNCE_LIMIT 0.025F

static void set_vector(vvec3 *vector, uint32_t lane, const float value[3], float factor)
{
    FLOAT_LANE(vector->x, lane) = value[0] * factor;
    FLOAT_LANE(vector->y, lane) = value[1] * factor;
    FLOAT_LANE(vector->z, lane) = value[2] * factor;
}

static void change_lane(vmask *mask, uint32_t lane, bool value)
{
    *mask &= vnot(vmask_from_bits(1U << lane));
    set_lane(mask, lane, value);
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
    const float *idle_tail = point->is_tip ? point->offset : (const float[3]){0, 1, 0};
    set_vector(&filled->tip, lane, point->turns ? point->tail : idle_tail, 1);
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
    filled->forces.shown_gravity =
        v3_select(here, frame_unturn(&parent, shown), filled->forces.shown_gravity);
    /* A bone that stands up is not made to topple. */
    filled->forces.hanging_gravity =
        vselect(here, vmax(v3_dot(shown, along), vsplat(0)), filled->forces.hanging_gravity);
    filled->bundle->keeps_shape |= settings->keep_shape > 0;
}

/* `pins` open a chain's cones. A slack chain has to fold to reach a hand, and a limit on that would
 * throw its free end about. */
static float opening_of_cones(const bound_chain *chain)
{
    float opening = 0;
    for (uint32_t i = 0; i < chain->pin_count; i++) {
        if (chain->pins[i].number != FLN_NONE) {
            const int32_t point = (int32_t)chain->pins[i].point;
            opening = fmaxf(opening, chain_pin_weight(chain, point, chain->time));
        }
    }
    return opening;
}

/* Sets a cosine that every direction passes where there is no limit, and returns false. */
static bool fill_cone(const curved *angle, float rate, float opening, vfloat *cosine, uint32_t lane)
{
    const float limit = curved_at(angle, rate) * (1 - opening) + 180 * opening;
    /* A curve that reaches 0 locks the bone; only the value 0 means no limit. */
    const bool is_limited = angle->value > 0 && limit < 180;
    FLOAT_LANE(*cosine, lane) = is_limited ? (float)cos(radians(limit)) : -2;
    return is_limited;
}

static void fill_limits(const layout_builder *work, const bound_chain *chain,
                        const chain_point *point, row *filled, uint32_t lane)
{
    const chain_settings *settings = chain->settings;
    bundle *strands = filled->bundle;
    const float opening = opening_of_cones(chain);
    strands->has_limits |=
        fill_cone(&settings->limit_angle, point->rate, opening, &filled->swing_limit.cosine, lane);
    strands->has_bend_limits |=
        fill_cone(&settings->bend_limit, point->rate, opening, &filled->bend_limit.cosine, lane);

    float axis[3] = {settings->hinge_axis[0], settings->hinge_axis[1], settings->hinge_axis[2]};
    chain_mirror_vector(work->rig, chain, work->set->points[point->parent].bone, axis);
    const bool is_hinged = axis[0] != 0 || axis[1] != 0 || axis[2] != 0;
    const double middle = radians(settings->hinge_max + settings->hinge_min) / 2;
    const double half = radians(settings->hinge_max - settings->hinge_min) / 2;
    /* A mirror reverses the sense of a turn. */
    set_vector(&filled->hinge.axis, lane, axis, chain->side_axis == FLN_NONE ? 1 : -1);
    FLOAT_LANE(filled->hinge.cosine, lane) = half < 3.14 ? (float)cos(half) : -2;
    FLOAT_LANE(filled->hinge.middle_cosine, lane) = (float)cos(middle);
    FLOAT_LANE(filled->hinge.middle_sine, lane) = (float)sin(middle);
    change_lane(&filled->hinge.applies, lane, is_hinged);
    filled->bundle->has_hinges |= is_hinged;
}

/* A heavier point gives less to the same spring or drag. */
static float share_at_mass(float share, float mass)
{
    return mass == 1 ? share : (float)(1 - pow(1 - share, 1.0 / mass));
}

/* From 0 to 1. Waves would grow along a long chain until its end thrashes, so one that has a bend
 * limit counts as touched all the time, and is damped more. */
static float long_share_of(const bound_chain *chain)
{
    const float share = ((float)chain->bone_count - LONGEST_SHORT_CHAIN) /
                        (SHORTEST_LONG_CHAIN - LONGEST_SHORT_CHAIN);
    return chain->settings->bend_limit.value > 0 ? fminf(fmaxf(share, 0), 1) : 0;
}

/* A wave does not grow from bone to bone if a bone's turn is damped by k / c - c / 2, for a spring
 * k and a drag c. A long chain gets a margin, and its kept shape counts as a spring. */
static float bend_damping_of(const row *filled, uint32_t lane, float length, float long_share)
{
    const float stiffness = FLOAT_LANE(filled->stiffness, lane);
    const float kept = length > 0 ? FLOAT_LANE(filled->forces.hanging_gravity, lane) / length : 0;
    const float spring = stiffness + long_share * (2 * stiffness + 3 * kept);
    const float drag = fmaxf(1 - (1 - FLOAT_LANE(filled->damping, lane)) * (1 - stiffness), 1e-3F);
    return fminf(fmaxf(spring / drag - drag / 2, 0), MOST_BEND_DAMPING);
}

static void fill_projection(const bound_chain *chain, const chain_point *point, row *filled,
                            uint32_t lane)
{
    const bool needs_tension = chain->is_tied || !curve_is_one(&chain->settings->mass.shape);
    const float pinned = chain_pin_weight(chain, FLN_NONE, chain->time);
    const float long_share = long_share_of(chain);
    FLOAT_LANE(filled->solver.slop, lane) = chain_slop(chain);
    FLOAT_LANE(filled->solver.buckling_side, lane) = (filled - filled->bundle->head) % 2 ? 1 : -1;
    FLOAT_LANE(filled->forces.least_touch, lane) =
        needs_tension ? 1 : fminf(4 * fmaxf(long_share, pinned), 1);
    FLOAT_LANE(filled->forces.bend_damping, lane) =
        bend_damping_of(filled, lane, point->length, long_share);
}

static void fill_pins(const layout_builder *work, const bound_chain *chain, uint32_t point,
                      row *filled, uint32_t lane)
{
    const uint32_t first = chain_first_pin(chain, point);
    if (first == chain->pin_count) {
        return;
    }
    const float weight = chain_pin_weight(chain, (int32_t)point, chain->time);
    /* The pull compounds from step to step. The cube makes a straight ramp look like an even one.
     */
    FLOAT_LANE(filled->pin_grip, lane) = weight * weight * weight;
    INT_LANE(filled->pin_controls, lane) =
        (int32_t)(offsetof(chain_controls, pins) + first * sizeof(pin_control));
    change_lane(&filled->is_pinned, lane, weight > 0);
    filled->bundle->has_pins = work->lanes->has_pins = true;
}

/* In the `pose` model a bone is in the row of the point that it ends at. */
static void fill_exaggeration(const layout_builder *work, const bound_chain *chain,
                              const chain_point *point, row *filled, uint32_t lane)
{
    const bool is_own =
        work->group->model == MODEL_VRM || point->parent == FLN_NONE || chain->settings->reversed;
    const float rate = (is_own ? point : &work->set->points[point->parent])->rate;
    FLOAT_LANE(filled->exaggerated.weight, lane) =
        fmaxf(curved_at(&chain->settings->weight, rate), FLT_MIN);
    work->lanes->exaggerates = true;
}

/* `stretch` and `twist` run from rigid at 0 to no spring at 1. */
static float spring_of(float give, float mass)
{
    return share_at_mass((1 - give) * (1 - give), mass);
}

static void fill_softness(const layout_builder *work, const bound_chain *chain,
                          const chain_point *point, row *filled, uint32_t lane)
{
    const chain_settings *settings = chain->settings;
    soft_point *soft = &filled->soft;
    const float mass = FLOAT_LANE(filled->mass, lane);
    const size_t record = work->set->point_count * sizeof(point_motion) +
                          (size_t)(point - work->set->points) * sizeof(point_twist);
    if (point->parent == FLN_NONE && settings->bounce) {
        FLOAT_LANE(soft->bounce_limit, lane) =
            or_default(settings->bounce_limit, DEFAULT_BOUNCE_LIMIT * work->rig->size);
        set_lane(&filled->swings, lane, true);
        work->lanes->has_bounce = true;
    }
    if (point->parent == FLN_NONE || work->set->points[point->parent].child_count > 1) {
        return;
    }
    FLOAT_LANE(soft->stretch, lane) =
        1 - spring_of(curved_at(&settings->stretch, point->rate), mass);
    FLOAT_LANE(soft->squash, lane) = settings->squash;
    filled->bundle->stretches |= chain->stretches;
    if (chain->twists) {
        FLOAT_LANE(soft->twist_stiffness, lane) =
            spring_of(curved_at(&settings->twist, point->rate), mass);
        INT_LANE(soft->twist_records, lane) = INT_LANE(soft->twist_targets, lane) = (int32_t)record;
        set_lane(&soft->twists, lane, true);
        work->lanes->has_twist = true;
    }
}

static void fill_pushes(const layout_builder *work, const bound_chain *chain,
                        const chain_point *point, row *filled, uint32_t lane)
{
    if (!filled->forces.pushes) {
        filled->forces.pushes = ARENA_NEW(work->memory, vvec3, CHAIN_SPACE_COUNT);
    }
    point_forces sums = chain->forces[point - work->set->points - chain->first_point];
    const bone_size size =
        bone_size_of(&work->rig->rest_matrices[work->set->points[point->parent].bone]);
    for (int axis = 0; axis < 3; axis++) {
        sums.in_space[CHAIN_SPACE_BONE][axis] *= size.axes[axis] > 0 ? 1 / size.axes[axis] : 0;
    }
    for (int space = 0; filled->forces.pushes && space < CHAIN_SPACE_COUNT; space++) {
        set_vector(&filled->forces.pushes[space], lane, sums.in_space[space], STEP * STEP);
    }
}

static void fill_pose(const layout_builder *work, const bound_chain *chain,
                      const chain_point *point, row *filled, uint32_t lane)
{
    const chain_settings *settings = chain->settings;
    const float rate = point->rate;
    const float mass = FLOAT_LANE(filled->mass, lane) = curved_at(&settings->mass, rate);
    FLOAT_LANE(filled->damping, lane) = share_at_mass(curved_at(&settings->damping, rate), mass);
    FLOAT_LANE(filled->stiffness, lane) =
        share_at_mass(curved_at(&settings->stiffness, rate), mass);
    FLOAT_LANE(filled->radius, lane) = point->radius;
    FLOAT_LANE(filled->forces.felt_travel, lane) =
        1 - curved_at(&settings->world_damping_location, rate);
    FLOAT_LANE(filled->forces.felt_turn, lane) =
        1 - curved_at(&settings->world_damping_rotation, rate);
    set_vector(&filled->gravity, lane, settings->gravity, STEP * STEP);
    set_vector(&filled->tip, lane, point->offset, 1);
    set_lane(&filled->moves, lane, point->moves);
    set_lane(&filled->scales, lane, point->scales);
    fill_softness(work, chain, point, filled, lane);
    for (uint32_t i = 0; i < settings->sync.count; i++) {
        FLOAT_LANE(filled->forces.sync_gains[i], lane) =
            rate * curved_at(&settings->sync.items[i].amount, rate);
    }
    if (point->parent == FLN_NONE) {
        return;
    }
    /* Lagging behind its helper would pass the lag on to the bones below. */
    if (bone_is_helper(work->rig, work->set->points[point->parent].bone)) {
        FLOAT_LANE(filled->stiffness, lane) = 1;
    }
    fill_shown_gravity(work, settings, point, filled, lane);
    fill_projection(chain, point, filled, lane);
    fill_limits(work, chain, point, filled, lane);
    /* Keys may bring in a limit later, and room for it is made only once. */
    filled->bundle->has_limits |= chain->has_keys;
    if (chain->forces) {
        fill_pushes(work, chain, point, filled, lane);
    }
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
    set_lane(&filled->is_tip, lane, own->is_tip);
    set_lane(&filled->turns, lane, own->turns);
    FLOAT_LANE(filled->forces.wind, lane) = curved_at(&chain->settings->wind, own->rate);
    FLOAT_LANE(filled->forces.rate, lane) = own->rate;
    FLOAT_LANE(filled->shortest, lane) = chain_shortest_bone(chain, work->rig);
    FLOAT_LANE(filled->rest_length, lane) = own->length;
    filled->bundle->freezes |= chain->freezes;
    fill_pins(work, chain, point, filled, lane);
    if (chain->exaggerates) {
        fill_exaggeration(work, chain, own, filled, lane);
    }
    if (work->group->model == MODEL_VRM) {
        fill_vrm(chain->settings, own, filled, lane);
        if (own->turns && own->joint && own->joint->limit.place.given) {
            fill_joint_limit(work->rig, own, filled, lane);
        }
    } else {
        fill_pose(work, chain, own, filled, lane);
    }
    const float *scale = work->rig->rest[own->bone].scale;
    const float inverse_volume = 1 / fabsf(scale[0] * scale[1] * scale[2]);
    FLOAT_LANE(filled->inverse_volume, lane) =
        own->is_tip || !isfinite(inverse_volume) ? 0 : inverse_volume;
    FLOAT_LANE(filled->rest_radius, lane) = FLOAT_LANE(filled->radius, lane);
}

void KERNEL(jiggle_refill)(const fln_rig *rig, const chain_set *set, const group_plan *group,
                           layout *lanes)
{
    const layout_builder work = {.rig = rig, .set = set, .group = group, .lanes = lanes};
    EACH_ROW (points, lanes) {
        if (points->kind == ROW_HEAD && points->bundle->is_branch) {
            points->radius = float_gather(&lanes->rows->rest_radius, points->bundle->forks);
        }
        for (uint32_t bits = vmask_bits(points->is_live); bits; bits &= bits - 1) {
            const uint32_t lane = (uint32_t)__builtin_ctz(bits);
            const uint32_t point = (uint32_t)INT_LANE(points->motions, lane) / sizeof(point_motion);
            if (set->chains[set->points[point].chain].has_changed) {
                KERNEL(jiggle_fill_lane)(&work, point, points, lane);
            }
        }
    }
    /* A virtual tip may have moved. */
    lanes->holds_rest = false;
}
