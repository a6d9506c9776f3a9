/* Takes bones and links out of the lanes, and hands them their contacts with props. */
#include "jiggle/kernels/projection.h"
#include "jiggle/kernels/prop_contacts.h"
#include "jiggle/kernels/prop_stages.h"

/* Props stay soft and end sooner, so a collider wins: a skirt that a thigh pins to a seat goes into
 * the seat, where it is hidden. A start may have whole strands to bring back. */
enum { PROP_PASSES = 8, PROP_START_PASSES = 48, TAIL_PASSES = 4 };
#define PROP_STIFFNESS 20.0F

/* In slops. A line with no thickness would be on neither side of a sheet. */
#define LEAST_RADIUS 50.0F
/* In slops. The grip fades out between these gaps. */
#define FULL_GRIP_GAP 10.0F
#define NO_GRIP_GAP 30.0F
/* Over a point's own. */
#define MOST_HELD_MASS 20.0F
/* A bone that has gone through a prop comes back by this share of its length in a step. */
#define WAY_BACK 0.15F
/* In one pass, as a share of the bone. More could take it past the middle of a collider. */
#define MOST_PUSH 0.3F
/* A contact nearer than this to a `vrm` bone's origin turns it as if it were this far along. */
#define LEAST_LEVER 0.3F

enum { FLOATS_IN_ROW = sizeof(row) / sizeof(float) };

/* One lane of one row. */
typedef struct lane_point {
    row *points;
    uint32_t lane;
    const character_slot *slot;
    prop_point *kept;
} lane_point;

/* The lanes of the characters that have props. */
static uint32_t lanes_with_props(const layout *lanes)
{
    uint32_t bits = 0;
    for (uint32_t slot = 0; lanes->run->has_props && slot < lanes->run->slot_count; slot++) {
        bits |=
            lanes->run->slots[slot].props ? ((1U << lanes->width) - 1) << slot * lanes->width : 0;
    }
    return bits;
}

static lane_point point_in(const layout *lanes, row *points, uint32_t lane)
{
    const character_slot *slot = &lanes->run->slots[lane / lanes->width];
    const size_t index = (size_t)INT_LANE(points->motions, lane) / sizeof(point_motion);
    return (lane_point){points, lane, slot, &slot->props->points[index]};
}

static lane_point point_at(const layout *lanes, int32_t place)
{
    return point_in(lanes, &lanes->rows[place / FLOATS_IN_ROW], (uint32_t)(place % FLOATS_IN_ROW));
}

static lane_point parent_of(const layout *lanes, const lane_point *point)
{
    row *above = point->points->parent;
    return above->kind == ROW_HEAD ? point_at(lanes, INT_LANE(above->bundle->forks, point->lane))
                                   : point_in(lanes, above, point->lane);
}

static float3 origin_of(const placement *placed)
{
    return (float3){(float)placed->origin[0], (float)placed->origin[1], (float)placed->origin[2]};
}

static float3 read_lane(const vvec3 *vector, uint32_t lane)
{
    return (float3){FLOAT_LANE(vector->x, lane), FLOAT_LANE(vector->y, lane),
                    FLOAT_LANE(vector->z, lane)};
}

/* Slots that nobody takes repeat the first character, and must come to the same result. */
static uint32_t lane_and_repeats(const layout *lanes, uint32_t lane)
{
    uint32_t bits = 1U << lane;
    for (uint32_t slot = lanes->run->slot_count; lane < lanes->width && slot < lanes->slot_count;
         slot++) {
        bits |= 1U << (slot * lanes->width + lane);
    }
    return bits;
}

static void write_lane(const layout *lanes, vvec3 *vector, uint32_t lane, float3 value)
{
    *vector = v3_select(vmask_from_bits(lane_and_repeats(lanes, lane)),
                        v3_splat((float[]){value[0], value[1], value[2]}), *vector);
}

