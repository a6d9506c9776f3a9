/* Joins the chains of each garment in the order in which they stand around the body. */
#include "setup/plan.h"

#include "model/added_bones.h"

#include <math.h>
#include <stdlib.h>

#define WIDEST_GAP 125.0F /* degrees; a wider one is an opening */
#define NARROW_GAP 50.0F  /* one this narrow never is */
#define LAYER_GAP 3.0F    /* chains this close lie one over the other */

typedef struct placed_chain {
    float angle;
    float distance; /* from the body's axis */
    uint32_t chain;
} placed_chain;

typedef struct garment {
    uint32_t count;
    placed_chain *members;
    float *gaps; /* room for one a member */
} garment;

static bool is_linkable(const setup_plan *plan, const planned_chain *chain)
{
    const bool is_on_arm = plan->bones[chain->root].region == REGION_ARM;
    const float varied = chain_varies(plan, chain, VARY_LINKS);
    const bool is_sheet =
        traits_of[chain->kind].is_sheet || bone_is_in_added_hair_sheet(plan->rig, chain->root);
    const bool is_usual = is_sheet && !plan->bones[chain->root].body;
    return (is_usual || varied > 0) && !chain->is_reversed &&
           is_on_arm == (chain->kind == SWING_SLEEVE);
}

static bool are_one_garment(const setup_plan *plan, const planned_chain *a, const planned_chain *b)
{
    const planned_bone *first = &plan->bones[a->root];
    const planned_bone *second = &plan->bones[b->root];
    if (a->kind != b->kind || first->swing != second->swing ||
        (a->kind == SWING_SLEEVE && first->part != second->part)) {
        return false;
    }
    vec3 axis;
    vec3 step;
    part_direction(plan, a->kind == SWING_SLEEVE ? first->part : FLN_NONE, axis);
    glm_vec3_sub(rest_position(plan, a->root), rest_position(plan, b->root), step);
    const float shorter = fminf(a->length, b->length);
    return fmaxf(a->length, b->length) < 1.8F * shorter &&
           fabsf(glm_vec3_dot(step, axis)) < 0.4F * shorter;
}

static int compare_angles(const void *first, const void *second)
{
    const placed_chain *a = first;
    const placed_chain *b = second;
    return a->angle != b->angle ? (a->angle > b->angle) - (a->angle < b->angle)
                                : (int)a->chain - (int)b->chain;
}

/* The body part, or else the bone, that both hang from. */
static int32_t shared_wearer(const setup_plan *plan, int32_t a, int32_t b)
{
    const int32_t shared = survey_common_ancestor(&plan->survey, a, b);
    const int32_t wearer = shared == FLN_NONE ? a : shared;
    return plan->bones[wearer].part == FLN_NONE ? wearer : plan->bones[wearer].part;
}

static placed_chain place_around(const setup_plan *plan, int32_t wearer, const planned_chain *chain)
{
    vec3 axis;
    versor upright;
    vec3 middle;
    part_direction(plan, wearer, axis);
    quat_between(axis, GLM_YUP, upright);
    glm_vec3_center(rest_position(plan, chain->root), (float *)chain->end, middle);
    glm_vec3_sub(middle, rest_position(plan, wearer), middle);
    quat_rotate(upright, middle, middle);
    /* The small turn keeps a chain at dead ahead first, whichever way it was rounded. */
    return (placed_chain){fmodf(glm_deg(atan2f(middle[0], middle[2])) + 361, 360),
                          hypotf(middle[0], middle[2]), (uint32_t)(chain - plan->chains)};
}

float chains_gap(const setup_plan *plan, const planned_chain *a, const planned_chain *b)
{
    const int32_t wearer = shared_wearer(plan, a->root, b->root);
    const float gap =
        fabsf(place_around(plan, wearer, a).angle - place_around(plan, wearer, b).angle);
    return fminf(gap, 360 - gap);
}

static void sort_around_body(const setup_plan *plan, garment *cloth)
{
    int32_t wearer = plan->chains[cloth->members[0].chain].root;
    for (uint32_t index = 0; index < cloth->count; index++) {
        wearer = shared_wearer(plan, wearer, plan->chains[cloth->members[index].chain].root);
    }
    for (placed_chain *member = cloth->members; member < cloth->members + cloth->count; member++) {
        *member = place_around(plan, wearer, &plan->chains[member->chain]);
    }
    qsort(cloth->members, cloth->count, sizeof *cloth->members, compare_angles);
}

