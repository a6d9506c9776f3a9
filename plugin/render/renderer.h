/* The deferred renderer: visibility first, then each pixel is shaded once for each thing in it. */
#pragma once

#include "render/overlay/font.h"
#include "render/shading/frame.h"

struct fln_renderer {
    object base;
    const fln_asset *asset; /* may be NULL */
    font *ascii_font;       /* NULL until it is wanted */
    geometry shapes;
    bins sorted;
    depth_map shadows;
    occlusion_map occlusion;
    bloom glow;
    /* One of each for each thread. */
    room tile_room;
    room layer_room;
    /* For the ABI, which must copy what a host passes. */
    const fln_recipe *default_recipe;
    fln_transform *pose;
    matrix *bones;
    room set_room;
};

fln_renderer *renderer_create(fln_context *context, const fln_asset *asset, image_decoder decode,
                              fln_error *error);

/* A new reference to a font for `text`. Finding one is slow, so that for ASCII is kept. */
font *renderer_font(fln_renderer *renderer, const char *text, fln_error *error);

bool renderer_draw(fln_renderer *renderer, const render_scene *scene, const render_target *target,
                   const fln_progress *progress, fln_error *error);
