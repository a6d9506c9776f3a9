/* Fits the sun's view around what casts shadows. */
#pragma once

#include "render/visibility/bins.h"

/* A texel is about 1.5 pixels of `camera` at `distance`, so shadows are as soft at any scale.
 * Texels stay fixed in the world, so edges do not crawl. False if nothing near casts a shadow. */
bool sun_view_fit(fln_context *context, const geometry *shapes, const view *camera, float distance,
                  const float toward_sun[3], view *sun);
