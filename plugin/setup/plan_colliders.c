/* Fits a capsule to each main part of the body: to its skin, or else to a person's proportions. */
#include "setup/plan.h"

#include <math.h>

#define LEAST_SKIN_SHARE 0.005F /* of a creature's part */
#define FLOOR_TOLERANCE 0.04F

enum { LIMBS = REGION_LEG | REGION_ARM | REGION_FOREARM };
enum { FEWEST_POINTS = 8, MOST_PARTS = 31 };

typedef struct body_part {
    const char *name;
    int32_t bone;
    vec3 axis;          /* to the next joint, or to the top of a head */
    float usual_radius; /* for when it has no skin; 0: it then gets no collider */
    region region;
} body_part;

/* Relative to its part's joint. */
typedef struct capsule {
    vec3 ends[2];
    float radii[2];
} capsule;

/* A part's skin, relative to its joint. */
typedef struct part_skin {
    uint32_t count;
    vec3 *points;
    float *values;
} part_skin;

/* Hats, backpacks and whatever swings are not the body. */
static bool is_skin_of(const setup_plan *plan, int32_t bone, int32_t part)
{
    if (!plan->human.evidence && plan->bones[part].region != REGION_HEAD) {
        return bone == part;
    }
    return plan->bones[bone].part == part && plan->bones[bone].chain == FLN_NONE &&
           (plan->bones[bone].is_body ||
            !(plan->bones[bone].swing || (plan->survey.bones[bone].words & WORD(RIGID))));
}

static void gather_skin(const setup_plan *plan, int32_t part, part_skin *skin)
{
    skin->count = 0;
    for (int32_t bone = 0; bone < (int32_t)plan->rig->bone_count; bone++) {
        for (uint32_t index = plan->skin.starts[bone];
             index < plan->skin.starts[bone + 1] && is_skin_of(plan, bone, part); index++) {
            glm_vec3_sub(plan->skin.points[index], rest_position(plan, part),
                         skin->points[skin->count++]);
        }
    }
}

/* Half the skin's extent along `direction`, stray points aside. Moves `centre` to its middle. */
static float measure_span(part_skin *skin, vec3 direction, vec3 centre)
{
    for (uint32_t index = 0; index < skin->count; index++) {
        skin->values[index] = glm_vec3_dot(skin->points[index], direction);
    }
    const float low = percentile(skin->values, skin->count, 0.02F);
    const float high = percentile(skin->values, skin->count, 0.98F);
    glm_vec3_muladds(direction, (low + high) / 2, centre);
    return (high - low) / 2;
}

/* Two directions across `along`: the first is as near to the character's X as it can be. */
static void find_cross_axes(vec3 along, vec3 across[2])
{
    glm_vec3_crossn(fabsf(along[0]) < 0.8F ? GLM_XUP : GLM_YUP, along, across[1]);
    glm_vec3_crossn(along, across[1], across[0]);
}

/* The usual distance from the axis of the skin on one half of a limb. */
static float measure_girth(part_skin *skin, vec3 along, vec3 centre, float side)
{
    uint32_t count = 0;
    for (uint32_t index = 0; index < skin->count; index++) {
        vec3 offset;
        glm_vec3_sub(skin->points[index], centre, offset);
        const float height = glm_vec3_dot(offset, along);
        if (height * side >= 0) {
            glm_vec3_muladds(along, -height, offset);
            skin->values[count++] = glm_vec3_norm(offset);
        }
    }
    return count >= FEWEST_POINTS / 2 ? percentile(skin->values, count, 0.6F) : 0;
}

static void set_ends(capsule *fitted, vec3 centre, vec3 direction, float half_length)
{
    for (int end = 0; end < 2; end++) {
        glm_vec3_copy(centre, fitted->ends[end]);
        glm_vec3_muladds(direction, end ? half_length : -half_length, fitted->ends[end]);
    }
}

/* A limb's capsule runs from joint to joint, and tapers as its skin does. */
static void fit_limb(part_skin *skin, body_part *part, capsule *fitted)
{
    vec3 along;
    vec3 across[2];
    vec3 centre;
    glm_vec3_normalize_to(part->axis, along);
    find_cross_axes(along, across);
    glm_vec3_scale(part->axis, 0.5F, centre);
    const float girth =
        (measure_span(skin, across[0], centre) + measure_span(skin, across[1], centre)) / 2;
    for (int end = 0; end < 2; end++) {
        const float radius = measure_girth(skin, along, centre, end ? 1.0F : -1.0F);
        fitted->radii[end] = radius > 0 ? glm_clamp(radius, 0.6F * girth, 1.2F * girth) : girth;
    }
    set_ends(fitted, centre, along, glm_vec3_norm(part->axis) / 2);
}

