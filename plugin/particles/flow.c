#include "particles/flow.h"

#include <math.h>

/* The clocks' rates have no simple ratio, so a pattern with no loop never comes back. */
static const double clock_rates[2] = {1, 0.6180339887};

static float clock_turns(const flow_settings *flow, double rate, double time)
{
    if (flow->loop > 0 && rate > 0) {
        rate = fmax(round(rate * flow->loop), 1) / flow->loop;
    }
    const double turns = rate * time;
    return fminf((float)(turns - floor(turns)), 0x1.fffffep-1F);
}

static flow_pattern pattern_at(const flow_settings *flow, uint32_t first_purpose, double time)
{
    flow_pattern pattern = {.octaves = flow->place.given ? flow->octaves : 0, .scale = flow->scale};
    memcpy(pattern.amount, flow->amount, sizeof pattern.amount);
    for (uint32_t octave = 0; octave < pattern.octaves; octave++) {
        noise_layer *layer = &pattern.layers[octave];
        layer->seed = hash_seed(flow->seed, first_purpose + octave);
        for (size_t i = 0; i < COUNT_OF(clock_rates); i++) {
            layer->clocks[i] = clock_turns(flow, flow->speed * clock_rates[i], time);
        }
    }
    return pattern;
}

flow_moment flow_at(const effect_settings *settings, double time)
{
    return (flow_moment){pattern_at(&settings->curl, 0, time),
                         pattern_at(&settings->turbulence, MAX_OCTAVES, time)};
}
