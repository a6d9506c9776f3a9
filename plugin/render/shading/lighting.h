/* The lights, the ground and the backdrop of one frame. Colours are linear. */
#pragma once

#include "render/scene/scene.h"
#include "render/scene/view.h"

typedef struct lighting {
    const preview_settings *look;
    float toward_sun[3];
    float sun_color[3];
    float toward_sky[3]; /* where the soft light is brightest */
    float sky_color[3];
    float bounce_color[3];
    float toward_rim[3];
    float rim_color[3];
    bool has_ground;
    float ground[3];     /* its inverse depth on screen, as a plane; zero if it has none */
    float focus[3];      /* from the eye */
    float reach;         /* about the subject's radius */
    float distance;      /* from the eye to its target */
    float grid_density;  /* lines a metre */
    float grid_phase[2]; /* of X and Z at the eye, in lines */
    float opacity;       /* of the backdrop and the ground */
    float exposure;      /* as a factor */
} lighting;

/* Where the sun stands for this camera, if the recipe does not place it. */
void lighting_default_sun(const view *camera, float toward_sun[3]);

void lighting_init(const render_scene *scene, const view *camera, lighting *lights);
