/* The two-way solver: position-based projection onto contacts, limits and pins.
 *
 * A pass lists each bone's constraints, finds the least move that meets them all while they are
 * taken as linear (linear_kernel.c), and turns the bones by that. Lengths are exact, since the
 * unknowns are the bones' turns. Further passes mend what the linear move got wrong.
 *
 * Where nothing has to move, a pass changes nothing, to the bit. */
#include "jiggle/kernels/projection.h"
#include "jiggle/kernels/prop_stages.h"

/* Few passes are needed, except at a start deep in the colliders, with a pin far from the end, or
 * for a pinched strand to slide out. That can wait for a step's last substep. */
enum { MOST_PASSES = 64, PASSES_ON_THE_WAY = 8, STRICT_PASSES = 16 };

/* Of a contact, over the mass of its point. */
#define FIRST_STIFFNESS 20.0F
#define LAST_STIFFNESS 200.0F
/* In slops. */
#define FIRST_TOLERANCE 4.5F
#define LAST_TOLERANCE 6.5F
#define LEAST_PROGRESS 2.0F
/* A bone's end moves by at most this share of its length in a pass, which keeps a turn linear. */
#define LONGEST_TURN 0.5F

LANE_INLINE void take_best_turn(row *points, vmask moves)
{
    const bone_response *response = &points->solver.response;
    vfloat turns[2];
    best_turns(points, turns);
    const vfloat square = turns[0] * turns[0] + turns[1] * turns[1];
    const vfloat length = vmax(points->length, vsqrt(square) * (1 / LONGEST_TURN));
    const vvec3 turned = v3_add_scaled(
        v3_add_scaled(v3_scale(points->direction, length), response->axes[0], turns[0]),
        response->axes[1], turns[1]);
    moves &= vgreater(square, vsplat(TINY_SQUARE)) & vless(square, vsplat(1e30F));
    points->direction = v3_select(moves, v3_normalize(turned), points->direction);
}

LANE_INLINE void move_end(row *points)
{
    projection *own = &points->solver;
    const vvec3 end = bone_end(points);
    own->move = v3_sub(end, points->position);
    own->own_move = v3_sub(own->move, points->parent->solver.move);
    own->correction = v3_add(own->correction, own->move);
    own->travel += vsqrt(vmax(v3_square(own->move), v3_square(points->parent->solver.move)));
    points->position = end;
}

static void move_arms(layout *lanes, const tier *branches)
{
    for (row *const *at = branches->heads; at < branches->arms; at++) {
        COPY_FROM_FORKS(lanes, *at, position);
        COPY_FROM_FORKS(lanes, *at, solver.move);
        take_best_turn((*at)->child, (*at)->bundle->moves);
    }
    KERNEL(jiggle_turn_forks)(lanes, branches, vmask_from_bits(0));
    for (row *const *at = branches->arms; at < branches->bones; at++) {
        move_end(*at);
    }
}

static void move_bones(layout *lanes)
{
    for (const tier *each = lanes->tiers; each < lanes->tiers + lanes->tier_count; each++) {
        if (each > lanes->tiers) {
            move_arms(lanes, each);
        }
        for (row *const *at = each->bones; at < each->end; at++) {
            if ((*at)->bundle->must_move) {
                take_best_turn(*at, (*at)->bundle->moves);
                move_end(*at);
            }
        }
    }
}

/* The strands that are inside a collider, off a pin or, in the first pass, touched. Following the
 * leader has seen to the limits of the others. */
static vmask find_moving_strands(bundle *strands, const solver_pass *pass)
{
    vmask moves = vmask_from_bits(0);
    for (const row *points = first_bone(strands); points; points = points->child) {
        const projection *own = &points->solver;
        if (own->contacts.count > 0) {
            const vfloat depth = own->contacts.items->need / own->slop;
            moves |= vgreater(depth, vsplat(0));
            strands->deepest = vmax(depth, strands->deepest);
        }
        if (strands->has_pins && pass->has_limits) {
            moves |= vgreater(v3_square(KERNEL(jiggle_way_to_pins)(points, pass)), vsplat(0));
        }
        if (strands->is_touched && pass->index == 0) {
            moves |= pass->active & vgreater(points->touch, vsplat(0));
        }
    }
    return moves & vnot(strands->is_stuck);
}

/* A strand that a stiff pass hardly moved is caught, and more passes would not free it. If a pin
 * pulls at it, that stops first, so that the contacts can undo what it has dragged in. */
static void find_stuck_strands(const layout *lanes, const solver_pass *pass, vmask may_go_on)
{
    EACH_BUNDLE (strands, lanes) {
        vmask stays = strands->moves;
        vmask is_pulled = vmask_from_bits(0);
        for (const row *points = first_bone(strands); points; points = points->child) {
            const vfloat least = LEAST_PROGRESS * points->solver.slop;
            stays &= vnot(points->swings & vgreater(v3_square(points->solver.move), least * least));
            if (strands->has_pins) {
                is_pulled |= pins_in_pass(points, pass);
            }
        }
        strands->is_taut |= stays & is_pulled;
        strands->is_stuck |= (stays & vnot(is_pulled)) | vnot(may_go_on);
    }
}

