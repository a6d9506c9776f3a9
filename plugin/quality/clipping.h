/* Follows clipping through a clip: how much each frame has, and where on the character. */
#pragma once

#include "model/timeline/frame_grid.h"
#include "quality/clipping_meter.h"
#include "quality/input.h"

/* One garment against one other thing, over a run of frames that are past the limit. */
typedef struct clipping_place {
    uint32_t first_frame;
    uint32_t last_frame;
    /* The rest is of its worst frame. */
    uint32_t frame;
    float length;
    clipping_kind kind;
    int32_t bone;
    int32_t other;
    float centre[3]; /* in `bone`'s space */
    float radius;    /* in metres */
    /* The clean-up has left it, and `bone` moves a panel that is too wide to bend round a limb. */
    bool has_too_few_bones;
} clipping_place;

typedef struct clipping_record {
    float *frame_lengths;
    clipping_lengths mean;
    clipping_place worst; /* the longest place of the worst frame, even within the limit */
    double worst_time;    /* at which that frame was measured */
    uint32_t place_count;
    clipping_place *places; /* longest first */
    const char **prop_names;
} clipping_record;

/* Measures `written` on `input->worn`. What `record` points to is put in `memory`. */
bool clipping_follow(clipping_record *record, const quality_input *input, const fln_clip *written,
                     const frame_grid *grid, arena *memory, fln_error *error);
