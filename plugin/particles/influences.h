/* The attractors and vortices of one effect, bound to their bones. */
#pragma once

#include "particles/kernels/kernels.h"
#include "particles/state/scene.h"

/* Each array has the attractors, and then the vortices. */
typedef struct effect_influences {
    int32_t *bones;
    influence *placed;
} effect_influences;

bool influences_bind(effect_influences *influences, const scene_view *scene,
                     const effect_settings *settings, arena *memory, fln_error *error);

/* Sets those of `input`, which last until the next call. `from_world` leads to the effect's space.
 */
void influences_place(effect_influences *influences, const scene_moment *moment,
                      const placement *from_world, double time, step_input *input);
