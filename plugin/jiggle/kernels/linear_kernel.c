/* The linear problem of one pass: the least move, by mass, against springs that only push.
 *
 * For a guess at which constraints push, a tree of bones is solved directly and in linear time, as
 * in Featherstone's articulated-body method. From the tips up, each bone passes the cost of moving
 * its start on to its parent. From the roots down, each takes its best turn. The result corrects
 * the guess, and it is solved again: an active-set method. */
#include "jiggle/kernels/projection.h"

enum { MOST_ROUNDS = 6 };

/* In slops. A constraint that is wrong by less keeps its state. */
#define ACTIVE_TOLERANCE 0.05F
/* A bone that is pressed straight along its length is pushed aside by this share of the force. */
#define BUCKLING 0.02F
/* In a tight spot, the share of its `pressure` that a point gains as mass. With less, a pinched
 * chain wanders; with more, it does not slide out. */
#define PINCH_INERTIA 0.2F
/* Over the mass of the pinned point. */
#define PIN_STIFFNESS 300.0F
/* A pin's force over that mass, as a share of about the strand's length down to it. One that pulled
 * harder would drag the chain into a collider in each step, and the jerk would shake its free end.
 */
#define MOST_PULL 0.2F
/* In bone lengths. A pin that is this far beyond its joint pulls the chain taut. */
#define OUT_OF_REACH 0.1F

/* What is left after the soft passes is a tight spot. */
LANE_INLINE bool is_late(const solver_pass *pass)
{
    return pass->index >= SOFT_PASSES;
}

/* Two unit vectors across a unit vector (Duff and others, 2017). */
LANE_INLINE void find_axes(vvec3 direction, vvec3 axes[2])
{
    const vfloat sign = vwith_sign(vsplat(1), direction.y);
    const vfloat factor = -1.0F / (sign + direction.y);
    const vfloat both = direction.x * direction.z * factor;
    axes[0] =
        (vvec3){1.0F + sign * direction.x * direction.x * factor, -sign * direction.x, sign * both};
    axes[1] = (vvec3){both, -direction.z, sign + direction.z * direction.z * factor};
}

LANE_INLINE void add_subtree(subtree_cost *sum, const subtree_cost *part)
{
    sum->inertia = sym_add(sum->inertia, part->inertia);
    sum->force = v3_add(sum->force, part->force);
    sum->tension += part->tension;
}

LANE_INLINE subtree_cost only_subtrees(vmask lanes, const subtree_cost *cost)
{
    return (subtree_cost){sym_only(lanes, cost->inertia), v3_only(lanes, cost->force),
                          vselect(lanes, cost->tension, vsplat(0))};
}

static void add_branches(const layout *lanes, const fork_row *forks, subtree_cost *sum)
{
    for (const fork_arm *arm = forks->arms; arm < forks->arms + forks->arm_count; arm++) {
        subtree_cost branch;
        for (size_t field = 0; field < sizeof branch / sizeof(vfloat); field++) {
            ((vfloat *)&branch)[field] =
                float_gather((const vfloat *)&lanes->rows->solver.subtree + field, arm->points);
        }
        branch = only_subtrees(arm->lanes, &branch);
        add_subtree(sum, &branch);
    }
}

/* The cost of moving the bone's end: its own mass, all that hangs from it, and its pin.
 *
 * Following the leader took the bone's extension away at its end alone. The first pass gives that
 * back as a force, which the whole chain then carries: its tension. A chain carries no compression,
 * under which it would only crumple. */
