/* Takes a mesh from a host or the importer into an asset. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

#include <flounce/asset.h>

/* Checks `mesh`, then replaces each of its arrays with a copy in `memory`. Missing normals are
 * made, and weights are scaled to sum to 1. */
bool mesh_adopt(fln_mesh *mesh, uint32_t bone_count, uint32_t material_count, arena *memory,
                fln_error *error);
