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
        while ((points = points->child)) {
            const swept_ball line = bone_line(points);
            points->solver.travel = vsplat(0);
            points->solver.pressure = vsplat(0);
            find_clearances(lanes, &strands->colliders, &line, active & points->swings,
                            points->solver.clear_until);
        }
    }
}

enum { CONTACT_FIELDS = offsetof(bone_constraint, is_active) / sizeof(vfloat) };

/* Each lane's contacts are kept deepest first, so they do not depend on the other lanes'. */
LANE_INLINE void add_contact(constraint_list *list, bone_constraint added)
{
    vfloat *fields = (vfloat *)&added;
    EACH_CONSTRAINT (kept, list) {
        const vmask is_deeper = vgreater(added.need, kept->need);
        for (int i = 0; i < CONTACT_FIELDS; i++) {
            const vfloat old = ((vfloat *)kept)[i];
            ((vfloat *)kept)[i] = vselect(is_deeper, fields[i], old);
            fields[i] = vselect(is_deeper, old, fields[i]);
        }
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

void KERNEL(jiggle_find_bone_contacts)(const layout *lanes, const bundle *strands,
                                       const solver_pass *pass)
{
    const collider_list *list = &strands->colliders;
    const uint32_t count = collider_count(lanes, list);
    for (row *points = first_bone(strands); points; points = points->child) {
        projection *own = &points->solver;
        const swept_ball line = bone_line(points);
        const vfloat reach = own->travel + CONTACT_MARGIN * own->slop;
        for (uint32_t i = 0; i < count; i++) {
            const vmask is_near = vless(own->clear_until[i], reach);
            if (vany(is_near)) {
                add_contact(&own->contacts,
                            find_contact(&lanes->colliders[list->items[i].index], &line, is_near,
                                         own->travel, own->slop, pass, &own->clear_until[i]));
            }
        }
    }
}
