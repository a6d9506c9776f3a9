/* Joins the chains of each garment in the order in which they stand around the body. */
#include "bake/setup/plan.h"

#include <math.h>
#include <stdlib.h>

#define WIDEST_GAP 125.0F   /* degrees; a wider one is an opening */
#define NARROW_GAP 50.0F    /* one this narrow never is */
#define LAYER_GAP 3.0F      /* chains this close lie one over the other */
#define COLLIDING_GAP 65.0F /* across a wider one, a straight link would cut through the legs */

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
    return traits_of[chain->kind].is_sheet && plan->bones[chain->root].region != REGION_ARM;
}

static bool are_one_garment(const setup_plan *plan, const planned_chain *a, const planned_chain *b)
{
    const float shorter = fminf(a->length, b->length);
    const float step = rest_position(plan, a->root)[1] - rest_position(plan, b->root)[1];
    return a->kind == b->kind && plan->bones[a->root].swing == plan->bones[b->root].swing &&
           fmaxf(a->length, b->length) < 1.8F * shorter && fabsf(step) < 0.4F * shorter;
}

static int compare_angles(const void *first, const void *second)
{
    const placed_chain *a = first;
    const placed_chain *b = second;
    return a->angle != b->angle ? (a->angle > b->angle) - (a->angle < b->angle)
                                : (int)a->chain - (int)b->chain;
}

static void sort_around_body(const setup_plan *plan, garment *cloth)
{
    int32_t wearer = plan->chains[cloth->members[0].chain].root;
    for (uint32_t index = 1; index < cloth->count; index++) {
        const int32_t shared = survey_common_ancestor(
            &plan->survey, wearer, plan->chains[cloth->members[index].chain].root);
        wearer = shared == FLN_NONE ? wearer : shared;
    }
    wearer = plan->bones[wearer].part == FLN_NONE ? wearer : plan->bones[wearer].part;
    for (uint32_t index = 0; index < cloth->count; index++) {
        planned_chain *chain = &plan->chains[cloth->members[index].chain];
        vec3 middle;
        glm_vec3_center(rest_position(plan, chain->root), chain->end, middle);
        glm_vec3_sub(middle, rest_position(plan, wearer), middle);
        /* The small turn keeps a chain at dead ahead first, whichever way it was rounded. */
        cloth->members[index].angle = fmodf(glm_deg(atan2f(middle[0], middle[2])) + 361, 360);
        cloth->members[index].distance = hypotf(middle[0], middle[2]);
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
    bool collides = true;
    for (uint32_t index = 0; index < count; index++) {
        chains[index] = cloth->members[(first + index) % cloth->count].chain;
        collides &=
            (index + 1 == count && !ring) || gap_after(cloth, first + index) < COLLIDING_GAP;
    }
    plan->links[plan->link_count++] = (planned_link){count, chains, ring, collides};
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
    plan->links = ARENA_NEW(plan->memory, planned_link, count);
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
