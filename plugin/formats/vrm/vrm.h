/* The humanoid map and spring bones of VRM 0.x, VRM 1.0 and VRMA files, with nodes as bones.
 * A source that is NULL or of another kind has none, and that is no error. */
#pragma once

#include "model/humanoid.h"
#include "model/source.h"

#include <flounce/collider.h>

typedef enum vrm_kind { VRM_NONE, VRM_AVATAR, VRM_ANIMATION } vrm_kind;

bool vrm_read_kind(const source_file *source, vrm_kind *kind, fln_error *error);

bool vrm_read_humanoid(const source_file *source, humanoid *parts, fln_error *error);

/* Makes a new document a VRMA. `parts` has its nodes, which must rest in the T-pose. */
struct gltf_builder;
void vrm_add_animation_extension(struct gltf_builder *builder, humanoid parts);

/* In the space of its bone, scale included. */
typedef struct vrm_collider {
    int32_t bone; /* FLN_NONE if the file's collider cannot be used */
    uint32_t shape;
    bool inside;
    float radius;
    float offset[3];
    float tail[3];
    float normal[3];
} vrm_collider;

typedef struct vrm_collider_group {
    const char *name; /* may be NULL */
    uint32_t count;
    vrm_collider *colliders;
} vrm_collider_group;

/* Of VRMC_springBone_limit, in radians. */
typedef struct vrm_limit {
    const char *type; /* "cone", "hinge" or "spherical"; NULL if there is no limit */
    bool has_yaw;     /* then `angle` is the pitch */
    float angle;
    float yaw;
    float rotation[4];
} vrm_limit;

typedef struct vrm_joint {
    int32_t bone; /* FLN_NONE if the file names no node of its scene */
    float stiffness;
    float drag;
    float gravity_power;
    float gravity_direction[3];
    float radius;
    vrm_limit limit;
} vrm_joint;

typedef struct vrm_spring {
    int32_t center; /* or FLN_NONE */
    uint32_t joint_count;
    vrm_joint *joints;
    uint32_t group_count;
    uint32_t *groups;
} vrm_spring;

typedef struct vrm_springs {
    /* VRM 0.x: each joint is the root of a tree that swings whole. Otherwise a spring's joints
     * are one path, and the last is only its end. */
    bool legacy;
    uint32_t spring_count;
    vrm_spring *springs;
    uint32_t group_count;
    vrm_collider_group *groups;
} vrm_springs;

bool vrm_read_springs(const source_file *source, arena *memory, vrm_springs *springs,
                      fln_error *error);
