/* Finds the models of an FBX scene that stand for a character's bones. */
#pragma once

#include "formats/fbx/scene.h"
#include "model/rig.h"

/* Both have one entry a bone. */
typedef struct fbx_match {
    const int32_t *models; /* or FLN_NONE */
    /* The factor from a bone's translation to its model's: the files may differ in scale. */
    float *length_scales;
} fbx_match;

/* `bone_nodes` are the source's if the rig came from this scene. NULL finds bones by name. */
bool fbx_match_bones(arena *memory, const fbx_scene *scene, const fln_rig *rig,
                     const int32_t *bone_nodes, fbx_match *match, fln_error *error);

/* The helper bone that shares this bone's model, or FLN_NONE if it has none or its own model. */
int32_t fbx_match_helper(const fbx_match *match, const fln_rig *rig, int32_t bone);

/* Fails unless a bone's model has its axes, so that the bone's children can hang on it. */
bool fbx_match_check_axes(const fbx_scene *scene, const fln_rig *rig, const fbx_match *match,
                          int32_t bone, fln_error *error);

/* Fails unless the local transform of a bone that was found by name is valid for its model. */
bool fbx_match_check(const fbx_scene *scene, const fln_rig *rig, const fbx_match *match,
                     int32_t bone, fln_error *error);
