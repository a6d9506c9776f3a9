/* Puts the target in the pose that a plan gives it at one instant. */
#pragma once

#include "retarget/key_span.h"

typedef struct poser {
    const retarget_plan *plan;
    const fln_track *copied; /* the target's tracks that need no posing */
    uint32_t copied_count;
    const int32_t *order; /* in which the target's bones are posed */
    fln_transform *source_pose;
    matrix *source_matrices;
    /* The plan's facing and shift, and what corrects the plan, at this instant. */
    versor facing;
    vec3 shift;
    vec3 lift;
    versor group_turns[GROUP_COUNT];
    float *rolls;        /* radians; one for each target bone */
    fln_transform *pose; /* the result */
    matrix *matrices;
} poser;

/* A failure sets `memory->failed`. */
poser poser_create(const retarget_plan *plan, arena *memory);

/* Each does more than the one before: poses the source; poses the target without IK and twist
 * bones; poses all of it. */
void poser_sample_source(poser *figure, double time);
void poser_pose_without_ik(poser *figure, double time, const pose_correction *correction);
void poser_pose(poser *figure, double time, const pose_correction *correction);

/* Takes a position from the source's space to the target's. */
void poser_from_source(const poser *figure, vec3 position);

/* Whether posing sets this channel of the bone. */
bool is_sampled(const bone_plan *follower, uint32_t channel);
