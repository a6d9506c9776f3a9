/* Morph targets and linear blend skinning, into component space. */
#pragma once

#include "model/asset.h"

/* What deforms one mesh at one instant. */
typedef struct mesh_pose {
    const fln_mesh *mesh;
    matrix *palette;      /* each joint's matrix times its inverse bind; one for a rigid mesh */
    float *morph_weights; /* 1 a target */
} mesh_pose;

/* Makes room for `mesh`, which belongs to an asset. A failure sets `memory->failed`. */
mesh_pose mesh_pose_create(arena *memory, const fln_mesh *mesh);

/* `bones` are the rig's component-space matrices. The morph weights are those of `clip` at `time`,
 * or the mesh's own where it has none or is NULL. Allocates nothing. */
void mesh_pose_set(mesh_pose *pose, const matrix *bones, const fln_clip *clip, double time);

/* Writes 3 floats a vertex, on the context's threads. Normals have unit length, or none where the
 * mesh has collapsed; `normals` may be NULL. Allocates nothing. */
void skin_mesh(fln_context *context, const mesh_pose *pose, float *positions, float *normals);

/* The same bits for `count` chosen vertices, in that order and on the calling thread, at a cost
 * that does not depend on the mesh's size. */
void skin_vertices(const fln_context *context, const mesh_pose *pose, const uint32_t *vertices,
                   uint32_t count, float *positions, float *normals);

/* All of the above for one mesh at one time. `clip` may be NULL, for the rest pose. */
bool skin_mesh_at(const fln_rig *rig, const fln_mesh *mesh, const fln_clip *clip, double time,
                  float *positions, float *normals, fln_error *error);
