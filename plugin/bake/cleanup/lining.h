/* The samples of a garment that lie round a limb, as a cuff's do. A limb is so thin that one step
 * could carry them through it, which would pull a sleeve off its arm. */
#pragma once

#include "bake/cleanup/model.h"
#include "geometry/solid.h"

/* Fills in the garment's linings. `body` is at rest. False if memory runs out. */
bool linings_find(garment_model *garment, const outfit *coarse, uint32_t part, const solid *body,
                  arena *memory);