LANE_INLINE subtree_cost cost_at_end(const layout *lanes, const row *points,
                                     const solver_pass *pass)
{
    const projection *own = &points->solver;
    subtree_cost sum = {sym_diagonal(own->mass), v3_zero(), vsplat(0)};
    if (points->child) {
        add_subtree(&sum, &points->child->solver.subtree);
    }
    if (points->fork.arm_count > 0) {
        add_branches(lanes, &points->fork, &sum);
    }
    /* Where a chain slides off its support as a whole, it has weight but no extension. */
    sum.tension += points->mass * own->weight * points->touch;
    const vfloat pull = vmax(own->mass * own->extension * points->touch, -sum.tension);
    sum.tension += pull;
    if (pass->index == 0) {
        sum.force = v3_add_scaled(sum.force, points->direction, pull);
    }
    if (points->bundle->has_pins && pass->has_limits) {
        const vvec3 way = KERNEL(jiggle_way_to_pins)(points, pass);
        const vfloat reach = (float)(points - points->bundle->head) * points->length;
        const bool may_snag =
            takes_time(lanes) && lanes->own_collider_count + lanes->host_collider_count > 0;
        const vfloat most = may_snag ? MOST_PULL * reach : vsplat(__builtin_inff());
        const vfloat stiffness =
            vmin(PIN_STIFFNESS * points->pin_grip, most / vmax(v3_length(way), own->slop));
        const vfloat hold = vselect(pins_in_pass(points, pass), stiffness * own->mass, vsplat(0));
        sum.inertia = sym_add(sum.inertia, sym_diagonal(hold));
        sum.force = v3_add_scaled(sum.force, way, hold);
        const vfloat beyond = v3_dot(way, points->direction) - OUT_OF_REACH * points->length;
        sum.tension += hold * vmax(beyond, vsplat(0));
    }
    return sum;
}

/* The terms of a bone's cost that hold its turn, along its two axes. */
typedef struct turn_cost {
    vfloat first, both, second; /* a symmetric matrix */
    vvec3 coupling[2];          /* with the move of its start */
    vvec3 force;                /* on its end */
} turn_cost;

/* `moved` is NULL for a limit, which the move of the start does not affect. */
LANE_INLINE void add_spring(const projection *own, const bone_constraint *spring, turn_cost *turn,
                            subtree_cost *moved)
{
    const vfloat stiffness = vselect(spring->is_active, spring->stiffness * own->mass, vsplat(0));
    const vvec3 pressing = v3_scale(spring->normal, stiffness);
    const vvec3 force = v3_scale(pressing, vselect(spring->is_active, spring->need, vsplat(0)));
    const vfloat levers[2] = {v3_dot(spring->normal, own->response.axes[0]) * spring->share,
                              v3_dot(spring->normal, own->response.axes[1]) * spring->share};
    turn->first += stiffness * levers[0] * levers[0];
    turn->both += stiffness * levers[0] * levers[1];
    turn->second += stiffness * levers[1] * levers[1];
    turn->force = v3_add_scaled(turn->force, force, spring->share);
    if (moved) {
        turn->coupling[0] = v3_add_scaled(turn->coupling[0], pressing, levers[0]);
        turn->coupling[1] = v3_add_scaled(turn->coupling[1], pressing, levers[1]);
        moved->inertia = sym_add(moved->inertia, sym_outer(pressing, spring->normal));
        moved->force = v3_add(moved->force, force);
    }
}

/* The bend limit between this bone and its child. */
LANE_INLINE void add_bend_below(const bend_constraint *bend, const vvec3 axes[2], turn_cost *turn)
{
    const vfloat levers[2] = {v3_dot(bend->lever, axes[0]), v3_dot(bend->lever, axes[1])};
    vfloat halves[2];
    for (int i = 0; i < 2; i++) {
        halves[i] = v3_dot(bend->coupling, axes[i]) + 0.5F * bend->inertia * levers[i];
        turn->coupling[i] = v3_add_scaled(turn->coupling[i], bend->coupling, levers[i]);
    }
    turn->first += 2.0F * levers[0] * halves[0];
    turn->both += levers[0] * halves[1] + levers[1] * halves[0];
    turn->second += 2.0F * levers[1] * halves[1];
    turn->force = v3_add_scaled(turn->force, bend->lever, bend->force);
}

/* `inverse` is that of the turn's matrix. */
LANE_INLINE void pass_bend_up(projection *own, const turn_cost *turn, const vfloat inverse[3])
{
    bend_constraint *bend = &own->bend;
    const bone_constraint *spring = &bend->spring;
    const vfloat stiffness = vselect(spring->is_active, spring->stiffness * own->mass, vsplat(0));
    const vfloat pulls[2] = {stiffness * v3_dot(spring->normal, own->response.axes[0]),
                             stiffness * v3_dot(spring->normal, own->response.axes[1])};
    for (int i = 0; i < 2; i++) {
        bend->gains[i] = pulls[0] * inverse[i] + pulls[1] * inverse[i + 1];
    }
    bend->coupling = v3_add_scaled(v3_scale(turn->coupling[0], bend->gains[0]), turn->coupling[1],
                                   bend->gains[1]);
    bend->inertia = stiffness - pulls[0] * bend->gains[0] - pulls[1] * bend->gains[1];
    bend->force = pulls[0] * own->response.turns[0] + pulls[1] * own->response.turns[1] -
                  vselect(spring->is_active, stiffness * spring->need, vsplat(0));
}

