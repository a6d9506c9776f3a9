/* Chains are modelled close to the body, so a true fit would often hold them inside. The collider
 * gives way until a thin chain is clear, and the chain is then as thick as there is room for. */
#include "bake/setup/plan.h"

#include "bake/quality/depth.h"

#include <math.h>
#include <string.h>

#define MARGIN 0.002F           /* covers the rounding of what is written */
#define THINNEST 0.6F           /* of the radius that a chain's skin asks for */
#define MOST_SHARED_INSET 0.25F /* of a radius; chains that need more get a smaller twin */
#define MOST_INSET 0.65F        /* those that need more still do not meet it */
#define NEAR_ROOT 0.08F
#define NEAR_LEG 0.1F
#define NEAR_FLOOR 0.3F

enum { FLOOR_SAMPLES = 24 };

/* A bone or a link, at rest. */
typedef struct resting_line {
    vec3 ends[2];
    float shares[2]; /* of the chain's radius */
    uint32_t chains[2];
    float thinnest; /* the least radius that its chains will take */
} resting_line;

typedef struct resting_lines {
    uint32_t count;
    resting_line *items;
} resting_lines;

static void add_line(const setup_plan *plan, const chain_set *bound, const uint32_t points[2],
                     resting_lines *lines)
{
    resting_line *line = &lines->items[lines->count++];
    for (int end = 0; end < 2; end++) {
        const chain_point *point = &bound->points[points[end]];
        matrix_point(plan->rig->rest_matrices[point->bone].values, point->offset, line->ends[end]);
        line->shares[end] = curve_at(&radius_curve, point->rate);
        line->chains[end] = point->chain;
        line->thinnest = fmaxf(line->thinnest, THINNEST * plan->chains[point->chain].radius);
    }
}

static resting_lines list_lines(const setup_plan *plan, const chain_set *bound)
{
    resting_lines lines = {
        .items = ARENA_NEW(plan->memory, resting_line, bound->point_count + bound->link_count)};
    for (uint32_t index = 0; lines.items && index < bound->point_count; index++) {
        if (bound->points[index].parent != FLN_NONE) {
            add_line(plan, bound, (uint32_t[]){(uint32_t)bound->points[index].parent, index},
                     &lines);
        }
    }
    for (uint32_t index = 0; lines.items && index < bound->link_count; index++) {
        if (bound->links[index].settings->collide) {
            add_line(plan, bound, bound->links[index].points, &lines);
        }
    }
    return lines;
}

/* As the quality report will measure it, with a margin. 0 if the line is clear. */
static float line_depth(const setup_plan *plan, const resting_line *line, const fln_collider *shape,
                        float radius)
{
    _Alignas(MEMORY_ALIGNMENT) line_block block = {0};
    for (int end = 0; end < 2; end++) {
        ball_lanes *ball = &block.ends[end].ball;
        for (int axis = 0; axis < 3; axis++) {
            ball->centre[axis][0] = line->ends[end][axis];
        }
        ball->radius[0] = radius * line->shares[end] + MARGIN * plan->size;
    }
    sound_depths_scalar(&block, 1, shape, 0, 0.05F * MARGIN * plan->size);
    return block.depth[0];
}

static bool line_meets(const setup_plan *plan, const resting_line *line, uint32_t collider)
{
    return plan->chains[line->chains[0]].meets[collider] &&
           plan->chains[line->chains[1]].meets[collider];
}

static bool is_shoulder(const setup_plan *plan, int32_t part)
{
    return part == plan->human.parts.limbs[SIDE_LEFT][LIMB_SHOULDER] ||
           part == plan->human.parts.limbs[SIDE_RIGHT][LIMB_SHOULDER];
}

/* What hangs on an arm meets that arm alone: it would be caught between the arm and the body. */
static bool is_of_other_limb(const setup_plan *plan, const planned_chain *chain,
                             const planned_collider *collider)
{
    const planned_bone *root = &plan->bones[chain->root];
    return root->region == REGION_ARM && !is_shoulder(plan, root->part) &&
           (collider->bone == FLN_NONE || plan->bones[collider->bone].part != root->part);
}

static resting_line root_of(const setup_plan *plan, const planned_chain *chain)
{
    resting_line root = {.shares = {1, 1}};
    glm_vec3_copy(chain->is_reversed ? (float *)chain->end : rest_position(plan, chain->root),
                  root.ends[0]);
    glm_vec3_copy(root.ends[0], root.ends[1]);
    return root;
}

