/* What the renderer is asked to draw, and where to. */
#pragma once

#include "model/dissolve.h"
#include "recipe/preview_keys.h"

#include <flounce/render.h>

/* How spheres are drawn. */
typedef enum instance_style { STYLE_SOLID, STYLE_SPRITES, STYLE_LIQUID } instance_style;

typedef struct instance_set {
    fln_instances arrays;
    bool colors_have_alpha; /* then there are 4 each, and only sprites use the last */
    const float *glow;      /* emission as a multiple of the colour, 1 each; may be NULL */
    float smoothness;       /* where the arrays have none */
    float metallic;
    bool casts_shadow;
    bool is_character;
    const float *velocities;       /* 3 each; may be NULL */
    const struct mesh_part *piece; /* drawn in place of each quad; may be NULL */
    instance_style style;
    const float *streaks; /* of sprites: the seconds of travel that each shows; may be NULL */
    float clarity;        /* of a liquid, in metres; NaN: four times the size */
    float refraction;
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

/* The camera and the character one frame later, for motion vectors. */
typedef struct next_frame {
    fln_camera camera;
    const matrix *bones;
    double time;   /* in the clip */
    float seconds; /* from the scene to it */
} next_frame;

enum { MOST_SCENE_PROPS = 63 };

/* A model beside the character. It never dissolves. */
typedef struct scene_model {
    const fln_asset *asset;
    const matrix *bones;  /* in the character's component space */
    const fln_clip *clip; /* with `time`, gives the morph weights; may be NULL */
    double time;
    /* At the scene's `next` frame, if it has one. NULL: the model stands still. */
    const matrix *next_bones;
    double next_time;
} scene_model;

/* A blurred picture is the mean of `count` scenes, drawn in order into one target. */
typedef struct shutter_moment {
    uint32_t index;
    uint32_t count; /* 0: there is no blur */
    float seconds;  /* from one moment to the next */
} shutter_moment;

typedef struct render_scene {
    fln_camera camera;
    const preview_settings *look;
    const matrix *bones;  /* component space */
    const fln_clip *clip; /* with `time`, gives the morph weights; may be NULL */
    double time;
    float ground;
    float focus[3];      /* the middle of the subject */
    float reach;         /* about its radius; 0: both follow the camera */
    uint32_t prop_count; /* at most MOST_SCENE_PROPS */
    const scene_model *props;
    uint32_t set_count;
    const instance_set *sets;
    uint32_t dissolve_count;
    const mesh_dissolve *dissolves;
    const next_frame *next; /* NULL: nothing moves */
    shutter_moment moment;
} render_scene;

/* The enumerator, the name that hosts use, and the bytes in a pixel. The planes of light come
 * before those of the G-buffer. */
#define RENDER_PLANES(X)                                                                           \
    X(COLOR, "color", 4)                                                                           \
    X(RADIANCE, "radiance", 12)                                                                    \
    X(ALPHA, "alpha", 4)                                                                           \
    X(ALBEDO, "albedo", 16)                                                                        \
    X(SPECULAR, "specular", 16)                                                                    \
    X(NORMAL, "normal", 12)                                                                        \
    X(EMISSION, "emission", 12)                                                                    \
    X(DEPTH, "depth", 4)                                                                           \
    X(ID, "id", 4)                                                                                 \
    X(MOTION, "motion", 8)

#define PLANE_ENUMERATOR(id, name, bytes) PLANE_##id,
typedef enum plane_kind { RENDER_PLANES(PLANE_ENUMERATOR) PLANE_COUNT } plane_kind;
#define FIRST_SURFACE_PLANE PLANE_ALBEDO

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
