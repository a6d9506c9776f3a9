/* Takes what a file's author decided from its rigid bodies and joints: which bones swing, which
 * chains are linked, and the colliders. Each chain is still fitted as any other, since masses and
 * springs that were tuned for a rigid-body engine say little here. */
#include "setup/plan.h"

#include <stdlib.h>
#include <string.h>

/* Choosing which colliders each chain meets takes time for each pair of a collider and a bone. */
enum { MOST_COLLIDERS = 256 };

static bool is_dynamic(const rigid_body *body)
{
    return body->motion != BODY_KINEMATIC && body->bone != FLN_NONE;
}

bool bodies_swing_bones(const rigid_bodies *physics)
{
    for (uint32_t index = 0; index < physics->body_count; index++) {
        if (is_dynamic(&physics->bodies[index])) {
            return true;
        }
    }
    return false;
}

void bodies_mark_bones(setup_plan *plan)
{
    const rigid_bodies *physics = plan->physics;
    for (const rigid_body *body = physics->bodies; body < physics->bodies + physics->body_count;
         body++) {
        if (!is_dynamic(body) || plan->bones[body->bone].is_body) {
            continue;
        }
        /* A body that moves no skin is a counterweight, and may stand anywhere. */
        planned_bone *facts = &plan->bones[body->bone];
        facts->is_extra = !survey_moves_skin(&plan->survey, body->bone);
        facts->body = facts->is_extra ? NULL : body;
    }
    /* What swings is no part of the body, even if it is named after the part that wears it. */
    bool *swings = ARENA_NEW(plan->memory, bool, plan->rig->bone_count);
    for (uint32_t bone = 0; swings && bone < plan->rig->bone_count; bone++) {
        const int32_t parent = plan->rig->parents[bone];
        swings[bone] = plan->bones[bone].body || (parent != FLN_NONE && swings[parent]);
        plan->survey.bones[bone].words &= swings[bone] ? ~BODY_WORDS : ~(word_set)0;
    }
}

/* Links */

/* One direction of the joints between two chains. */
typedef struct edge {
    uint32_t from;
    uint32_t to;
    bool is_taken;
} edge;

typedef struct chain_graph {
    uint32_t count;
    edge *edges;      /* sorted, with no two alike */
    uint32_t *starts; /* chain c has the edges from starts[c] up to starts[c + 1] */
} chain_graph;

static int compare_edges(const void *first, const void *second)
{
    const edge *a = first;
    const edge *b = second;
    return a->from != b->from ? (int)a->from - (int)b->from : (int)a->to - (int)b->to;
}

int32_t body_chain(const setup_plan *plan, uint32_t body)
{
    const rigid_body *found = &plan->physics->bodies[body];
    return is_dynamic(found) && plan->bones[found->bone].body ? plan->bones[found->bone].chain
                                                              : FLN_NONE;
}

/* A joint between a chain and one that hangs on it is what holds that chain, and no link. */
static bool are_side_by_side(const setup_plan *plan, int32_t a, int32_t b)
{
    return a != FLN_NONE && b != FLN_NONE &&
           !survey_in_branch(&plan->survey, plan->chains[a].root, plan->chains[b].root) &&
           !survey_in_branch(&plan->survey, plan->chains[b].root, plan->chains[a].root);
}

static chain_graph list_edges(const setup_plan *plan)
{
    const rigid_bodies *physics = plan->physics;
    chain_graph graph = {.edges = ARENA_NEW(plan->memory, edge, 2 * (size_t)physics->joint_count),
                         .starts = ARENA_NEW(plan->memory, uint32_t, plan->chain_count + 1)};
    if (plan->memory->failed) {
        return graph;
    }
    uint32_t found = 0;
    for (uint32_t index = 0; index < physics->joint_count; index++) {
        const int32_t a = body_chain(plan, physics->joints[index].bodies[0]);
        const int32_t b = body_chain(plan, physics->joints[index].bodies[1]);
        if (are_side_by_side(plan, a, b)) {
            graph.edges[found++] = (edge){(uint32_t)a, (uint32_t)b};
            graph.edges[found++] = (edge){(uint32_t)b, (uint32_t)a};
        }
    }
    qsort(graph.edges, found, sizeof *graph.edges, compare_edges);
    for (uint32_t index = 0; index < found; index++) {
        if (index == 0 || compare_edges(&graph.edges[index], &graph.edges[graph.count - 1]) != 0) {
            graph.starts[graph.edges[index].from + 1]++;
            graph.edges[graph.count++] = graph.edges[index];
        }
    }
    for (uint32_t chain = 0; chain < plan->chain_count; chain++) {
        graph.starts[chain + 1] += graph.starts[chain];
    }
    return graph;
}

