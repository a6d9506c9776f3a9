/* The `render` room is a tiled, deferred software rasteriser. It finds the visible primitive at
 * each sample, and then shades each pixel once for each primitive in it. */
#pragma once

#include "render/overlay/font.h"
#include "render/shading/liquid.h"

struct fln_renderer {
    object base;
    const fln_asset *asset; /* may be NULL */
    image_decoder decode;
    font *ascii_font; /* NULL until it is wanted */
    geometry shapes;
    bins sorted;
    depth_map shadows;
    occlusion_map occlusion;
    bloom glow;
    liquid_map liquid;
    work_buffer sum_buffer;
    /* One of each for each thread. */
    work_buffer tile_buffer;
    work_buffer layer_buffer;
    /* For the ABI, which must copy what a host passes. */
    const fln_recipe *default_recipe;
    fln_transform *pose;
    matrix *bones;
    work_buffer set_buffer;
};

fln_renderer *renderer_create(fln_context *context, const fln_asset *asset, image_decoder decode,
                              fln_error *error);

/* A new reference to a font for `text`. Finding a font is slow, so the one for ASCII is cached. */
font *renderer_font(fln_renderer *renderer, const char *text, fln_error *error);

/* A scene with a `moment` takes a target with only planes of light, and fills it at the last. */
bool renderer_draw(fln_renderer *renderer, const render_scene *scene, const render_target *target,
                   const fln_progress *progress, fln_error *error);
