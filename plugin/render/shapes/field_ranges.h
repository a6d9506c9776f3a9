/* Bounds a dissolve's field over each triangle, so that only those at its edge test samples. */
#pragma once

#include "base/isa.h"
#include "render/shapes/geometry.h"

/* For a mesh_dissolve. A failure sets `memory->failed`. */
const field_range *const *field_ranges_create(arena *memory, const geometry *shapes,
                                              const dissolve_field *field);

KERNEL_DECLARE(void, bound_field,
               (const mesh_part *part, const dissolve_field *field, field_range *ranges));
