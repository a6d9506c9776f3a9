/* Writes a plan as a recipe that a person can read and tune. */
#include "setup/plan.h"

#include "model/added_bones.h"
#include "recipe/defaults.h"
#include "setup/garments.h"

#include <math.h>
#include <string.h>

#define DIRECTION_STEP 0.001
#define SHARE_STEP 0.1
/* Loose, since the clips may stride wider than the garment was modelled for. */
#define LINK_COMPLIANCE 0.005F
#define DRAPING_BEND 45.0F
#define SHORT_CHAIN 0.1F
#define SHORT_SWING 15.0F
#define RIGID_TIP 0.02F
#define LEAST_LEAD 0.05F

static float hundredths(float value)
{
    return roundf(100 * value) / 100;
}

static json_t *radius_of(draft *recipe, const planned_chain *chain)
{
    json_t *radius = json_object();
    draft_set(recipe, radius, "value", draft_length(recipe, chain->radius));
    for (uint32_t index = 0; index < RADIUS_KNOTS; index++) {
        const curve_point *point = &chain->radius_curve[index];
        const float share = hundredths(point->y);
        draft_append(recipe, radius, "curve", json_from_floats((float[]){point->x, share}, 2));
    }
    return radius;
}

float gravity_scale(const setup_plan *plan)
{
    return plan->size < SMALLEST_TRUE_SIZE || plan->size > LARGEST_TRUE_SIZE
               ? plan->size / USUAL_HEIGHT
               : 1;
}

static void write_gravity(const setup_plan *plan, json_t *chain, draft *recipe)
{
    if (gravity_scale(plan) == 1) {
        return;
    }
    json_t *preset = defaults_filled(&chain_group, chain);
    const double usual = json_number_value(json_array_get(json_object_get(preset, "gravity"), 1));
    if (!preset || usual != 0) {
        const vec3 gravity = {0, (float)usual * gravity_scale(plan), 0};
        draft_set(recipe, chain, "gravity",
                  preset ? draft_vector(gravity, 10 * recipe->length_step) : NULL);
    }
    json_decref(preset);
}

/* The presets for hair bend too little to lie over a shoulder. */
static bool drapes_over_body(const setup_plan *plan, const planned_chain *chain)
{
    return strcmp(traits_of[chain->kind].preset, "hair") == 0 &&
           (regions_met(plan, chain) & ~REGION_HEAD);
}

/* A sleeve that runs along its arm has the hand inside it, and stands by its own stiffness. */
static bool is_cuff(const setup_plan *plan, const planned_chain *chain)
{
    vec3 arm;
    vec3 way;
    part_direction(plan, plan->bones[chain->root].part, arm);
    glm_vec3_sub((float *)chain->end, rest_position(plan, chain->root), way);
    return chain->kind == SWING_SLEEVE && glm_vec3_dot(arm, way) > 0.9F * glm_vec3_norm(way);
}

/* The presets let a last bone turn far. That is too far for the only one, for what is short or
 * stands up on a person's head, and for hair that no collider keeps out of the head. */
static bool is_tuft(const setup_plan *plan, const planned_chain *chain)
{
    const planned_bone *root = &plan->bones[chain->root];
    const bool is_hair = strcmp(traits_of[chain->kind].preset, "hair") == 0;
    if (chain->kind == SWING_UPRIGHT || (is_hair && root->joints + (chain->tip_length > 0) <= 2)) {
        return true;
    }
    if (root->region != REGION_HEAD) {
        return false;
    }
    const bool is_short = chain->length < SHORT_CHAIN * plan->size;
    const bool is_unguarded = !(regions_met(plan, chain) & REGION_HEAD);
    return (is_short && plan->human.evidence) ||
           (is_unguarded && strcmp(chain_preset(plan, chain), "hair") == 0);
}

static void write_leads(const setup_plan *plan, const planned_chain *chain, json_t *fields,
                        draft *recipe)
{
    for (int side = 0; side < SIDE_COUNT; side++) {
        const knee_lead *lead = &chain->knee_leads[side];
        if (lead->amount > LEAST_LEAD) {
            json_t *sync = draft_add(recipe, fields, "sync");
            draft_set(recipe, sync, "bone",
                      draft_bone(recipe, plan->human.parts.limbs[side][LIMB_LOWER_LEG]));
            draft_set(recipe, sync, "amount", json_from_float(hundredths(lead->amount)));
            draft_set(recipe, sync, "positive", draft_vector(lead->positive, SHARE_STEP));
            draft_set(recipe, sync, "negative", draft_vector(lead->negative, SHARE_STEP));
        }
    }
}

/* Lists the children of a chain's bones that are not in it. */
static void write_exclusions(const setup_plan *plan, int32_t root, json_t *fields, draft *recipe)
{
    const surveyed_bone *top = &plan->survey.bones[root];
    for (uint32_t order = top->order; order < top->order + top->branch_size; order++) {
        const int32_t bone = plan->survey.depth_first[order];
        if (plan->bones[bone].chain != plan->bones[root].chain ||
            plan->bones[bone].rigid_root != plan->bones[root].rigid_root) {
            draft_append(recipe, fields, "exclude", draft_bone(recipe, bone));
            order += plan->survey.bones[bone].branch_size - 1;
        }
    }
}

