/* An FBX scene's models as bones, whose transforms simply multiply down the hierarchy. A model that
 * does not inherit scale as a matrix divides its own scale by its parent's. A non-uniform scale
 * must be divided out before the model's rotation, so then a helper bone holds the translation and
 * the inverse scale. */
#pragma once

#include "formats/fbx/scene.h"
#include "model/imported_scene.h"

/* A model's bone, and the scales that its children need for the pose last placed. */
typedef struct fbx_joint {
    int32_t bone; /* a helper comes just before it */
    bool has_helper;
    bool scale_is_undone; /* by some child */
    float own_scale[3];
    float inherited_scale[3];
} fbx_joint;

typedef struct fbx_rig {
    fbx_scene *scene;
    fbx_joint *joints; /* one a model */
} fbx_rig;

/* Fills the bone arrays of `imported`, in metres and Y up. */
bool fbx_rig_read(arena *memory, fbx_scene *scene, fbx_rig *rig, imported_scene *imported,
                  fln_error *error);

/* Writes the bones of one model into `pose`. Its parent must have been placed before it. */
void fbx_rig_place(fbx_rig *rig, uint32_t model, const fbx_parts *parts, fln_transform *pose);

/* For each model, whether inheriting scale as a matrix would change its rest pose or any take. */
const bool *fbx_where_inheritance_matters(arena *memory, const fbx_scene *scene, fln_error *error);
