/* The settings of a particle effect. */
#pragma once

#include "recipe/field_keys.h"

typedef enum effect_type { EFFECT_CONFETTI, EFFECT_SPHERES, EFFECT_DISSOLVE } effect_type;
typedef enum effect_space { EFFECT_SPACE_WORLD, EFFECT_SPACE_LOCAL } effect_space;
typedef enum effect_look {
    LOOK_AUTO,
    LOOK_SOLID,
    LOOK_SPRITE,
    LOOK_STREAK,
    LOOK_LIQUID
} effect_look;

typedef struct linear_color {
    float rgba[4];
} linear_color;

typedef LIST_OF(linear_color) color_list;

/* Curl noise or turbulence. */
typedef struct flow_settings {
    recipe_place place;
    float amount[3];
    float scale;
    float speed;
    uint32_t octaves;
    uint32_t seed;
    double loop;
} flow_settings;

/* An attractor or a vortex. */
typedef struct influence_settings {
    recipe_place place;
    const char *bone;
    float position[3];
    float radius;
    curve strength; /* of an attractor */
    float axis[3];  /* the rest are a vortex's */
    curve speed;
    float core;
    float pull;
    float lift;
} influence_settings;

typedef LIST_OF(influence_settings) influence_list;

typedef enum particle_event { EVENT_DEATH, EVENT_COLLISION, EVENT_KIND_COUNT } particle_event;

typedef struct parent_settings {
    recipe_place place;
    const char *effect;
    uint32_t on; /* a particle_event */
    uint32_t count;
    float inherit_color;
} parent_settings;

typedef struct effect_settings {
    recipe_place place;
    uint32_t type; /* an effect_type */
    const char *name;
    uint32_t seed;

    uint32_t count;
    double start;
    double duration;
    curve rate;
    uint32_t bursts;
    double burst_interval;
    parent_settings born_from;
    double life;
    float life_variation;

    const char *bone;
    uint32_t space; /* an effect_space */
    float position[3];
    float box[3];
    float direction[3];
    float spread;
    float speed;
    float speed_variation;
    float inherit_velocity;

    float gravity[3];
    float force[3];
    curved force_strength;
    float resistance;
    float mass_variation;
    float wind[3];
    float wind_variation;
    flow_settings curl;
    flow_settings turbulence;
    influence_list attractors;
    influence_list vortices;
    float cohesion;
    float viscosity;
    float bend;
    float tumble;

    bool collide;
    name_list colliders;
    float bounce;
    float friction;
    bool die_on_collision;

    curved size;
    float size_variation;
    float aspect;
    color_list palette;
    color_list gradient;
    curved alpha;
    curved emission;
    float smoothness;
    float metallic;
    uint32_t look; /* see effect_look_of */
    float streak;
    float clarity;
    float refraction;
    const char *picture;
    const char *mesh;

    field_settings field;
    curve progress;
    bool reverse;
    float width;
    name_list meshes;
    float surface_color;
    float edge_color[4];
    float edge_emission;
} effect_settings;

extern const parameter_group effect_group;

const char *effect_type_name(effect_type type);
/* Its `name`, or else its type. */
const char *effect_name(const effect_settings *settings);
/* Never LOOK_AUTO. */
effect_look effect_look_of(const effect_settings *settings);
/* Whether a list such as `meshes` takes this name. An empty one takes all. */
bool effect_chooses(const name_list *patterns, const char *name);
