/* Works out what moves the chains in one step: their spaces, the wind and the recipe's keys. */
#include "jiggle/scene/scene.h"

#include "model/transform.h"
#include "model/wind.h"

#include <cglm/affine.h>

#include <string.h>

/* How far a bone and a collider may close in one substep, as a share of their two radii. */
#define SUBSTEP_TRAVEL 0.9F
/* Substeps give bones their final lengths, so a step that scales them by more is not swept. */
#define MOST_SWEPT_GROWTH 0.05F

static void subtract_identity(matrix *change)
{
    for (int axis = 0; axis < 3; axis++) {
        change->columns[axis][axis] -= 1;
    }
}

/* The inverse of the axes alone. Collapsed ones leave nothing to see, so any answer will do. */
static void invert_axes(const matrix *frame, matrix *inverse)
{
    matrix axes = *frame;
    glm_vec4_copy(GLM_VEC4_BLACK, axes.columns[3]);
    glm_mat4_inv(axes.columns, inverse->columns);
    if (!floats_are_finite(inverse->values, COUNT_OF(inverse->values))) {
        glm_mat4_identity(inverse->columns);
    }
}

static inline bool same_floats(const float *a, const float *b, size_t count)
{
    bool same = true;
    for (size_t i = 0; i < count; i++) {
        same &= a[i] == b[i];
    }
    return same;
}

static inline bool same_axes(const fln_transform *a, const fln_transform *b)
{
    return same_floats(a->rotation, b->rotation, 4) && same_floats(a->scale, b->scale, 3);
}

void component_motion_find(const fln_transform *before, const fln_transform *now,
                           component_motion *found)
{
    static const fln_transform identity = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    glm_mat4_identity(found->from_world.columns);
    glm_mat4_zero(found->change.columns);
    found->scale = 1;
    found->is_turned = !same_axes(now, &identity);
    found->has_moved =
        !same_axes(before, now) || !same_floats(before->translation, now->translation, 3);
    matrix frame;
    if (found->is_turned) {
        transform_to_matrix(now, frame.columns);
        invert_axes(&frame, &found->from_world);
        found->scale = glm_vec3_norm(found->from_world.columns[1]);
    }
    if (!same_axes(before, now)) {
        transform_to_matrix(before, frame.columns);
        glm_mat4_mul(found->from_world.columns, frame.columns, found->change.columns);
        subtract_identity(&found->change);
    }
    if (found->has_moved) {
        vec4 back = {0};
        glm_vec3_sub((float *)before->translation, (float *)now->translation, back);
        glm_mat4_mulv(found->from_world.columns, back, found->change.columns[3]);
    }
}

/* Where a point that stands still in the world goes, in the parts that world damping tells apart.
 */
typedef struct drift {
    matrix turn;
    vec4 travel;
    vec4 shift; /* of the origin, and by the recipe's `travel` */
} drift;

static void find_drift(const recipe_settings *recipe, const component_motion *component,
                       const placement *before, const placement *placed, drift *found)
{
    vec4 origin = {0};
    found->shift[3] = 0;
    for (int axis = 0; axis < 3; axis++) {
        origin[axis] = (float)before->origin[axis];
        found->shift[axis] = (float)(before->origin[axis] - placed->origin[axis]) -
                             recipe->simulation.travel[axis] / STEPS_PER_SECOND;
    }
    found->turn = component->change;
    glm_vec4_copy((float *)component->change.columns[3], found->travel);
    glm_mat4_mulv((vec4 *)component->change.columns, origin, found->turn.columns[3]);
}

void frame_change(const matrix *from, const matrix *to, matrix *change)
{
    matrix back;
    invert_axes(from, &back);
    glm_translate(back.columns, (vec3){-from->values[12], -from->values[13], -from->values[14]});
    glm_mat4_mul((vec4 *)to->columns, back.columns, change->columns);
}

static void follow_bone(const matrix *before, const matrix *now, const matrix *still,
                        bool feels_base, space_motion *motion)
{
    frame_change(before, now, &motion->carry);
    subtract_identity(&motion->carry);
    if (!feels_base) {
        return;
    }
    /* What is felt is the rest of the way to standing still, parted at the bone's origin. */
    for (int column = 0; column < 4; column++) {
        glm_vec4_sub((float *)still->columns[column], motion->carry.columns[column],
                     motion->turn.columns[column]);
    }
    matrix_point(motion->turn.values, before->columns[3], motion->travel);
    glm_vec3_sub(motion->turn.columns[3], motion->travel, motion->turn.columns[3]);
}