/* Eliminates the bone's turn, which leaves the cost of moving its start. */
LANE_INLINE void pass_cost_up(const layout *lanes, row *points, const solver_pass *pass)
{
    projection *own = &points->solver;
    bone_response *response = &own->response;
    const vvec3 *axes = response->axes;
    subtree_cost sum = cost_at_end(lanes, points, pass);
    const vfloat inverse_length = vselect(points->swings, 1.0F / points->length, vsplat(0));
    const vfloat tension = sum.tension * inverse_length;
    if (is_late(pass)) {
        sum.inertia = sym_add(sum.inertia, sym_diagonal(PINCH_INERTIA * own->pressure));
    }
    const vvec3 moved[2] = {sym_apply(sum.inertia, axes[0]), sym_apply(sum.inertia, axes[1])};
    turn_cost turn = {v3_dot(moved[0], axes[0]),
                      v3_dot(moved[0], axes[1]),
                      v3_dot(moved[1], axes[1]),
                      {moved[0], moved[1]},
                      sum.force};
    EACH_CONSTRAINT (each, &own->contacts) {
        add_spring(own, each, &turn, &sum);
    }
    EACH_CONSTRAINT (each, &own->limits) {
        add_spring(own, each, &turn, NULL);
    }
    if (own->bend.is_listed) {
        add_spring(own, &own->bend.spring, &turn, NULL);
    }
    if (points->child && points->child->solver.bend.is_listed) {
        add_bend_below(&points->child->solver.bend, axes, &turn);
    }
    vfloat torques[2] = {v3_dot(turn.force, axes[0]), v3_dot(turn.force, axes[1])};
    /* Forces on a bone resist its turning (geometric stiffness). Without that, a heavy chain
     * zig-zags, and a bone that cannot get clear overshoots. */
    vfloat resistance = tension + own->pressure;
    if (is_late(pass)) {
        const vfloat pull = v3_dot(turn.force, points->direction);
        const vfloat aside =
            vmax(-BUCKLING * pull - vabs(torques[0]) - vabs(torques[1]), vsplat(0));
        torques[0] += own->buckling_side * aside;
        resistance += vabs(pull) * inverse_length;
    }
    turn.first += resistance;
    turn.second += resistance;
    const vfloat factor = 1.0F / (turn.first * turn.second - turn.both * turn.both);
    const vfloat inverse[3] = {vselect(points->swings, turn.second * factor, vsplat(0)),
                               vselect(points->swings, -turn.both * factor, vsplat(0)),
                               vselect(points->swings, turn.first * factor, vsplat(0))};
    for (int i = 0; i < 2; i++) {
        const vvec3 gain =
            v3_add_scaled(v3_scale(turn.coupling[0], inverse[i]), turn.coupling[1], inverse[i + 1]);
        const vfloat unforced = torques[0] * inverse[i] + torques[1] * inverse[i + 1];
        sum.inertia = sym_sub(sum.inertia, sym_outer(turn.coupling[i], gain));
        sum.force = v3_add_scaled(sum.force, turn.coupling[i], -unforced);
        response->gains[i] = gain;
        response->turns[i] = unforced;
    }
    if (own->bend.is_listed) {
        pass_bend_up(own, &turn, inverse);
    }
    own->fit_weight = turn.first + turn.second;
    own->subtree = vall(points->is_live) ? sum : only_subtrees(points->is_live, &sum);
}

/* Lets go of a spring that pulls, and takes up one that is passed. Returns the lanes that change.
 */
LANE_INLINE vmask check_spring(bone_constraint *spring, vfloat moved, vfloat tolerance)
{
    const vfloat left = spring->need - moved;
    const vmask changes = (spring->is_active & vless(left * spring->stiffness, -tolerance)) |
                          (vnot(spring->is_active) & vgreater(left, tolerance));
    spring->is_active ^= changes;
    return changes;
}