/* What differs from the preset. */
static void write_motion(const setup_plan *plan, const planned_chain *chain, json_t *fields,
                         draft *recipe)
{
    if (is_cuff(plan, chain)) {
        draft_set(recipe, fields, "gravity", draft_vector(GLM_VEC3_ZERO, 0));
    } else {
        write_gravity(plan, fields, recipe);
    }
    const float stiffness = chain_varies(plan, chain, VARY_STIFFNESS);
    const float limit = chain_varies(plan, chain, VARY_LIMIT_ANGLE);
    if (stiffness > 0) {
        draft_set(recipe, fields, "stiffness", json_from_float(stiffness));
    }
    if (limit > 0 || is_cuff(plan, chain) || is_tuft(plan, chain)) {
        draft_set(recipe, fields, "limit_angle", json_from_float(limit > 0 ? limit : SHORT_SWING));
    }
    if (drapes_over_body(plan, chain)) {
        draft_set(recipe, fields, "bend_limit", json_from_float(DRAPING_BEND));
    }
}

static void write_chain(const setup_plan *plan, const planned_chain *chain, draft *recipe)
{
    json_t *fields = draft_add(recipe, recipe->root, "chains");
    draft_set(recipe, fields, "root", draft_bone(recipe, chain->root));
    draft_set(recipe, fields, "preset", json_string(chain_preset(plan, chain)));
    if (chain->is_reversed) {
        draft_set(recipe, fields, "reversed", json_true());
    }
    write_motion(plan, chain, fields, recipe);
    if (chain->tip_length > 0) {
        draft_set(recipe, fields, "tip_length", draft_length(recipe, chain->tip_length));
    }
    if (glm_vec3_norm2((float *)chain->tip_direction) > 0) {
        draft_set(recipe, fields, "tip_direction",
                  draft_vector(chain->tip_direction, DIRECTION_STEP));
    }
    draft_set(recipe, fields, "radius", radius_of(recipe, chain));
    write_leads(plan, chain, fields, recipe);
    plan_write_contacts(plan, chain, fields, recipe);
    write_exclusions(plan, chain->root, fields, recipe);
}

/* Any tip will do: it only gives a last bone its keys. */
static void write_rigid_chain(const setup_plan *plan, int32_t root, draft *recipe)
{
    json_t *fields = draft_add(recipe, recipe->root, "chains");
    draft_set(recipe, fields, "root", draft_bone(recipe, root));
    draft_set(recipe, fields, "stiffness", json_integer(1));
    draft_set(recipe, fields, "colliders", json_array());
    draft_set(recipe, fields, "tip_length", draft_length(recipe, RIGID_TIP * plan->size));
    write_exclusions(plan, root, fields, recipe);
}

/* Requested chains stay last, where a user can point at them by number. */
static void write_chains(const setup_plan *plan, draft *recipe)
{
    const uint32_t found_count = plan->chain_count - plan->root_count;
    for (uint32_t index = 0; index < found_count; index++) {
        write_chain(plan, &plan->chains[index], recipe);
    }
    for (int32_t bone = 0; bone < (int32_t)plan->rig->bone_count; bone++) {
        if (plan->bones[bone].rigid_root == bone) {
            write_rigid_chain(plan, bone, recipe);
        }
    }
    for (uint32_t index = found_count; index < plan->chain_count; index++) {
        write_chain(plan, &plan->chains[index], recipe);
    }
}

static void write_link(const setup_plan *plan, const planned_link *link, draft *recipe)
{
    json_t *fields = draft_add(recipe, recipe->root, "links");
    for (uint32_t index = 0; index < link->count; index++) {
        draft_append(recipe, fields, "chains",
                     draft_bone(recipe, plan->chains[link->chains[index]].root));
    }
    draft_set(recipe, fields, "ring", json_boolean(link->ring));
    draft_set(recipe, fields, "compliance", json_from_float(LINK_COMPLIANCE));
    const float subdivisions =
        chain_varies(plan, &plan->chains[link->chains[0]], VARY_SUBDIVISIONS);
    if (link->collides && subdivisions > 0) {
        draft_set(recipe, fields, "subdivisions", json_integer((json_int_t)subdivisions));
    }
    if (!link->collides) {
        draft_set(recipe, fields, "collide", json_false());
    }
}

