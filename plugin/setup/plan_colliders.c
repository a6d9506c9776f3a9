/* Fits a capsule to each main part of the body: to its skin, or else to a person's proportions. */
#include "setup/plan.h"

#include "setup/capsule_fit.h"

#include <math.h>

#define LEAST_SKIN_SHARE 0.005F /* of a creature's part */
#define FLOOR_TOLERANCE 0.04F

enum { MOST_PARTS = 31 };

typedef struct body_part {
    const char *name;
    int32_t bone;
    vec3 axis;          /* to the next joint, or to the top of a head */
    float usual_radius; /* for when it has no skin; 0: it then gets no collider */
    bool is_lump;       /* a head, a hand, a foot or a piece of trunk */
    region region;
} body_part;

/* Hats, backpacks and whatever swings are not the body. */
static bool is_skin_of(const setup_plan *plan, int32_t bone, int32_t part)
{
    if (!plan->human.evidence && plan->bones[part].region != REGION_HEAD) {
        return bone == part;
    }
    const planned_bone *facts = &plan->bones[bone];
    const bool is_in_part = collider_region(plan, part) == REGION_HAND
                                ? survey_in_branch(&plan->survey, part, facts->part)
                                : facts->part == part;
    const bool is_fitted_sleeve = facts->rigid_root != FLN_NONE && facts->region == REGION_ARM;
    return is_in_part && facts->chain == FLN_NONE &&
           (facts->is_body || is_fitted_sleeve ||
            !(facts->swing || (plan->survey.bones[bone].words & WORD(RIGID))));
}

static void gather_skin(const setup_plan *plan, int32_t part, part_skin *skin)
{
    skin->count = 0;
    for (int32_t bone = 0; bone < (int32_t)plan->rig->bone_count; bone++) {
        const uint32_t end = is_skin_of(plan, bone, part) ? plan->skin.starts[bone + 1] : 0;
        for (uint32_t index = plan->skin.starts[bone]; index < end; index++) {
            glm_vec3_sub(plan->skin.points[index], rest_position(plan, part),
                         skin->points[skin->count++]);
        }
    }
}

static void guess_shape(body_part *part, capsule *fitted)
{
    vec3 centre;
    glm_vec3_scale(part->axis, 0.5F, centre);
    capsule_set_ends(fitted, centre, part->axis, part->region == REGION_HEAD ? 0 : 0.5F);
    fitted->radii[0] = part->usual_radius;
    fitted->radii[1] = part->usual_radius * (part->is_lump ? 1 : 0.75F);
}

static fln_collider shape_of(capsule *fitted, vec3 joint)
{
    fln_collider shape = capsule_between(fitted->ends, fitted->radii);
    glm_vec3_add(shape.position, joint, shape.position);
    return shape;
}

static void add_part(setup_plan *plan, body_part *part, part_skin *skin)
{
    collider_list *list = &plan->fitted_colliders;
    if (list->count == MOST_PARTS || glm_vec3_norm(part->axis) < 1e-3F * plan->size ||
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
    } else if (!part->is_lump) {
        capsule_fit_limb(skin, part->axis, &fitted);
    } else {
        capsule_fit_lump(skin, part->axis, part->region == REGION_HEAD, &fitted);
    }
    if (fminf(fitted.radii[0], fitted.radii[1]) > 0.005F * plan->size) {
        list->items[list->count++] =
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
        body_part part = {
            names[index], parts->trunk[index], {0, 2 * head_radius, 0}, head_radius, true};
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
        float girth; /* as a share of its length; 0 for the lump at a limb's end */
    } limbs[] = {
        {LIMB_UPPER_LEG, {"thigh_L", "thigh_R"}, 0.19F},
        {LIMB_LOWER_LEG, {"shin_L", "shin_R"}, 0.14F},
        {LIMB_FOOT, {"foot_L", "foot_R"}},
        {LIMB_UPPER_ARM, {"upper_arm_L", "upper_arm_R"}, 0.17F},
        {LIMB_LOWER_ARM, {"forearm_L", "forearm_R"}, 0.14F},
        {LIMB_HAND, {"hand_L", "hand_R"}},
    };
    for (size_t index = 0; index < COUNT_OF(limbs); index++) {
        for (int side = 0; side < SIDE_COUNT; side++) {
            const int32_t *joints = &plan->human.parts.limbs[side][limbs[index].part];
            body_part part = {limbs[index].names[side], joints[0],
                              .is_lump = limbs[index].girth == 0};
            /* A lump lies along the limb that leads to it. */
            joints -= part.is_lump;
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
            body_part part = {rig_unique_name(plan->rig, bone, plan->memory),
                              bone,
                              {0, 0, plan->size},
                              .is_lump = true};
            add_part(plan, &part, skin);
        }
    }
}

static void fit_colliders(setup_plan *plan)
{
    part_skin skin = {.points = ARENA_NEW(plan->memory, vec3, plan->skin.count),
                      .values = plan->skin.values};
    plan->fitted_colliders.items = ARENA_NEW(plan->memory, planned_collider, MOST_PARTS + 1);
    if (plan->memory->failed) {
        return;
    }
    if (plan->human.evidence) {
        add_trunk(plan, &skin);
        add_limbs(plan, &skin);
    } else {
        add_creature(plan, &skin);
    }
}

static void add_floor(const setup_plan *plan, collider_list *list)
{
    const bool has_body = plan->human.evidence || list->count > 0;
    if (list->items && has_body && fabsf(plan->lowest) < FLOOR_TOLERANCE * plan->size) {
        list->items[list->count++] =
            (planned_collider){.name = "floor",
                               .bone = FLN_NONE,
                               .region = REGION_FLOOR,
                               .origin = COLLIDER_FROM_SKELETON,
                               .shape = {.shape = FLN_SHAPE_PLANE, .rotation = {0, 0, 0, 1}}};
    }
}

void plan_colliders(setup_plan *plan)
{
    if (plan->physics) {
        bodies_plan_colliders(plan);
        add_floor(plan, &plan->given_colliders);
    }
    fit_colliders(plan);
    add_floor(plan, &plan->fitted_colliders);
}

bool plan_recipe_colliders(setup_plan *plan, const fln_recipe *recipe, fln_error *error)
{
    collider_set given;
    if (!colliders_bind(plan->rig, recipe, plan->memory, &given, error)) {
        return false;
    }
    collider_list *list = &plan->given_colliders;
    list->items = ARENA_NEW(plan->memory, planned_collider, given.count);
    if (!list->items) {
        return fail_memory(error);
    }
    for (const bound_collider *item = given.items; item < given.items + given.count; item++) {
        planned_collider *collider = &list->items[list->count++];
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