bool is_in_reach(const setup_plan *plan, const planned_chain *chain,
                 const planned_collider *collider)
{
    const resting_line root = root_of(plan, chain);
    const float travel = collider->region == REGION_FLOOR ? NEAR_FLOOR
                         : collider->region == REGION_LEG ? NEAR_LEG
                                                          : 0;
    const float reach = chain->length + chain->radius + travel * plan->size;
    return line_depth(plan, &root, &collider->shape, reach) > 0;
}

static bool may_touch(const setup_plan *plan, const planned_chain *chain,
                      const planned_collider *collider)
{
    if (collider->region == REGION_NONE) {
        return true;
    }
    if (!(traits_of[chain->kind].meets & collider->region) ||
        is_of_other_limb(plan, chain, collider)) {
        return false;
    }
    /* VRoid hangs a skirt on the thighs, which carry its roots into the hips. */
    if (plan->bones[chain->root].region == REGION_LEG && collider->region == REGION_HIPS) {
        return false;
    }
    /* As the back arches, its next piece would roll over the tail's root and pinch it. */
    const resting_line root = root_of(plan, chain);
    if (chain->kind == SWING_TAIL && collider->region == REGION_TRUNK && plan->human.evidence &&
        line_depth(plan, &root, &collider->shape, NEAR_ROOT * plan->size) > 0) {
        return false;
    }
    return is_in_reach(plan, chain, collider);
}

/* A floor that a clip falls or dives through would stretch the chain up to it. */
static void free_sinking_chains(setup_plan *plan, uint32_t floor)
{
    const fln_asset *asset = plan->survey.asset;
    fln_transform *pose = ARENA_NEW(plan->memory, fln_transform, plan->rig->bone_count);
    matrix *placed = ARENA_NEW(plan->memory, matrix, plan->rig->bone_count);
    for (uint32_t at = 0; pose && placed && at < asset->clip_count * FLOOR_SAMPLES; at++) {
        const fln_clip *clip = asset->clips[at / FLOOR_SAMPLES];
        clip_sample(clip, clip->duration * (at % FLOOR_SAMPLES) / (FLOOR_SAMPLES - 1), pose);
        rig_matrices(plan->rig, pose, placed);
        for (uint32_t index = 0; index < plan->chain_count; index++) {
            planned_chain *chain = &plan->chains[index];
            if (placed[chain->root].columns[3][1] < chain->radius) {
                chain->meets[floor] = false;
            }
        }
    }
}

/* How far the collider must shrink for each chain that meets it. */
static void measure_insets(const setup_plan *plan, const resting_lines *lines, uint32_t collider,
                           float *insets)
{
    const fln_collider shape = plan->colliders[collider].shape;
    for (uint32_t chain = 0; chain < plan->chain_count; chain++) {
        insets[chain] = 0;
    }
    for (const resting_line *line = lines->items; line < lines->items + lines->count; line++) {
        const float depth =
            line_meets(plan, line, collider) ? line_depth(plan, line, &shape, line->thinnest) : 0;
        for (int end = 0; end < 2; end++) {
            insets[line->chains[end]] = fmaxf(insets[line->chains[end]], depth);
        }
    }
}

/* Linked chains go together, or the links between them would meet neither size. */
static void share_insets(const setup_plan *plan, float *insets)
{
    for (const planned_link *link = plan->links; link < plan->links + plan->link_count; link++) {
        float most = 0;
        for (uint32_t index = 0; index < link->count; index++) {
            most = fmaxf(most, insets[link->chains[index]]);
        }
        for (uint32_t index = 0; index < link->count; index++) {
            insets[link->chains[index]] = most;
        }
    }
}

static float least_radius(const fln_collider *shape)
{
    return shape->shape == FLN_SHAPE_BOX ? glm_vec3_min((float *)shape->extent) / 2
                                         : fminf(shape->radius, shape->end_radius);
}

static void shrink(fln_collider *shape, float inset)
{
    shape->radius -= inset;
    shape->end_radius -= inset;
    glm_vec3_subs(shape->extent, 2 * inset, shape->extent);
}

