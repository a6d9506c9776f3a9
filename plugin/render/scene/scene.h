/* What the renderer is asked to draw, and where to. */
#pragma once

#include "model/dissolve.h"
#include "recipe/preview_keys.h"

#include <flounce/render.h>

typedef struct instance_set {
    fln_instances arrays;
    bool colors_have_alpha; /* then there are 4 each, and the last is not used */
    const float *glow;      /* emission as a multiple of the colour, 1 each; may be NULL */
    float smoothness;       /* where the arrays have none */
    float metallic;
    bool casts_shadow;
} instance_set;

/* Bounds on a dissolve's field over one triangle. */
typedef struct field_range {
    float least, most;
} field_range;

typedef struct mesh_dissolve {
    const dissolve_field *field;
    const field_range *const *ranges; /* for each mesh that dissolves, one a triangle */
    float progress;
} mesh_dissolve;

typedef struct render_scene {
    fln_camera camera;
    const preview_settings *look;
    const matrix *bones;  /* component space */
    const fln_clip *clip; /* with `time`, gives the morph weights; may be NULL */
    double time;
    float ground;
    float focus[3]; /* the middle of the subject */
    float reach;    /* about its radius; 0: both follow the camera */
    uint32_t set_count;
    const instance_set *sets;
    uint32_t dissolve_count;
    const mesh_dissolve *dissolves;
} render_scene;

/* The enumerator, the name that hosts use, and the bytes in a pixel. */
#define RENDER_PLANES(X)                                                                           \
    X(COLOR, "color", 4)                                                                           \
    X(RADIANCE, "radiance", 12)                                                                    \
    X(ALBEDO, "albedo", 16)                                                                        \
    X(SPECULAR, "specular", 16)                                                                    \
    X(NORMAL, "normal", 12)                                                                        \
    X(EMISSION, "emission", 12)                                                                    \
    X(DEPTH, "depth", 4)                                                                           \
    X(ID, "id", 4)

#define PLANE_ENUMERATOR(id, name, bytes) PLANE_##id,
typedef enum plane_kind { RENDER_PLANES(PLANE_ENUMERATOR) PLANE_COUNT } plane_kind;

typedef struct target_plane {
    uint8_t *pixels; /* NULL: not wanted */
    size_t row_bytes;
    size_t pixel_bytes;
} target_plane;

typedef struct render_target {
    uint32_t width;
    uint32_t height;
    uint32_t samples; /* 0: the look's */
    target_plane planes[PLANE_COUNT];
} render_target;

static inline uint8_t *target_pixel(const target_plane *plane, int32_t x, int32_t y)
{
    return plane->pixels + (size_t)y * plane->row_bytes + (size_t)x * plane->pixel_bytes;
}
