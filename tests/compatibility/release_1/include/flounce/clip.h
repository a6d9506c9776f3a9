/* A clip is keyed motion for one rig. Its time runs from 0 to its duration. */
#ifndef FLOUNCE_CLIP_H
#define FLOUNCE_CLIP_H

#include "core.h"

#define FLN_CLIP_ID "flounce.clip/1"

enum {
    FLN_CHANNEL_TRANSLATION = 0,
    FLN_CHANNEL_ROTATION = 1,
    FLN_CHANNEL_SCALE = 2,
    FLN_CHANNEL_MORPH = 3 /* the morph weights of the meshes on the bone */
};

enum {
    FLN_INTERPOLATION_LINEAR = 0, /* spherical for rotations */
    FLN_INTERPOLATION_STEP = 1,
    FLN_INTERPOLATION_CUBIC = 2 /* as glTF: each key is in-tangent, value, out-tangent */
};

typedef struct fln_track {
    uint32_t size;
    int32_t bone;
    uint32_t channel;
    uint32_t interpolation;
    uint32_t width;      /* floats in a value: 3, 4, 3, or the number of morph targets */
    uint32_t key_count;  /* at least 1 */
    const double *times; /* never decreasing */
    const float *values; /* bone-local */
} fln_track;

typedef struct fln_clip_desc {
    uint32_t size;
    uint32_t track_count;
    const char *name;
    const fln_track *tracks;
    double duration;
    double start; /* where time 0 lies on the source file's timeline */
    double fps;   /* the source's frame rate; 0 if it has none */
} fln_clip_desc;

typedef struct fln_clip_api {
    fln_status (*create)(const fln_rig *rig, const fln_clip_desc *desc, fln_clip **clip,
                         fln_error *error);
    void (*release)(fln_clip *clip);

    /* Fills `desc` with pointers that live as long as the clip. */
    fln_status (*describe)(const fln_clip *clip, fln_clip_desc *desc, fln_error *error);

    /* Writes the bone-local pose at `time`. What has no track is at rest, and a track holds its
     * first and last key. Allocates nothing. */
    fln_status (*sample)(const fln_clip *clip, double time, fln_transform *pose, fln_error *error);
} fln_clip_api;

#endif
