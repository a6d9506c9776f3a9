/* The first steps of binning, on a run of one batch's points or primitives. */
#pragma once

#include "base/isa.h"
#include "render/visibility/bins.h"

/* Fill `points`, and for spheres `boxes` too. */
KERNEL_DECLARE(void, project_corners,
               (const bins *sorted, const batch *source, uint32_t begin, uint32_t end));
KERNEL_DECLARE(void, project_spheres,
               (const bins *sorted, const batch *source, uint32_t begin, uint32_t end));

typedef struct extent {
    float least[3];
    float most[3];
} extent;

/* Grows `bounds`, in view space, around the points or spheres that are usable. */
KERNEL_DECLARE(void, bound_points,
               (const view *seen, const batch *source, uint32_t begin, uint32_t end,
                extent *bounds));

/* Fills `boxes`. What cannot be seen gets one whose left is past its right. */
KERNEL_DECLARE(void, bound_triangles,
               (const bins *sorted, const batch *source, uint32_t begin, uint32_t end));