static void write_collider(const setup_plan *plan, const planned_collider *collider, draft *recipe)
{
    json_t *fields = draft_add(recipe, recipe->root, "colliders");
    draft_set(recipe, fields, "name", json_string(collider->name));
    if (collider->region == REGION_FLOOR) {
        draft_set(recipe, fields, "shape", json_string("plane"));
        return;
    }
    draft_set(recipe, fields, "bone", draft_bone(recipe, collider->bone));
    const fln_collider *shape = &collider->shape;
    vec3 centre;
    mat3 axes = GLM_MAT3_IDENTITY_INIT;
    glm_vec3_sub((float *)shape->position, rest_position(plan, collider->bone), centre);
    along_bone_axes(plan->rig, collider->bone, centre, centre);
    for (int axis = 0; axis < 3; axis++) {
        quat_rotate(shape->rotation, axes[axis], axes[axis]);
        along_bone_axes(plan->rig, collider->bone, axes[axis], axes[axis]);
    }
    if (shape->shape == FLN_SHAPE_BOX) {
        draft_box(recipe, fields, centre, axes, shape->extent);
        return;
    }
    vec3 ends[2];
    for (int end = 0; end < 2; end++) {
        glm_vec3_copy(centre, ends[end]);
        glm_vec3_muladds(axes[1], (end ? 0.5F : -0.5F) * shape->length, ends[end]);
    }
    draft_capsule(recipe, fields, ends[0], ends[1], shape->radius, shape->end_radius);
}

/* Chains that the recipe already had ignore the new collider, so their motion is unchanged. */
static void keep_from_earlier_chains(const planned_collider *collider, size_t count, draft *recipe)
{
    for (size_t index = 0; index < count; index++) {
        json_t *chain = json_array_get(json_object_get(recipe->root, "chains"), index);
        draft_append(recipe, chain, "ignore_colliders", json_string(collider->name));
    }
}

static void write_plan(const setup_plan *plan, draft *recipe)
{
    const size_t earlier_count = json_array_size(json_object_get(recipe->root, "chains"));
    /* Millimetres, for a person. */
    recipe->length_step = pow(10, floor(log10(0.001 * plan->size)));
    write_chains(plan, recipe);
    for (uint32_t index = 0; index < plan->link_count; index++) {
        write_link(plan, &plan->links[index], recipe);
    }
    for (uint32_t index = 0; index < plan->collider_count; index++) {
        const planned_collider *collider = &plan->colliders[index];
        if (collider->origin != COLLIDER_FROM_RECIPE && is_collider_used(plan, index)) {
            write_collider(plan, collider, recipe);
            keep_from_earlier_chains(collider, earlier_count, recipe);
        }
    }
}

static draft draft_of(const setup_plan *plan, const fln_recipe *base)
{
    draft recipe = base ? (draft){json_deep_copy(base->json), plan->rig, plan->memory}
                        : draft_start(plan->rig, plan->memory);
    write_plan(plan, &recipe);
    return recipe;
}

fln_recipe *plan_recipe(const setup_plan *plan, const fln_recipe *base, fln_error *error)
{
    draft recipe = draft_of(plan, base);
    return draft_finish(&recipe, base, error);
}

/* What stands up is hair, unless its name says that it is a ribbon or an ear. */
static const char *garment_of(const setup_plan *plan, const planned_chain *chain)
{
    const char *named =
        chain->kind == SWING_UPRIGHT ? garment_named(plan->rig->names[chain->root]) : NULL;
    return named ? named : garment_of_kind(chain->kind);
}

static bool is_name_taken(const json_t *chains, const char *name)
{
    for (size_t i = 0; i < json_array_size(chains); i++) {
        const char *own = json_string_value(json_object_get(json_array_get(chains, i), "name"));
        if (own && strcmp(own, name) == 0) {
            return true;
        }
    }
    return false;
}

/* Beside a VRM's springs or an earlier recipe, whose "hair" makes the new one "hair_2". */
static const char *name_of_added(const setup_plan *plan, const planned_chain *chain,
                                 const json_t *chains)
{
    const char *garment = garment_of(plan, chain);
    const char *name = garment;
    for (unsigned number = 2; name && is_name_taken(chains, name); number++) {
        name = arena_format(plan->memory, "%s_%u", garment, number);
    }
    return name;
}

fln_recipe *plan_final_recipe(const setup_plan *plan, const fln_recipe *base, fln_error *error)
{
    draft recipe = draft_of(plan, base);
    const json_t *chains = json_object_get(recipe.root, "chains");
    const size_t count = json_array_size(chains);
    const char **names = ARENA_NEW(plan->memory, const char *, count);
    /* In the order of write_chains. Only a draft with no base has chains that were found. */
    for (size_t i = 0; !plan->memory->failed && !base && i + plan->root_count < count; i++) {
        const bool is_found = i + plan->root_count < plan->chain_count;
        names[i] = is_found ? garment_of(plan, &plan->chains[i]) : "rigid";
    }
    for (uint32_t i = 0; !plan->memory->failed && base && i < plan->chain_count; i++) {
        if (bone_is_added(plan->rig, plan->chains[i].root)) {
            names[count - plan->chain_count + i] = name_of_added(plan, &plan->chains[i], chains);
        }
    }
    garments_gather(&recipe, names);
    return draft_finish(&recipe, base, error);
}
