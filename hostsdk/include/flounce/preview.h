/* A preview shows a clip with its simulated motion and the recipe's effects, at any time and in
 * any order. It draws with a renderer, and the two belong to one thread at a time. */
#ifndef FLOUNCE_PREVIEW_H
#define FLOUNCE_PREVIEW_H

#include "bake.h"
#include "render.h"

#define FLN_PREVIEW_ID "flounce.preview/1"

typedef struct fln_preview fln_preview;

typedef struct fln_preview_desc {
    uint32_t size;
    uint32_t flags;           /* none yet */
    const fln_clip *clip;     /* of the renderer's asset; NULL: its rest pose */
    const fln_recipe *recipe; /* NULL: the empty recipe. Overrides for the clip are applied. */
    const fln_baked *baked;   /* `clip` already baked; NULL: `create` bakes it */
    double duration;          /* 0: until the clip and the effects have ended */
} fln_preview_desc;

typedef struct fln_preview_info {
    uint32_t size;
    uint32_t repeats;          /* 1 if the picture at `duration` is the first one again */
    double duration;           /* 0 if nothing moves */
    double fps;                /* the bake's */
    const fln_clip *simulated; /* NULL with no clip; lives as long as the preview */
} fln_preview_info;

enum {
    FLN_SHOT_DEBUG = 1,      /* bones, chain radii, colliders, limits, contacts and tip trails */
    FLN_SHOT_COMPARE = 2,    /* the input on the left, the simulated motion on the right */
    FLN_SHOT_INPUT = 4,      /* the input alone, which has no effects */
    FLN_SHOT_NO_EFFECTS = 8, /* no particles, and nothing dissolves */
    FLN_SHOT_SHEET = 16,     /* the whole duration as a labelled grid; `time` is not used */
    /* The lines along which garments pass through other things, in a pose that is past the recipe's
     * limit of clipping. A debug view has them too. If the bake's report fails that check, a sheet
     * has its worst frame in the nearest cell. */
    FLN_SHOT_CLIPPING = 32
};

typedef struct fln_shot {
    uint32_t size;
    uint32_t flags;           /* FLN_SHOT_ bits */
    double time;              /* as in playback.h: a clip that loops repeats and another holds */
    const fln_camera *camera; /* NULL: the recipe's, which by default frames the whole clip */
    /* Bone-local poses in place of the clips', as from a live solver. Either may be NULL. Effects
     * and trails still follow the baked clip. */
    const fln_transform *input_pose;
    const fln_transform *simulated_pose;
} fln_shot;

typedef struct fln_preview_api {
    /* Make a new one for each clip or changed recipe: the renderer keeps what is costly.
     * This call and `seek` may run while another thread draws another preview. */
    fln_status (*create)(fln_renderer *renderer, const fln_preview_desc *desc,
                         const fln_progress *progress, fln_preview **preview, fln_error *error);
    void (*release)(fln_preview *preview);

    fln_status (*describe)(const fln_preview *preview, fln_preview_info *info, fln_error *error);

    /* The recipe's camera at `time`, for a view of that width over height. Each side of a
     * comparison is a view of its own. */
    fln_status (*camera)(fln_preview *preview, double time, double aspect, fln_camera *camera,
                         fln_error *error);

    /* The same shot always gives the same pixels. Going back in time plays the effects again
     * from their start. */
    fln_status (*draw)(fln_preview *preview, const fln_shot *shot, const fln_image *image,
                       const fln_progress *progress, fln_error *error);

    /* Plays the effects up to `time` as `draw` would, so that a host can do it beforehand, or in
     * slices by cancelling and calling again. It does not use the renderer. */
    fln_status (*seek)(fln_preview *preview, double time, const fln_progress *progress,
                       fln_error *error);
} fln_preview_api;

#endif
