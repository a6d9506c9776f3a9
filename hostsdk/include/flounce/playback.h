/* How clips are played: which frames a bake simulated, whether it closed them as a loop, and the
 * clips that a recipe names. */
#ifndef FLOUNCE_PLAYBACK_H
#define FLOUNCE_PLAYBACK_H

#include "bake.h"

#define FLN_PLAYBACK_ID "flounce.playback/1"

/* A bake simulates one section of its clip: the recipe's range, less a lone bind-pose frame.
 * Previews and particles play that section, and count time from its first frame. */
typedef struct fln_playback_info {
    uint32_t size;
    uint32_t travels; /* 1 for a loop that ends somewhere else */
    double period;    /* of a loop; 0 for a clip that is played once */
    double begin;     /* where the section starts in the clip */
    double duration;  /* of the section */
    /* The section's ends, as the clip's file and /bake/range number them. */
    double first_frame;
    double last_frame;
} fln_playback_info;

enum { FLN_PLAYBACK_INPUT = 1 }; /* the motion without the simulation */

typedef struct fln_playback_api {
    fln_status (*describe)(const fln_baked *baked, fln_playback_info *info, fln_error *error);

    /* Writes the bone-local pose that a preview shows at `time`. A loop repeats and goes on from
     * where it has travelled to; another clip holds its end. `flags` holds FLN_PLAYBACK_ bits.
     * Allocates nothing. */
    fln_status (*sample)(const fln_baked *baked, uint32_t flags, double time, fln_transform *pose,
                         fln_error *error);

    /* 1 if `name`, as an override or `start_from` gives it, means that clip. NULL means none. */
    uint32_t (*name_matches)(const char *name, const char *clip_name);

    /* Makes a clip like `clip` that brings `others` of its rig along. Wherever it is baked, also by
     * a preview or by particles, `start_from` can name them. Release it as any clip. */
    fln_status (*bring_along)(const fln_clip *clip, const fln_clip *const *others, uint32_t count,
                              fln_clip **result, fln_error *error);
} fln_playback_api;

#endif
