/* The particle engine's input: the character's pose at any time. */
#pragma once

#include "model/effect.h"

#include <flounce/collider.h>

/* The character and its surroundings at one moment. */
typedef struct scene_moment {
    uint32_t
        jump_count; /* changes when the character jumps, so that the jump is not seen as speed */
    fln_transform component;
    matrix *matrices;     /* component space, one a bone */
    const fln_clip *clip; /* keys the morph weights; may be NULL */
    double clip_time;
    double key_time;        /* at which the colliders' keys are read */
    bool has_morph_weights; /* or else these do: each mesh's targets in turn */
    float *morph_weights;
    float wind[3]; /* added to the recipe's */
    uint32_t collider_count;
    fln_collider *colliders; /* world space */
} scene_moment;

/* Fills in everything, for a time no later than the one being advanced to. The moment comes with
 * room for its arrays. */
typedef void (*scene_sampler)(void *user, double time, scene_moment *moment);

typedef struct particle_scene {
    const fln_rig *rig;
    const fln_asset *asset; /* may be NULL; a dissolve needs it */
    image_decoder decode;
    scene_sampler sample;
    void *user;
    const float *piece_sides; /* two for each effect, as in effect_rules */
} particle_scene;

/* The morph targets of all meshes; 0 for a NULL asset. */
size_t particles_morph_count(const fln_asset *asset);
