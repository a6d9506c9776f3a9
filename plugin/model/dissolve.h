/* A dissolve's scalar field over one character. The surface is gone where the field is below the
 * progress. Particles and the renderer both read it, so they agree exactly. See
 * dissolve_lanes.h. */
#pragma once

#include "model/asset.h"
#include "model/image.h"
#include "recipe/recipe.h"

typedef struct field_layer {
    field_type type;
    bool from_uv;
    float weight; /* negative for an inverted layer */
    float origin[3];
    float axis[3]; /* of a sweep, divided by its length */
    float scale;   /* of noise, or 1 over a sphere's radius */
    uint32_t octaves;
    uint32_t seed;
    image texture;
} field_layer;

typedef struct dissolve_field {
    const effect_settings *settings; /* for `width`, `edge_color` and `edge_emission` */
    curve progress;                  /* as it is played, from the effect's `start` */
    /* For each mesh of the asset, 3 floats a vertex; NULL for a mesh that does not dissolve. */
    const float **bind_positions;
    float bias; /* the value is this plus the weighted layers */
    uint32_t layer_count;
    field_layer *layers;
} dissolve_field;

/* The field points into `settings`, which belong to `recipe`. */
dissolve_field *dissolve_field_create(arena *memory, const fln_asset *asset,
                                      const fln_recipe *recipe, const effect_settings *settings,
                                      image_decoder decode, fln_error *error);

float dissolve_progress(const dissolve_field *field, double time);

/* One point's value. `uv` is (0, 0) on a mesh that has none. */
float dissolve_value(const dissolve_field *field, const float bind_position[3], const float uv[2]);
float dissolve_edge_rate(const dissolve_field *field, float value, float progress);
/* The value at each vertex, `stride` floats apart; 1 on a mesh that does not dissolve. */
void dissolve_vertex_values(const dissolve_field *field, const fln_asset *asset, uint32_t mesh,
                            float *values, size_t stride);