/* A head or a piece of trunk gets the capsule that fills the box around its skin. */
static void fit_lump(part_skin *skin, body_part *part, capsule *fitted)
{
    vec3 axes[3];
    vec3 half;
    vec3 centre = {0};
    glm_vec3_normalize_to(part->axis, axes[2]);
    find_cross_axes(axes[2], axes);
    for (int axis = 0; axis < 3; axis++) {
        half[axis] = measure_span(skin, axes[axis], centre);
    }
    /* A slice of trunk is thin only because its neighbours have the rest of the skin. */
    if (part->region != REGION_HEAD) {
        half[2] = fmaxf(half[2], fminf(half[0], half[1]));
    }
    int longest = half[0] > half[1] ? 0 : 1;
    longest = half[2] > half[longest] ? 2 : longest;
    const float radius = (half[0] + half[1] + half[2] - half[longest]) / 2;
    const float spare = half[longest] - radius;
    fitted->radii[0] = fitted->radii[1] = radius;
    set_ends(fitted, centre, axes[longest], spare > 0.15F * radius ? spare : 0);
}

static void guess_shape(body_part *part, capsule *fitted)
{
    vec3 centre;
    glm_vec3_scale(part->axis, 0.5F, centre);
    const bool is_limb = part->region & LIMBS;
    set_ends(fitted, centre, part->axis, part->region == REGION_HEAD ? 0 : 0.5F);
    fitted->radii[0] = part->usual_radius;
    fitted->radii[1] = part->usual_radius * (is_limb ? 0.75F : 1);
}

static fln_collider shape_of(capsule *fitted, vec3 joint)
{
    fln_collider shape = {.shape = FLN_SHAPE_CAPSULE,
                          .rotation = {0, 0, 0, 1},
                          .radius = fitted->radii[0],
                          .end_radius = fitted->radii[1]};
    vec3 axis;
    glm_vec3_center(fitted->ends[0], fitted->ends[1], shape.position);
    glm_vec3_add(shape.position, joint, shape.position);
    glm_vec3_sub(fitted->ends[1], fitted->ends[0], axis);
    shape.length = glm_vec3_norm(axis);
    if (shape.length > 0) {
        quat_between(GLM_YUP, axis, shape.rotation);
    }
    return shape;
}

static void add_part(setup_plan *plan, body_part *part, part_skin *skin)
{
    if (plan->collider_count == MOST_PARTS || glm_vec3_norm(part->axis) < 1e-3F * plan->size ||
        plan->bones[part->bone].chain != FLN_NONE) {
        return;
    }
    gather_skin(plan, part->bone, skin);
    const region where = collider_region(plan, part->bone);
    part->region = where == REGION_NONE ? REGION_TRUNK : where;
    const bool has_skin = skin->count >= FEWEST_POINTS;
    capsule fitted;
    if (!has_skin) {
        guess_shape(part, &fitted);
    } else if (part->region & LIMBS) {
        fit_limb(skin, part, &fitted);
    } else {
        fit_lump(skin, part, &fitted);
    }
    if (fminf(fitted.radii[0], fitted.radii[1]) > 0.005F * plan->size) {
        plan->colliders[plan->collider_count++] =
            (planned_collider){.name = part->name,
                               .bone = part->bone,
                               .region = part->region,
                               .origin = has_skin ? COLLIDER_FROM_SKIN : COLLIDER_FROM_SKELETON,
                               .shape = shape_of(&fitted, rest_position(plan, part->bone))};
    }
}

static void add_trunk(setup_plan *plan, part_skin *skin)
{
    static const char *const names[] = {"hips", "spine", "chest", "upper_chest", NULL, "head"};
    const humanoid *parts = &plan->human.parts;
    const float shoulders = survey_distance(&plan->survey, parts->limbs[0][LIMB_UPPER_ARM],
                                            parts->limbs[1][LIMB_UPPER_ARM]);
    const float head_radius = 0.055F * plan->size;
    for (int index = 0; index < TRUNK_PART_COUNT; index++) {
        body_part part = {names[index], parts->trunk[index], {0, 2 * head_radius, 0}, head_radius};
        int next = index + 1;
        while (next < TRUNK_PART_COUNT && parts->trunk[next] == FLN_NONE) {
            next++;
        }
        if (!part.name || part.bone == FLN_NONE) {
            continue;
        }
        if (next < TRUNK_PART_COUNT) {
            /* Upright, since a spine bone leans and the flesh around it does not. */
            part.usual_radius = fminf(0.35F * shoulders, 0.06F * plan->size);
            part.axis[1] = fmaxf(survey_distance(&plan->survey, part.bone, parts->trunk[next]) -
                                     part.usual_radius,
                                 0.002F * plan->size);
        }
        add_part(plan, &part, skin);
    }
}