static float size_in(const group_plan *group, const placement *placed, uint32_t slot)
{
    return slot == 0 ? 1 : bone_even_growth(&group->body[slot].rest_size, &placed->frames[slot]);
}

/* 1 if the bone has no size before or after: a chain starts afresh from nothing. */
static float growth_in_step(const group_plan *group, const placement *before,
                            const placement *placed, uint32_t slot)
{
    const float growth = size_in(group, placed, slot) / size_in(group, before, slot);
    return isnormal(growth) ? growth : 1;
}

/* Extends `carry` by what the step's even change of scale does to a point that is fixed on a bone:
 * it grows about the bone, and the bone moves as the offsets above it grow. False if there is none.
 */
static bool follow_growth(const group_plan *group, uint32_t slot, const placement *before,
                          const placement *placed, matrix *carry)
{
    const float growth = growth_in_step(group, before, placed, slot);
    if (growth == 1) {
        return false;
    }
    vec3 shift;
    glm_vec3_scale((float *)placed->frames[slot].columns[3], 1 / growth - 1, shift);
    for (; slot > 0; slot = group->body[slot].parent_slot) {
        const uint32_t parent = group->body[slot].parent_slot;
        const float parents = growth_in_step(group, before, placed, parent);
        vec3 offset;
        glm_vec3_sub((float *)placed->frames[slot].columns[3],
                     (float *)placed->frames[parent].columns[3], offset);
        glm_vec3_muladds(offset, 1 - 1 / parents, shift);
    }
    glm_vec3_add(carry->columns[3], shift, carry->columns[3]);
    glm_mat4_scale(carry->columns, growth);
    for (int axis = 0; axis < 3; axis++) {
        carry->columns[axis][axis] += growth - 1;
    }
    return true;
}

/* False if some chain is scaled too suddenly for the step to be swept. */
static bool move_spaces(const group_plan *group, const drift *world,
                        const component_motion *component, const placement *before,
                        const placement *placed, forces *result)
{
    matrix still = world->turn;
    glm_vec4_addadd((float *)world->travel, (float *)world->shift, still.columns[3]);
    bool is_gradual = true;
    for (uint32_t i = 0; i < group->space_count; i++) {
        const chain_space *space = &group->spaces[i];
        space_motion *motion = &result->spaces[i];
        const float size = size_in(group, placed, space->anchor_slot);
        const float size_before = size_in(group, before, space->anchor_slot);
        is_gradual &= fabsf(size - size_before) <= MOST_SWEPT_GROWTH * size_before;
        *motion = (space_motion){.size = group->model == MODEL_POSE ? size : 1};
        result->features |= motion->size != 1 ? FEATURE_SCALED : 0;
        if (space->kind == CHAIN_SPACE_BONE) {
            matrix unfelt = still;
            follow_growth(group, space->base_slot, before, placed, &unfelt);
            follow_bone(&before->frames[space->base_slot], &placed->frames[space->base_slot],
                        &unfelt, space->feels_base, motion);
            result->features |= FEATURE_CARRY_TURNS | FEATURE_FELT_MOTION;
            continue;
        }
        if (space->kind == CHAIN_SPACE_WORLD) {
            motion->carry = still;
            result->features |= component->has_moved ? FEATURE_CARRY_TURNS : 0;
        } else {
            glm_vec4_copy((float *)world->shift, motion->carry.columns[3]);
            motion->turn = world->turn;
            memcpy(motion->travel, world->travel, sizeof motion->travel);
            result->features |= component->has_moved ? FEATURE_FELT_MOTION : 0;
        }
        if (size != size_before &&
            follow_growth(group, space->anchor_slot, before, placed, &motion->carry)) {
            result->features |= FEATURE_CARRY_TURNS;
        }
    }
    return is_gradual;
}

