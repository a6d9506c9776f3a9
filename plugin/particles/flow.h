/* An effect's curl noise and turbulence at one time. */
#pragma once

#include "particles/kernels/kernels.h"

static inline bool has_flow(const effect_settings *settings)
{
    return settings->curl.place.given || settings->turbulence.place.given ||
           settings->vortices.count > 0;
}

flow_moment flow_at(const effect_settings *settings, double time);