static float3 position_of(const lane_point *point)
{
    return read_lane(&point->points->position, point->lane) + origin_of(point->slot->placed);
}

static float radius_of(const lane_point *point)
{
    return fmaxf(FLOAT_LANE(point->points->radius, point->lane), LEAST_RADIUS * point->kept->slop);
}

/* A bone may rest on its end or, over an edge, on its middle. */
static void hold_on(const layout *lanes, const lane_point *point, const lane_point *parent)
{
    const posed_scenery *posed = point->slot->props->posed;
    const prop_point *kept = point->kept;
    const float reach = radius_of(point) + NO_GRIP_GAP * kept->slop;
    scenery_point near = scenery_nearest(posed, kept->props, kept->last, reach);
    if (near.prop == FLN_NONE) {
        near = scenery_nearest(posed, kept->props, (kept->last + parent->kept->last) / 2, reach);
    }
    if (near.prop == FLN_NONE) {
        return;
    }
    row *points = point->points;
    const float grip = (reach - near.distance) / ((NO_GRIP_GAP - FULL_GRIP_GAP) * kept->slop);
    const float hold = posed->set->props[near.prop].friction * fminf(grip, 1);
    const float3 goal = read_lane(&points->goal, point->lane);
    const float3 motion = goal - (kept->last - origin_of(point->slot->placed));
    write_lane(lanes, &points->goal, point->lane,
               goal - (motion - near.outward * dot3(motion, near.outward)) * hold);
    const vfloat held = points->mass / fmaxf(1 - hold, 1 / MOST_HELD_MASS);
    points->solver.mass = vselect(vmask_from_bits(lane_and_repeats(lanes, point->lane)),
                                  vmax(held, points->solver.mass), points->solver.mass);
}

void KERNEL(jiggle_apply_prop_friction)(layout *lanes)
{
    const uint32_t wanted = lanes_with_props(lanes);
    if (!wanted) {
        return;
    }
    EACH_ROW (points, lanes) {
        EACH_LANE (lane, vmask_bits(points->is_live) & wanted) {
            const lane_point point = point_in(lanes, points, lane);
            point.kept->last =
                prop_scene_carry(point.slot->props, point.kept->props,
                                 read_lane(&points->start, lane) + origin_of(point.slot->before),
                                 radius_of(&point) + point.kept->span);
            if (points->kind == ROW_BONE) {
                const lane_point parent = parent_of(lanes, &point);
                hold_on(lanes, &point, &parent);
            }
        }
    }
}

static void look_around(const layout *lanes, const lane_point *point)
{
    const posed_scenery *posed = point->slot->props->posed;
    prop_point *kept = point->kept;
    const float3 position = position_of(point);
    kept->last = takes_time(lanes) ? kept->last : position;
    const float reach = radius_of(point) + kept->span + length3(position - kept->last);
    kept->room = scenery_nearest(posed, kept->props, kept->last, reach).distance;
    prop_point_trace(posed, point->points->kind == ROW_BONE ? parent_of(lanes, point).kept : NULL,
                     kept);
}

void KERNEL(jiggle_find_prop_clearances)(layout *lanes, vmask is_last)
{
    const uint32_t wanted = lanes_with_props(lanes);
    if (!wanted) {
        return;
    }
    EACH_ROW (points, lanes) {
        EACH_LANE (lane, vmask_bits(points->is_live) & wanted) {
            const lane_point point = point_in(lanes, points, lane);
            point.kept->room = NAN;
            if (vmask_bits(is_last) >> lane & 1) {
                look_around(lanes, &point);
            }
        }
    }
}

static prop_line bone_line(const lane_point *parent, const lane_point *point)
{
    prop_line line = {{position_of(parent), position_of(point)},
                      {parent->kept->last, point->kept->last},
                      {radius_of(parent), radius_of(point)},
                      {parent->kept->room, point->kept->room},
                      CONTACT_MARGIN * point->kept->slop,
                      prop_point_meets(parent->kept) & prop_point_meets(point->kept)};
    /* A root cannot leave a prop, so its bone is taken to be that much thinner there. */
    if (parent->points->kind == ROW_ROOT) {
        line.radii[0] = fminf(line.radii[0], line.rooms[0]);
    }
    return line;
}

