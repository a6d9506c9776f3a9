/* A person's surface, cut by level planes. What a contour goes round tells a trouser leg from a
 * skirt, and both from a cape or a lock of hair, however they are welded or weighted. */
#pragma once

#include "rigging/find/sectors.h"
#include "rigging/find/surface.h"

#define SLICE_STEP 0.01F
enum { SLICE_COUNT = 200 };

typedef enum wrap {
    WRAPS_NOTHING,
    WRAPS_LEG,  /* one leg alone */
    WRAPS_BODY, /* both legs, the trunk or the head */
} wrap;

/* One connected line in which a plane cuts the surface. */
typedef struct contour {
    bounding_box box;
    sector_set around; /* what it covers, as seen from the middle of the body */
    sector_set around_legs[SIDE_COUNT];
    float fullness;  /* 1 if it has no groove between the legs, and 0 if that cuts it in two */
    float thickness; /* twice its area over its length; 0 if it is not closed */
    uint32_t vertex; /* one just above it */
    int32_t slice;
    wrap wraps;
} contour;

typedef struct slices {
    uint32_t count;
    /* Those that wrap the body, each shell's from the ground up, and the vertices' nearest. */
    contour *contours;
    int32_t *nearest; /* for each vertex, its contour; FLN_NONE on a shell between two planes */
    /* For each plane, the box round the contours of each kind. An empty one is inside out. */
    bounding_box legs[SLICE_COUNT];
    bounding_box bodies[SLICE_COUNT];
} slices;

/* A creature gets no contours. False if memory runs out. */
bool slices_create(slices *cuts, const figure *body, const rest_surface *surface, arena *memory);

static inline float slice_height(int32_t slice)
{
    return ((float)slice + 0.5F) * SLICE_STEP;
}

/* The lowest plane above a height, or SLICE_COUNT. */
static inline int32_t slice_above(float y)
{
    return (int32_t)glm_clamp(y / SLICE_STEP + 0.5F, 0, SLICE_COUNT);
}

static inline wrap slices_wrap_at(const slices *cuts, uint32_t vertex)
{
    const int32_t nearest = cuts->nearest[vertex];
    return nearest == FLN_NONE ? WRAPS_NOTHING : cuts->contours[nearest].wraps;
}

#define EMPTY_BOX ((bounding_box){splat4(INFINITY), splat4(-INFINITY)})

static inline void box_add(bounding_box *box, float3 point)
{
    *box = (bounding_box){min4(box->low, point), max4(box->high, point)};
}

/* Minus infinity for an empty box. */
static inline float3 box_size(bounding_box box)
{
    return box.high - box.low;
}

/* Its diagonal, as seen from above. */
static inline float box_width(bounding_box box)
{
    return box.low[0] > box.high[0] ? 0 : level_distance(box.low, box.high);
}
