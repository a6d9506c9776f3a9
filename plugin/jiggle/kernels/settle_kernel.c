/* Lengths, limits and the contacts of whole bones. A bone only ever turns about its start, so its
 * length is exact whatever else can or cannot hold. */
#include "jiggle/kernels/pose_stages.h"
#include "jiggle/kernels/shapes.h"

/* A contact that is not cleared within the first turns wins over the limits. */
enum { MOST_TURNS = 40, LIMITED_TURNS = 4 };

/* A contact nearer than this to the bone's start is not levered out any harder. */
#define SHORTEST_LEVER 0.1F
/* In radians. A bone that contacts turn farther asks for relief; at twice this, in full. */
#define GENTLE_TURN 0.1F

LANE_INLINE vvec3 keep_on_hinge(const row *points, vvec3 direction)
{
    const vvec3 flat =
        v3_add_scaled(direction, points->hinge_normal, -v3_dot(direction, points->hinge_normal));
    const vvec3 in_plane = v3_select(vgreater(v3_square(flat), vsplat(1e-8F)), v3_normalize(flat),
                                     points->hinge_middle);
    return v3_select(
        points->is_hinged,
        keep_in_cone(in_plane, points->hinge_middle, points->hinge_cosine, points->is_hinged),
        direction);
}

/* The rest of the chain has to span the way from this bone's end to the pin: no farther than its
 * whole length, and no nearer than it can fold. The law of cosines makes each a cone. */
LANE_INLINE vvec3 keep_pin_in_reach(const row *points, vvec3 direction)
{
    const vvec3 to_pin = v3_sub(points->pin, points->parent->position);
    const vvec3 axis = v3_direction(to_pin, direction);
    const vfloat sides = v3_square(to_pin) + points->length * points->length;
    const vfloat inverse = 0.5F / vmax(v3_length(to_pin) * points->length, vsplat(TINY_SQUARE));
    const vfloat nearest = vmax(2.0F * points->longest - points->farthest, vsplat(0));
    const vfloat least = vmin((sides - points->farthest * points->farthest) * inverse, vsplat(1));
    const vfloat most = vmax((sides - nearest * nearest) * inverse, vsplat(-1));
    direction = keep_in_cone(direction, v3_scale(axis, vsplat(-1)), -most, points->is_pinned);
    direction = keep_in_cone(direction, axis, least, points->is_pinned);
    return v3_select(points->ends_at_pin, axis, direction);
}

/* The animated direction, turned by the parent's shortest arc as two reflections. */
LANE_INLINE vvec3 unbent(const row *points)
{
    const row *parent = points->parent;
    const vvec3 half = v3_add(parent->aim, parent->direction);
    const vfloat across = v3_dot(points->aim, half) / vmax(0.5F * v3_square(half), vsplat(1e-6F));
    const vvec3 turned = v3_add_scaled(v3_add_scaled(points->aim, half, -across), parent->direction,
                                       2.0F * v3_dot(points->aim, parent->aim));
    return v3_direction(turned, parent->direction);
}

LANE_INLINE vvec3 keep_in_angles(const row *points, vvec3 direction, vmask wanted)
{
    const bundle *strands = points->bundle;
    wanted &= points->swings;
    if (strands->has_bend_limits && points->parent->kind == ROW_BONE) {
        direction = keep_in_cone(direction, unbent(points), points->bend_cosine,
                                 wanted & points->parent->swings);
    }
    if (strands->has_limits) {
        direction = keep_in_cone(direction, points->aim, points->limit_cosine, wanted);
    }
    return strands->has_hinges ? v3_select(wanted, keep_on_hinge(points, direction), direction)
                               : direction;
}

/* A limit that snapped a bone back at once could take it through the collider that holds it. So the
 * goals take their limits first and the bones are swept there; this only mends what contacts undo,
 * in short moves. A link needs both its ends free, so linked chains are not mended at all. */
