/* What the parts of the two-way solver share. See projection_kernel.c. */
#pragma once

#include "jiggle/kernels/pose_stages.h"
#include "jiggle/kernels/shapes.h"

/* In slops. A collider this near to a bone is in its contact list, so that a pass does not clear
 * one contact by making another. */
#define CONTACT_MARGIN 60.0F
/* A spring of stiffness k leaves 1 / k to 3 / k of a depth. Asking for this much more, over k,
 * spares most contacts a second pass. */
#define OVERSHOOT 1.5F

/* After so many passes, contacts stiffen. */
enum { SOFT_PASSES = 4 };

/* One pass of one substep. */
typedef struct solver_pass {
    int index;
    vmask active;
    bool has_limits; /* and pins */
    float stiffness; /* of a contact, over the mass of its point */
    float tolerance; /* the depth that is let pass, in slops */
} solver_pass;

/* Moves the `active` lanes' points as little as it takes to satisfy all constraints. `is_last`
 * has those whose step ends here. */
void KERNEL(jiggle_project)(layout *lanes, vmask active, vmask is_last);

/* The broad phase, at the start of a substep. */
void KERNEL(jiggle_find_clearances)(layout *lanes, vmask active);
void KERNEL(jiggle_find_link_clearances)(layout *lanes, vmask active);
void KERNEL(jiggle_find_chain_contacts)(layout *lanes, vmask active);

/* These add to the bones' lists of constraints. Links hand their contacts to the bones at their
 * ends.
 */
void KERNEL(jiggle_find_link_contacts)(layout *lanes, const solver_pass *pass);
void KERNEL(jiggle_find_bone_contacts)(const layout *lanes, bundle *strands, vmask wanted,
                                       const solver_pass *pass);
void KERNEL(jiggle_find_limits)(const bundle *strands, const solver_pass *pass);
void KERNEL(jiggle_hand_chain_contacts)(layout *lanes, const solver_pass *pass);

/* One lane of a bone_constraint. */
typedef struct handed_contact {
    float normal[3], share, need, stiffness;
} handed_contact;

/* Adds a contact to the bone that ends at a gather index. */
void KERNEL(jiggle_hand_contact)(layout *lanes, int32_t point, const handed_contact *handed);

/* Finds each `response` of the bundles that must move: the best turns for the constraints that are
 * listed, taken as linear. */
void KERNEL(jiggle_solve_linearised)(layout *lanes, const solver_pass *pass);

/* A pin leaves the last passes to the contacts, and a loose one leaves more. So a chain that is
 * pulled taut round a collider stops short of its pin, and is not dragged through. */
LANE_INLINE vmask pins_in_pass(const row *points, const solver_pass *pass)
{
    return points->is_pinned & vnot(points->bundle->is_taut) &
           vless(vsplat((float)pass->index), (float)SOFT_PASSES + 40.0F * points->pin_grip);
}

/* How far the row's points have to move to be at their pins; zero in the other lanes. */
vvec3 KERNEL(jiggle_way_to_pins)(const row *points, const solver_pass *pass);

#define EACH_CONSTRAINT(name, list)                                                                \
    for (bone_constraint *name = (list)->items; name < (list)->items + (list)->count; name++)

LANE_INLINE vmask has_constraint(const bone_constraint *each)
{
    return vgreater(each->need, vsplat(-__builtin_inff()));
}

LANE_INLINE bone_constraint constraint_in(vmask lanes, vvec3 normal, vfloat share, vfloat need,
                                          float stiffness)
{
    return (bone_constraint){v3_only(lanes, normal), vselect(lanes, share, vsplat(0)),
                             vselect(lanes, need, vsplat(-__builtin_inff())), vsplat(stiffness)};
}

/* The broad phase for a row of lines: how far each may move and stay clear of each collider. */
LANE_INLINE void find_clearances(const layout *lanes, const collider_list *list,
                                 const swept_ball *line, vmask wanted, vfloat *clear_until)
{
    const vfloat never = vsplat(__builtin_inff());
    for (uint32_t i = 0, count = collider_count(lanes, list); i < count; i++) {
        const listed_collider listed = list->items[i];
        const vfloat gap = least_gap(&lanes->colliders[listed.index], line);
        clear_until[i] = vselect(listed.lanes & wanted, gap, never);
    }
}

/* The w of a bend_constraint. */
LANE_INLINE vfloat parent_bend(const row *points)
{
    return v3_dot(points->solver.bend.lever, points->parent->solver.own_move);
}

/* Along the bone's two axes, now that its parent has moved. */
LANE_INLINE void best_turns(const row *points, vfloat turns[2])
{
    const projection *own = &points->solver;
    for (int i = 0; i < 2; i++) {
        turns[i] =
            own->response.turns[i] - v3_dot(own->response.gains[i], points->parent->solver.move);
        if (own->bend.is_listed) {
            turns[i] += own->bend.gains[i] * parent_bend(points);
        }
    }
}
