/* A body for a rig that has no mesh, such as motion capture: rows of spheres along its bones. */
#pragma once

#include "render/scene.h"

typedef struct stick_figure {
    const fln_rig *rig;
    uint32_t beads_per_bone;
    float *positions;
    float *sizes;
    float *colors;
} stick_figure;

/* A failure sets `memory->failed`. */
stick_figure stick_figure_create(arena *memory, const fln_rig *rig);

/* The result points into the figure. */
instance_set stick_figure_pose(const stick_figure *figure, const matrix *bones);
