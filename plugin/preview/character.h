/* The character of a preview, and its poses through time. */
#pragma once

#include "bake/playback.h"
#include "model/asset.h"

typedef struct preview_character {
    const fln_asset *asset; /* may be NULL, and then so is the rest */
    playback play;          /* without clips, the character stands at rest */
    /* What the last call below made. */
    fln_transform *pose;
    matrix *bones;
} preview_character;

double preview_character_clip_time(const preview_character *character, double time);

/* Writes the bone-local pose of `clip`, which is one of the two. */
void preview_character_sample(const preview_character *character, const fln_clip *clip, double time,
                              fln_transform *pose);

/* Fills `pose` and `bones`. */
void preview_character_pose(const preview_character *character, const fln_clip *clip, double time);

/* For a loop that travels: how far it has come, at an even speed. Uses `pose` and `bones`. */
void preview_character_travel(const preview_character *character, double time, float travel[3]);

static inline bool preview_character_has_meshes(const preview_character *character)
{
    return character->asset && character->asset->mesh_count > 0;
}
