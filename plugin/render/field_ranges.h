/* Bounds a dissolve's field over each triangle, so that only those at its edge test every sample.
 */
#pragma once

#include "render/scene.h"

/* For a mesh_dissolve. A failure sets `memory->failed`. */
const field_range *const *field_ranges_create(arena *memory, const fln_asset *asset,
                                              const dissolve_field *field);
