/* Takes vertices out of a skinned surface where that hardly changes its shape, at rest or bent. */
#pragma once

#include "geometry/skinned_surface.h"

/* In metres. */
typedef struct simplify_limits {
    float error; /* the root mean square distance of a vertex from the faces that it stands for */
    float edge;  /* no edge grows longer */
} simplify_limits;

/* `whole` is welded. The result has some of its vertices, and a tree. False if memory runs out. */
bool skinned_surface_simplify(skinned_surface *surface, const skinned_surface *whole,
                              const fln_rig *rig, simplify_limits limits, arena *memory);
