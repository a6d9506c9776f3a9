/* An asset is a character: a rig with its meshes, materials, textures and clips. */
#ifndef FLOUNCE_ASSET_H
#define FLOUNCE_ASSET_H

#include "files.h"

#define FLN_ASSET_ID "flounce.asset/1"

/* With `width` 0, `bytes` is a PNG or JPEG file; otherwise it is sRGB RGBA, top row first. */
typedef struct fln_texture {
    uint32_t size;
    uint32_t width;
    uint32_t height;
    uint32_t flags; /* FLN_TEXTURE_ bits */
    const char *name;
    const uint8_t *bytes;
    uint64_t byte_count;
} fln_texture;

/* A texture repeats, unless it is clamped or every other repeat is mirrored. */
enum {
    FLN_TEXTURE_CLAMP_U = 1,
    FLN_TEXTURE_CLAMP_V = 2,
    FLN_TEXTURE_NEAREST = 4,
    FLN_TEXTURE_MIRROR_U = 8,
    FLN_TEXTURE_MIRROR_V = 16
};

enum { FLN_MATERIAL_TWO_SIDED = 1, FLN_MATERIAL_BLEND = 2, FLN_MATERIAL_UNLIT = 4 };

typedef struct fln_material {
    uint32_t size;
    uint32_t flags; /* FLN_MATERIAL_ bits */
    const char *name;
    float color[4];    /* linear RGBA */
    float emission[3]; /* linear, and may exceed 1 */
    float metallic;
    float roughness;
    float alpha_cutoff;       /* a surface with less alpha is cut out; 0: opaque */
    int32_t texture;          /* multiplies `color`; or FLN_NONE */
    int32_t emission_texture; /* multiplies `emission`; or FLN_NONE */
} fln_material;

/* Triangles of one material. A mesh with no joints is rigid, and its positions are in the space
 * of `bone`. Otherwise each joint moves a position by its bone's matrix times its inverse bind. */
typedef struct fln_mesh {
    uint32_t size;
    int32_t bone;
    int32_t material; /* or FLN_NONE */
    uint32_t vertex_count;
    uint32_t triangle_count;
    uint32_t joint_count;
    uint32_t influence_count; /* joints and weights on each vertex: any number */
    uint32_t morph_count;
    const char *name;
    const float *positions;         /* 3 a vertex */
    const float *normals;           /* 3 a vertex; NULL: made from the triangles */
    const float *uvs;               /* 2 a vertex, with v = 0 at the top; may be NULL */
    const float *colors;            /* linear RGBA; may be NULL */
    const uint32_t *indices;        /* 3 a triangle, anticlockwise */
    const int32_t *joint_bones;     /* 1 a joint */
    const float *inverse_binds;     /* 16 a joint */
    const uint32_t *joints;         /* influence_count a vertex; indices into joint_bones */
    const float *weights;           /* influence_count a vertex; they sum to 1 */
    const char *const *morph_names; /* 1 a target; may be NULL */
    const float *morph_weights;     /* 1 a target, used where no clip keys them; may be NULL */
    const float *morph_positions;   /* offsets: 3 a vertex, one whole target after another */
    const float *morph_normals;     /* likewise; may be NULL */
} fln_mesh;

typedef struct fln_asset_desc {
    uint32_t size;
    uint32_t mesh_count;
    uint32_t material_count;
    uint32_t texture_count;
    uint32_t clip_count;
    uint32_t warning_count;
    const fln_rig *rig;
    const fln_mesh *meshes;
    const fln_material *materials;
    const fln_texture *textures;
    const fln_clip *const *clips;
    const char *const *warnings; /* what loading noticed */
    /* The files that loading read, missed or only found named: the model's own first, and then the
     * others by path. `create` takes none. */
    const fln_file *files;
    uint64_t file_count;
} fln_asset_desc;

typedef struct fln_load_desc {
    uint32_t size;
    uint32_t folder_count;
    const char *const *folders; /* where a model may read files, besides below its own folder */
    double timeout;             /* seconds that the importer may take; 0: the default */
} fln_load_desc;

typedef struct fln_asset_api {
    /* Loads glTF, GLB, VRM, VRMA, FBX, DAE, BVH, PMX or VMD in a helper process, converted to
     * metres and Y up. Every node becomes a bone, and VRM constraints become keys of the clips.
     * `desc` may be NULL. */
    fln_status (*load)(fln_context *context, const char *path, const fln_load_desc *desc,
                       const fln_progress *progress, fln_asset **asset, fln_error *error);

    /* Makes an asset from a host's own arrays. */
    fln_status (*create)(const fln_asset_desc *desc, fln_asset **asset, fln_error *error);
    void (*release)(fln_asset *asset);

    /* Fills `desc` with pointers and objects that live as long as the asset. */
    fln_status (*describe)(const fln_asset *asset, fln_asset_desc *desc, fln_error *error);

    /* Finds a clip by name. The error suggests the nearest one. */
    fln_status (*find_clip)(const fln_asset *asset, const char *name, int32_t *clip,
                            fln_error *error);

    /* Writes a mesh's morphed and skinned vertices in component space, 3 floats each, at `time`
     * in `clip`, or at rest if `clip` is NULL. `normals` may be NULL. */
    fln_status (*deform)(const fln_asset *asset, uint32_t mesh, const fln_clip *clip, double time,
                         float *positions, float *normals, fln_error *error);
} fln_asset_api;

#endif
