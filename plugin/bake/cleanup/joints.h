/* The bones that the clean-up may move in one clip. Each is a joint with six degrees of freedom: a
 * correction is a rotation vector, and then a translation along the turned axes. */
#pragma once

#include "bake/cleanup/model.h"
#include "bake/cleanup/spatial.h"
#include "bake/motion/clip_run.h"

typedef struct joint {
    int32_t bone;
    int32_t parent;  /* an earlier joint of the same garment, or FLN_NONE */
    uint32_t column; /* in the table of keys */
    const chain_point *point;
    float centimetre; /* in the units of its translation; negative below a mirror */
    float most_shift; /* of a correction, in centimetres */
} joint;

/* A pinned joint or the base of a reversed chain, which stays where the simulation put it. */
typedef struct anchor {
    uint32_t joint; /* the last one above it */
    int32_t bone;
    float4 offset; /* in that bone's space */
    const bound_chain *chain;
    int32_t pinned_point; /* FLN_NONE for a base */
} anchor;

/* From 0 to 1, at a time in the whole clip. */
float anchor_grip(const anchor *held, double time);

/* A collider that has no bone and is not the floor, such as a wall. No mesh stands for it. */
typedef struct fixed_collider {
    const bound_collider *collider;
    bool *is_met; /* by each part */
} fixed_collider;

/* A garment's joints follow one another, parents first. */
typedef struct joint_run {
    uint32_t first;
    uint32_t count;
} joint_run;

typedef struct joint_set {
    const outfit *worn;
    const cleanup_model *model; /* NULL until the meshes are known to clip */
    uint32_t count;
    joint *joints;
    joint_run *garments;  /* one a part */
    int32_t *bone_joints; /* for each bone, the nearest joint at or above it, or FLN_NONE */
    uint32_t anchor_count;
    anchor *anchors;
    uint32_t fixed_count;
    fixed_collider *fixed;
    float floor;           /* its height in metres; NaN if there is none */
    const scenery *around; /* NULL if there are no props */
    prop_mask *props;      /* those that each part meets */
} joint_set;

/* The written bones of `pose` chains that have weight and carry a garment. */
bool joint_set_create(joint_set *set, const outfit *worn, const clip_run *played, arena *memory);

/* The height that garments stay above: the floor's, unless the body itself has gone well below it.
 * NaN if there is no floor. */
float joint_set_floor(const joint_set *set, const posed_outfit *posed);

/* Takes the shift from each joint that Blender would connect to its parent on importing an FBX,
 * since it then ignores the joint's translation keys. False if memory runs out. */
bool joint_set_hold_connected(joint_set *set, arena *scratch);

void joint_correct(const joint *which, spatial correction, fln_transform *local);

/* The frame that a small further correction acts in, in centimetres: the bone's axes, without
 * scale or mirror, at the point that it turns about. `local` and `placed` are already corrected. */
spatial_frame joint_frame(const joint_set *set, const fln_transform *local, const matrix *placed,
                          spatial correction);

/* How much each joint carries a point of the skin directly. */
enum { MOST_CARRIERS = 8 };
typedef struct carriers {
    uint32_t count;
    uint32_t joints[MOST_CARRIERS];
    float weights[MOST_CARRIERS];
} carriers;

void carriers_add_vertex(carriers *found, const joint_set *set, uint32_t part, uint32_t vertex,
                         float share);
carriers carriers_on_triangle(const joint_set *set, uint32_t part, uint32_t index, float3 shares);
