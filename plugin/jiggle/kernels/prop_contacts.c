/* Continuous collision detection: a few balls along a line are cast from where they were, and the
 * line itself is tested against the edges of the triangles that those are nearest to. */
#include "jiggle/kernels/prop_contacts.h"

/* A line has a ball for each so many radii of its length. */
#define RADII_PER_BALL 4.0F
enum { MOST_BALLS = 4 };

/* The squared sine below which a line and an edge are parallel, and the balls hold them apart. */
#define PARALLEL 1e-3F
/* A bone's end that is in a solid by less than this share of the bone leaves by the nearest face.
 */
#define SHALLOW 0.5F
/* The cosine of the normals where a strand goes in and comes out, above which that is one side. */
#define SAME_SIDE 0.5F
/* The sine of a bone's angle to the normal, below which a push along that would not turn it. */
#define STEEP 0.7F
/* Edges are looked for in this many rings round a steep bone, half its length apart. */
enum { EDGE_RINGS = 3 };

static float3 place_at(const float3 ends[2], float share)
{
    return ends[0] + (ends[1] - ends[0]) * share;
}

static float value_at(const float ends[2], float share)
{
    return ends[0] + (ends[1] - ends[0]) * share;
}

/* A ball gives up to two, and its triangle three more. */
typedef struct candidates {
    uint32_t count;
    prop_contact items[5 * MOST_BALLS];
} candidates;

static const prop_contact *deepest_across(const candidates *all, const prop_contact *other,
                                          float margin)
{
    const prop_contact *deepest = NULL;
    for (const prop_contact *each = all->items; each < all->items + all->count; each++) {
        if (each->depth > (deepest ? deepest->depth : -margin) &&
            (!other || dot3(each->normal, other->normal) < SAME_SIDE)) {
            deepest = each;
        }
    }
    return deepest;
}

/* The deepest, and the deepest from another side. Where they oppose, the strand is in a gap that
 * is narrower than itself, and is squeezed to fit rather than thrown from side to side. */
static uint32_t choose_contacts(const candidates *all, float margin, prop_contact chosen[2])
{
    uint32_t count = 0;
    for (const prop_contact *next = NULL;
         count < 2 && (next = deepest_across(all, next, margin));) {
        chosen[count++] = *next;
    }
    if (count == 2 && chosen[1].depth > 0) {
        const float squeeze =
            chosen[1].depth * fminf(fmaxf(-2 * dot3(chosen[0].normal, chosen[1].normal), 0), 1);
        chosen[0].depth -= squeeze;
        chosen[1].depth -= squeeze;
    }
    return count;
}

static void touch_edge(const prop_line *line, float3 from, float3 to, candidates *all)
{
    const float3 axis = line->now[1] - line->now[0];
    const float3 across = cross3(axis, to - from);
    const float square = dot3(across, across);
    if (!(square > PARALLEL * dot3(axis, axis) * dot3(to - from, to - from))) {
        return;
    }
    const float share = dot3(cross3(from - line->now[0], to - from), across) / square;
    const float along = dot3(cross3(from - line->now[0], axis), across) / square;
    if (!(share > 0 && share < 1 && along >= 0 && along <= 1)) {
        return;
    }
    const float3 point = from + (to - from) * along;
    const float side = dot3(place_at(line->last, share) - point, across) < 0 ? -1 : 1;
    const float3 normal = across * (side / sqrtf(square));
    const float gap = dot3(place_at(line->now, share) - point, normal);
    all->items[all->count++] = (prop_contact){normal, share, value_at(line->radii, share) - gap};
}

/* Returns the place that the ball has hit or is nearest to, within `slack` more than a contact. */
static scenery_point touch_ball(const posed_scenery *posed, const prop_line *line, float share,
                                float slack, candidates *all)
{
    const float3 centre = place_at(line->now, share);
    const float radius = value_at(line->radii, share);
    scenery_point found = scenery_hit_by(posed, line->props, place_at(line->last, share), centre);
    if (found.prop == FLN_NONE) {
        found = scenery_nearest(posed, line->props, centre, radius + line->margin + slack);
    }
    if (found.prop == FLN_NONE) {
        return found;
    }
    const float gap = dot3(centre - found.point, found.outward);
    all->items[all->count++] = (prop_contact){found.outward, share, radius - gap};
    if (gap > 0 && gap < radius) {
        /* What the ball would be pushed into. */
        const scenery_point next = scenery_nearest(
            posed, line->props, centre + found.outward * (radius - gap), radius * (1 - 1e-3F));
        const float3 way = centre - next.point;
        if (next.prop != FLN_NONE) {
            all->items[all->count++] = (prop_contact){unit3(way), share, radius - length3(way)};
        }
    }
    return found;
}

