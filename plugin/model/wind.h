/* The recipe's wind, which chains and particles share. */
#pragma once

#include "recipe/recipe.h"

/* The settings with their keyed numbers as they are at `time`. */
wind_settings wind_at_time(const wind_settings *wind, double time, double period);

/* The air's velocity in world space, in m/s. With a `period` above 0 it repeats exactly. */
void wind_velocity(const wind_settings *wind, double time, double period, float velocity[3]);

/* The ripple is added to that velocity along a chain. At a share r of the chain's length it is
 * amplitude * sin(2 pi (phase - r * wind->ripple_delay)). */
void wind_ripple(const wind_settings *wind, double time, double period, float amplitude[3],
                 float *phase);

bool wind_is_still(const wind_settings *wind);