/* All strands of a tree move if one does. */
static void join_trees(const layout *lanes)
{
    for (int way = 0; way < 2; way++) {
        for (uint32_t i = 0; i < lanes->bundle_count; i++) {
            bundle *strands = &lanes->bundles[way == 0 ? lanes->bundle_count - 1 - i : i];
            const vmask live =
                strands->is_branch ? strands->head->child->is_live : vmask_from_bits(0);
            EACH_LANE (lane, vmask_bits(live)) {
                const point_place fork = place_of_index(INT_LANE(strands->forks, lane));
                bundle *above = lanes->rows[fork.row].bundle;
                const bool moves =
                    (vmask_bits(strands->moves) >> lane | vmask_bits(above->moves) >> fork.column) &
                    1;
                set_lane(&strands->moves, lane, moves);
                set_lane(&above->moves, fork.column, moves);
            }
        }
    }
}

/* A bundle that stood still in the last pass has nothing new to find, unless others act on it. */
static bool needs_look(const layout *lanes, const bundle *strands, const solver_pass *pass)
{
    return pass->index == 0 || strands->must_move || lanes->is_coupled || lanes->run->has_props;
}

/* True if some bundle has to move. */
static bool find_constraints(layout *lanes, const solver_pass *pass)
{
    EACH_BUNDLE (strands, lanes) {
        for (row *points = first_bone(strands); points && needs_look(lanes, strands, pass);
             points = points->child) {
            points->solver.contacts.count = points->solver.limits.count = 0;
            points->solver.bend.is_listed = false;
        }
    }
    KERNEL(jiggle_find_link_contacts)(lanes, pass);
    KERNEL(jiggle_hand_chain_contacts)(lanes, pass);
    KERNEL(jiggle_hand_prop_contacts)(lanes, pass);
    bool must_move = false;
    EACH_BUNDLE (strands, lanes) {
        if (needs_look(lanes, strands, pass)) {
            /* A strand that stood still is as clear of the colliders as it was. */
            strands->has_looked = vmask_from_bits(0);
            const vmask has_moved = pass->index == 0 ? pass->active : strands->moves;
            KERNEL(jiggle_find_bone_contacts)(lanes, strands, has_moved, pass);
            strands->moves = find_moving_strands(strands, pass);
            must_move |= strands->must_move = vany(strands->moves);
        }
    }
    if (must_move && lanes->tier_count > 1) {
        join_trees(lanes);
    }
    EACH_BUNDLE (strands, lanes) {
        strands->must_move |= must_move && lanes->tier_count > 1;
        if (strands->must_move) {
            KERNEL(jiggle_find_bone_contacts)(lanes, strands, strands->moves, pass);
            KERNEL(jiggle_find_limits)(strands, pass);
        }
    }
    return must_move;
}

/* Contacts begin soft, since a chain that lies along a curve has more contacts than ways to move,
 * and stiff ones would make it chatter. Each pass lets a little more depth pass, which ends them
 * without a jump in the result. */
static solver_pass pass_at(const layout *lanes, int index, vmask active)
{
    const float late_share = (float)(index < STRICT_PASSES ? index : STRICT_PASSES) / STRICT_PASSES;
    return (solver_pass){
        .index = index,
        .active = active,
        .has_limits = lanes->run->mode != RUN_RESOLVE,
        .stiffness = index < SOFT_PASSES ? FIRST_STIFFNESS : LAST_STIFFNESS,
        .tolerance =
            index == 0 ? 0 : FIRST_TOLERANCE + (LAST_TOLERANCE - FIRST_TOLERANCE) * late_share,
    };
}

void KERNEL(jiggle_project)(layout *lanes, vmask active, vmask is_last)
{
    KERNEL(jiggle_find_clearances)(lanes, active);
    KERNEL(jiggle_find_link_clearances)(lanes, active);
    KERNEL(jiggle_find_chain_contacts)(lanes, active);
    EACH_BUNDLE (strands, lanes) {
        strands->is_stuck = strands->is_taut = vmask_from_bits(0);
    }
    for (int index = 0; index < MOST_PASSES; index++) {
        const solver_pass pass = pass_at(lanes, index, active);
        if (!find_constraints(lanes, &pass)) {
            return;
        }
        KERNEL(jiggle_solve_linearised)(lanes, &pass);
        move_bones(lanes);
        if (index >= SOFT_PASSES) {
            find_stuck_strands(lanes, &pass, index + 1 < PASSES_ON_THE_WAY ? active : is_last);
        }
    }
}