static void hand_to(layout *lanes, const lane_point *point, prop_contact found, float stiffness)
{
    if (takes_time(lanes)) {
        const float length = FLOAT_LANE(point->points->length, point->lane);
        found.depth = fminf(found.depth, fmaxf(radius_of(point), MOST_PUSH * length));
    }
    const handed_contact handed = {
        {found.normal[0], found.normal[1], found.normal[2]}, found.share, found.depth, stiffness};
    const int32_t first = (int32_t)(point->points - lanes->rows) * FLOATS_IN_ROW;
    EACH_LANE (lane, lane_and_repeats(lanes, point->lane)) {
        KERNEL(jiggle_hand_contact)(lanes, first + (int32_t)lane, &handed);
    }
}

static void meet_with_bone(layout *lanes, const lane_point *point, const solver_pass *pass)
{
    const lane_point parent = parent_of(lanes, point);
    const prop_line line = bone_line(&parent, point);
    prop_contact found[MOST_LINE_CONTACTS + 1];
    uint32_t count = prop_contacts_find(point->slot->props->posed, &line, true, found);
    if (point->kept->goes_through && (pass->index == 0 || !takes_time(lanes))) {
        found[count] = prop_way_back(point->kept, line.now[1], line.radii[1]);
        if (takes_time(lanes)) {
            found[count].depth = fminf(found[count].depth,
                                       WAY_BACK * FLOAT_LANE(point->points->length, point->lane));
        }
        count++;
    }
    for (uint32_t index = 0; index < count; index++) {
        found[index].depth -= pass->tolerance * point->kept->slop;
        hand_to(lanes, point, found[index], PROP_STIFFNESS);
    }
}

/* A link that lies across a prop already, as round a chair's leg, is left so. So is one that a prop
 * has overrun in this step, or a passing limb would hook a skirt and drag it through its wearer. */
static void meet_with_link(layout *lanes, const lane_point ends[2], float along,
                           const solver_pass *pass)
{
    const posed_scenery *posed = ends->slot->props->posed;
    prop_line line = {.margin = CONTACT_MARGIN * ends->kept->slop, .props = ALL_PROPS};
    for (int end = 0; end < 2; end++) {
        const lane_point parent = parent_of(lanes, &ends[end]);
        const prop_line bone = bone_line(&parent, &ends[end]);
        const float length = length3(bone.last[1] - bone.last[0]);
        line.now[end] = bone.now[0] + (bone.now[1] - bone.now[0]) * along;
        line.last[end] = bone.last[0] + (bone.last[1] - bone.last[0]) * along;
        line.radii[end] = bone.radii[0] + (bone.radii[1] - bone.radii[0]) * along;
        line.rooms[end] = fmaxf(bone.rooms[1] - (1 - along) * length, fminf(bone.rooms[1], 0));
        line.props &= bone.props;
    }
    prop_contact found[MOST_LINE_CONTACTS];
    if (prop_contacts_find(posed, &line, false, found) == 0 ||
        scenery_hit_by(posed, line.props, line.last[0], line.last[1]).prop != FLN_NONE) {
        return;
    }
    if (takes_time(lanes) && found->depth > fmaxf(line.radii[0], line.radii[1])) {
        return;
    }
    const float share = found->share;
    const float need = found->depth - pass->tolerance * ends->kept->slop;
    for (int end = 0; end < 2; end++) {
        const float part = end ? share : 1 - share;
        const float own =
            need > 0 ? need * part / (share * share + (1 - share) * (1 - share)) : need;
        hand_to(lanes, &ends[end], (prop_contact){found->normal, along, own},
                PROP_STIFFNESS * part);
    }
}

