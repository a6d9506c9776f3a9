/* A PMX 2.0 or 2.1 file, parsed, in metres and right-handed. Indices are the file's own. Those in
 * `corners` and in joints are checked; those of textures, bones and morphs may be out of range. */
#pragma once

#include "model/rig_logic.h"
#include "model/rigid_bodies.h"

enum { PMX_INFLUENCES = 4 };

typedef struct pmx_vertex {
    float position[3];
    float normal[3];
    float uv[2];
    int32_t bones[PMX_INFLUENCES];
    float weights[PMX_INFLUENCES];
} pmx_vertex;

typedef struct pmx_material {
    const char *name;
    const char *english_name;
    float diffuse[4]; /* sRGB, as `ambient` is */
    float ambient[3];
    bool is_two_sided;
    int32_t texture;
    uint32_t first_corner;
    uint32_t corner_count;
} pmx_material;

enum {
    PMX_BONE_POINTS_AT_BONE = 0x1,
    PMX_BONE_HAS_IK = 0x20,
    PMX_BONE_INHERITS_IN_COMPONENT_SPACE = 0x80,
    PMX_BONE_INHERITS_TURN = 0x100,
    PMX_BONE_INHERITS_MOVE = 0x200,
    PMX_BONE_HAS_FIXED_AXIS = 0x400,
    PMX_BONE_HAS_OWN_AXES = 0x800,
    PMX_BONE_AFTER_PHYSICS = 0x1000,
    PMX_BONE_HAS_OUTSIDE_PARENT = 0x2000
};

typedef struct pmx_bone {
    const char *name;
    float position[3]; /* in component space */
    int32_t parent;
    int32_t layer;
    uint32_t flags; /* PMX_BONE_ bits */
    int32_t inherits_from;
    float inherited_share;
    int32_t ik_effector; /* the bone that the links bring to this one */
    uint32_t ik_iterations;
    float ik_largest_step;
    uint32_t ik_link_count;
    ik_link *ik_links;
} pmx_bone;

enum { PMX_GROUP_MORPH, PMX_VERTEX_MORPH, PMX_BONE_MORPH };

typedef struct pmx_offset {
    int32_t index; /* of a morph, a vertex or a bone */
    float weight;  /* in a group */
    float move[3];
    float turn[4];
} pmx_offset;

typedef struct pmx_morph {
    const char *name;
    uint32_t kind;
    uint32_t offset_count; /* 0 for the kinds that have no name above */
    pmx_offset *offsets;
} pmx_morph;

typedef struct pmx_model {
    const char *name;
    uint32_t vertex_count;
    uint32_t corner_count;
    uint32_t texture_count;
    uint32_t material_count;
    uint32_t bone_count;
    uint32_t morph_count;
    pmx_vertex *vertices;
    uint32_t *corners; /* three vertices a triangle, clockwise */
    const char **textures;
    pmx_material *materials;
    pmx_bone *bones;
    pmx_morph *morphs;
    rigid_bodies physics;
} pmx_model;

bool pmx_read(const char *bytes, size_t size, arena *memory, pmx_model *model, fln_error *error);
