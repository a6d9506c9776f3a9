/* The character of a preview, and its poses through time. */
#pragma once

#include "bake/playback.h"
#include "model/asset.h"

typedef struct cast {
    const fln_asset *asset; /* may be NULL, and then so is the rest */
    playback play;          /* without clips, the character stands at rest */
    /* What the last call below made. */
    fln_transform *pose;
    matrix *bones;
} cast;

double cast_clip_time(const cast *players, double time);

/* Writes the bone-local pose of `clip`, which is one of the two. */
void cast_sample(const cast *players, const fln_clip *clip, double time, fln_transform *pose);

/* Fills `pose` and `bones`. */
void cast_pose(const cast *players, const fln_clip *clip, double time);

/* For a loop that travels: how far it has come, at an even speed. Uses `pose` and `bones`. */
void cast_travel(const cast *players, double time, float travel[3]);

static inline bool cast_has_meshes(const cast *players)
{
    return players->asset && players->asset->mesh_count > 0;
}
