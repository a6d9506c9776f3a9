/* The terms of the energy. Each adds its slope and curvature for one garment to a look. Lengths are
 * centimetres, except where they come from or go to the geometry. */
#pragma once

#include "bake/cleanup/energy.h"

/* The floor and props cost less than the body, so that what a lying body pins to the floor goes
 * into the floor, where it is hidden. */
#define FLOOR_SHARE 0.5F

typedef struct measuring {
    energy_meter *meter;
    look *at;
    const energy_settings *settings;
    float centimetre;
    float mirror;      /* -1 if the pose has been reflected in X, and otherwise 1 */
    uint32_t parts[2]; /* whose crossings are being visited */
} measuring;

/* depth_terms.c */
void measure_depths(const measuring *work, uint32_t part);
void measure_prop_depths(const measuring *work, uint32_t part);

/* crossing_terms.c */
void measure_crossings(measuring *work, uint32_t part);
void measure_prop_crossings(measuring *work, uint32_t part);

/* restraint_terms.c */
void measure_linings(const measuring *work, uint32_t part);
void measure_fixed_colliders(const measuring *work, uint32_t part);
void measure_stretch(const measuring *work, uint32_t part);
void measure_anchors(const measuring *work); /* of all garments that are measured */

/* Adds a term with that slope and curvature in the motion along `row`. */
static inline void add_to_joint(const measuring *work, uint32_t index, spatial row, float slope,
                                float curvature)
{
    look *at = work->at;
    if (!at->is_loaded[index]) {
        at->is_loaded[index] = true;
        at->slopes[index] = (spatial){0};
        at->curvatures[index] = (spatial_matrix){0};
    }
    at->slopes[index] = spatial_add_scaled(at->slopes[index], row, slope);
    if (curvature > 0) {
        spatial_add_square(&at->curvatures[index], row, curvature);
    }
}

/* The same for the motion of a point of the skin along a direction. By Jensen's inequality, the
 * curvature may be shared out among the bones. */
static inline void add_to_skin(const measuring *work, const carriers *by, float3 point,
                               float3 direction, float slope, float curvature)
{
    for (uint32_t i = 0; i < by->count; i++) {
        const spatial row =
            wrench_at(&work->meter->frames[by->joints[i]], point / work->centimetre, direction);
        add_to_joint(work, by->joints[i], row, slope * by->weights[i], curvature * by->weights[i]);
    }
}
