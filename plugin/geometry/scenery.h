/* The meshes around a character that its garments keep out of: props, sets and other characters.
 * A rigid piece keeps one tree and moves by a matrix, so posing does not cost by its triangles. */
#pragma once

#include "geometry/prop_shape.h"
#include "geometry/tree_queries.h"
#include "model/skin.h"

typedef struct scenery_prop {
    const char *name;
    const prop_shape *shape;
    const fln_clip *clip; /* NULL: it stays at rest */
    double delay;         /* until its clip starts */
    bool loops;
    matrix place; /* in the world, or in the unit_frame of `bone` */
    int32_t bone; /* that carries it, or FLN_NONE */
    /* Whose bone that is: an earlier prop's, or with FLN_NONE the character's. */
    int32_t holder;
    float friction;
    bool is_shown;
} scenery_prop;

/* Constant, so threads share it. */
typedef struct scenery {
    object base;
    const fln_rig *rig; /* the character's */
    uint32_t count;
    scenery_prop *props;
} scenery;

/* A bit for each prop. */
typedef uint64_t prop_mask;
#define ALL_PROPS UINT64_MAX

/* The time in the prop's own clip. */
double scenery_prop_time(const scenery_prop *prop, double time);

typedef struct posed_piece {
    const shape_piece *shape;
    uint32_t prop;
    fitted_tree tree;
    mesh_pose skin;
    matrix frame; /* from the tree's space */
    matrix inverse;
    float most_stretch; /* of a length, by `inverse` */
    bool is_mirrored;
    bounding_box bounds; /* empty while it is scaled to nothing */
    /* As posed_scenery_remember found them. */
    matrix last_frame;
    float3 *last_points;
} posed_piece;

typedef struct posed_prop {
    double time; /* in its clip, of `bones`; NaN at rest */
    fln_transform *pose;
    matrix *bones; /* in the prop's own space */
    matrix frame;  /* from that space */
    uint32_t piece_count;
    posed_piece *pieces;
    /* Set by posed_scenery_drive. */
    bool ignores_clip;
    bool has_own_place;
    matrix own_place;
} posed_prop;

/* Scenery at one time and in the character's component space, for one thread. */
typedef struct posed_scenery {
    const scenery *set;
    posed_prop *props;
    uint32_t piece_count;
    posed_piece *pieces;
    float *positions; /* room for those of any piece */
} posed_scenery;

/* NULL if memory runs out. Nothing below allocates. */
posed_scenery *posed_scenery_create(const scenery *set, arena *memory);

/* `time` counts from the start of the character's whole clip. `bones` are its component-space
 * matrices, of which only those that carry props are read. `space` takes the world to component
 * space; NULL is the identity. */
void posed_scenery_set(posed_scenery *posed, double time, const matrix *bones, const matrix *space);

/* From the next posed_scenery_set on, these take the place of the recipe's place and of the clip.
 * Each may be NULL. `positions` has an array or NULL for each mesh, in the prop's space. */
void posed_scenery_drive(posed_scenery *posed, uint32_t prop, const fln_transform *place,
                         const fln_transform *pose, const float *const *positions);

/* Keeps the pose for scenery_point_before. */
void posed_scenery_remember(posed_scenery *posed);

/* The farthest that any part has moved since then; infinite if one has appeared or gone. */
float posed_scenery_travel(const posed_scenery *posed);

/* A place on a prop. */
typedef struct scenery_point {
    float3 point;
    float3 outward; /* toward the outside, or on a sheet toward the side that it was found from */
    float distance; /* negative if it was found from inside a solid */
    int32_t prop;   /* FLN_NONE if nothing was found */
    const posed_piece *piece;
    uint32_t triangle;
} scenery_point;

/* With nothing within `reach`, that is the distance. */
scenery_point scenery_nearest(const posed_scenery *posed, prop_mask props, float3 point,
                              float reach);

/* The corners of its triangle. */
void scenery_corners(const scenery_point *found, float3 corners[3]);

/* Where the line first meets a sheet or enters a solid. `outward` is the normal there. */
scenery_point scenery_hit_by(const posed_scenery *posed, prop_mask props, float3 from, float3 to);

/* Where that place of the prop was in the remembered pose. */
float3 scenery_point_before(const scenery_point *found);

typedef struct scenery_crossing {
    uint32_t triangle; /* of the garment, which comes first in `ends` */
    uint32_t prop;
    float3 corners[3]; /* of the prop's triangle */
    crossing_end ends[2];
} scenery_crossing;

typedef void (*scenery_visitor)(void *data, const scenery_crossing *found);

void scenery_cross(const posed_scenery *posed, prop_mask props, const fitted_tree *garment,
                   scenery_visitor visit, void *data);

/* Whether some piece's box comes within `reach` of that one. */
bool scenery_is_near(const posed_scenery *posed, prop_mask props, bounding_box box, float reach);

/* A box round a box that a matrix has moved. */
static inline bounding_box box_moved(const matrix *by, bounding_box box)
{
    float4 middle = (box.low + box.high) * 0.5F;
    const float3 half = (box.high - box.low) * 0.5F;
    float3 reach = {0};
    for (int axis = 0; axis < 3; axis++) {
        reach += max4(matrix_axis(by, axis), -matrix_axis(by, axis)) * half[axis];
    }
    middle[3] = 1;
    middle = matrix_times(by, middle);
    return (bounding_box){middle - reach, middle + reach};
}

static inline float3 point_moved(const matrix *by, float3 point)
{
    point[3] = 1;
    return matrix_times(by, point);
}
