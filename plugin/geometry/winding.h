/* Inside and outside for a surface that has holes and overlaps: the fast winding number of Barill
 * and others (2018), in which a far node of the tree counts as one dipole. */
#pragma once

#include "geometry/triangle_tree.h"

typedef struct winding_field {
    const fitted_tree *tree;
    struct dipole *dipoles; /* one a node */
    struct child_dipoles *children;
} winding_field;

/* A failure sets `memory->failed`. */
winding_field winding_field_create(const fitted_tree *tree, arena *memory);
/* After the tree has been refitted. */
void winding_field_refit(winding_field *field);

/* 1 inside a closed surface that faces outward, 0 outside it, and between the two near a hole. */
float winding_number(const winding_field *field, float3 point);
