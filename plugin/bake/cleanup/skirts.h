/* The garments that hang from a person's waist or thighs, and so lie under the arms. */
#pragma once

#include "bake/cleanup/model.h"

/* Fills in `is_on_forearm` and those garments' `sides`. False if memory runs out. */
bool skirts_find(cleanup_model *model, const fln_asset *asset, arena *memory);
