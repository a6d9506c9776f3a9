/* Finds surface points on the posed character, at a cost that follows their number alone. */
#pragma once

#include "model/skin.h"
#include "particles/state/moment.h"
#include "particles/surface/points.h"

typedef struct surface_pose {
    const fln_asset *asset;
    mesh_pose *meshes;
    size_t *first_morphs; /* each mesh's place among a host's morph weights */
} surface_pose;

/* A failure sets `memory->failed`. */
surface_pose surface_pose_create(arena *memory, const fln_asset *asset,
                                 const dissolve_field *field);
/* Poses one mesh, which must dissolve. */
void surface_pose_set(surface_pose *pose, uint32_t mesh, const scene_moment *moment);

/* Up to POINT_BATCH points on posed meshes, in component space and 3 floats each. It is fastest
 * when they are in order of mesh. `normals` may be NULL. */
void surface_pose_points(const fln_context *context, const surface_pose *pose,
                         const surface_point *points, uint32_t count, float *positions,
                         float *normals);