static void blow(const wind_settings *wind, const moment *now, const component_motion *component,
                 scene_clock clock, forces *result)
{
    glm_vec3_zero(result->wind);
    result->ripple_delay = 0;
    glm_vec3_zero(result->ripple);
    result->ripple_phase = 0;
    if (!wind_is_still(wind)) {
        result->ripple_delay = wind_at_time(wind, clock.time, clock.period).ripple_delay;
        wind_velocity(wind, clock.time, clock.period, result->wind);
        wind_ripple(wind, clock.time, clock.period, result->ripple, &result->ripple_phase);
    } else if (glm_vec3_eq((float *)now->wind, 0)) {
        return;
    }
    result->features |= FEATURE_WIND;
    glm_vec3_add(result->wind, (float *)now->wind, result->wind);
    float *const velocities[] = {result->wind, result->ripple};
    for (size_t i = 0; i < COUNT_OF(velocities); i++) {
        matrix_vector(component->from_world.values, velocities[i], velocities[i]);
        glm_vec3_divs(velocities[i], STEPS_PER_SECOND, velocities[i]);
    }
}

/* Multiplies each part of the offset, along the character's axes as the anchor has carried them. */
static void filter_sync(const sync_settings *sync, const group_chain *chain, const matrix *anchor,
                        float offset[3])
{
    if (glm_vec3_eq((float *)sync->positive, 1) && glm_vec3_eq((float *)sync->negative, 1)) {
        return;
    }
    matrix change;
    frame_change(anchor, &chain->anchor_rest, &change);
    matrix_vector(change.values, offset, offset);
    for (int axis = 0; axis < 3; axis++) {
        const bool is_positive = (offset[axis] > 0) != (axis == chain->bound->side_axis);
        offset[axis] *= is_positive ? sync->positive[axis] : sync->negative[axis];
    }
    frame_change(&chain->anchor_rest, anchor, &change);
    matrix_vector(change.values, offset, offset);
}

/* The first pin on a point stands for all of them, each by its weight. */
static void control_pins(const group_chain *chain, const placement *placed,
                         chain_controls *controls)
{
    const bound_chain *bound = chain->bound;
    float totals[LIMIT_PINS] = {0};
    for (uint32_t i = 0; i < bound->pin_count; i++) {
        const bound_pin *pin = &bound->pins[i];
        const uint32_t first = chain_first_pin(bound, pin->point);
        const float weight = chain_pin_settings(bound, pin)->weight;
        pin_control own = {0};
        own.animated_share =
            !chain_pin_position(bound, pin, &placed->frames[chain->pin_slots[i]], own.position);
        pin_control *sum = &controls->pins[first];
        totals[first] += weight;
        if (totals[first] == weight) {
            *sum = own;
        } else {
            glm_vec3_lerp(sum->position, own.position, weight / totals[first], sum->position);
            sum->animated_share =
                glm_lerp(sum->animated_share, own.animated_share, weight / totals[first]);
        }
        controls->unpinned = glm_clamp(1 - totals[first], 0, controls->unpinned);
    }
}

static void control_chain(const group_chain *chain, const placement *before,
                          const placement *placed, float time, chain_controls *controls)
{
    const chain_settings *settings = chain->bound->settings;
    const multiplier_settings *keys = &settings->over_time;
    controls->damping = curve_at(&keys->damping, time);
    controls->stiffness = curve_at(&keys->stiffness, time);
    controls->gravity = curve_at(&keys->gravity, time);
    controls->wind = curve_at(&keys->wind, time);
    controls->forces = curve_at(&keys->forces, time);
    /* The loss compounds from step to step. The cube makes a straight ramp look like an even one.
     */
    controls->freeze = settings->freeze * settings->freeze * settings->freeze;
    controls->weight = curve_at(&keys->weight, time);
    controls->unpinned = 1;
    if (chain->bound->freezes) {
        frame_change(&before->frames[chain->anchor_slot], &placed->frames[chain->anchor_slot],
                     &controls->hold);
    }
    control_pins(chain, placed, controls);
    memset(controls->sync, 0, sizeof controls->sync);
    for (uint32_t i = 0; i < settings->sync.count; i++) {
        sync_control *sync = &controls->sync[i];
        const float range = settings->sync.items[i].range;
        glm_vec3_copy((float *)placed->frames[chain->sync_slots[i]].columns[3], sync->position);
        matrix_point(placed->frames[chain->anchor_slot].values, chain->sync_rests[i], sync->offset);
        glm_vec3_sub(sync->position, sync->offset, sync->offset);
        filter_sync(&settings->sync.items[i], chain, &placed->frames[chain->anchor_slot],
                    sync->offset);
        sync->inverse_range = range > 0 ? 1 / range : 0;
    }
}