LANE_INLINE vvec3 keep_in_limits(const layout *lanes, const row *points, vvec3 direction)
{
    const bundle *strands = points->bundle;
    const bool has_angles = strands->has_limits || strands->has_bend_limits || strands->has_hinges;
    if (has_angles && lanes->run->mode != RUN_RESOLVE) {
        const vvec3 limited = keep_in_angles(points, direction, vnot(points->is_linked));
        const vfloat share =
            lanes->weather.longest_snap / (v3_length(v3_sub(limited, direction)) * points->length);
        const vmask is_far = points->is_limited_first & vless(share, vsplat(1));
        direction =
            vany(is_far)
                ? v3_select(is_far, v3_direction(v3_mix(direction, limited, share), limited),
                            limited)
                : limited;
    }
    return strands->has_pins ? keep_pin_in_reach(points, direction) : direction;
}

void KERNEL(jiggle_limit_goals)(layout *lanes)
{
    if (lanes->run->mode == RUN_RESOLVE) {
        return;
    }
    EACH_ROW (points, lanes) {
        if (points->kind == ROW_HEAD && points->bundle->is_branch) {
            COPY_FROM_FORKS(lanes, points, goal);
        } else if (points->kind == ROW_BONE && vany(points->is_limited_first)) {
            const vvec3 start = points->parent->goal;
            const vvec3 wanted = v3_direction(v3_sub(points->goal, start), points->aim);
            points->direction = keep_in_angles(points, wanted, points->is_limited_first);
            points->goal =
                v3_select(points->is_limited_first,
                          v3_add_scaled(start, points->direction, points->length), points->goal);
        }
    }
}

/* All of a bone's contacts as one, so that their order does not matter: its end is clear of them
 * only once dot(way, move) reaches `need`. */
typedef struct pressure {
    vvec3 way;
    vfloat need;
    vfloat deepest;
} pressure;

/* A row on its way out of the colliders. */
typedef struct turning {
    swept_ball line;
    vvec3 direction, first_direction;
    vfloat moved; /* by its end so far, at most */
    pressure sum, first_sum;
    vmask active;
    row *points;
    nearness *near, *near_end;
} turning;

/* Adds the collider to the list that ends at `due` if some lane may touch it; returns the end. */
LANE_INLINE nearness **add_if_due(nearness *near, vfloat reach, vmask active, nearness **due)
{
    const vmask is_due = active & vless_equal(near->apart_square, reach * reach);
    near->is_due = is_due;
    *due = near;
    return due + vany(is_due);
}

/* Where the start is stuck in a collider, the bone is taken to be that much thinner there. */
LANE_INLINE nearness **begin_turning(const layout *lanes, turning *bones, nearness **due)
{
    row *points = bones->points;
    const row *parent = points->parent;
    points->overlap = vselect(points->swings, points->overlap, parent->overlap);
    points->is_pushed = vmax(points->is_pushed, parent->is_pushed);
    const vvec3 axis = v3_scale(bones->direction, points->length);
    bones->line =
        sweep_ball(parent->position, axis, parent->radius - parent->overlap, points->radius);
    bones->moved = vsplat(0);
    const vvec3 middle = v3_add_scaled(parent->position, axis, vsplat(0.5F));
    const vfloat radius = vmax(bones->line.radius, points->radius);
    const vmask active = bones->active;
    const lane_collider *shapes = lanes->colliders;
    const met_collider *met = points->bundle->colliders.items;
    for (nearness *near = bones->near, *end = bones->near_end; near < end; near++, met++) {
        near->shape = &shapes[met->index];
        near->bones = bones;
        find_nearness(near->shape, middle, axis, radius, near);
        near->apart_square = vselect(met->lanes, near->apart_square, vsplat(__builtin_inff()));
        due = add_if_due(near, near->reach, active, due);
    }
    return due;
}

LANE_INLINE void press(nearness *near, float slops)
{
    turning *bones = near->bones;
    const contact found = is_round(near->shape) ? touch_at(near->shape, &bones->line, near->closest)
                                                : touch_line(near->shape, &bones->line);
    const vfloat depth = vselect(near->is_due, found.depth, vsplat(0));
    const vfloat leverage = 1.0F / vmax(found.share, vsplat(SHORTEST_LEVER));
    const vfloat push = vmax(depth - bones->points->slop * slops, vsplat(0)) * leverage;
    bones->sum.way = v3_add_scaled(bones->sum.way, found.normal, push);
    bones->sum.need += push * push;
    bones->sum.deepest = vmax(depth, bones->sum.deepest);
    /* Beside a taper the gap that was found is somewhat more than the true one. */
    const vfloat clear_until = bones->moved + 0.75F * vmax(-depth, vsplat(0));
    near->apart_square = vselect(near->is_due, clear_until * clear_until, near->apart_square);
    near->reach = vselect(near->is_due, vsplat(0), near->reach);
}

