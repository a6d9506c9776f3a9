/* A character's skeleton as VRM wants it: in the T-pose, facing +Z, in metres, and with no rest
 * rotation or scale. Each part of the humanoid hangs directly on the one before. */
#pragma once

#include "model/asset.h"
#include "model/humanoid.h"

typedef struct t_pose_bone {
    int32_t source;  /* in the character's rig */
    int32_t parent;  /* in this skeleton */
    float place[3];  /* in component space */
    float raised[4]; /* turns it from the character's rest pose, faced forward, into the T-pose */
} t_pose_bone;

typedef struct t_pose {
    const fln_rig *source;
    float facing[4]; /* turns the character to face +Z */
    humanoid parts;  /* in this skeleton */
    /* The humanoid comes first, from the hips, and then all other bones below those. */
    uint32_t part_count;
    uint32_t bone_count;
    t_pose_bone *bones;
} t_pose;

/* Fails if the character is not a standing humanoid. The message names no file. */
bool t_pose_make(const fln_asset *character, arena *memory, t_pose *pose, fln_error *error);

fln_rig *t_pose_rig(const t_pose *pose, fln_error *error);

/* The motion of `clip` on that rig, with its bake history. Every bone keeps its rotation in
 * component space. Of the humanoid only the hips move, and nothing is scaled. Baked bones are keyed
 * `fps` times a second and others at the clip's own rate; with `between_frames`, also at every key.
 */
fln_clip *t_pose_clip(const t_pose *pose, const fln_rig *rig, const fln_clip *clip, double fps,
                      bool between_frames, fln_error *error);
