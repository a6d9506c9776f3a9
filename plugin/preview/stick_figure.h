/* A body for a rig that has no mesh, such as motion capture: rows of spheres along its bones. */
#pragma once

#include "render/scene/scene.h"

typedef struct stick_figure {
    const fln_rig *rig;
    uint32_t beads_per_bone;
    float *positions;
    float *sizes;
    float *colors;
} stick_figure;

/* A failure sets `memory->failed`. */
stick_figure stick_figure_create(arena *memory, const fln_rig *rig);

/* Whether the bone that ends at this node is drawn. One that only ties hips or a lone marker to a
 * node on the origin is no part of a body. */
bool stick_figure_shows(const fln_rig *rig, int32_t bone);

/* The result points into the figure. */
instance_set stick_figure_pose(const stick_figure *figure, const matrix *bones);
