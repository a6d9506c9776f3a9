/* Lists the points and lines of the chains that meet each other. */
#include "jiggle/kernels/chain_contacts.h"

#include "model/transform.h"

/* Two layers of cloth have about two for each line. */
enum { CONTACTS_PER_LINE = 6 };

typedef struct meeting_planner {
    const fln_rig *rig;
    const chain_set *set;
    meeting_plan plan;
    uint32_t *point_places; /* for each point of the set, 1 + its index here, or 0 */
    uint32_t *chain_places; /* likewise */
} meeting_planner;

static uint32_t place_point(meeting_planner *work, uint32_t point)
{
    if (work->point_places[point] == 0) {
        const chain_point *own = &work->set->points[point];
        meeting_point *added = &work->plan.points[work->plan.point_count];
        *added = (meeting_point){.rest_radius = own->radius, .point = point};
        matrix_point(work->rig->rest_matrices[own->bone].values, own->offset, added->rest);
        work->point_places[point] = ++work->plan.point_count;
    }
    return work->point_places[point] - 1;
}

static void add_line(meeting_planner *work, uint32_t from, uint32_t to, bool is_link)
{
    const uint32_t first = place_point(work, from);
    work->plan.lines[work->plan.line_count++] =
        (meeting_line){{first, place_point(work, to)}, is_link};
}

/* A link counts with the chain at its first end. */
static uint32_t place_chain(meeting_planner *work, const group_plan *group, uint32_t index)
{
    if (work->chain_places[index] > 0) {
        return work->chain_places[index] - 1;
    }
    const chain_point *points = work->set->points;
    const bound_chain *chain = &work->set->chains[index];
    meeting_chain *added = &work->plan.chains[work->plan.chain_count];
    added->first_line = work->plan.line_count;
    for (uint32_t at = chain->first_point + 1; at < chain->first_point + chain->point_count; at++) {
        if (points[at].length > chain_shortest_bone(chain, work->rig)) {
            add_line(work, (uint32_t)points[at].parent, at, false);
        }
    }
    for (uint32_t i = 0; i < group->link_count; i++) {
        const chain_link *link = group->links[i];
        if (points[link->points[0]].chain == index && link->along == 1 && link->collides) {
            add_line(work, link->points[0], link->points[1], true);
        }
    }
    added->line_count = work->plan.line_count - added->first_line;
    work->chain_places[index] = ++work->plan.chain_count;
    return work->plan.chain_count - 1;
}

meeting_plan meeting_plan_make(const fln_rig *rig, const chain_set *set, const group_plan *group,
                               arena *memory)
{
    if (group->pair_count == 0) {
        return (meeting_plan){0};
    }
    SCRATCH_ARENA(scratch, memory->context);
    meeting_planner work = {
        rig,
        set,
        {.points = ARENA_NEW(memory, meeting_point, group->point_count),
         .lines = ARENA_NEW(memory, meeting_line, (size_t)group->point_count + group->link_count),
         .chains = ARENA_NEW(memory, meeting_chain, group->chain_count),
         .pairs = ARENA_NEW(memory, chain_pair, group->pair_count)},
        ARENA_NEW(&scratch, uint32_t, set->point_count),
        ARENA_NEW(&scratch, uint32_t, set->chain_count)};
    memory->failed |= scratch.failed;
    for (uint32_t i = 0; i < group->pair_count && !memory->failed; i++) {
        chain_pair *added = &work.plan.pairs[work.plan.pair_count++];
        for (int end = 0; end < 2; end++) {
            added->chains[end] = place_chain(&work, group, group->pairs[i].chains[end]);
        }
    }
    work.plan.most_contacts = CONTACTS_PER_LINE * work.plan.line_count;
    return work.plan;
}
