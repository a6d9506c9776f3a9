/* A chain's tip and thickness, from its skin where there is any. */
#include "setup/plan.h"

#include <math.h>
#include <string.h>

#define SHORTEST_CHAIN 0.012F
#define SHORTEST_TIP 0.003F
#define GUESSED_TIP 0.05F
#define SHORTEST_EAR 0.035F /* a person's ears are smaller, and stay still */
#define SHEET_RADIUS 0.014F
#define THICKEST_SHEET 0.025F
#define USUAL_RADIUS 0.012F
#define THINNEST 0.005F
#define THICKEST 0.05F
#define HAIR_ROOM 1.5F /* its locks spread unevenly round its bones */

static uint32_t skin_count(const setup_plan *plan, int32_t bone)
{
    return plan->skin.starts[bone + 1] - plan->skin.starts[bone];
}

static vec3 *skin_points(const setup_plan *plan, int32_t bone)
{
    return plan->skin.points + plan->skin.starts[bone];
}

static void toward_skin(const setup_plan *plan, int32_t bone, vec3 direction)
{
    glm_vec3_zero(direction);
    for (uint32_t index = 0; index < skin_count(plan, bone); index++) {
        glm_vec3_subadd(skin_points(plan, bone)[index], rest_position(plan, bone), direction);
    }
    glm_vec3_normalize(direction);
}

/* How far along `direction` that share of the bone's skin lies. */
static float skin_reach(const setup_plan *plan, int32_t bone, vec3 direction, float share)
{
    for (uint32_t index = 0; index < skin_count(plan, bone); index++) {
        vec3 offset;
        glm_vec3_sub(skin_points(plan, bone)[index], rest_position(plan, bone), offset);
        plan->skin.values[index] = glm_vec3_dot(offset, direction);
    }
    return percentile(plan->skin.values, skin_count(plan, bone), share);
}

bool is_joint(const fln_asset *asset, int32_t bone)
{
    for (uint32_t index = 0; index < asset->mesh_count; index++) {
        if (asset->meshes[index].joint_count == 0 && asset->meshes[index].bone == bone) {
            return false;
        }
    }
    return true;
}

/* A lone bone is found to swing only if it is a joint at one end of its skin. A rigid mesh has its
 * origin wherever the modeller left it. */
static float lone_tip(const setup_plan *plan, const planned_chain *chain, vec3 direction)
{
    const int32_t bone = chain->root;
    if (skin_count(plan, bone) == 0) {
        return 0;
    }
    toward_skin(plan, bone, direction);
    const float far = skin_reach(plan, bone, direction, 0.95F);
    const bool is_at_an_end = is_joint(plan->survey.asset, bone) &&
                              skin_reach(plan, bone, direction, 0.05F) > -0.5F * far;
    return is_at_an_end || chain->evidence >= FOUND_BY_BODIES ? far : 0;
}

/* For a lone bone that must swing, if its skin shows no way: through its body, or else down. */
static float guessed_tip(const setup_plan *plan, int32_t bone, vec3 direction)
{
    const rigid_body *body = plan->bones[bone].body;
    glm_vec3_zero(direction);
    if (body) {
        glm_vec3_sub((float *)body->position, rest_position(plan, bone), direction);
    }
    const float length = 2 * glm_vec3_norm(direction);
    if (length > SHORTEST_CHAIN * plan->size) {
        glm_vec3_normalize(direction);
        return length;
    }
    glm_vec3_negate_to(GLM_YUP, direction);
    return survey_moves_skin(&plan->survey, bone) ? GUESSED_TIP * plan->size : 0;
}

/* A last bone that moves skin needs a point beyond it, or it would never turn. */
static float last_tip(const setup_plan *plan, int32_t last, vec3 direction)
{
    glm_vec3_sub(rest_position(plan, last), rest_position(plan, plan->rig->parents[last]),
                 direction);
    const float previous = glm_vec3_norm(direction);
    glm_vec3_normalize(direction);
    if (!plan->survey.has_skin) {
        return plan->survey.bones[last].words & WORD(END) ? 0 : 0.7F * previous;
    }
    const float reach = skin_count(plan, last) ? skin_reach(plan, last, direction, 0.95F) : 0;
    return reach > 0.25F * previous ? reach : 0;
}

