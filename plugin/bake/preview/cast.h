/* The character of a preview, and its poses through time. */
#pragma once

#include "model/asset.h"

typedef struct cast {
    const fln_asset *asset; /* may be NULL, and then so is the rest */
    const fln_clip *input;  /* NULL: it stands at rest, and `simulated` is NULL too */
    const fln_clip *simulated;
    double period; /* of a loop; otherwise 0 */
    /* What the last call below made. */
    fln_transform *pose;
    matrix *bones;
} cast;

double cast_clip_time(const cast *players, double time);

/* Writes the bone-local pose of `clip`, which is one of the two. */
void cast_sample(const cast *players, const fln_clip *clip, double time, fln_transform *pose);

/* Fills `pose` and `bones`. */
void cast_pose(const cast *players, const fln_clip *clip, double time);

static inline bool cast_has_meshes(const cast *players)
{
    return players->asset && players->asset->mesh_count > 0;
}
