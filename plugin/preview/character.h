/* The character of a preview, and its poses through time. */
#pragma once

#include "bake/playback.h"
#include "model/asset.h"

typedef struct preview_character {
    const fln_asset *asset; /* may be NULL, and then so is the rest */
    playback play;          /* without clips, the character stands at rest */
    /* The results of preview_character_pose. */
    fln_transform *pose;
    matrix *bones;
} preview_character;

double preview_character_clip_time(const preview_character *character, double time);

/* Writes the bone-local pose of `clip`, which is the input or the result of `play`. */
void preview_character_sample(const preview_character *character, const fln_clip *clip, double time,
                              fln_transform *pose);

/* Fills `pose` and `bones`. */
void preview_character_pose(const preview_character *character, const fln_clip *clip, double time);

/* How far a loop has travelled by `time`, at its mean speed. Overwrites `pose` and `bones`. */
void preview_character_travel(const preview_character *character, double time, float travel[3]);

static inline bool preview_character_has_meshes(const preview_character *character)
{
    return character->asset && character->asset->mesh_count > 0;
}
