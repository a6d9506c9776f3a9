/* Contacts of one bone or link with the meshes of props. Each line meets triangles of its own, so
 * this works on one line at a time, outside the lanes. Everything is in component space. */
#pragma once

#include "jiggle/scene/prop_scene.h"

/* A ball swept along a line, with where that line was after the last step. */
typedef struct prop_line {
    float3 now[2], last[2];
    float radii[2];
    float rooms[2]; /* as in a prop_point */
    float margin;   /* a gap of less than this is a contact */
    prop_mask props;
} prop_line;

typedef struct prop_contact {
    float3 normal; /* the way out */
    float share;   /* of the way along the line */
    float depth;   /* negative while there is a gap */
} prop_contact;

enum { MOST_LINE_CONTACTS = 4 };

/* Writes up to two contacts along the line, the deepest first, and for a bone as many of its end.
 * Returns their count. What the line has swept through pushes it back the way that it came. */
uint32_t prop_contacts_find(const posed_scenery *posed, const prop_line *line, bool is_bone,
                            prop_contact found[MOST_LINE_CONTACTS]);

/* Finds whether the strand is beyond a prop at `point`, from its `last` and `room`. `parent` has
 * been traced, and is NULL for a root. */
void prop_point_trace(const posed_scenery *posed, const prop_point *parent, prop_point *point);

/* The props that the point is not beyond. */
static inline prop_mask prop_point_meets(const prop_point *point)
{
    return point->beyond == FLN_NONE ? point->props
                                     : point->props & ~((prop_mask)1 << point->beyond);
}

/* The contact that takes the end of a bone that `goes_through` a prop back to where it went in. */
static inline prop_contact prop_way_back(const prop_point *point, float3 end, float radius)
{
    return (prop_contact){point->way_out, 1, radius + dot3(point->entry - end, point->back)};
}
