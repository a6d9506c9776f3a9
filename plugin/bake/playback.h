/* Plays a baked clip for as long as a preview or an effect asks: only the section that was
 * simulated, and a loop again and again, each repeat starting where the last one ended. Time 0 is
 * the section's first frame. */
#pragma once

#include "model/timeline/timeline.h"

/* What one repeat of a loop adds to a bone, in its parent's space. */
typedef struct bone_travel {
    int32_t bone;
    float turn[4];
    float shift[3];
} bone_travel;

typedef struct playback {
    const fln_clip *input;
    const fln_clip *result;
    double begin;  /* of the section, in the whole clip */
    double period; /* of a loop; otherwise 0 */
    uint32_t travel_count;
    bone_travel *travels;
    /* For a loop that lacks its closing frame: that frame of the input and of the result. */
    fln_transform *closing_poses[2];
} playback;

/* `result` is the clip of `line` with the simulated tracks. False if memory ran out. */
bool playback_init(playback *play, const timeline *line, const fln_clip *result, arena *memory);

typedef struct clip_place {
    int32_t repeats; /* completed so far; negative before time 0 */
    double time;     /* in the clip */
} clip_place;

/* A clip that is not a loop is clamped to its first and last frame. */
clip_place playback_place(const playback *play, double time);

/* Writes the bone-local pose of `clip`, which is `play->input` or `play->result`. */
void playback_sample(const playback *play, const fln_clip *clip, double time, fln_transform *pose);