static void make_room(setup_plan *plan, uint32_t index, const float *insets)
{
    planned_collider *collider = &plan->colliders[index];
    const float radius = least_radius(&collider->shape);
    float shared_inset = 0;
    float core_inset = 0;
    for (uint32_t number = 0; number < plan->chain_count; number++) {
        planned_chain *chain = &plan->chains[number];
        if (!chain->meets[index]) {
            continue;
        }
        if (insets[number] <= MOST_SHARED_INSET * radius) {
            shared_inset = fmaxf(shared_inset, insets[number]);
            continue;
        }
        chain->meets[index] = false;
        if (insets[number] <= MOST_INSET * radius) {
            chain->meets[plan->collider_count] = true;
            core_inset = fmaxf(core_inset, insets[number]);
        }
    }
    if (core_inset > 0) {
        planned_collider *core = &plan->colliders[plan->collider_count++];
        *core = *collider;
        shrink(&core->shape, core_inset);
        if (is_collider_used(plan, index)) {
            core->name = arena_format(plan->memory, "%s_core", collider->name);
        }
    }
    shrink(&collider->shape, shared_inset);
}

/* A recipe's own collider cannot give way, so a chain whose very bones lie in it ignores it. */
static void ignore_if_inside(setup_plan *plan, uint32_t index, const float *insets)
{
    for (uint32_t number = 0; number < plan->chain_count; number++) {
        planned_chain *chain = &plan->chains[number];
        chain->meets[index] &= insets[number] <= THINNEST * chain->radius;
    }
}

static void thin_chains(setup_plan *plan, const resting_lines *lines, uint32_t collider)
{
    const fln_collider shape = plan->colliders[collider].shape;
    for (const resting_line *line = lines->items; line < lines->items + lines->count; line++) {
        for (int end = 0; end < 2 && line_meets(plan, line, collider); end++) {
            float *radius = &plan->chains[line->chains[end]].radius;
            while (*radius > line->thinnest && line_depth(plan, line, &shape, *radius) > 0) {
                *radius = fmaxf(line->thinnest, 0.9F * *radius);
            }
        }
    }
}

static void even_out_garment(setup_plan *plan, const planned_link *link)
{
    planned_chain *first = &plan->chains[link->chains[0]];
    for (uint32_t index = 1; index < link->count; index++) {
        const planned_chain *chain = &plan->chains[link->chains[index]];
        first->radius = fminf(first->radius, chain->radius);
        for (uint32_t collider = 0; collider < plan->collider_count; collider++) {
            first->meets[collider] |= chain->meets[collider];
        }
    }
    for (uint32_t index = 1; index < link->count; index++) {
        planned_chain *chain = &plan->chains[link->chains[index]];
        chain->radius = first->radius;
        memcpy(chain->meets, first->meets, plan->collider_count * sizeof *chain->meets);
    }
}

static void pair_up(setup_plan *plan)
{
    for (planned_chain *chain = plan->chains; chain < plan->chains + plan->chain_count; chain++) {
        for (uint32_t index = 0; index < plan->collider_count; index++) {
            chain->meets[index] = may_touch(plan, chain, &plan->colliders[index]);
        }
    }
    if (plan->physics) {
        bodies_plan_contacts(plan);
    }
    for (uint32_t index = 0; index < plan->link_count; index++) {
        even_out_garment(plan, &plan->links[index]);
    }
    for (uint32_t index = 0; index < plan->collider_count; index++) {
        if (plan->colliders[index].region == REGION_FLOOR) {
            free_sinking_chains(plan, index);
        }
    }
}

void plan_contacts(setup_plan *plan, const chain_set *bound)
{
    const resting_lines lines = list_lines(plan, bound);
    float *insets = ARENA_NEW(plan->memory, float, plan->chain_count);
    if (plan->memory->failed) {
        return;
    }
    pair_up(plan);
    for (uint32_t index = 0, fitted = plan->collider_count; index < fitted; index++) {
        measure_insets(plan, &lines, index, insets);
        share_insets(plan, insets);
        const bool is_fixed = plan->colliders[index].origin == COLLIDER_FROM_RECIPE;
        (is_fixed ? ignore_if_inside : make_room)(plan, index, insets);
    }
    for (uint32_t index = 0; index < plan->collider_count; index++) {
        thin_chains(plan, &lines, index);
    }
}
