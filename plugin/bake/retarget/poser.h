/* Puts the target in the pose that a plan gives it at one instant. */
#pragma once

#include "bake/retarget/plan.h"

typedef struct poser {
    const retarget_plan *plan;
    const fln_track *copied; /* the target's tracks that need no posing */
    uint32_t copied_count;
    fln_transform *source_pose;
    matrix *source_matrices;
    fln_transform *pose; /* the result */
    matrix *matrices;
} poser;

/* A failure sets `memory->failed`. */
poser poser_create(const retarget_plan *plan, arena *memory);
void poser_pose(poser *figure, double time);

/* Whether posing sets this channel of the bone. */
bool is_sampled(const retarget_plan *plan, const bone_plan *follower, uint32_t channel);
