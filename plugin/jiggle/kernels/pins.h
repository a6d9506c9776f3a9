/* Pins, for both models. */
#pragma once

#include "jiggle/kernels/transfer.h"

/* 1 less the greatest weight by which a joint of each strand's chain is pinned. */
LANE_INLINE vfloat unpinned_share(const layout *lanes, const bundle *strands)
{
    lane_addresses controls;
    find_addresses(&lanes->forces, &strands->controls, &controls);
    return vload_records(&controls, offsetof(chain_controls, forces)).w;
}

/* These set each pinned row's `pin` for this run. The second is false if no pin has any weight. */
void KERNEL(jiggle_place_pins)(layout *lanes);
bool KERNEL(jiggle_place_vrm_pins)(layout *lanes);

/* FABRIK's pass from the pins to the roots, which sets each row's `reach`. */
void KERNEL(jiggle_reach_back)(layout *lanes);