static float distance_to_line(vec3 point, vec3 from, vec3 to)
{
    vec3 along;
    vec3 offset;
    glm_vec3_sub(to, from, along);
    glm_vec3_normalize(along);
    glm_vec3_sub(point, from, offset);
    glm_vec3_muladds(along, -glm_vec3_dot(offset, along), offset);
    return glm_vec3_norm(offset);
}

/* The distance from the bones, from `first` on, that this share of their skin lies within. */
static float skin_radius(const setup_plan *plan, planned_chain *chain, int32_t first, float share)
{
    uint32_t count = 0;
    for (int32_t bone = first; bone != FLN_NONE; bone = plan->bones[bone].main_child) {
        const int32_t main_child = plan->bones[bone].main_child;
        float *to = main_child == FLN_NONE ? chain->end : rest_position(plan, main_child);
        for (uint32_t index = 0; index < skin_count(plan, bone); index++) {
            plan->skin.values[count++] =
                distance_to_line(skin_points(plan, bone)[index], rest_position(plan, bone), to);
        }
    }
    return count ? percentile(plan->skin.values, count, share) : USUAL_RADIUS * plan->size;
}

static int32_t last_skinned_bone(const setup_plan *plan, int32_t root)
{
    int32_t last = root;
    for (int32_t bone = root; bone != FLN_NONE; bone = plan->bones[bone].main_child) {
        last = skin_count(plan, bone) > 0 ? bone : last;
    }
    return last;
}

/* A sheet's skin spreads sideways, which says nothing of how thick it is. */
static void measure_thickness(const setup_plan *plan, planned_chain *chain)
{
    /* Thin at the root, which lies on the body. */
    static const curve_point tapered[RADIUS_KNOTS] = {{0, 0.3F}, {0.4F, 1}, {1, 0.7F}};
    memcpy(chain->radius_curve, tapered, sizeof tapered);
    const float thickest = fminf(THICKEST * plan->size, 0.25F * chain->length);
    if (traits_of[chain->kind].is_sheet) {
        chain->radius = SHEET_RADIUS * plan->size;
        chain->most_radius = chain->most_end_radius = fminf(THICKEST_SHEET * plan->size, thickest);
    } else {
        chain->radius = fmaxf(THINNEST * plan->size,
                              fminf(skin_radius(plan, chain, chain->root, 0.5F), thickest));
        const bool is_hair = chain->kind == SWING_HAIR || chain->kind == SWING_PONYTAIL;
        const float room = is_hair ? HAIR_ROOM : 1;
        chain->most_radius = room * fminf(skin_radius(plan, chain, chain->root, 0.85F), thickest);
        chain->most_end_radius =
            fminf(chain->most_radius,
                  room * skin_radius(plan, chain, last_skinned_bone(plan, chain->root), 0.85F));
    }
}

bool chain_measure(const setup_plan *plan, planned_chain *chain)
{
    const int32_t last = last_bone(plan, chain->root);
    vec3 direction = {0};
    if (last == chain->root) {
        chain->tip_length = lone_tip(plan, chain, direction);
        if (chain->evidence >= FOUND_BY_BODIES &&
            !(chain->tip_length > SHORTEST_TIP * plan->size)) {
            chain->tip_length = guessed_tip(plan, last, direction);
        }
        along_bone_axes(plan->rig, last, direction, chain->tip_direction);
    } else if (chain->evidence != FOUND_BY_BODIES || plan->bones[last].body) {
        chain->tip_length = last_tip(plan, last, direction);
    }
    glm_vec3_copy(rest_position(plan, last), chain->end);
    glm_vec3_muladds(direction, chain->tip_length, chain->end);
    chain->length = plan->bones[chain->root].reach + chain->tip_length;
    measure_thickness(plan, chain);
    const bool is_human_ear =
        chain->kind == SWING_EAR && plan->human.evidence &&
        glm_vec3_distance(chain->end, rest_position(plan, chain->root)) < SHORTEST_EAR * plan->size;
    return chain->length > SHORTEST_CHAIN * plan->size && !is_human_ear;
}
