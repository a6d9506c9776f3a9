/* Takes the points of chains that meet out of the lanes, and hands their contacts to the bones. */
#include "jiggle/kernels/projection.h"

/* Each pass shares a depth out between the two chains again. They are softer than a collider and
 * end sooner, so a collider wins. */
enum { CHAIN_PASSES = 3 };
#define CHAIN_STIFFNESS 10.0F

void KERNEL(jiggle_lay_out_meetings)(const layout_builder *work)
{
    meetings *all = &work->lanes->meetings;
    all->plan = meeting_plan_make(work->rig, work->set, work->group, work->memory);
    all->places = ARENA_NEW(work->memory, int32_t, all->plan.point_count);
    for (uint32_t i = 0; all->places && i < all->plan.point_count; i++) {
        all->places[i] = gather_index(work->lanes, work->places[all->plan.points[i].point], 0);
    }
    for (uint32_t slot = 0; all->plan.pair_count > 0 && slot < work->lanes->slot_count; slot++) {
        all->contacts[slot].items =
            arena_reserve(work->memory, all->plan.most_contacts, sizeof(chain_contact));
    }
}

static int32_t place_in_slot(const layout *lanes, uint32_t point, uint32_t slot)
{
    return lanes->meetings.places[point] + (int32_t)(slot * lanes->width);
}

/* `field` is that field of the first row. */
static float read_float(const vfloat *field, int32_t place)
{
    return ((const float *)field)[place];
}

static void read_vector(const vvec3 *field, int32_t place, float vector[3])
{
    vector[0] = read_float(&field->x, place);
    vector[1] = read_float(&field->y, place);
    vector[2] = read_float(&field->z, place);
}

void KERNEL(jiggle_find_chain_contacts)(layout *lanes, vmask active)
{
    meetings *all = &lanes->meetings;
    const row *rows = lanes->rows;
    for (uint32_t slot = 0; all->plan.pair_count > 0 && slot < lanes->slot_count; slot++) {
        all->contacts[slot].count = 0;
        if (!(vmask_bits(active) >> slot * lanes->width & 1)) {
            continue;
        }
        for (uint32_t i = 0; i < all->plan.point_count; i++) {
            meeting_point *point = &all->plan.points[i];
            const int32_t place = place_in_slot(lanes, i, slot);
            read_vector(&rows->position, place, point->position);
            read_vector(takes_time(lanes) ? &rows->solver.before : &rows->position, place,
                        point->before);
            point->radius = read_float(&rows->radius, place);
        }
        chain_contacts_find(&all->plan, &all->contacts[slot]);
    }
}

static float depth_of(const layout *lanes, const chain_contact *found, uint32_t slot)
{
    float depth = found->reach;
    for (int side = 0; side < 2; side++) {
        for (int end = 0; end < 2; end++) {
            float at[3];
            read_vector(&lanes->rows->position,
                        place_in_slot(lanes, found->lines[side]->ends[end], slot), at);
            const float *normal = found->normal;
            const float height = at[0] * normal[0] + at[1] * normal[1] + at[2] * normal[2];
            const float share = end ? found->shares[side] : 1 - found->shares[side];
            depth += (side ? share : -share) * height;
        }
    }
    return depth;
}

static void push_line(layout *lanes, const chain_contact *found, int side, uint32_t slot,
                      float need)
{
    const meeting_line *line = found->lines[side];
    const float sign = side ? -1 : 1;
    const float share = found->shares[side];
    handed_contact handed = {
        {sign * found->normal[0], sign * found->normal[1], sign * found->normal[2]},
        share,
        need,
        CHAIN_STIFFNESS};
    if (!line->is_link) {
        KERNEL(jiggle_hand_contact)(lanes, place_in_slot(lanes, line->ends[1], slot), &handed);
        return;
    }
    for (int end = 0; end < 2; end++) {
        const float part = end ? share : 1 - share;
        handed.share = 1;
        handed.need = need * part / (share * share + (1 - share) * (1 - share));
        handed.stiffness = CHAIN_STIFFNESS * part;
        KERNEL(jiggle_hand_contact)(lanes, place_in_slot(lanes, line->ends[end], slot), &handed);
    }
}

/* The lighter line gives way more. */
static void hand_to_lines(layout *lanes, const chain_contact *found, uint32_t slot,
                          const solver_pass *pass)
{
    const int32_t ends[2] = {place_in_slot(lanes, found->lines[0]->ends[1], slot),
                             place_in_slot(lanes, found->lines[1]->ends[1], slot)};
    const float need = depth_of(lanes, found, slot) -
                       pass->tolerance * read_float(&lanes->rows->solver.slop, ends[0]);
    const float masses[2] = {read_float(&lanes->rows->mass, ends[0]),
                             read_float(&lanes->rows->mass, ends[1])};
    for (int side = 0; side < 2 && need > 0; side++) {
        push_line(lanes, found, side, slot, need * masses[1 - side] / (masses[0] + masses[1]));
    }
}

void KERNEL(jiggle_hand_chain_contacts)(layout *lanes, const solver_pass *pass)
{
    const meetings *all = &lanes->meetings;
    for (uint32_t slot = 0; pass->index < CHAIN_PASSES && slot < lanes->slot_count; slot++) {
        for (uint32_t i = 0; i < all->contacts[slot].count; i++) {
            hand_to_lines(lanes, &all->contacts[slot].items[i], slot, pass);
        }
    }
}