/* A whole contact is too long a line of dependent operations for the processor to start on the
 * next meanwhile, so it goes in two halves. */
LANE_INLINE void find_pressures(nearness *const *due, nearness *const *end, float slops)
{
    for (nearness *const *at = due; at < end; at++) {
        if (is_round((*at)->shape)) {
            (*at)->closest = find_closest((*at)->shape, &(*at)->bones->line);
        }
    }
    for (nearness *const *at = due; at < end; at++) {
        press(*at, slops);
    }
}

LANE_INLINE vvec3 yield_to(const row *points, const pressure *sum, vvec3 direction,
                           vmask is_pressed)
{
    const vfloat size = vsqrt(vmax(v3_square(sum->way), vsplat(TINY_SQUARE)));
    const vfloat inverse_size = 1.0F / size;
    const vvec3 normal = v3_scale(sum->way, inverse_size);
    /* Contacts that oppose each other would ask for a boundless move. */
    const vfloat rise = vmin(sum->need, 4.0F * v3_square(sum->way)) / points->length * inverse_size;
    const vfloat cosine = vmin(v3_dot(direction, normal) + vmin(rise, vsplat(1)), vsplat(1));
    return turn_to_cosine(direction, normal, cosine, is_pressed);
}

/* Quickly past the rounding of an easy contact, then slowly, so that a tight spot has time. */
LANE_INLINE float slops_at(int turn)
{
    return turn < 2 ? (float)turn : 1.8F + 0.1F * (float)turn;
}

/* Turns the lanes that are pressed, and leaves only those active. */
LANE_INLINE void take_turn(const layout *lanes, turning *bones, bool is_limited)
{
    row *points = bones->points;
    pressure sum = bones->sum;
    if (points->bundle->has_hinges && is_limited) {
        const vvec3 flat =
            v3_add_scaled(sum.way, points->hinge_normal, -v3_dot(sum.way, points->hinge_normal));
        sum.way = v3_select(points->is_hinged & vgreater(v3_square(flat), vsplat(TINY_SQUARE)),
                            flat, sum.way);
    }
    const vvec3 yielded = yield_to(points, &sum, bones->direction, bones->active);
    bones->direction =
        v3_select(bones->active, is_limited ? keep_in_limits(lanes, points, yielded) : yielded,
                  bones->direction);
    const vvec3 axis = v3_scale(bones->direction, points->length);
    const vvec3 move = v3_sub(axis, bones->line.axis);
    bones->moved += vabs(move.x) + vabs(move.y) + vabs(move.z);
    bones->line.axis = axis;
    points->is_pushed = vselect(bones->active, vsplat(1), points->is_pushed);
}

LANE_INLINE nearness **list_due(const turning *bones, nearness **due)
{
    const vfloat moved = bones->moved;
    const vmask active = bones->active;
    for (nearness *near = bones->near, *end = bones->near_end; near < end; near++) {
        due = add_if_due(near, near->reach + moved, active, due);
    }
    return due;
}

