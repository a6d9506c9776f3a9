/* The contacts of whole bones with the colliders, as constraints for the two-way solver. */
#include "jiggle/kernels/projection.h"

/* A root cannot leave a collider, so its bone is taken to be that much thinner there. */
LANE_INLINE swept_ball bone_line(const row *points)
{
    const row *parent = points->parent;
    return sweep_ball(parent->position, v3_sub(points->position, parent->position),
                      parent->radius - parent->solver.overlap, points->radius);
}

static vfloat root_overlap(const layout *lanes, const row *roots)
{
    const collider_list *list = &roots->bundle->colliders;
    vfloat overlap = vsplat(0);
    for (uint32_t i = 0; i < collider_count(lanes, list); i++) {
        const listed_collider listed = list->items[i];
        const lane_collider *shape = &lanes->colliders[listed.index];
        const separation apart = separate_roughly(shape, roots->position, roots->radius);
        const vmask is_inside =
            listed.lanes & vless(v3_square(apart.away), apart.reach * apart.reach);
        if (is_solid(shape) && vany(is_inside)) {
            const vfloat depth = touch_ball(shape, roots->position, roots->radius).depth;
            overlap = vselect(is_inside, vmax(depth, overlap), overlap);
        }
    }
    return overlap;
}

/* A capsule that holds all of a strand's bones. */
static swept_ball strand_bounds(const bundle *strands)
{
    const row *first = first_bone(strands);
    const vvec3 start = first->parent->position;
    vvec3 end = start;
    for (const row *points = first; points; points = points->child) {
        end = v3_select(points->is_live, points->position, end);
    }
    const swept_ball chord = sweep_ball(start, v3_sub(end, start), vsplat(0), vsplat(0));
    vfloat square = vsplat(0);
    vfloat radius = first->parent->radius;
    for (const row *points = first; points; points = points->child) {
        const vvec3 way = v3_sub(points->position, start);
        const vfloat along = vsaturate(v3_dot(way, chord.axis) * chord.inverse_square);
        const vfloat own = v3_square(v3_add_scaled(way, chord.axis, -along));
        square = vmax(vselect(points->is_live, own, vsplat(0)), square);
        radius = vmax(points->radius, radius);
    }
    return (swept_ball){start,     chord.axis,   radius + vsqrt(square),
                        vsplat(0), chord.square, chord.inverse_square};
}

/* A collider that is far from a whole strand is not looked at bone by bone. */
static void find_strand_clearances(const layout *lanes, const bundle *strands, vmask active)
{
    const collider_list *list = &strands->colliders;
    const swept_ball bounds = strand_bounds(strands);
    const vfloat never = vsplat(__builtin_inff());
    for (uint32_t i = 0, count = collider_count(lanes, list); i < count; i++) {
        const lane_collider *shape = &lanes->colliders[list->items[i].index];
        const vmask meets = active & list->items[i].lanes;
        const vfloat whole =
            is_round(shape) ? -0.75F * touch_line(shape, &bounds).depth : vsplat(0);
        const vmask is_near =
            meets & vnot(vgreater(whole, 2 * CONTACT_MARGIN * first_bone(strands)->solver.slop));
        for (row *points = first_bone(strands); points; points = points->child) {
            vfloat gap = whole;
            if (vany(is_near)) {
                const swept_ball line = bone_line(points);
                gap = vselect(is_near,
                              least_gap(shape, &line,
                                        v3_add_scaled(line.start, line.axis, vsplat(0.5F)),
                                        line.radius + vmax(line.taper, vsplat(0))),
                              whole);
            }
            points->solver.clear_until[i] = vselect(meets & points->swings, gap, never);
        }
    }
}

void KERNEL(jiggle_find_clearances)(layout *lanes, vmask active)
{
    EACH_BUNDLE (strands, lanes) {
        row *points = strands->head;
        if (strands->is_branch) {
            points->solver.overlap = float_gather(&lanes->rows->solver.overlap, strands->forks);
        } else {
            points = points->child;
            points->solver.overlap = root_overlap(lanes, points);
        }
        if (points->child) {
            find_strand_clearances(lanes, strands, active);
        }
        while ((points = points->child)) {
            points->solver.travel = vsplat(0);
            points->solver.pressure = vsplat(0);
        }
    }
}

LANE_INLINE bone_constraint select_contact(vmask lanes, const bone_constraint *yes,
                                           const bone_constraint *no)
{
    return (bone_constraint){
        v3_select(lanes, yes->normal, no->normal), vselect(lanes, yes->share, no->share),
        vselect(lanes, yes->need, no->need), vselect(lanes, yes->stiffness, no->stiffness)};
}

/* Each lane's contacts are kept deepest first, so they do not depend on the other lanes'. */
LANE_INLINE void add_contact(constraint_list *list, bone_constraint added)
{
    EACH_CONSTRAINT (kept, list) {
        const bone_constraint old = *kept;
        const vmask is_deeper = vgreater(added.need, old.need);
        *kept = select_contact(is_deeper, &added, &old);
        added = select_contact(is_deeper, &old, &added);
    }
    if (list->count < MOST_BONE_CONTACTS) {
        list->items[list->count] = added;
        list->count += vany(has_constraint(&added));
    }
}

void KERNEL(jiggle_hand_contact)(layout *lanes, int32_t point, const handed_contact *handed)
{
    const size_t floats_in_row = sizeof(row) / sizeof(float);
    row *taker = &lanes->rows[(size_t)point / floats_in_row];
    const vmask own = vmask_from_bits(1U << (size_t)point % floats_in_row) & taker->swings;
    if (taker->kind == ROW_BONE) {
        add_contact(&taker->solver.contacts,
                    constraint_in(own, v3_splat(handed->normal), vsplat(handed->share),
                                  vsplat(handed->need), handed->stiffness));
    }
}

/* A bit for each of up to 32 colliders that the bones may be near. */
LANE_INLINE uint32_t find_near(const vfloat *clear_until, uint32_t count, vfloat reach)
{
    uint32_t bits = 0;
    for (uint32_t i = 0; i < count; i++) {
        bits |= (uint32_t)vany(vless(clear_until[i], reach)) << i;
    }
    return bits;
}

void KERNEL(jiggle_find_bone_contacts)(const layout *lanes, const bundle *strands,
                                       const solver_pass *pass)
{
    const collider_list *list = &strands->colliders;
    const uint32_t count = collider_count(lanes, list);
    for (row *points = first_bone(strands); points; points = points->child) {
        projection *own = &points->solver;
        const vfloat reach = own->travel + CONTACT_MARGIN * own->slop;
        for (uint32_t first = 0; first < count; first += 32) {
            uint32_t bits =
                find_near(own->clear_until + first, count - first < 32 ? count - first : 32, reach);
            for (; bits; bits &= bits - 1) {
                const uint32_t i = first + (uint32_t)__builtin_ctz(bits);
                const swept_ball line = bone_line(points);
                add_contact(&own->contacts,
                            find_contact(&lanes->colliders[list->items[i].index], &line,
                                         vless(own->clear_until[i], reach), own->travel, own->slop,
                                         pass, &own->clear_until[i]));
            }
        }
    }
}
