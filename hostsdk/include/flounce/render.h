/* A renderer draws a character, spheres and quads into a host's buffers, on the CPU. It keeps
 * decoded textures and working memory between frames, and belongs to one thread at a time. */
#ifndef FLOUNCE_RENDER_H
#define FLOUNCE_RENDER_H

#include "solver.h"

#define FLN_RENDER_ID "flounce.render/1"

typedef struct fln_renderer fln_renderer;

/* A perspective camera with square pixels, whose axis passes through the picture's centre. */
typedef struct fln_camera {
    uint32_t size;
    float position[3];
    float target[3];
    float up[3];     /* zero: +Y */
    float fov;       /* from the picture's bottom to its top, in degrees */
    float near_clip; /* 0: a hundredth of the distance to the target */
} fln_camera;

/* A host's buffer for one plane, top row first. Pixel (x, y) is centred on (x + 0.5, y + 0.5).
 *
 *   "color"     4 uint8   the finished picture: sRGB, and straight alpha
 *   "radiance"  3 float   linear light, premultiplied, before bloom and tone mapping
 *   "alpha"     1 float   1 unless the recipe has a transparent background or a hold-out
 *   "albedo"    4 float   linear colour, and the share of sky light that is not occluded
 *   "specular"  4 float   reflectance and smoothness
 *   "normal"    3 float   in world space; zero on the backdrop
 *   "emission"  3 float   linear
 *   "depth"     1 float   metres along the camera's axis; infinity on the backdrop
 *   "id"        1 uint32  see FLN_ID_
 *   "motion"    2 float   pixels to the right and up by the next frame; zero except in a preview
 *
 * The first three are anti-aliased. The others hold what lies at each pixel's centre. */
typedef struct fln_plane {
    uint32_t size;
    uint32_t row_bytes; /* 0: no gap between rows */
    const char *name;
    void *pixels;
    uint64_t byte_count;
} fln_plane;

/* The asset's meshes count up from FLN_ID_FIRST, and each instance follows them in turn. */
enum { FLN_ID_BACKDROP = 0, FLN_ID_GROUND = 1, FLN_ID_FIRST = 2 };

typedef struct fln_image {
    uint32_t size;
    uint32_t width;
    uint32_t height;
    uint32_t samples; /* in a pixel, up to 16; 0: the recipe's. 5 suits a live view. */
    const fln_plane *planes;
    uint32_t plane_count;
    uint32_t flags; /* none yet */
} fln_image;

enum {
    FLN_INSTANCE_SPHERE = 0,
    FLN_INSTANCE_QUAD = 1 /* two-sided; its width lies along its local X, its length along Z */
};

/* An instance whose position, size or rotation is not finite is left out. */
typedef struct fln_instances {
    uint32_t size;
    uint32_t shape;
    uint32_t count;
    float aspect;            /* a quad's width over its length; 0: square */
    const float *positions;  /* 3 each */
    const float *sizes;      /* 1 each: a sphere's diameter or a quad's length */
    const float *rotations;  /* 4 each, for quads; NULL: lying flat */
    const float *colors;     /* 3 each, linear; NULL: light grey */
    const float *smoothness; /* 1 each, from 0 to 1; NULL: 0.5 */
    const float *emission;   /* 3 each, linear; NULL: none */
} fln_instances;

typedef struct fln_scene {
    uint32_t size;
    uint32_t instances_count;
    const fln_instances *instances;
    const fln_camera *camera;
    const fln_recipe *recipe;  /* its "preview" settings give the look; NULL: the defaults */
    const fln_clip *clip;      /* poses and morphs the asset at `time`; NULL: at rest */
    const fln_transform *pose; /* bone-local, in place of the clip's pose; may be NULL */
    double time;
    const fln_debug_shape *shapes; /* drawn over "color" */
    uint32_t shape_count;
    float ground; /* the ground's height, unless the recipe sets one */
} fln_scene;

typedef struct fln_render_api {
    /* `asset` may be NULL. A texture that cannot be decoded is a warning, and is left out. */
    fln_status (*create)(fln_context *context, const fln_asset *asset, fln_renderer **renderer,
                         fln_error *error);
    void (*release)(fln_renderer *renderer);

    /* Fills the image's planes; after a failure they may be partly drawn. Allocates only when a
     * frame needs more room than any before it. */
    fln_status (*draw)(fln_renderer *renderer, const fln_scene *scene, const fln_image *image,
                       const fln_progress *progress, fln_error *error);
} fln_render_api;

#endif
