/* Plays recipes on a few clips, and measures each on the character's simplified skin. All that no
 * recipe changes, such as the posed body, is worked out once. */
#pragma once

#include "model/asset.h"
#include "recipe/recipe.h"

/* Of one group of chains, in centimetres on a character 160 cm tall. */
typedef struct trial_figures {
    float clipping; /* the mean length of its visible crossings with the body */
    float on_arms;  /* the part of that which is with the arms */
    float tangling; /* the same with other garments */
    /* Root mean squares over its skin, at 30 frames a second: */
    float swing;   /* the distance from the animated place */
    float life;    /* the change in that from frame to frame */
    float shake;   /* the fourth difference of the path */
    float stretch; /* the growth of edges */
} trial_figures;

typedef struct trial_desc {
    const fln_asset *asset;
    uint32_t clip_count;
    const fln_clip *const *clips; /* only the first seconds of each are played */
    uint32_t group_count;
    const int32_t *bone_groups; /* for each bone; FLN_NONE if it does not swing */
    const bool *arm_bones;
} trial_desc;

typedef struct setup_trial setup_trial;

/* It lives in `memory`, and needs the clips no longer. NULL if memory runs out. */
setup_trial *setup_trial_create(const trial_desc *desc, arena *memory);

/* Writes the figures of each group. */
bool setup_trial_run(setup_trial *trial, const fln_recipe *recipe, trial_figures *figures,
                     fln_error *error);

/* The part of the last run's tangling that was between two groups, or within one. */
float setup_trial_tangling(const setup_trial *trial, uint32_t group, uint32_t other);
