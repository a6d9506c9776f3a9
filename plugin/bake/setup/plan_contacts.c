/* Chains are modelled close to the body, so a true fit would often hold them inside. The collider
 * gives way until a thin chain is clear, and the chain is then as thick as there is room for. */
#include "bake/setup/plan.h"

#include "bake/quality/depth.h"

#include <math.h>

#define MARGIN 0.002F           /* covers the rounding of what is written */
#define THINNEST 0.6F           /* of the radius that a chain's skin asks for */
#define MOST_SHARED_INSET 0.25F /* of a radius; chains that need more get a smaller twin */
#define MOST_INSET 0.65F        /* those that need more still do not meet it */
#define NEAR_ROOT 0.08F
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

static fln_collider shape_of(const planned_collider *collider)
{
    fln_collider shape = {.shape = FLN_SHAPE_CAPSULE,
                          .rotation = {0, 0, 0, 1},
                          .radius = collider->radii[0],
                          .end_radius = collider->radii[1]};
    vec3 axis;
    glm_vec3_center((float *)collider->ends[0], (float *)collider->ends[1], shape.position);
    glm_vec3_sub((float *)collider->ends[1], (float *)collider->ends[0], axis);
    shape.length = glm_vec3_norm(axis);
    if (collider->region == REGION_FLOOR) {
        shape.shape = FLN_SHAPE_PLANE;
    } else if (shape.length > 0) {
        quat_between(GLM_YUP, axis, shape.rotation);
    }
    return shape;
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
    const uint64_t shared =
        plan->chains[line->chains[0]].colliders & plan->chains[line->chains[1]].colliders;
    return shared >> collider & 1;
}

static bool may_touch(const setup_plan *plan, const planned_chain *chain,
                      const planned_collider *collider, const fln_collider *shape)
{
    /* A sleeve would be caught between its arm and the body. */
    if (!(traits_of[chain->kind].meets & collider->region) ||
        plan->bones[chain->root].region == REGION_ARM) {
        return false;
    }
    /* VRoid hangs a skirt on the thighs, which carry its roots into the hips. */
    if (plan->bones[chain->root].region == REGION_LEG && collider->region == REGION_HIPS) {
        return false;
    }
    const bool comes_closer = collider->region & (REGION_LEG | REGION_FLOOR);
    const float slack = collider->region == REGION_FLOOR ? NEAR_FLOOR : 0.1F;
    resting_line root = {.shares = {1, 1}};
    glm_vec3_copy(rest_position(plan, chain->root), root.ends[0]);
    glm_vec3_copy(root.ends[0], root.ends[1]);
    /* As the back arches, its next piece would roll over the tail's root and pinch it. */
    if (chain->kind == SWING_TAIL && collider->region == REGION_TRUNK && plan->human.evidence &&
        line_depth(plan, &root, shape, NEAR_ROOT * plan->size) > 0) {
        return false;
    }
    const float reach = chain->length + chain->radius + (comes_closer ? slack * plan->size : 0);
    return line_depth(plan, &root, shape, reach) > 0;
}

/* A floor that a clip falls or dives through would stretch the chain up to it. */
static void free_sinking_chains(setup_plan *plan, uint64_t floor)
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
                chain->colliders &= ~floor;
            }
        }
    }
}

/* How far the collider must shrink for each chain that meets it. */
static void measure_insets(const setup_plan *plan, const resting_lines *lines, uint32_t collider,
                           float *insets)
{
    const fln_collider shape = shape_of(&plan->colliders[collider]);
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

static void shrink(planned_collider *collider, float inset)
{
    collider->radii[0] -= inset;
    collider->radii[1] -= inset;
}

static void make_room(setup_plan *plan, uint32_t index, const float *insets)
{
    planned_collider *collider = &plan->colliders[index];
    const float radius = fminf(collider->radii[0], collider->radii[1]);
    float shared_inset = 0;
    float core_inset = 0;
    for (uint32_t number = 0; number < plan->chain_count; number++) {
        planned_chain *chain = &plan->chains[number];
        if (!(chain->colliders >> index & 1)) {
            continue;
        }
        if (insets[number] <= MOST_SHARED_INSET * radius) {
            shared_inset = fmaxf(shared_inset, insets[number]);
            continue;
        }
        chain->colliders &= ~(1ULL << index);
        if (insets[number] <= MOST_INSET * radius) {
            chain->colliders |= 1ULL << plan->collider_count;
            core_inset = fmaxf(core_inset, insets[number]);
        }
    }
    if (core_inset > 0) {
        planned_collider *core = &plan->colliders[plan->collider_count++];
        *core = *collider;
        shrink(core, core_inset);
        if (is_collider_used(plan, index)) {
            core->name = arena_format(plan->memory, "%s_core", collider->name);
        }
    }
    shrink(collider, shared_inset);
}

static void thin_chains(setup_plan *plan, const resting_lines *lines, uint32_t collider)
{
    const fln_collider shape = shape_of(&plan->colliders[collider]);
    for (const resting_line *line = lines->items; line < lines->items + lines->count; line++) {
        for (int end = 0; end < 2 && line_meets(plan, line, collider); end++) {
            float *radius = &plan->chains[line->chains[end]].radius;
            while (*radius > line->thinnest && line_depth(plan, line, &shape, *radius) > 0) {
                *radius = fmaxf(line->thinnest, 0.9F * *radius);
            }
        }
    }
}

static void even_out_garments(setup_plan *plan)
{
    for (const planned_link *link = plan->links; link < plan->links + plan->link_count; link++) {
        uint64_t colliders = 0;
        float radius = INFINITY;
        for (uint32_t index = 0; index < link->count; index++) {
            colliders |= plan->chains[link->chains[index]].colliders;
            radius = fminf(radius, plan->chains[link->chains[index]].radius);
        }
        for (uint32_t index = 0; index < link->count; index++) {
            plan->chains[link->chains[index]].colliders = colliders;
            plan->chains[link->chains[index]].radius = radius;
        }
    }
}

static void pair_up(setup_plan *plan)
{
    uint64_t floor = 0;
    for (uint32_t index = 0; index < plan->collider_count; index++) {
        const planned_collider *collider = &plan->colliders[index];
        const fln_collider shape = shape_of(collider);
        for (planned_chain *chain = plan->chains; chain < plan->chains + plan->chain_count;
             chain++) {
            chain->colliders |= (uint64_t)may_touch(plan, chain, collider, &shape) << index;
        }
        floor |= (uint64_t)(collider->region == REGION_FLOOR) << index;
    }
    even_out_garments(plan);
    if (floor) {
        free_sinking_chains(plan, floor);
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
        make_room(plan, index, insets);
    }
    for (uint32_t index = 0; index < plan->collider_count; index++) {
        thin_chains(plan, &lines, index);
    }
}
