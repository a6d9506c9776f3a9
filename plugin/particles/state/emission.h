/* An emitter's `count`, `rate` and `bursts`, as a schedule of births. */
#pragma once

#include "particles/state/schedule.h"
#include "recipe/recipe.h"

/* Of one burst. The count may be far past any limit. */
double emission_count(const effect_settings *settings);
double emission_seconds(const effect_settings *settings);

/* For an emitter whose count is within the limits. */
bool emission_plan(schedule *births, arena *memory, const fln_recipe *recipe,
                   const effect_settings *settings, fln_error *error);
