/* The part of a clip that is simulated: the recipe's range, less a lone bind-pose frame. */
#pragma once

#include "model/clip.h"
#include "recipe/recipe.h"

/* A new reference to the recipe with the clip's overrides, and its frames counted as the clip's. */
const fln_recipe *clip_recipe(const fln_clip *clip, const fln_recipe *recipe, fln_error *error);

/* A new reference to that part as a clip of its own, which is `clip` itself if it is all of it.
 * `begin` is set to the time in `clip` at which it begins. */
const fln_clip *section_create(const fln_clip *clip, const fln_recipe *recipe, double *begin,
                               fln_error *error);

/* The reverse: the tracks of `section`, which are linear, on the timeline of `clip`. Before and
 * after the section they have the motion that `clip` gives them. */
fln_clip *section_put_back(const fln_clip *section, const fln_clip *clip, double begin,
                           fln_error *error);