static void touch_along(const posed_scenery *posed, const prop_line *line, float slack,
                        bool meets_edges, candidates *all)
{
    const float length = length3(line->now[1] - line->now[0]);
    const float wanted = length / (RADII_PER_BALL * fmaxf(line->radii[0], line->radii[1]));
    const int count = wanted < MOST_BALLS ? (int)wanted + 1 : MOST_BALLS;
    scenery_point earlier = {0};
    for (int ball = 0; ball < count; ball++) {
        const scenery_point found = touch_ball(posed, line, ((float)ball + 0.5F) / (float)count,
                                               slack + length / (float)(2 * count), all);
        if (meets_edges && found.prop != FLN_NONE &&
            (found.piece != earlier.piece || found.triangle != earlier.triangle)) {
            float3 corners[3];
            scenery_corners(&found, corners);
            for (int corner = 0; corner < 3; corner++) {
                touch_edge(line, corners[corner], corners[(corner + 1) % 3], all);
            }
        }
        earlier = found;
    }
}

/* No more than the distance to a prop of any part of the line, as it was. */
static float room_of_line(const float3 last[2], const float rooms[2])
{
    return (rooms[0] + rooms[1] - length3(last[1] - last[0])) / 2;
}

uint32_t prop_contacts_find(const posed_scenery *posed, const prop_line *line, bool is_bone,
                            prop_contact found[MOST_LINE_CONTACTS])
{
    const float move =
        fmaxf(length3(line->now[0] - line->last[0]), length3(line->now[1] - line->last[1]));
    const float reach = move + fmaxf(line->radii[0], line->radii[1]) + line->margin;
    if (!line->props || !(room_of_line(line->last, line->rooms) < reach)) {
        return 0;
    }
    /* In a solid, the side of an edge that the line was on is the wrong one. */
    const float sunk = fmaxf(-fminf(line->rooms[0], line->rooms[1]), 0);
    candidates all;
    all.count = 0;
    touch_along(posed, line, move + sunk, sunk == 0, &all);
    const uint32_t count = choose_contacts(&all, line->margin, found);
    all.count = 0;
    if (is_bone && line->rooms[1] < reach) {
        touch_ball(posed, line, 1, sunk > 0 ? move + sunk : 0, &all);
    }
    return count + choose_contacts(&all, line->margin, found + count);
}

/* Which way along the surface a steep bone is to give: toward an edge that is near, or else as it
 * leans. */
static float3 side_to_give(const posed_scenery *posed, const prop_point *point, float3 from,
                           float3 lean)
{
    static const float turns[][2] = {{1, 0},  {0.7071F, 0.7071F},  {0.7071F, -0.7071F},  {0, 1},
                                     {0, -1}, {-0.7071F, 0.7071F}, {-0.7071F, -0.7071F}, {-1, 0}};
    const float3 any = fabsf(point->back[0]) < 0.5F ? (float3){1, 0, 0} : (float3){0, 0, 1};
    const float3 ahead = unit3(length3(lean) > 1e-3F ? lean : cross3(any, point->back));
    const float3 across = cross3(point->back, ahead);
    const float3 dive = point->back * dot3(point->last - from, point->back);
    for (int ring = 1; ring <= EDGE_RINGS; ring++) {
        for (size_t turn = 0; turn < COUNT_OF(turns); turn++) {
            const float3 side = ahead * turns[turn][0] + across * turns[turn][1];
            const float3 place = point->entry + side * ((float)ring * length3(dive) / 2);
            if (scenery_hit_by(posed, (prop_mask)1 << point->beyond, place - dive, place + dive)
                    .prop == FLN_NONE) {
                return side;
            }
        }
    }
    return ahead;
}

/* Whether the nearest face of the solid that the point is in takes its bone out too. The far side
 * does not, and nor does the near one for a steep bone. */
static bool leaves_by_nearest(const posed_scenery *posed, const prop_point *point, float3 entered,
                              float length, bool is_steep)
{
    if (!(point->room < 0 && point->room > -SHALLOW * length)) {
        return false;
    }
    const float facing =
        dot3(scenery_nearest(posed, point->props, point->last, length).outward, entered);
    return facing > -SAME_SIDE && (facing < SAME_SIDE || !is_steep);
}

void prop_point_trace(const posed_scenery *posed, const prop_point *parent, prop_point *point)
{
    point->beyond = parent ? parent->beyond : FLN_NONE;
    point->goes_through = false;
    if (!parent) {
        return;
    }
    if (parent->beyond != FLN_NONE) {
        const scenery_point exit =
            scenery_hit_by(posed, (prop_mask)1 << parent->beyond, point->last, parent->last);
        point->back = parent->back;
        if (exit.prop != FLN_NONE && dot3(exit.outward, parent->back) > SAME_SIDE) {
            point->beyond = FLN_NONE;
        }
        return;
    }
    const float length = length3(point->last - parent->last);
    if (parent->room + point->room > length) {
        return;
    }
    const scenery_point entry = scenery_hit_by(posed, point->props, parent->last, point->last);
    const float3 axis = unit3(point->last - parent->last);
    const float3 lean = axis - entry.outward * dot3(axis, entry.outward);
    const bool is_steep = length3(lean) < STEEP;
    if (entry.prop == FLN_NONE ||
        leaves_by_nearest(posed, point, entry.outward, length, is_steep)) {
        return;
    }
    point->beyond = entry.prop;
    point->goes_through = true;
    point->entry = entry.point;
    point->back = entry.outward;
    point->way_out = is_steep ? unit3(point->back + side_to_give(posed, point, parent->last, lean))
                              : point->back;
}