static float gap_after(const garment *cloth, uint32_t index)
{
    const float from = cloth->members[index % cloth->count].angle;
    const float to = cloth->members[(index + 1) % cloth->count].angle;
    return to - from + ((index + 1) % cloth->count == 0 ? 360.0F : 0.0F);
}

/* Leaves what lies under another chain for a garment of its own. */
static void keep_outer_layer(garment *cloth, bool *taken)
{
    uint32_t kept = 0;
    for (uint32_t index = 0; index < cloth->count; index++) {
        const placed_chain member = cloth->members[index];
        if (kept == 0 || member.angle - cloth->members[kept - 1].angle > LAYER_GAP) {
            cloth->members[kept++] = member;
        } else if (member.distance > cloth->members[kept - 1].distance) {
            cloth->members[kept - 1] = member;
        }
    }
    cloth->count = kept;
    for (uint32_t index = 0; index < kept; index++) {
        taken[cloth->members[index].chain] = true;
    }
}

static void add_link(setup_plan *plan, const garment *cloth, uint32_t first, uint32_t count,
                     bool ring)
{
    uint32_t *chains = ARENA_NEW(plan->memory, uint32_t, count);
    if (!chains || count < 2) {
        return;
    }
    for (uint32_t index = 0; index < count; index++) {
        chains[index] = cloth->members[(first + index) % cloth->count].chain;
    }
    plan->links[plan->link_count++] = (planned_link){count, chains, ring, .collides = true};
}

/* A garment with no opening is a ring; otherwise each stretch between openings is a sheet. */
static void link_garment(setup_plan *plan, garment *cloth)
{
    for (uint32_t index = 0; index < cloth->count; index++) {
        cloth->gaps[index] = gap_after(cloth, index);
    }
    const float usual = percentile(cloth->gaps, cloth->count, 0.5F);
    const float opening = fminf(WIDEST_GAP, fmaxf(NARROW_GAP, 2.2F * usual));
    uint32_t start = 0;
    while (start < cloth->count && gap_after(cloth, start) <= opening) {
        start++;
    }
    if (start == cloth->count) {
        add_link(plan, cloth, 0, cloth->count, true);
        return;
    }
    for (uint32_t first = start + 1, last = first; last <= start + cloth->count; last++) {
        if (gap_after(cloth, last) > opening) {
            add_link(plan, cloth, first, last + 1 - first, false);
            first = last + 1;
        }
    }
}

void plan_links(setup_plan *plan)
{
    const uint32_t count = plan->chain_count;
    bool *taken = ARENA_NEW(plan->memory, bool, count);
    garment cloth = {.members = ARENA_NEW(plan->memory, placed_chain, count),
                     .gaps = ARENA_NEW(plan->memory, float, count)};
    const uint32_t joint_count = plan->physics ? plan->physics->joint_count : 0;
    plan->links = ARENA_NEW(plan->memory, planned_link, (size_t)count + joint_count);
    if (plan->physics && plan->links) {
        bodies_plan_links(plan);
    }
    for (uint32_t link = 0; taken && link < plan->link_count; link++) {
        for (uint32_t index = 0; index < plan->links[link].count; index++) {
            taken[plan->links[link].chains[index]] = true;
        }
    }
    for (uint32_t first = 0; first < count && !plan->memory->failed;) {
        if (taken[first] || !is_linkable(plan, &plan->chains[first])) {
            first++;
            continue;
        }
        cloth.members[0].chain = first;
        cloth.count = 1;
        for (uint32_t other = first + 1; other < count; other++) {
            if (!taken[other] && is_linkable(plan, &plan->chains[other]) &&
                are_one_garment(plan, &plan->chains[first], &plan->chains[other])) {
                cloth.members[cloth.count++].chain = other;
            }
        }
        sort_around_body(plan, &cloth);
        keep_outer_layer(&cloth, taken);
        link_garment(plan, &cloth);
    }
}