/* True if some guess was wrong. */
LANE_INLINE bool pass_move_down(row *points)
{
    projection *own = &points->solver;
    const vvec3 start = points->parent->solver.move;
    vfloat turns[2];
    best_turns(points, turns);
    const vvec3 turn =
        v3_add_scaled(v3_scale(own->response.axes[0], turns[0]), own->response.axes[1], turns[1]);
    own->own_move = turn;
    own->move = v3_add(start, turn);
    const vfloat tolerance = ACTIVE_TOLERANCE * own->slop;
    vmask changes = vmask_from_bits(0);
    EACH_CONSTRAINT (each, &own->contacts) {
        changes |= check_spring(each, v3_dot(each->normal, v3_add_scaled(start, turn, each->share)),
                                tolerance);
    }
    EACH_CONSTRAINT (each, &own->limits) {
        changes |= check_spring(each, v3_dot(each->normal, turn), tolerance);
    }
    if (own->bend.is_listed) {
        bone_constraint *bend = &own->bend.spring;
        changes |= check_spring(bend, v3_dot(bend->normal, turn) - parent_bend(points), tolerance);
    }
    return vany(changes & points->bundle->moves);
}

/* The first guess is that a spring pushes if it is passed, or only just holds. */
LANE_INLINE void begin_solving(row *points, const solver_pass *pass)
{
    projection *own = &points->solver;
    const vfloat least = -pass->tolerance * own->slop;
    find_axes(points->direction, own->response.axes);
    if (own->bend.is_listed) {
        own->bend.spring.is_active = vgreater(own->bend.spring.need, least);
    }
    EACH_CONSTRAINT (each, &own->limits) {
        each->is_active = vgreater(each->need, least);
    }
    vfloat force = vsplat(0);
    EACH_CONSTRAINT (each, &own->contacts) {
        each->is_active = vgreater(each->need, least);
        force += each->stiffness * vmax(each->need, vsplat(0));
        each->need += vmax(each->need, vsplat(0)) * (OVERSHOOT / pass->stiffness);
    }
    /* It never falls, since passes that weigh the same move differently work against each other. */
    own->pressure =
        vmax(vselect(points->swings, force * own->mass / points->length, vsplat(0)), own->pressure);
}

/* True if some bundle has to be solved again. The bundles of a tree are solved together. Going
 * level by level lets the bundles overlap in the processor. */
static bool check_guesses(const layout *lanes)
{
    EACH_BUNDLE (strands, lanes) {
        strands->was_solved = strands->solved_from > 0;
        strands->solved_from = 0;
    }
    bool is_wrong = false;
    EACH_ROW (points, lanes) {
        bundle *strands = points->bundle;
        if (strands->was_solved && points->kind == ROW_BONE) {
            const uint32_t wrong_from = pass_move_down(points) * (points->level + 1);
            strands->solved_from =
                wrong_from > strands->solved_from ? wrong_from : strands->solved_from;
            is_wrong |= wrong_from > 0;
        } else if (strands->was_solved && strands->is_branch) {
            COPY_FROM_FORKS(lanes, points, solver.move);
        }
    }
    EACH_BUNDLE (strands, lanes) {
        strands->solved_from =
            is_wrong && lanes->tier_count > 1 ? UINT32_MAX : strands->solved_from;
    }
    return is_wrong;
}

void KERNEL(jiggle_solve_linearised)(layout *lanes, const solver_pass *pass)
{
    EACH_BUNDLE (strands, lanes) {
        strands->solved_from = strands->must_move ? UINT32_MAX : 0;
        for (row *points = first_bone(strands); strands->must_move && points;
             points = points->child) {
            begin_solving(points, pass);
        }
    }
    for (int round = 1;; round++) {
        for (row *const *at = lanes->order + lanes->row_count; at-- > lanes->order;) {
            if ((*at)->kind == ROW_BONE && (*at)->level < (*at)->bundle->solved_from) {
                pass_cost_up(lanes, *at, pass);
            }
        }
        if (round == MOST_ROUNDS || !check_guesses(lanes)) {
            return;
        }
    }
}
