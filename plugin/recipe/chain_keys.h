/* The settings of a jiggle chain. */
#pragma once

#include "recipe/parameter.h"

enum { MODEL_POSE, MODEL_VRM };
enum { CHAIN_SPACE_COMPONENT, CHAIN_SPACE_WORLD, CHAIN_SPACE_BONE, CHAIN_SPACE_COUNT };
enum { JOINT_LIMIT_CONE, JOINT_LIMIT_HINGE, JOINT_LIMIT_SPHERICAL };

typedef struct pin_settings {
    recipe_place place;
    const char *joint;
    const char *bone;
    float offset[3];
    float point[3];
    float weight;
} pin_settings;

typedef struct sync_settings {
    recipe_place place;
    const char *bone;
    curved amount;
    float range;
    float positive[3];
    float negative[3];
} sync_settings;

typedef struct chain_force_settings {
    recipe_place place;
    float acceleration[3];
    uint32_t space; /* a CHAIN_SPACE_ value */
    curved amount;
    name_list bones;
    name_list ignore_bones;
} chain_force_settings;

typedef struct multiplier_settings {
    recipe_place place;
    curve weight;
    curve damping;
    curve stiffness;
    curve gravity;
    curve wind;
    curve forces;
} multiplier_settings;

typedef struct limit_settings {
    recipe_place place;
    uint32_t type;
    float angle;
    float pitch;
    float yaw;
    float rotation[3];
} limit_settings;

/* A number that is left out is NaN. */
typedef struct joint_settings {
    recipe_place place;
    const char *bone;
    float stiffness_force;
    float drag;
    float gravity_power;
    float gravity_direction[3];
    float radius;
    float tail[3];
    bool rigid;
    limit_settings limit;
} joint_settings;

typedef struct chain_settings {
    recipe_place place;
    const char *name;
    const char *root;
    bool mirror;
    name_list exclude;
    bool reversed;
    uint32_t model;
    uint32_t preset;
    curved weight;
    float freeze;
    curved radius;
    name_list colliders;
    name_list ignore_colliders;
    name_list meets;
    float tip_length;
    float tip_direction[3];
    curved wind;
    uint32_t space;
    const char *base_bone;
    multiplier_settings over_time;

    curved damping;
    curved stiffness;
    float gravity[3];
    float keep_shape;
    curved world_damping_location;
    curved world_damping_rotation;
    curved mass;
    curved stretch;
    float squash;
    curved twist;
    bool bounce;
    float bounce_limit;
    curved limit_angle;
    curved bend_limit;
    float hinge_axis[3];
    float hinge_min;
    float hinge_max;
    pin_settings pin;
    LIST_OF(pin_settings) pins;
    LIST_OF(sync_settings) sync;
    LIST_OF(chain_force_settings) forces;

    curved stiffness_force;
    curved drag;
    curved gravity_power;
    float gravity_direction[3];
    LIST_OF(joint_settings) joints;

    LIST_OF(variant) more_roots;
} chain_settings;

extern const parameter_group chain_group;
