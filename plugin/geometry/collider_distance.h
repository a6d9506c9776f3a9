/* The signed distance from a point to a collider, with its gradient. */
#pragma once

#include "geometry/float3.h"

#include <flounce/collider.h>

/* Negative on the side that the collider keeps things from. `outward` is the way to the other. */
float collider_distance(const fln_collider *placed, float3 point, float3 *outward);
