/* A dressed character with the poses of some clips, and the two comparisons that are made on it. */
#pragma once

#include "bench.h"
#include "jiggle/chains/chains.h"
#include "model/rigid_bodies.h"
#include "quality/clipping_meter.h"

/* Each clip begins with a second that blends in from the rest pose, and is not measured. */
enum { LEAD_IN_STEPS = STEPS_PER_SECOND, MOST_CLIPS = 16 };

typedef struct stepped_clip {
    uint32_t step_count;
    fln_transform *poses; /* one a step */
} stepped_clip;

typedef struct character {
    arena memory;
    const fln_asset *asset;
    const fln_recipe *recipe;
    uint32_t bone_count;
    chain_set chains;
    outfit worn;
    uint32_t clip_count;
    stepped_clip clips[MOST_CLIPS];
} character;

/* `paths` are those of the model, its recipe and a file with the clips that `names` lists. */
void character_load(character *made, char *const paths[3], char *const *names, uint32_t count);
/* The clip's poses as Flounce's solver leaves them. Adds the CPU time of the steps to `seconds`. */
fln_transform *character_simulate(character *who, const stepped_clip *clip, double *seconds);

/* What a rigger would make of the recipe for a rigid-body engine. */
rigid_bodies recipe_bodies(character *who);

/* Each prints a JSON object. */
void compare_steps(character *who);
void compare_crossings(character *who);