/* Each turn lets a little more depth pass, which ends them without a jump in the result. */
LANE_INLINE void clear_of_colliders(const layout *lanes, turning *first, turning *end)
{
    nearness **due = lanes->due;
    for (turning *bones = first; bones < end; bones++) {
        due = begin_turning(lanes, bones, due);
    }
    for (int turn = 0;; turn++) {
        for (turning *bones = first; bones < end; bones++) {
            bones->sum = (pressure){v3_zero(), vsplat(0), vsplat(0)};
        }
        find_pressures(lanes->due, due, slops_at(turn));
        turning *pressed[ROWS_AT_ONCE];
        uint32_t count = 0;
        for (turning *bones = first; bones < end; bones++) {
            row *points = bones->points;
            if (turn == 0) {
                bones->first_sum = bones->sum;
            }
            points->overlap = vselect(bones->active, bones->sum.deepest, points->overlap);
            bones->active &= vgreater(v3_square(bones->sum.way), vsplat(TINY_SQUARE));
            pressed[count] = bones;
            count += vany(bones->active);
        }
        if (count == 0 || turn == MOST_TURNS) {
            return;
        }
        for (uint32_t i = 0; i < count; i++) {
            take_turn(lanes, pressed[i], turn < LIMITED_TURNS);
        }
        due = lanes->due;
        for (uint32_t i = 0; i < count; i++) {
            due = list_due(pressed[i], due);
        }
    }
}

/* Linked chains that gave way would shake where they are pinched, as under a seated body. */
LANE_INLINE void ask_for_relief(const turning *bones)
{
    row *points = bones->points;
    const vfloat turned = v3_length(v3_sub(bones->direction, bones->first_direction));
    const vfloat depth = bones->first_sum.deepest * vsaturate(turned / GENTLE_TURN - 1.0F);
    points->relief = v3_select(points->is_limited_first & vnot(points->is_linked),
                               v3_scale(v3_normalize(bones->first_sum.way), depth), v3_zero());
}

/* The rows are of one level. */
LANE_INLINE void settle_bones(const layout *lanes, row *const *rows, uint32_t count, vmask active)
{
    turning all[ROWS_AT_ONCE];
    nearness *near = lanes->near;
    for (uint32_t i = 0; i < count; i++) {
        row *points = all[i].points = rows[i];
        const vvec3 way = v3_sub(points->position, points->parent->position);
        all[i].direction = keep_in_limits(lanes, points, v3_direction(way, points->aim));
        all[i].first_direction = all[i].direction;
        all[i].active = active & points->swings;
        all[i].near = near;
        all[i].near_end = near += met_count(lanes, &points->bundle->colliders);
    }
    if (near > lanes->near) {
        clear_of_colliders(lanes, all, all + count);
        for (uint32_t i = 0; i < count && lanes->gives_way; i++) {
            ask_for_relief(&all[i]);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        row *points = rows[i];
        const vvec3 offset =
            v3_select(points->swings, v3_scale(all[i].direction, points->length), points->offset);
        points->position =
            v3_select(active, v3_add(points->parent->position, offset), points->position);
        points->direction = v3_select(active, all[i].direction, points->direction);
    }
}

static void measure_roots(const layout *lanes, row *roots)
{
    const met_list *list = &roots->bundle->colliders;
    roots->overlap = vsplat(0);
    for (uint32_t i = 0; i < met_count(lanes, list); i++) {
        const met_collider met = list->items[i];
        const lane_collider *shape = &lanes->colliders[met.index];
        const separation apart = separate_roughly(shape, roots->position, roots->radius);
        const vmask is_inside = met.lanes & vless(v3_square(apart.away), apart.reach * apart.reach);
        if (is_solid(shape) && vany(is_inside)) {
            const vfloat depth = touch_ball(shape, roots->position, roots->radius).depth;
            roots->overlap = vselect(is_inside, vmax(depth, roots->overlap), roots->overlap);
        }
    }
}

void KERNEL(jiggle_settle)(layout *lanes, vmask active)
{
    row *const *const end = lanes->order + lanes->row_count;
    for (row *const *at = lanes->order; at < end;) {
        row *const *const first = at;
        row *points = *at++;
        if (points->kind == ROW_BONE) {
            while (at < end && at < first + ROWS_AT_ONCE && (*at)->level == points->level) {
                at++;
            }
            settle_bones(lanes, first, (uint32_t)(at - first), active);
        } else if (points->kind == ROW_ROOT) {
            measure_roots(lanes, points);
        } else if (points->bundle->is_branch) {
            COPY_FROM_FORKS(lanes, points, position);
            points->overlap = vgather((const float *)&lanes->rows->overlap, points->bundle->forks);
            points->is_pushed =
                vgather((const float *)&lanes->rows->is_pushed, points->bundle->forks);
        }
    }
}
