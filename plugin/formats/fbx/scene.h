/* An FBX file's settings and its hierarchy of models, and how their properties pose them. */
#pragma once

#include "formats/fbx/euler.h"
#include "formats/fbx/graph.h"

/* The properties that make up a model's transform. */
typedef enum fbx_part {
    FBX_TRANSLATION,
    FBX_ROTATION,
    FBX_SCALING,
    FBX_PRE_ROTATION,
    FBX_POST_ROTATION,
    FBX_ROTATION_OFFSET,
    FBX_ROTATION_PIVOT,
    FBX_SCALING_OFFSET,
    FBX_SCALING_PIVOT,
    FBX_PART_COUNT
} fbx_part;

typedef struct fbx_parts {
    double values[FBX_PART_COUNT][3];
} fbx_parts;

/* How a model takes its parent's scale. The values are the file's InheritType. */
typedef enum fbx_inheritance {
    FBX_INHERIT_ALONG_OWN_AXES, /* RrSs */
    FBX_INHERIT_AS_MATRIX,      /* RSrs, as in glTF */
    FBX_INHERIT_NO_PARENT_SCALE /* Rrs: Maya's segment scale compensation */
} fbx_inheritance;

typedef struct fbx_model {
    fbx_object *object;
    int32_t parent; /* an earlier model, or FLN_NONE */
    fbx_inheritance inheritance;
    fbx_order order;
    bool rotation_active; /* without it, pre- and post-rotation and the order do not apply */
    fbx_parts rest;
} fbx_model;

typedef struct fbx_scene {
    fbx_graph graph;
    double metres_per_unit;
    float turn[4]; /* from the file's axes to ours */
    float mirror;  /* -1 if its axes are left-handed, as a scale after `turn`; else 1 */
    double fps;
    double ticks_per_second;
    uint32_t model_count;
    fbx_model *models; /* depth first */
    uint32_t take_count;
    fbx_object **takes; /* the animation stacks, in the file's order */
} fbx_scene;

/* The scene points into `memory` and `bytes`. Errors do not name the file. */
bool fbx_scene_read(arena *memory, const char *bytes, size_t size, fbx_scene *scene,
                    fln_error *error);

/* The TimeMode of a frame rate, or the one that leaves it to CustomFrameRate. */
int32_t fbx_time_mode(double fps);

const char *fbx_part_name(fbx_part part);

/* The product of the parts, in the file's units and axes, before scale inheritance. */
fln_transform fbx_model_transform(const fbx_model *model, const fbx_parts *parts);
/* The inverses: each changes one part so that the transform gets the given rotation or translation.
 * The angles stay as near as they can to those that `parts` has. */
void fbx_model_set_rotation(const fbx_model *model, const float rotation[4], fbx_parts *parts);
void fbx_model_set_translation(const fbx_model *model, const float translation[3],
                               fbx_parts *parts);

/* Changes the translation of `parts` so that the model's origin is where `before` has it. */
void fbx_model_keep_origin(const fbx_model *model, const fbx_parts *before, fbx_parts *parts);

/* Between the file's units and axes and ours. Only a top-level model is turned. */
fln_transform fbx_from_file(const fbx_scene *scene, bool top_level, fln_transform transform);
fln_transform fbx_to_file(const fbx_scene *scene, bool top_level, fln_transform transform);