static float farthest_move(const placed_collider *from, const placed_collider *to)
{
    const float moved = glm_vec3_distance((float *)from->centre, (float *)to->centre);
    const float tilted = glm_vec3_distance((float *)from->up, (float *)to->up);
    if (to->kind != COLLIDER_BOX) {
        return moved + tilted * to->half_height;
    }
    const float spun = glm_vec3_distance((float *)from->side, (float *)to->side);
    return moved + (tilted + spun) * (to->half_height + to->half_width + to->half_depth);
}

static void plan_sweeps(const group_plan *group, float farthest_sweep, placement *before,
                        const placement *placed, forces *result)
{
    const placed_collider *now = placed_colliders(group, placed);
    placed_collider *last = placed_colliders(group, before);
    const uint32_t known = !before->can_sweep ? 0
                           : before->collider_count == placed->collider_count
                               ? placed->collider_count
                               : group->collider_count;
    float fastest = 0;
    for (uint32_t i = 0; i < placed->collider_count; i++) {
        float move =
            i < known && last[i].kind == now[i].kind ? farthest_move(&last[i], &now[i]) : NAN;
        if (!(move <= farthest_sweep)) {
            last[i] = now[i];
            move = 0;
        }
        result->features |= now[i].friction > 0 ? FEATURE_FRICTION : 0;
        result->fastest_collider[0] = glm_max(result->fastest_collider[0], move);
        /* Nothing can pass through a plane or out of a hollow. */
        if (now[i].kind == COLLIDER_ROUND || now[i].kind == COLLIDER_BOX) {
            const float thickness =
                now[i].kind == COLLIDER_ROUND
                    ? now[i].radius + glm_min(now[i].taper, 0)
                    : glm_min(now[i].half_height, glm_min(now[i].half_width, now[i].half_depth));
            const float per_metre =
                1 / glm_max(SUBSTEP_TRAVEL * (thickness + group->thinnest), 1e-20F);
            result->substeps = glm_max(result->substeps, move * per_metre);
            result->substeps_per_metre = glm_max(result->substeps_per_metre, per_metre);
            fastest = glm_max(fastest, move);
        }
    }
    result->safe_move = 1 / result->substeps_per_metre - fastest;
}

static void turn_gravity(const group_plan *group, const component_motion *component, forces *result)
{
    /* VRM's gravity is weighed against its stiffness, so the two have to scale alike. */
    const float factor = group->model == MODEL_VRM ? 1 / component->scale : 1;
    for (int axis = 0; axis < 3; axis++) {
        glm_vec4_scale((float *)component->from_world.columns[axis], factor,
                       result->from_world[axis]);
    }
    result->from_world[0][3] = component->scale;
    result->features |= component->is_turned ? FEATURE_TURNED : 0;
}

void scene_forces(const group_plan *group, const recipe_settings *recipe, const moment *now,
                  const component_motion *component, scene_clock clock, float farthest_sweep,
                  placement *before, const placement *placed, forces *result)
{
    result->features = 0;
    result->substeps = 0;
    result->fastest_collider[0] = 0;
    result->substeps_per_metre = 0;
    turn_gravity(group, component, result);
    blow(&recipe->wind, now, component, clock, result);
    drift world;
    find_drift(recipe, component, before ? before : placed, placed, &world);
    const bool is_swept =
        move_spaces(group, &world, component, before ? before : placed, placed, result);
    if (before && group->model == MODEL_POSE) {
        before->can_sweep &= is_swept;
        plan_sweeps(group, farthest_sweep, before, placed, result);
        result->safe_move = is_swept ? result->safe_move : INFINITY;
    }
    chain_controls *controls = (chain_controls *)(result->spaces + group->space_count);
    for (uint32_t i = 0; group->has_controls && i < group->chain_count; i++) {
        control_chain(&group->chains[i], before ? before : placed, placed, (float)clock.time,
                      &controls[i]);
    }
}
