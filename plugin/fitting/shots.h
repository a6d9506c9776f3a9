/* The clips that a fit is to reproduce, and where the chains' joints are in each of their frames.
 */
#pragma once

#include "bake/motion/clip_run.h"
#include "model/asset.h"
#include "model/timeline/frame_grid.h"

typedef enum marker_reading {
    MARKER_PLACES, /* three floats a marker: where it is in the world */
    MARKER_TURNS   /* four: the local rotation of the bone that swings it */
} marker_reading;

/* The joints and tips that are compared. */
typedef struct marker_set {
    marker_reading reading;
    uint32_t count;
    const chain_point **points;
    int32_t *swinging_bones; /* one a marker */
    bone_list bones;         /* theirs, and all above them */
} marker_set;

typedef struct shot_sources {
    const fln_clip *const *clips;
    uint32_t count;
    const fln_asset *asset; /* may be NULL */
    const fln_recipe *recipe;
    const chain_set *chains;
    /* Chains that Flounce did not bake swing about their mean pose in the clip, not about rest. */
    bool is_posed;
} shot_sources;

typedef struct shot {
    const fln_asset *asset; /* may be NULL */
    const fln_clip *given;
    const fln_clip *input; /* without the chains' motion */
    clip_run played;       /* of `input`, with the whole recipe */
    frame_grid grid;       /* of the section that is played */
    double lead_in;        /* in seconds, as the whole recipe has it or calls for it */
    double swing;          /* of all chains, to choose shots by */
} shot;

typedef struct shot_list {
    uint32_t count;
    shot *items;
    const fln_clip **inputs; /* the items' */
    size_t frame_count;
    bool is_posed;
    /* Every clip that `start_from` may name. They are the companions of each input. */
    uint32_t other_count;
    const fln_clip **others;
} shot_list;

/* Of the chains that are flagged in `wanted`, or of all with NULL. */
marker_set markers_of(const chain_set *chains, const bool *wanted, const fln_rig *rig,
                      arena *memory);

/* Whether any chain has keys that Flounce did not bake. */
bool shots_have_foreign_keys(const shot_sources *sources);

/* Takes the clips in which the chains swing most, until they are long enough. Close the list even
 * after a failure. */
bool shots_open(shot_list *shots, const shot_sources *sources, arena *memory, fln_error *error);
void shots_close(shot_list *shots);

/* These write the reading of each marker in each frame of the shot, and return the end of what
 * they wrote, or NULL. The first takes a clip as long as the given one. */
float *shot_places(const shot *taken, const fln_clip *clip, const marker_set *markers,
                   float *places, fln_error *error);
/* The second simulates `recipe`, which may hold only some of the chains. */
float *shot_simulate(const shot *taken, const fln_recipe *recipe, const marker_set *markers,
                     progress_tracker *tracker, float *places, fln_error *error);

/* The root mean square of the distances between `count` pairs of places. */
double places_distance(const float *first, const float *second, size_t count);
