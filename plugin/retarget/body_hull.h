/* The outermost points of a humanoid's trunk, head and knees, for contact with the floor. */
#pragma once

#include "retarget/stance.h"

typedef enum hull_region { HULL_TRUNK, HULL_HEAD, HULL_REGION_COUNT } hull_region;

/* A sphere in a bone's space. Those that come from the skin have no radius. */
typedef struct hull_point {
    int32_t bone;
    hull_region region;
    vec3 position;
    float radius; /* in component space */
} hull_point;

typedef struct body_hull {
    const stance *figure;
    uint32_t count;
    hull_point *points;
} body_hull;

/* From the skin, or from usual proportions where there is none. A failure sets `memory->failed`. */
body_hull body_hull_make(const stance *figure, arena *memory);

typedef struct hull_lows {
    float heights[HULL_REGION_COUNT]; /* above the floor; infinite for a figure with no head */
} hull_lows;

hull_lows body_hull_lows(const body_hull *hull, const matrix *matrices);

/* The radians that the figure must tilt about `pivot` for all of its head to be `height` above the
 * floor; 0 if it is already. */
float body_hull_head_tilt(const body_hull *hull, const matrix *matrices, vec3 pivot, float height);

/* How far the skin of a bone's branch reaches from its joint at rest; 0 if it has none. */
float skin_reach(const rig_survey *survey, int32_t bone, vec3 direction);