static uint32_t degree_of(const chain_graph *graph, uint32_t chain)
{
    return graph->starts[chain + 1] - graph->starts[chain];
}

/* Takes an edge in both directions. Returns the one that the sheet goes on with, or NULL where it
 * ends or branches. */
static edge *take_edge(const chain_graph *graph, edge *taken)
{
    edge *own = graph->edges + graph->starts[taken->to];
    edge *back = bsearch(&(edge){taken->to, taken->from}, own, degree_of(graph, taken->to),
                         sizeof *own, compare_edges);
    taken->is_taken = back->is_taken = true;
    edge *next = back == own ? own + 1 : own;
    return degree_of(graph, taken->to) == 2 && !next->is_taken ? next : NULL;
}

/* `path` has room for every chain and one more. */
static void add_sheet(setup_plan *plan, const chain_graph *graph, edge *first, uint32_t *path)
{
    planned_link link = {.count = 1, .collides = true};
    path[0] = first->from;
    for (edge *next = first; next; next = take_edge(graph, next)) {
        path[link.count++] = next->to;
    }
    link.ring = path[link.count - 1] == path[0];
    link.count -= link.ring;
    link.chains = ARENA_COPY(plan->memory, path, link.count);
    if (link.chains) {
        plan->links[plan->link_count++] = link;
    }
}

void bodies_plan_links(setup_plan *plan)
{
    const chain_graph graph = list_edges(plan);
    uint32_t *path = ARENA_NEW(plan->memory, uint32_t, plan->chain_count + 1);
    /* Sheets that have ends come first, so that what is left is rings. */
    for (int takes_rings = 0; takes_rings < 2 && !plan->memory->failed; takes_rings++) {
        for (edge *first = graph.edges; first < graph.edges + graph.count; first++) {
            if (!first->is_taken && (takes_rings || degree_of(&graph, first->from) != 2)) {
                add_sheet(plan, &graph, first, path);
            }
        }
    }
}

/* Colliders */

static fln_collider shape_of(const rigid_body *body)
{
    fln_collider shape = {.shape = body->shape == BODY_BOX ? FLN_SHAPE_BOX : FLN_SHAPE_CAPSULE,
                          .radius = body->size[0],
                          .end_radius = body->size[0],
                          .length = body->shape == BODY_CAPSULE ? body->size[1] : 0};
    glm_vec3_scale((float *)body->size, 2, shape.extent);
    glm_vec3_copy((float *)body->position, shape.position);
    glm_vec4_ucopy((float *)body->rotation, shape.rotation);
    return shape;
}

static bool is_collider(const setup_plan *plan, const rigid_body *body)
{
    const float thinnest =
        body->shape == BODY_BOX ? glm_vec3_min((float *)body->size) : body->size[0];
    return body->motion == BODY_KINEMATIC && body->bone != FLN_NONE && body->meets != 0 &&
           plan->bones[body->bone].chain == FLN_NONE && thinnest > 0.002F * plan->size;
}

static bool is_name_taken(const setup_plan *plan, const char *name)
{
    for (uint32_t index = 0; index < plan->given_colliders.count; index++) {
        if (strcmp(plan->given_colliders.items[index].name, name) == 0) {
            return true;
        }
    }
    return strcmp(name, "floor") == 0;
}

static const char *collider_name(const setup_plan *plan, uint32_t body)
{
    const char *name = plan->physics->names[body];
    name = *name ? name : plan->rig->names[plan->physics->bodies[body].bone];
    while (name && (!*name || is_name_taken(plan, name))) {
        name = arena_format(plan->memory, "%s #%u", name, body);
    }
    return name;
}

void bodies_plan_colliders(setup_plan *plan)
{
    const rigid_bodies *physics = plan->physics;
    uint32_t count = 0;
    for (uint32_t index = 0; index < physics->body_count; index++) {
        count += is_collider(plan, &physics->bodies[index]);
    }
    if (count > MOST_COLLIDERS) {
        return;
    }
    collider_list *list = &plan->given_colliders;
    list->items = ARENA_NEW(plan->memory, planned_collider, count + 1); /* and a floor */
    for (uint32_t index = 0; index < physics->body_count && !plan->memory->failed; index++) {
        const rigid_body *body = &physics->bodies[index];
        if (is_collider(plan, body)) {
            const planned_collider collider = {
                collider_name(plan, index), body->bone, collider_region(plan, body->bone),
                COLLIDER_FROM_BODY,         body,       shape_of(body)};
            list->items[list->count++] = collider;
        }
    }
}