void KERNEL(jiggle_hand_prop_contacts)(layout *lanes, const struct solver_pass *pass)
{
    const uint32_t wanted = lanes_with_props(lanes) & vmask_bits(pass->active);
    if (!wanted || pass->index >= (takes_time(lanes) ? PROP_PASSES : PROP_START_PASSES)) {
        return;
    }
    if (!takes_time(lanes)) {
        KERNEL(jiggle_find_prop_clearances)(lanes, pass->active);
    }
    EACH_ROW (points, lanes) {
        EACH_LANE (lane, points->kind == ROW_BONE ? vmask_bits(points->is_live) & wanted : 0) {
            const lane_point point = point_in(lanes, points, lane);
            if (!isnan(point.kept->room)) {
                meet_with_bone(lanes, &point, pass);
            }
        }
    }
    for (uint32_t index = 0; index < lanes->link_row_count; index++) {
        const link_row *links = &lanes->link_rows[index];
        EACH_LANE (lane, vmask_bits(links->collides) & wanted) {
            const lane_point ends[2] = {point_at(lanes, INT_LANE(links->ends[0].point, lane)),
                                        point_at(lanes, INT_LANE(links->ends[1].point, lane))};
            if (!isnan(ends->kept->room)) {
                meet_with_link(lanes, ends, FLOAT_LANE(links->along, lane), pass);
            }
        }
    }
}

/* The bones above it are clear, so its origin is on the right side of every prop. */
static void push_tail(const layout *lanes, const lane_point *tail)
{
    const prop_scene *scene = tail->slot->props;
    const float3 shift = origin_of(tail->slot->placed);
    const float3 origin = read_lane(&tail->points->frame.origin, tail->lane) + shift;
    const float length = FLOAT_LANE(tail->points->length, tail->lane);
    const float radius = radius_of(tail);
    const prop_mask props = tail->kept->props;
    const float room = scenery_nearest(scene->posed, props, origin, 2 * (length + radius)).distance;
    if (room > length + radius) {
        return;
    }
    prop_line line = {{origin, position_of(tail)},
                      {origin},
                      {fminf(radius, room), radius},
                      {room},
                      .props = props};
    line.last[1] = prop_scene_carry(
        scene, props, read_lane(&tail->points->previous, tail->lane) + shift, radius + length);
    for (int pass = 0; pass < TAIL_PASSES; pass++) {
        const scenery_point entry = scenery_hit_by(scene->posed, props, origin, line.now[1]);
        prop_contact found[MOST_LINE_CONTACTS] = {
            {entry.outward, 1, radius + dot3(entry.point - line.now[1], entry.outward)}};
        const bool was_through =
            !takes_time(lanes) ||
            scenery_hit_by(scene->posed, props, origin, line.last[1]).prop != FLN_NONE;
        line.last[1] = was_through ? line.now[1] : line.last[1];
        const uint32_t count = was_through && entry.prop != FLN_NONE
                                   ? 1
                                   : prop_contacts_find(scene->posed, &line, true, found);
        if (count == 0) {
            break;
        }
        const prop_contact *worst = found;
        for (const prop_contact *each = found; each < found + count; each++) {
            worst = each->depth > worst->depth ? each : worst;
        }
        const float3 way = line.now[1] - origin +
                           worst->normal * (worst->depth / fmaxf(worst->share, LEAST_LEVER));
        line.now[1] = origin + unit3(way) * length;
        write_lane(lanes, &tail->points->position, tail->lane, line.now[1] - shift);
    }
}

void KERNEL(jiggle_push_tails_off_props)(const layout *lanes, row *bones)
{
    EACH_LANE (lane, vmask_bits(bones->is_live & bones->swings) & lanes_with_props(lanes)) {
        const lane_point tail = point_in(lanes, bones, lane);
        push_tail(lanes, &tail);
    }
}