static void add_limbs(setup_plan *plan, part_skin *skin)
{
    static const struct {
        limb_part part;
        const char *names[SIDE_COUNT];
        float girth; /* as a share of its length */
    } limbs[] = {
        {LIMB_UPPER_LEG, {"thigh_L", "thigh_R"}, 0.19F},
        {LIMB_LOWER_LEG, {"shin_L", "shin_R"}, 0.14F},
        {LIMB_UPPER_ARM, {"upper_arm_L", "upper_arm_R"}, 0.17F},
        {LIMB_LOWER_ARM, {"forearm_L", "forearm_R"}, 0.14F},
    };
    for (size_t index = 0; index < COUNT_OF(limbs); index++) {
        for (int side = 0; side < SIDE_COUNT; side++) {
            const int32_t *joints = &plan->human.parts.limbs[side][limbs[index].part];
            body_part part = {limbs[index].names[side], joints[0]};
            if (joints[1] != FLN_NONE) {
                glm_vec3_sub(rest_position(plan, joints[1]), rest_position(plan, joints[0]),
                             part.axis);
                part.usual_radius = limbs[index].girth * glm_vec3_norm(part.axis);
                add_part(plan, &part, skin);
            }
        }
    }
}

/* A creature's trunk and head. Its legs are animated around its tail already. */
static void add_creature(setup_plan *plan, part_skin *skin)
{
    for (int32_t bone = 0; bone < (int32_t)plan->rig->bone_count; bone++) {
        const planned_bone *facts = &plan->bones[bone];
        if (plan->survey.bones[bone].skin < LEAST_SKIN_SHARE || facts->chain != FLN_NONE ||
            (facts->region & (REGION_LEG | REGION_ARM))) {
            continue;
        }
        const bool carries_chain =
            facts->main_child != FLN_NONE && plan->bones[facts->main_child].chain != FLN_NONE;
        if (facts->part == bone ||
            (facts->region != REGION_HEAD && (facts->forks || carries_chain))) {
            body_part part = {
                rig_unique_name(plan->rig, bone, plan->memory), bone, {0, 0, plan->size}};
            add_part(plan, &part, skin);
        }
    }
}

static void fit_colliders(setup_plan *plan)
{
    part_skin skin = {.points = ARENA_NEW(plan->memory, vec3, plan->skin.count),
                      .values = plan->skin.values};
    if (!skin.points || !reserve_colliders(plan, MOST_PARTS + 1)) {
        return;
    }
    if (plan->human.evidence) {
        add_trunk(plan, &skin);
        add_limbs(plan, &skin);
    } else {
        add_creature(plan, &skin);
    }
}

void plan_colliders(setup_plan *plan)
{
    if (!plan->physics || !bodies_plan_colliders(plan)) {
        fit_colliders(plan);
    }
    const bool has_body = plan->human.evidence || plan->collider_count > 0;
    if (!plan->memory->failed && has_body && fabsf(plan->lowest) < FLOOR_TOLERANCE * plan->size) {
        plan->colliders[plan->collider_count++] =
            (planned_collider){.name = "floor",
                               .bone = FLN_NONE,
                               .region = REGION_FLOOR,
                               .origin = COLLIDER_FROM_SKELETON,
                               .shape = {.shape = FLN_SHAPE_PLANE, .rotation = {0, 0, 0, 1}}};
    }
}

bool plan_recipe_colliders(setup_plan *plan, const fln_recipe *recipe, fln_error *error)
{
    collider_set given;
    if (!colliders_bind(plan->rig, recipe, plan->memory, &given, error)) {
        return false;
    }
    if (!reserve_colliders(plan, given.count)) {
        return fail_memory(error);
    }
    for (const bound_collider *item = given.items; item < given.items + given.count; item++) {
        planned_collider *collider = &plan->colliders[plan->collider_count++];
        const bool has_bone = item->bone != FLN_NONE;
        *collider =
            (planned_collider){.name = item->name,
                               .bone = item->bone,
                               .region = has_bone ? collider_region(plan, item->bone) : REGION_NONE,
                               .origin = COLLIDER_FROM_RECIPE};
        collider_place(item, has_bone ? &plan->rig->rest_matrices[item->bone] : NULL,
                       &collider->shape);
    }
    return true;
}
