/* A liquid cannot be born in less room than it fills, so its emitter is widened to fit. */
#pragma once

#include "particles/kernels/kernels.h"
#include "particles/state/schedule.h"

/* Sets the rules' box and nozzle. `births` is NULL for a child. */
void nozzle_fit(effect_rules *rules, const schedule *births);
